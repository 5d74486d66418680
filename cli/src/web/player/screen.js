/** The picture, as large as fits. */
class Picture {
  static WIDTH = 256;
  static HEIGHT = 192;
  static LEAST_BORDER = 4;
  /** On a dense display, from this scale up, nobody sees that some pixels are one wider. */
  static FINE_SCALE = 2.5;

  #stage = element("stage");
  #canvas = elementOf("screen", HTMLCanvasElement);
  #context = this.#canvas.getContext("2d");

  constructor() {
    new ResizeObserver(() => this.#fit()).observe(this.#stage);
    addEventListener("resize", () => this.#fit());
  }

  /**
   * @param {Uint8Array} rgba
   * @param {number} border
   */
  show(rgba, border) {
    const width = rgba.length / 4 / Picture.HEIGHT;
    if (this.#canvas.width !== width) this.#canvas.width = width;
    this.#context?.putImageData(new ImageData(new Uint8ClampedArray(rgba), width), 0, 0);
    this.#stage.style.background = `#${border.toString(16).padStart(6, "0")}`;
  }

  #fit() {
    const { WIDTH, HEIGHT, LEAST_BORDER, FINE_SCALE } = Picture;
    const width = this.#stage.clientWidth * devicePixelRatio;
    const height = this.#stage.clientHeight * devicePixelRatio;
    const fitting = Math.min(width / (WIDTH + 2 * LEAST_BORDER), height / (HEIGHT + 2 * LEAST_BORDER));
    const isFree = fitting < 1 || (devicePixelRatio >= 2 && fitting >= FINE_SCALE);
    const scale = isFree ? fitting : Math.floor(fitting);
    /** @param {number} spare */
    const half = spare => `${Math.floor(spare / 2) / devicePixelRatio}px`;
    // A browser may round a size or a position to whole CSS pixels, but leaves a transform alone.
    const place = `translate(${half(width - WIDTH * scale)}, ${half(height - HEIGHT * scale)})`;
    this.#canvas.style.transform = `${place} scale(${scale / devicePixelRatio})`;
  }
}
