/** A whole game of the walker: each move as an arrow, and as the key that the program tests for. */
const MOVES = [["Left", "5"], ["Up", "7"], ["Left", "5"], ["Down", "6"]];

/** The script for the first moves. */
export const walked = count => ["input ann", ...MOVES.slice(0, count).flatMap(([, key]) => ["idle 1", `key ${key}`]), "idle 1"];

/** Makes some of the moves. The player can `press` an arrow, and waits until it `shows` a script's screen. */
export async function walk(player, first, end) {
  for (let move = first; move < end; move++) {
    await player.shows(walked(move));
    await player.press(MOVES[move][0]);
  }
  await player.shows(walked(end));
}
