/** @typedef {{name: string, text: string, machine: string}} Listing */

/** The user's own listings. Each has its own place in the browser's storage, so none replaces another. */
class Shelf {
  static PREFIX = "zx2rs-playground/1/";
  static LATEST = "zx2rs-playground/latest";

  /**
   * What the browser would not keep.
   * @type {Map<string, Listing>}
   */
  #unkept = new Map();

  names() {
    const keys = withStorage(Object.keys) ?? [];
    const kept = keys.filter(key => key.startsWith(Shelf.PREFIX)).map(key => key.slice(Shelf.PREFIX.length));
    return [...new Set([...kept, ...this.#unkept.keys()])].sort();
  }

  /**
   * @param {string} name
   * @returns {Listing | undefined}
   */
  get(name) {
    return this.#unkept.get(name) ?? withStorage(storage => JSON.parse(storage.getItem(Shelf.PREFIX + name) ?? "null")) ?? undefined;
  }

  /**
   * Says whether the listing will outlast the page.
   * @param {Listing} listing
   */
  put(listing) {
    const isKept = withStorage(storage => (storage.setItem(Shelf.PREFIX + listing.name, JSON.stringify(listing)), true));
    if (isKept) this.#unkept.delete(listing.name);
    else this.#unkept.set(listing.name, listing);
    return isKept ?? false;
  }

  /** @param {string} name */
  remove(name) {
    this.#unkept.delete(name);
    withStorage(storage => storage.removeItem(Shelf.PREFIX + name));
  }

  /** @param {string} wanted */
  freeName(wanted) {
    const taken = new Set(this.names());
    let name = wanted;
    for (let number = 2; taken.has(name); number++) name = `${wanted} ${number}`;
    return name;
  }

  get latest() {
    return withStorage(storage => storage.getItem(Shelf.LATEST)) ?? "";
  }

  set latest(choice) {
    withStorage(storage => storage.setItem(Shelf.LATEST, choice));
  }
}
