import { setTimeout as sleep } from "node:timers/promises";
import { headless, until } from "./common.js";

export const GAME = "spin-the-bottle";

/**
 * Plays Spin the Bottle with seed 0, and after each move waits for the screen that a headless run
 * shows there. The player can `type` text, in which a newline is ENTER, and say whether it `sees`
 * a screen.
 */
export async function playParty(player) {
  const script = [];
  let expected = headless(GAME, script);
  const settle = () => until(`the screen:\n${expected.text}`, () => player.sees(expected));
  await settle();

  for (const name of ["Ann", "Bob 2", ""]) {
    script.push(`input ${name}`);
    expected = headless(GAME, script);
    await player.type(`${name}\n`);
    await settle();
  }

  for (const key of [" ", "d", "q"]) {
    const before = expected;
    script.push("idle 1", `key ${key.trim() || "SPACE"}`);
    expected = headless(GAME, script);
    // The game ignores a key that is down before it starts to listen.
    await until("the game to take a key", async () => {
      await player.type(key);
      await sleep(500);
      return !(await player.sees(before));
    });
    await settle();
  }
}
