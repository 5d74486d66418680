/** The real keyboard and the one on the screen. Both `send` the events that the runtime reads. */
class Keyboard {
  static ROWS = [
    [..."1234567890"],
    [..."qwertyuiop"],
    [..."asdfghjkl", "Enter"],
    ["Shift", ..."zxcvbnm", "Backspace"],
    ["Symbols", "Escape", " ", "ArrowLeft", "ArrowDown", "ArrowUp", "ArrowRight"],
  ];
  /** Where the Spectrum has them. */
  static SYMBOLS = new Map(
    [..."1234567890qwertyuiopasdfghjklzxcvbnm"].map((key, index) => [
      key,
      "!@#$%&'()_qwe<>[]©;\"~|\\{}^-+=:£?/*,."[index],
    ]),
  );
  /** Each with its face, its spoken name and its width. */
  static NAMED = new Map([
    ["Enter", ["Enter", "Enter", "wide"]],
    ["Shift", ["Shift", "Shift", "wide"]],
    ["Backspace", ["Delete", "Delete", "wide"]],
    ["Symbols", ["?!+", "Symbols", "wide"]],
    ["Escape", ["Break", "Break", "wide"]],
    [" ", ["Space", "Space", "widest"]],
    ["ArrowLeft", ["←", "Left", ""]],
    ["ArrowDown", ["↓", "Down", ""]],
    ["ArrowUp", ["↑", "Up", ""]],
    ["ArrowRight", ["→", "Right", ""]],
  ]);

  #send;
  /** A number for each physical key, whose meaning may change while it is down. */
  #numbers = new Map();
  #buttons = new Map();
  /** "Shift" or "Symbols", for the next key on the screen. */
  #layer = null;

  constructor(send) {
    this.#send = send;
    addEventListener("keydown", event => this.#keyDown(event));
    addEventListener("keyup", event => {
      // macOS reports no release of a key that was let go while Command was down.
      if (event.key === "Meta") send("release-all");
      else this.#release(event.code);
    });
    addEventListener("blur", () => send("release-all"));
    addEventListener("paste", event => {
      send(`paste ${event.clipboardData.getData("text").slice(0, 65536).replaceAll("\0", "")}`);
    });
    element("keys").addEventListener("contextmenu", event => event.preventDefault());
    for (const keys of Keyboard.ROWS) {
      const row = element("keys").appendChild(document.createElement("div"));
      row.append(...keys.map(key => this.#button(key)));
    }
    this.#setLayer(null);
  }

  #keyDown(event) {
    // Windows reports AltGr, which types characters, as Ctrl with Alt.
    const isShortcut = event.metaKey || (event.ctrlKey && !event.altKey && event.key !== "Control");
    const worksButton = event.target instanceof HTMLButtonElement && ["Enter", " "].includes(event.key);
    const isOurs = /^(.|Enter|Backspace|Delete|Arrow.*|Home|End|Shift|Control|Escape)$/u.test(event.key);
    if (isShortcut || worksButton || !isOurs || (event.altKey && event.key.length > 1)) return;
    event.preventDefault();
    if (event.key !== "Escape" || !event.repeat) this.#press(event.code, event.key);
  }

  #press(code, key) {
    if (!this.#numbers.has(code)) this.#numbers.set(code, this.#numbers.size);
    this.#send(key === "Escape" ? "break" : `press ${this.#numbers.get(code)} ${key}`);
  }

  #release(code) {
    if (this.#numbers.has(code)) this.#send(`release ${this.#numbers.get(code)}`);
  }

  #button(key) {
    const button = document.createElement("button");
    const [face, name, width] = Keyboard.NAMED.get(key) ?? [];
    if (face) Object.assign(button, { textContent: face, ariaLabel: name, className: width });
    button.dataset.key = key;
    button.tabIndex = -1;
    const release = () => this.#release(`screen ${key}`);
    const press = () => {
      if (key === "Shift" || key === "Symbols") return this.#setLayer(this.#layer === key ? null : key);
      this.#press(`screen ${key}`, this.#meaning(key));
      this.#setLayer(null);
    };
    let touched = false;
    button.addEventListener("pointerdown", event => {
      event.preventDefault();
      button.setPointerCapture(event.pointerId);
      touched = true;
      press();
    });
    button.addEventListener("lostpointercapture", release);
    // A screen reader clicks without a pointer.
    button.addEventListener("click", () => {
      if (!touched) {
        press();
        release();
      }
      touched = false;
    });
    this.#buttons.set(key, button);
    return button;
  }

  #meaning(key) {
    if (Keyboard.NAMED.has(key) || !this.#layer) return key;
    return this.#layer === "Shift" ? key.toUpperCase() : Keyboard.SYMBOLS.get(key);
  }

  #setLayer(layer) {
    this.#layer = layer;
    for (const [key, button] of this.#buttons) {
      if (key === "Shift" || key === "Symbols") button.ariaPressed = key === layer;
      else if (!Keyboard.NAMED.has(key)) button.textContent = this.#meaning(key);
    }
  }
}
