const fromBase64 = text => Uint8Array.from(atob(text), character => character.charCodeAt(0));
const toBase64 = bytes => btoa(Array.from(bytes, byte => String.fromCharCode(byte)).join(""));

/** The save folder. SAVE downloads a file, and the browser keeps a copy for LOAD if it may. */
class Files {
  static LARGEST = 8 << 20;
  /** In milliseconds. A program that saves in a loop must not bury the user in downloads. */
  static DOWNLOAD_INTERVAL = 500;

  #files = new Map();
  #toDownload = new Set();

  constructor(notify) {
    const chooser = element("file");
    element("open-file").addEventListener("click", () => chooser.click());
    chooser.addEventListener("change", async () => {
      for (const file of chooser.files) {
        // A browser numbers a second download of the same name.
        const name = file.name.replace(/ ?\(\d+\)(?=\.\w+$)/, "");
        if (file.size > Files.LARGEST) {
          notify(`${file.name} is larger than 8 MB.`);
        } else {
          this.#keep(name, new Uint8Array(await file.arrayBuffer()));
          notify(`${name} is ready for LOAD.`);
        }
      }
      chooser.value = "";
    });
  }

  save(name, bytes) {
    this.#keep(name, bytes);
    const isIdle = this.#toDownload.size === 0;
    this.#toDownload.add(name);
    if (isIdle) setTimeout(() => this.#downloadNext(), Files.DOWNLOAD_INTERVAL);
  }

  load(name) {
    try {
      const stored = localStorage.getItem(this.#storageKey(name));
      return this.#files.get(name) ?? (stored === null ? undefined : fromBase64(stored));
    } catch {
      return this.#files.get(name);
    }
  }

  #keep(name, bytes) {
    this.#files.set(name, bytes);
    try {
      localStorage.setItem(this.#storageKey(name), toBase64(bytes));
    } catch {
      // Storage is full or forbidden. The download is the copy that counts.
    }
  }

  #storageKey(name) {
    return `zx2rs/${document.title}/${name}`;
  }

  #downloadNext() {
    const [name] = this.#toDownload;
    this.#toDownload.delete(name);
    const href = URL.createObjectURL(new Blob([this.#files.get(name)], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    if (this.#toDownload.size > 0) setTimeout(() => this.#downloadNext(), Files.DOWNLOAD_INTERVAL);
  }
}
