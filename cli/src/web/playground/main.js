/** The page as a whole: one listing in hand, and what is shown of it. */
class Playground {
  /** In milliseconds after the last key. */
  static CHECK_DELAY = 200;

  #tools = new Tools();
  #shelf = new Shelf();
  #editor = new Editor();
  #chooser = elementOf("listings", HTMLSelectElement);
  #machine = elementOf("machine", HTMLSelectElement);
  #style = elementOf("style", HTMLSelectElement);
  #player = elementOf("player", HTMLIFrameElement);
  #examples;
  #name = "";
  /** As it was loaded. A text without it is another program. */
  #firstLine = "";
  /**
   * An example or a link becomes the user's own at the first change.
   * @type {"example" | "link" | "own"}
   */
  #origin = "example";
  #timer = 0;
  /** Counts the changes, so that a late answer is not taken for the present text's. */
  #edition = 0;

  /** @param {Listing[]} examples */
  constructor(examples) {
    this.#examples = examples;
    this.#wireEditing();
    this.#wireFiles();
    this.#wireResults();
  }

  async start() {
    this.#choose(this.#shelf.latest);
    addEventListener("hashchange", reporting(() => this.#followLink()));
    // A stranger's program runs only when the user asks.
    if (!(await this.#followLink()) && this.#origin === "example") await this.#play();
  }

  /** @returns {Listing} */
  get #listing() {
    return { name: this.#name, text: this.#editor.box.value, machine: this.#machine.value };
  }

  #wireEditing() {
    this.#editor.box.addEventListener("input", () => this.#change());
    this.#machine.addEventListener("change", () => this.#change());
    this.#chooser.addEventListener("change", () => this.#choose(this.#chooser.value));
    onClick("new", () => {
      this.#adopt({ name: "untitled", text: "", machine: "" });
      this.#editor.box.focus();
    });
    onClick("delete", () => {
      if (this.#listing.text && !confirm(`Delete “${this.#name}”?`)) return;
      this.#shelf.remove(this.#name);
      this.#choose("");
    });
    addEventListener("storage", ({ key }) => {
      const changed = this.#origin === "own" && key === Shelf.PREFIX + this.#name && this.#shelf.get(this.#name);
      if (changed) this.#show(changed, "own");
    });
  }

  #wireFiles() {
    const picker = elementOf("file", HTMLInputElement);
    const open = reporting(async (/** @type {File[]} */ files) => {
      for (const file of files) (await listingsIn(this.#tools, file)).reverse().forEach(listing => this.#adopt(listing));
      this.#view("listing");
    });
    onClick("open", () => picker.click());
    picker.addEventListener("change", () => open([...(picker.files ?? [])]).then(() => (picker.value = "")));
    /** @param {Window} target */
    const takeDrops = target => {
      target.addEventListener("dragover", event => event.dataTransfer?.types.includes("Files") && event.preventDefault());
      target.addEventListener("drop", event => {
        if (!event.dataTransfer?.files.length) return;
        event.preventDefault();
        open([...event.dataTransfer.files]);
      });
    };
    takeDrops(window);
    this.#player.addEventListener("load", () => this.#player.contentWindow && takeDrops(this.#player.contentWindow));
  }

  #wireResults() {
    for (const view of ["listing", "screen", "rust"]) onClick(`view-${view}`, () => this.#view(view));
    this.#view(element("view-listing").offsetWidth > 0 ? "listing" : "screen");
    this.#style.addEventListener("change", () => this.#checkSoon(0));
    onClick("run", async () => {
      await this.#play();
      this.#view("screen");
      this.#player.contentWindow?.focus();
    });
    addEventListener("keydown", event => event.key === "Enter" && (event.ctrlKey || event.metaKey) && element("run").click());

    element("exports").addEventListener("click", () => element("exports").hidePopover());
    /** @type {(extension: string, content: BlobPart) => void} */
    const give = (extension, content) => download(`${plainName(this.#name)}.${extension}`, content);
    onClick("get-rust", async () => give("rs", accepted(await askAbout(this.#tools, "rust", this.#listing, this.#style.value)).output));
    onClick("get-page", async () => give("html", await playablePage(this.#tools, this.#listing, this.#name)));
    onClick("get-tape", async () => {
      const { extension = "", output } = accepted(await askAbout(this.#tools, "tape", this.#listing));
      give(extension, output);
    });
    onClick("share", async () => {
      const link = await linkTo(this.#listing);
      try {
        await navigator.clipboard.writeText(link);
        say("The link is on the clipboard. It holds the whole listing");
      } catch {
        prompt("This link holds the whole listing", link);
      }
    });
  }

  async #followLink() {
    const listing = await listingInLink();
    if (listing) this.#show(listing, "link");
    return listing !== undefined;
  }

  /** @param {string} choice An origin and a name, as in the list. */
  #choose(choice) {
    const own = choice.startsWith("own:") && this.#shelf.get(choice.slice("own:".length));
    const example = this.#examples.find(({ name }) => choice === `example:${name}`) ?? this.#examples[0];
    if (own) this.#show(own, "own");
    else this.#show(example, "example");
  }

  /** @param {Listing} listing */
  #adopt(listing) {
    this.#show({ ...listing, name: this.#shelf.freeName(listing.name) }, "own");
    this.#keep();
    this.#list();
  }

  /**
   * @param {Listing} listing
   * @param {"example" | "link" | "own"} origin
   */
  #show({ name, text, machine }, origin) {
    this.#leaveLink(origin);
    [this.#name, this.#firstLine] = [name, text.trim().split(/\r?\n/, 1)[0]];
    this.#machine.selectedIndex = Math.max([...this.#machine.options].findIndex(({ value }) => value === machine), 0);
    this.#editor.load(text);
    this.#list();
    this.#checkSoon(0);
  }

  /** @param {"example" | "link" | "own"} origin */
  #leaveLink(origin) {
    if (this.#origin === "link" && origin !== "link") history.pushState(null, "", location.href.split("#")[0]);
    this.#origin = origin;
  }

  #change() {
    const isFirst = this.#origin !== "own";
    const isReplaced = isFirst && !this.#listing.text.includes(this.#firstLine);
    if (isFirst) this.#name = this.#shelf.freeName(isReplaced ? "untitled" : this.#name);
    this.#leaveLink("own");
    this.#keep();
    if (isFirst) this.#list();
    this.#checkSoon(Playground.CHECK_DELAY);
  }

  #keep() {
    const isKept = this.#shelf.put(this.#listing);
    onbeforeunload = isKept ? null : event => event.preventDefault();
    if (!isKept) say("This browser will not keep your listing, so export it before you leave");
  }

  #list() {
    /** @type {(label: string, origin: string, names: string[]) => HTMLElement[]} */
    const group = (label, origin, names) => {
      const options = Object.assign(document.createElement("optgroup"), { label });
      options.append(...names.map(name => new Option(name, `${origin}:${name}`)));
      return names.length > 0 ? [options] : [];
    };
    this.#chooser.replaceChildren(
      ...group("From a link", "link", this.#origin === "link" ? [this.#name] : []),
      ...group("Yours", "own", this.#shelf.names()),
      ...group("Examples", "example", this.#examples.map(({ name }) => name)),
    );
    this.#chooser.value = `${this.#origin}:${this.#name}`;
    if (this.#origin !== "link") this.#shelf.latest = this.#chooser.value;
    elementOf("delete", HTMLButtonElement).disabled = this.#origin !== "own";
  }

  /** @param {string} view */
  #view(view) {
    const isAlone = element("view-listing").offsetWidth > 0;
    if (view === "listing" && !isAlone) return;
    document.body.dataset.view = view;
    for (const button of document.querySelectorAll("nav button")) button.ariaPressed = String(button.id === `view-${view}`);
    if (view === "rust") this.#checkSoon(0);
  }

  /** @param {number} delay */
  #checkSoon(delay) {
    this.#edition++;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(reporting(() => this.#check()), delay);
  }

  async #check() {
    const [edition, listing, wantsRust] = [this.#edition, this.#listing, document.body.dataset.view === "rust"];
    const style = wantsRust ? this.#style.value : undefined;
    const { findings, isRefused } = listing.text.trim() ? await askAbout(this.#tools, "check", listing, style) : { findings: [], isRefused: true };
    if (edition !== this.#edition) return;
    this.#editor.show(findings);
    if (!wantsRust) return;
    const rust = isRefused ? "// There is no Rust until the listing is sound." : new TextDecoder().decode((await askAbout(this.#tools, "rust", listing, style)).output);
    if (edition !== this.#edition) return;
    const pieces = document.createDocumentFragment();
    rust.split(/(^ *\/\/.*)/m).forEach((piece, index) => pieces.append(index % 2 ? made("i", piece) : piece));
    element("rust").replaceChildren(pieces);
  }

  async #play() {
    this.#player.srcdoc = await playablePage(this.#tools, this.#listing, `${this.#name} (playground)`);
    await new Promise(resolve => this.#player.addEventListener("load", resolve, { once: true }));
    element("messages").textContent = "";
    this.#player.contentWindow?.addEventListener("zx2rs-message", event => {
      element("messages").textContent = /** @type {CustomEvent<string>} */ (event).detail;
    });
  }
}

let statusTimer = 0;

/** @param {string} message */
function say(message) {
  element("status").textContent = message;
  clearTimeout(statusTimer);
  statusTimer = setTimeout(() => (element("status").textContent = ""), 8000);
}

/**
 * The same action, with its failure told to the user.
 * @template {unknown[]} Arguments
 * @param {(...given: Arguments) => unknown} act
 */
function reporting(act) {
  return async (/** @type {Arguments} */ ...given) => {
    try {
      await act(...given);
    } catch (error) {
      say(`Error: ${causeOf(error)}`);
    }
  };
}

/**
 * @param {string} id
 * @param {() => unknown} act
 */
function onClick(id, act) {
  element(id).addEventListener("click", reporting(act));
}

reporting(async () => new Playground(await unpacked("examples").json()).start())();
