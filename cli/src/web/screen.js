const element = id => document.getElementById(id);

/** The picture, at the largest scale that makes each pixel a whole number of the display's. */
class Screen {
  static WIDTH = 256;
  static HEIGHT = 192;
  static LEAST_BORDER = 4;

  #stage = element("stage");
  #canvas = element("screen");
  #context = this.#canvas.getContext("2d");

  constructor() {
    new ResizeObserver(() => this.#fit()).observe(this.#stage);
    addEventListener("resize", () => this.#fit());
  }

  show(rgba, border) {
    const width = rgba.length / 4 / Screen.HEIGHT;
    if (this.#canvas.width !== width) this.#canvas.width = width;
    this.#context.putImageData(new ImageData(new Uint8ClampedArray(rgba), width), 0, 0);
    this.#stage.style.background = `#${border.toString(16).padStart(6, "0")}`;
  }

  #fit() {
    const { WIDTH, HEIGHT, LEAST_BORDER } = Screen;
    const width = this.#stage.clientWidth * devicePixelRatio;
    const height = this.#stage.clientHeight * devicePixelRatio;
    const fitting = Math.min(width / (WIDTH + 2 * LEAST_BORDER), height / (HEIGHT + 2 * LEAST_BORDER));
    const scale = Math.floor(fitting) || fitting;
    const half = spare => `${Math.floor(spare / 2) / devicePixelRatio}px`;
    // A browser may round a size or a position to whole CSS pixels, but leaves a transform alone.
    const place = `translate(${half(width - WIDTH * scale)}, ${half(height - HEIGHT * scale)})`;
    this.#canvas.style.transform = `${place} scale(${scale / devicePixelRatio})`;
  }
}
