/** The save folder. SAVE downloads a file, and the browser keeps a copy for LOAD if it may. */
class SaveFolder {
  /** In milliseconds. A program that saves in a loop must not bury the user in downloads. */
  static DOWNLOAD_INTERVAL = 500;

  /**
   * Only what the browser would not keep, since another tab may change the rest.
   * @type {Map<string, Uint8Array>}
   */
  #unkept = new Map();
  /** @type {Map<string, Uint8Array<ArrayBuffer>>} */
  #toDownload = new Map();
  /** @type {Uint8Array | undefined} */
  #nextLoaded;

  /**
   * @param {string} name
   * @param {Uint8Array<ArrayBuffer>} bytes
   */
  save(name, bytes) {
    this.keep(name, bytes);
    if (this.#toDownload.size === 0) setTimeout(() => this.#downloadNext(), SaveFolder.DOWNLOAD_INTERVAL);
    this.#toDownload.set(name, bytes);
  }

  /**
   * Says whether the file will outlast the page.
   * @param {string} name
   * @param {Uint8Array} bytes
   */
  keep(name, bytes) {
    if (name === ":next") {
      this.#nextLoaded = bytes;
      return false;
    }
    const isKept = withStorage(storage => (storage.setItem(this.#key(name), toBase64(bytes)), true)) ?? false;
    if (isKept) this.#unkept.delete(name);
    else this.#unkept.set(name, bytes);
    return isKept;
  }

  /** @param {string} name */
  load(name) {
    const opened = name.endsWith(".p") ? this.#nextLoaded : undefined;
    if (opened) this.#nextLoaded = undefined;
    const stored = withStorage(storage => {
      const text = storage.getItem(this.#key(name));
      return text === null ? undefined : fromBase64(text);
    });
    return opened ?? this.#unkept.get(name) ?? stored;
  }

  /** @param {string} name */
  #key(name) {
    return `zx2rs/${document.title}/${name}`;
  }

  #downloadNext() {
    const [[name, bytes]] = this.#toDownload;
    this.#toDownload.delete(name);
    download(name, bytes);
    if (this.#toDownload.size > 0) setTimeout(() => this.#downloadNext(), SaveFolder.DOWNLOAD_INTERVAL);
  }
}
