import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { DEVICES, downloaded, open, probe } from "./support/browser.js";
import { built } from "./support/common.js";
import { walk } from "./support/walk.js";

/** Has the probe SAVE a score, and gives the download. */
async function save(player, score, name) {
  await player.type(`600\n${score}\n`);
  await player.reads("press any key");
  return downloaded(player.page, () => player.type(" "), name);
}

async function ready(test, options) {
  const player = await open(test, "probe", options);
  await player.shows([]);
  return player;
}

async function offer(player, file, verdict) {
  await player.page.setInputFiles("#file", file);
  await player.helps(verdict);
}

for (const [size, device] of DEVICES) {
  test(`on ${size}, a save under another name loads in another browser, and no bad file replaces it`, async test => {
    const file = await save(await ready(test, { device }), 1234, "renamed.bin");
    const [good, loader] = [readFileSync(file), await ready(test, { device })];
    await offer(loader, file, '"hi score" is ready for LOAD');
    const damaged = Buffer.from(good).fill(7, 30, 31);
    for (const [bytes, cause] of [[damaged, "damaged"], [good.subarray(0, -1), "not a whole"], ["", "nothing that LOAD can read"]]) {
      writeFileSync(built("hi%20score.tap"), bytes);
      await offer(loader, built("hi%20score.tap"), cause);
    }
    await loader.type("700\n");
    await loader.reads("1234");
  });

  test(`on ${size}, a saved state plays on after the page is closed`, async test => {
    const first = await open(test, "walker", { device });
    await first.shows([]);
    await first.type("ann\n");
    await walk(first, 0, 2);
    await first.click("Save state");
    await first.helps("Saved");

    const second = await open(test, "walker", { device, beside: first.page });
    await first.page.close();
    await second.helps("takes up your saved game");
    await second.click("Restore");
    if (device.hasTouch) await second.click("Yes");
    await walk(second, 2, 4);
  });
}

test("with two tabs open, LOAD finds the later save", async test => {
  const first = await ready(test);
  await save(first, 1111);
  await save(await ready(test, { beside: first.page }), 2222);
  await first.page.bringToFront();
  await first.type("r700\n");
  await first.reads("2222");
});

test("where nothing can be kept, a state is a download, which another program refuses", async test => {
  const prepare = () => Object.defineProperty(window, "localStorage", { get: () => undefined });
  const saver = await probe(test, 300, { prepare });
  await saver.reads("busy");
  const file = await downloaded(saver.page, () => saver.click("Save state"));
  assert.equal(readFileSync(file).toString("latin1", 0, 16), "zx2rs state\n\x01\0\0\0");

  const stranger = await open(test, "walker");
  await stranger.shows([]);
  await offer(stranger, file, "belongs to another program");
  const owner = await ready(test);
  await offer(owner, file, "ready for Restore");
  await owner.click("Restore");
  await owner.shows(["input 300"]);
});

test("a ZX81's save loads under any name", async test => {
  const [saver, loader] = [await open(test, "zx81"), await open(test, "zx81")];
  await Promise.all([saver.reads("NEW"), loader.reads("NEW")]);
  await offer(loader, await downloaded(saver.page, () => saver.type("4321\n"), "other.p"), "ready for LOAD");
  await loader.type("0\n");
  await loader.reads("4321");
});

test("LOAD finds the copy that release 0.1 left in the browser", async test => {
  const prepare = () => localStorage.setItem("zx2rs/probe/hi%20score.tap", "EwAAAWhpIHNjb3JlICAIAACBAIBBCgD/AQEAAADSBAAp");
  const player = await probe(test, 700, { prepare });
  await player.reads("1234");
});
