/** The line of help. The runtime says what is wanted, and the page may have something to say first. */
class Help {
  /** In milliseconds. */
  static MESSAGE_TIME = 6000;

  #caption = "";
  #message = "";
  #timer = 0;
  #isTouched = false;

  constructor() {
    for (const type of ["focus", "blur"]) addEventListener(type, () => this.#update());
    // The keys on the screen work without the focus.
    addEventListener("pointerdown", event => {
      this.#isTouched = event.pointerType === "touch";
      this.#update();
    });
  }

  /** @param {string} caption */
  show(caption) {
    this.#caption = caption;
    this.#update();
  }

  /** @param {string} message */
  announce(message) {
    this.#message = message;
    clearTimeout(this.#timer);
    if (message) this.#timer = setTimeout(() => this.announce(""), Help.MESSAGE_TIME);
    this.#update();
  }

  #update() {
    const isDeaf = !document.hasFocus() && !this.#isTouched && element("touch").hidden;
    element("caption").textContent = this.#message || (isDeaf ? "Click the picture to play" : this.#caption);
  }
}
