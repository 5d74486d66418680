import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PROBE_HERTZ, built, isolated, note, scratch, start, until } from "./support/common.js";

const RATE = 44_100;

/** Plays BEEP 1,0 in a terminal, and returns what the program wrote to standard error. */
async function beep(test, env, options = "") {
  const cwd = scratch();
  writeFileSync(join(cwd, "script"), "input 100\nkey a");
  const command = `"${built("probe")}" --terminal --script script ${options} 2>errors`;
  const terminal = start(test, "script", ["-qec", command, "/dev/null"], { env, cwd });
  terminal.stdout.resume();
  assert.equal(await terminal.status(), 0);
  return readFileSync(join(cwd, "errors"), "utf8");
}

function samples(bytes) {
  return Array.from({ length: bytes.length >> 1 }, (_, index) => bytes.readInt16LE(2 * index));
}

function assertIsTheBeep(heard) {
  const { hertz, seconds } = note(heard, RATE);
  assert.ok(Math.abs(hertz / PROBE_HERTZ - 1) < 0.005, `${hertz} Hz`);
  assert.ok(Math.abs(seconds - 1) < 0.1, `${seconds} s`);
}

/** An ALSA whose default device is a file. */
function alsa() {
  const env = isolated();
  const recording = join(env.HOME, "heard.raw");
  writeFileSync(recording, "");
  writeFileSync(env.ALSA_CONFIG_PATH, `pcm.default { type file; file "${recording}"; slave.pcm { type null } }`);
  return { env, heard: () => samples(readFileSync(recording)) };
}

test("a BEEP reaches PulseAudio at its pitch", async test => {
  const env = isolated();
  const socket = join(env.HOME, "pulse-socket");
  env.PULSE_SERVER = `unix:${socket}`;
  const modules = [
    `module-null-sink rate=${RATE} channels=1 norewinds=1`,
    `module-native-protocol-unix auth-anonymous=1 socket=${socket}`,
  ];
  start(test, "pulseaudio", ["-n", "--exit-idle-time=-1", ...modules.map(module => `--load=${module}`)], { env });
  await until("the server", () => spawnSync("pactl", ["info"], { env }).status === 0);

  const chunks = [];
  const format = ["--format=s16le", `--rate=${RATE}`, "--channels=1", "--latency-msec=50"];
  start(test, "parec", ["--device=null.monitor", ...format], { env }).stdout.on("data", chunk => chunks.push(chunk));
  const heard = () => samples(Buffer.concat(chunks));
  await until("the recording", () => chunks.length > 0);
  assert.equal(await beep(test, env), "");
  await until("the note's end", () => heard().some(Boolean) && !heard().slice(-RATE / 2).some(Boolean));
  assertIsTheBeep(heard());
});

test("without a server, a BEEP reaches ALSA", async test => {
  const { env, heard } = alsa();
  assert.equal(await beep(test, env), "");
  assertIsTheBeep(heard());
});

test("--mute plays nothing", async test => {
  const { env, heard } = alsa();
  await beep(test, env, "--mute");
  assert.deepEqual(heard(), []);
});

test("with no device, nothing is said", async test => {
  assert.equal(await beep(test, isolated()), "");
});
