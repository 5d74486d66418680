import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";
import { PROBE_HERTZ, built, headless, note, sample, until } from "./support/common.js";
import { GAME, playParty } from "./support/party.js";

const PHONE = { viewport: { width: 390, height: 750 }, deviceScaleFactor: 3, isMobile: true, hasTouch: true };

let browser;
before(async () => {
  const onPath = () => execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath() });
});
after(() => browser.close());

/** Opens a page from disk, and at the end of the test checks that it asked for nothing else. */
async function open(test, program, { device = {}, prepare = () => {}, file = `${program}.html` } = {}) {
  const context = await browser.newContext(device);
  const page = await context.newPage();
  const faults = [];
  page.on("pageerror", error => faults.push(error.message));
  page.on("request", request => /^(file|blob|data):/.test(request.url()) || faults.push(request.url()));
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  // This makes the seed 0, as it is in a headless run.
  await page.addInitScript(() => (Math.random = () => 0));
  await page.addInitScript(prepare);
  await page.goto(pathToFileURL(built(file)).href);

  const frame = page.frames().at(-1);
  const player = {
    page,
    click: name => frame.getByRole("button", { name, exact: true }).click(),
    type: text => page.keyboard.type(text),
    /** Looks at a screenshot, so that what counts is what reaches the display. */
    async sees({ pixels }) {
      const box = await frame.locator("canvas").boundingBox();
      const { data, width } = PNG.sync.read(await page.screenshot());
      const density = device.deviceScaleFactor ?? 1;
      const [left, top, across] = [box.x, box.y, box.width].map(length => Math.round(length * density));
      const scale = across / 256;
      const at = (x, y) => ((top + y * scale) * width + left + x * scale) * 4;
      return Number.isInteger(scale) && pixels.equals(sample((x, y) => data.subarray(at(x, y))));
    },
    async shows(script) {
      const expected = headless(program, script);
      await until(`the screen:\n${expected.text}`, () => player.sees(expected));
    },
    reads: text => until(text, async () => (await frame.textContent("#screen-text")).includes(text)),
  };
  return player;
}

async function probe(test, line, options) {
  const player = await open(test, "probe", options);
  await player.shows([]);
  await player.type(`${line}\n`);
  return player;
}

test("a game played by real keys has the pixels of a headless run", async test => {
  const player = await open(test, GAME);
  await player.click("Full speed");
  await playParty(player);
  await player.reads("Thanks for playing!");
});

test("a game played by taps on a phone has the pixels of a headless run", async test => {
  const player = await open(test, GAME, { device: PHONE });
  const tap = name => player.page.getByRole("button", { name, exact: true }).tap();
  await tap("Full speed");
  player.type = async text => {
    for (const character of text) {
      if (/[A-Z]/.test(character)) await tap("Shift");
      await tap({ "\n": "Enter", " ": "Space" }[character] ?? character);
    }
  };
  await playParty(player);
});

test("an endless loop at full speed can be restarted", async test => {
  const player = await probe(test, 400);
  await player.shows(["input 400"]);
  await player.type(" ");
  await player.click("Full speed");
  await player.click("Restart");
  await player.shows([]);
});

test("the page works in a sandboxed frame", async test => {
  const frame = '<iframe src="probe.html" sandbox="allow-scripts" style="border: 0" width="700" height="600"></iframe>';
  writeFileSync(built("framed.html"), frame);
  const player = await open(test, "probe", { file: "framed.html" });
  await player.shows([]);
  await player.page.mouse.click(300, 200);
  // The frame has its own process, and keys go to the outer page until that has heard of the click.
  await player.page.waitForFunction(() => document.activeElement.tagName === "IFRAME");
  await player.type("300\n");
  await player.reads("busy");
  await player.page.keyboard.press("Escape");
  await player.reads("BREAK");
});

test("a BEEP reaches Web Audio at its pitch", async test => {
  const prepare = () => {
    const start = AudioBufferSourceNode.prototype.start;
    globalThis.heard = [];
    AudioBufferSourceNode.prototype.start = function (when) {
      this.buffer.getChannelData(0).forEach(level => heard.push(level * 32768));
      start.call(this, when);
    };
  };
  const player = await probe(test, 100, { prepare });
  await player.shows(["input 100"]);
  await player.type(" ");
  await player.reads("played");
  const { hertz } = note(await player.page.evaluate(() => heard), 44_100);
  assert.ok(Math.abs(hertz / PROBE_HERTZ - 1) < 0.005, `${hertz} Hz`);
});

test("SAVE is a download that LOAD takes back in another browser", async test => {
  const saver = await probe(test, "600\n1234");
  await saver.reads("press any key");
  const [download] = await Promise.all([saver.page.waitForEvent("download"), saver.type(" ")]);
  const file = built(download.suggestedFilename());
  await download.saveAs(file);

  const loader = await open(test, "probe");
  await loader.shows([]);
  await loader.page.setInputFiles("#file", file);
  await loader.page.getByText("is ready for LOAD").click();
  await loader.type("700\n");
  await loader.reads("1234");
});

test("LOAD finds the copy that release 0.1 left in the browser", async test => {
  const prepare = () => localStorage.setItem("zx2rs/probe/hi%20score.tap", "EwAAAWhpIHNjb3JlICAIAACBAIBBCgD/AQEAAADSBAAp");
  const player = await probe(test, 700, { prepare });
  await player.reads("1234");
});

test("a browser that cannot suspend a module is told so", async test => {
  const { page } = await open(test, "probe", { prepare: () => delete WebAssembly.Suspending });
  await page.getByText("This browser cannot run the program").waitFor();
});

test("a page carries the ROM that it was built with", async test => {
  const { page } = await open(test, "rom");
  await until("the division by 0", async () => (await page.textContent("body")).includes("divides by 0"));
});
