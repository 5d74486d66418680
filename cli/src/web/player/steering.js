/** A control that holds any of the arrows and fire at once. */
class Stick {
  /** Out of 1. */
  static LEAN = 0.4;

  #buttons;
  #name;
  /** @type {string[]} */
  #held = [];

  /**
   * @param {Buttons} buttons
   * @param {string} name
   */
  constructor(buttons, name) {
    this.#buttons = buttons;
    this.#name = name;
  }

  /**
   * The arrows for a place, from -1 to 1 across and down.
   * @param {number} x
   * @param {number} y
   */
  static arrows(x, y) {
    const leans = { ArrowLeft: -x, ArrowRight: x, ArrowUp: -y, ArrowDown: y };
    return Object.entries(leans).flatMap(([key, lean]) => (lean > Stick.LEAN ? [key] : []));
  }

  /** @param {string[]} keys */
  hold(keys) {
    for (const key of this.#held) if (!keys.includes(key)) this.#buttons.release(`${this.#name} ${key}`);
    for (const key of keys) if (!this.#held.includes(key)) this.#buttons.press(`${this.#name} ${key}`, key);
    this.#held = keys;
  }
}

/**
 * The pad on the screen. A thumb can slide from one direction to another.
 * @param {Buttons} buttons
 */
function listenToPad(buttons) {
  /**
   * @param {string} id
   * @param {(x: number, y: number) => string[]} keysAt
   */
  const follow = (id, keysAt) => {
    const [area, stick] = [element(id), new Stick(buttons, id)];
    /** @param {string[]} keys */
    const hold = keys => {
      stick.hold(keys);
      area.dataset.held = keys.join(" ");
    };
    /** @param {PointerEvent} event */
    const move = event => {
      const { x, y, width, height } = area.getBoundingClientRect();
      hold(keysAt((2 * (event.clientX - x)) / width - 1, (2 * (event.clientY - y)) / height - 1));
    };
    area.addEventListener("pointerdown", event => {
      event.preventDefault();
      area.setPointerCapture(event.pointerId);
      move(event);
    });
    area.addEventListener("pointermove", event => area.hasPointerCapture(event.pointerId) && move(event));
    area.addEventListener("lostpointercapture", () => hold([]));
  };
  follow("directions", Stick.arrows);
  follow("fire", () => ["Fire"]);
}

/**
 * Gives a function that looks at the gamepads, which send no events.
 * @param {Buttons} buttons
 */
function watchGamepads(buttons) {
  /** By the numbers of the standard layout. */
  const KEYS = { 0: "Fire", 1: "Fire", 2: "Fire", 3: "Fire", 9: "Enter", 12: "ArrowUp", 13: "ArrowDown", 14: "ArrowLeft", 15: "ArrowRight" };
  const stick = new Stick(buttons, "gamepad");
  /** @param {Gamepad | null} gamepad */
  const keysOf = gamepad => [
    ...Stick.arrows(gamepad?.axes[0] ?? 0, gamepad?.axes[1] ?? 0),
    ...Object.entries(KEYS).flatMap(([number, key]) => (gamepad?.buttons[Number(number)]?.pressed ? [key] : [])),
  ];
  return () => {
    try {
      stick.hold([...new Set(navigator.getGamepads().flatMap(keysOf))]);
    } catch {
      // The page that frames this one may forbid gamepads.
    }
  };
}
