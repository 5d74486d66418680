import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { built, headless, isolated, scratch, until } from "./support/common.js";
import { GAME, playParty } from "./support/party.js";
import { walk } from "./support/walk.js";

/** Notes the terminal's settings before and after the program, and the program's process id. */
const WRAPPER = `stty -g >before; sh -c 'echo $$ >pid; exec "$@"' sh "$@"; s=$?; stty -g >after; echo "status $s"; read _`;

/** Runs a program in a terminal of 80 by 24, where the screen starts at column 4. */
function open(test, program, options = [], additions = {}) {
  const [env, cwd] = [isolated(additions), scratch()];
  const tmux = (...args) => execFileSync("tmux", ["-u", "-S", "socket", ...args], { env, cwd, encoding: "utf8" });
  const command = ["sh", "-c", WRAPPER, "sh", built(program), ...options];
  tmux("-f", "/dev/null", "new-session", "-d", "-x", "80", "-y", "24", ...command);
  test.after(() => tmux("kill-server"));
  const file = name => readFileSync(join(cwd, name), "utf8");
  const terminal = {
    tmux,
    pid: () => Number(file("pid")),
    capture: (...options) => tmux("capture-pane", "-p", ...options),
    type: text => tmux("send-keys", "-l", text.replaceAll("\n", "\r")),
    press: key => tmux("send-keys", key),
    sees({ text }) {
      // Graphics are drawn with whichever blocks or dots look most like them.
      const plain = line => line.replace(/[▀-▟⠀-⣿]/g, " ").trimEnd();
      const rows = terminal.capture().split("\n");
      return text.split("\n", 24).every((line, row) => plain(line) === plain(rows[row].slice(4, 36)));
    },
    async shows(script) {
      const expected = headless(program, script);
      await until(`the screen:\n${expected.text}`, () => terminal.sees(expected));
    },
    async isRestoredWith(status) {
      await until("the program's end", () => terminal.capture().includes("status"));
      assert.match(terminal.capture(), new RegExp(`^status ${status}$`, "m"));
      assert.equal(file("after"), file("before"));
      assert.equal(tmux("display", "-p", "#{alternate_on} #{cursor_flag} #{wrap_flag}"), "0 1 1\n");
    },
  };
  return terminal;
}

test("a game played by real keys shows what a headless run shows", async test => {
  const terminal = open(test, GAME, ["--seed", "0", "--speed", "4"]);
  await playParty(terminal);
  assert.match(terminal.capture("-e"), /38;5;226m[^\n]*Thanks for playing/, "in bright yellow");
  terminal.tmux("send-keys", "Escape");
  await terminal.isRestoredWith(0);
});

test("Ctrl+C gives the terminal back", async test => {
  const terminal = open(test, "probe");
  await terminal.shows([]);
  terminal.tmux("send-keys", "C-c");
  await terminal.isRestoredWith(0);
});

test("a signal gives the terminal back", async test => {
  const terminal = open(test, "probe");
  await terminal.shows([]);
  process.kill(terminal.pid(), "SIGTERM");
  await terminal.isRestoredWith(143);
});

test("a paste is typed into INPUT", async test => {
  const terminal = open(test, "probe");
  await terminal.shows([]);
  terminal.tmux("set-buffer", "200\nhello £\n", ";", "paste-buffer", "-p");
  await terminal.shows(["input 200", "input hello £"]);
});

test("the arrows steer, and the help says what is wanted", async test => {
  const terminal = open(test, "walker", ["--seed", "0"]);
  const helps = text => until(text, () => terminal.capture().includes(text));
  await helps("Type, then press Enter");
  terminal.type("ann\n");
  await helps("steer with the arrows");
  await walk(terminal, 0, 4);
  await helps("Finished");
});

test("with NO_COLOR, inverse text and paper are reversed", async test => {
  const terminal = open(test, "probe", [], { NO_COLOR: "1" });
  await terminal.shows([]);
  terminal.type("1100\n");
  await terminal.shows(["input 1100"]);
  const shown = terminal.capture("-e", "-N").replaceAll("\x1B", "");
  assert.match(shown, /plain \[7minverse(\[[\d;]*m)+ \[7m {3}/);
  assert.doesNotMatch(shown, /8;5;/);
});
