/** Plays batches of samples one after another. Browsers allow it only after a key or a click. */
class Loudspeaker {
  /** In seconds: how long a sound is held back, so that its next batch is never late. */
  static CUSHION = 0.06;
  static LONGEST_BACKLOG = 1;

  /** @type {GainNode | undefined} */
  #volume;
  /** @type {AudioContext | undefined} */
  #context;
  #muted = false;
  #allowed = false;
  /** The sample at which the next batch starts. */
  #next = 0;

  constructor() {
    // Otherwise an iPhone's silent switch mutes Web Audio.
    if ("audioSession" in navigator) Object.assign(Object(navigator.audioSession), { type: "playback" });
    for (const type of ["keydown", "pointerup"]) {
      const allow = () => {
        this.#allowed = true;
        this.#context?.resume();
      };
      addEventListener(type, allow, { capture: true });
    }
  }

  /** @param {boolean} muted */
  set muted(muted) {
    this.#muted = muted;
    this.#volume?.gain.setTargetAtTime(muted ? 0 : 1, this.#volume.context.currentTime, 0.005);
  }

  /**
   * @param {Int16Array} samples
   * @param {number} rate
   */
  play(samples, rate) {
    if (!this.#allowed || this.#muted || !globalThis.AudioContext) return;
    if (!this.#context || !this.#volume) {
      this.#context = new AudioContext({ sampleRate: rate });
      this.#volume = new GainNode(this.#context);
      this.#volume.connect(this.#context.destination);
    }
    const now = this.#context.currentTime * rate;
    if (this.#next - now > Loudspeaker.LONGEST_BACKLOG * rate) return;
    if (this.#next <= now) this.#next = Math.ceil(now + Loudspeaker.CUSHION * rate);
    const buffer = new AudioBuffer({ length: samples.length, sampleRate: rate });
    buffer.copyToChannel(Float32Array.from(samples, sample => sample / 32768), 0);
    const source = new AudioBufferSourceNode(this.#context, { buffer });
    source.connect(this.#volume);
    source.start(this.#next / rate);
    this.#next += samples.length;
  }
}
