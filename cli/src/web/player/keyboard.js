/**
 * The real keyboard. An unseen text box has the focus, because only that hears a composed character.
 * @param {Buttons} buttons
 */
function listenToKeyboard(buttons) {
  const box = elementOf("typing", HTMLTextAreaElement);
  /** @param {string} text */
  const paste = text => buttons.send(`paste ${text.slice(0, 65536).replaceAll("\0", "")}`);

  addEventListener("keydown", event => {
    if (document.querySelector("dialog[open]") || event.isComposing) return;
    // Windows reports AltGr, which types characters, as Ctrl with Alt.
    const isShortcut = event.metaKey || (event.ctrlKey && !event.altKey && event.key !== "Control");
    const worksButton = event.target instanceof HTMLButtonElement && ["Enter", " "].includes(event.key);
    const isOurs = /^(.|Enter|Backspace|Delete|Arrow.*|Home|End|Shift|Control|Escape)$/u.test(event.key);
    if (isShortcut || worksButton || !isOurs || (event.altKey && event.key.length > 1)) return;
    event.preventDefault();
    if (event.key !== "Escape" || !event.repeat) buttons.press(event.code, event.key);
  });
  addEventListener("keyup", event => {
    // macOS reports no release of a key that was let go while Command was down.
    if (event.key === "Meta") buttons.send("release-all");
    else buttons.release(event.code);
  });
  addEventListener("blur", () => buttons.send("release-all"));
  addEventListener("paste", event => {
    event.preventDefault();
    paste(event.clipboardData?.getData("text") ?? "");
  });

  /** @param {Event} event */
  const takeComposed = event => {
    if (event instanceof InputEvent && event.isComposing) return;
    for (const character of box.value.replaceAll("\0", "")) {
      buttons.press("composed", character);
      buttons.release("composed");
    }
    box.value = "";
  };
  box.addEventListener("input", takeComposed);
  box.addEventListener("compositionend", takeComposed);
}
