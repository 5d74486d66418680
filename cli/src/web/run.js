/** One run of the module. Its code blocks, so it is suspended whenever it waits. */
class Run {
  #memory;
  #events = "";
  #reply;
  #wake = null;
  #stopped = false;
  /** Unlike a timer, a message comes back without delay once the browser has had its turn. */
  #channel = new MessageChannel();

  async start(module, { screen, loudspeaker, files, notify }) {
    const bytes = (address, length) => new Uint8Array(this.#memory.buffer, address, length);
    const text = (address, length) => new TextDecoder().decode(bytes(address, length));
    const writer = id => (address, length) => void (element(id).textContent = text(address, length));
    const page = {
      now: () => performance.now(),
      random: Math.random,
      wait: new WebAssembly.Suspending(milliseconds => this.#wait(milliseconds)),
      receive: (address, length) => bytes(address, length).set(this.#reply),
      load: (name, length) => (this.#reply = files.load(text(name, length)))?.length ?? -1,
      save: (name, nameLength, address, length) => files.save(text(name, nameLength), bytes(address, length).slice()),
      show: (address, length, border) => screen.show(bytes(address, length), border),
      describe: writer("screen-text"),
      caption: writer("caption"),
      notify: (address, length) => notify(text(address, length)),
      play: (address, count, rate) => loudspeaker.play(new Int16Array(this.#memory.buffer, address, count), rate),
    };
    const { exports } = await WebAssembly.instantiate(module, { page });
    this.#memory = exports.memory;
    await WebAssembly.promising(exports.main)(0, 0);
    element("caption").textContent = "The program has ended";
  }

  send(event) {
    this.#events += `${event}\0`;
    this.#wake?.();
  }

  stop() {
    this.#stopped = true;
  }

  async #wait(milliseconds) {
    let timer;
    await new Promise(resolve => {
      this.#wake = this.#channel.port1.onmessage = resolve;
      if (milliseconds > 0) timer = setTimeout(resolve, Math.ceil(milliseconds));
      else this.#channel.port2.postMessage(null);
    });
    clearTimeout(timer);
    if (this.#stopped) {
      this.#channel.port1.close();
      // The module is never resumed, and is collected as garbage.
      await new Promise(() => {});
    }
    this.#reply = new TextEncoder().encode(this.#events);
    this.#events = "";
    return this.#reply.length;
  }
}

function notify(message) {
  element("message").textContent = message;
}

/** Wires a button that stays pressed. */
function toggle(id, change) {
  const button = element(id);
  button.addEventListener("click", () => {
    const pressed = button.ariaPressed !== "true";
    button.ariaPressed = pressed;
    change(pressed);
  });
}

async function main() {
  if (!globalThis.WebAssembly?.Suspending) {
    element("stage").nextElementSibling.hidden = true;
    return notify("This browser cannot run the program. It needs Chrome or Edge 137, Firefox 153 or Safari 27, or later.");
  }
  const compressed = new Blob([fromBase64(element("program").textContent)]).stream();
  const wasm = new Response(compressed.pipeThrough(new DecompressionStream("deflate")));
  const module = await WebAssembly.compile(await wasm.arrayBuffer());
  const devices = { screen: new Screen(), loudspeaker: new Loudspeaker(), files: new Files(notify), notify };

  let run;
  const restart = () => {
    run?.stop();
    run = new Run();
    element("caption").textContent = element("message").textContent = "";
    if (element("full-speed").ariaPressed === "true") run.send("toggle-full-speed");
    run.start(module, devices).catch(fail);
  };
  new Keyboard(event => run.send(event));
  element("restart").addEventListener("click", restart);
  toggle("full-speed", () => run.send("toggle-full-speed"));
  toggle("mute", muted => (devices.loudspeaker.muted = muted));
  toggle("show-keys", shown => (element("keys").hidden = !shown));
  element("full-screen").hidden = !document.fullscreenEnabled;
  element("full-screen").addEventListener("click", () =>
    document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen(),
  );
  element("message").addEventListener("click", () => notify(""));
  // After a click, Space and Enter belong to the program again, not to the button.
  addEventListener("click", event => event.detail > 0 && element("stage").focus({ preventScroll: true }));
  if (matchMedia("(pointer: coarse)").matches) element("show-keys").click();
  restart();
}

function fail(error) {
  notify(`The program could not run: ${error.message}`);
}

main().catch(fail);
