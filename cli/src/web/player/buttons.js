/** Numbers whatever can be held down, since its meaning may change before it is let go. */
class Buttons {
  /** @type {Map<string, number>} */
  #numbers = new Map();

  /** @param {(event: string) => void} send Takes the events that the runtime reads. */
  constructor(send) {
    this.send = send;
  }

  /**
   * @param {string} button
   * @param {string} key As `KeyboardEvent.key` has it, or "Fire".
   */
  press(button, key) {
    if (!this.#numbers.has(button)) this.#numbers.set(button, this.#numbers.size);
    this.send(key === "Escape" ? "break" : `press ${this.#numbers.get(button)} ${key}`);
  }

  /** @param {string} button */
  release(button) {
    if (this.#numbers.has(button)) this.send(`release ${this.#numbers.get(button)}`);
  }
}
