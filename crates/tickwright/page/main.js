// Fetches the game's program, and starts it.

import { setShippedRelay } from "./address.js";
import { element } from "./elements.js";
import start from "./game.js";
import { showEnd, showFailure } from "./messages.js";
import { fetchSounds } from "./sound_files.js";
import { firstFrame, hasWebGL2 } from "./screen.js";
import { open } from "./storage.js";
import { keepTimersRunning } from "./timers.js";

/**
 * What `tickwright ship` has written about the other files.
 * @typedef {object} Manifest
 * @property {number} wasmBytes
 * @property {string | null} relay
 * @property {import("./sound_files.js").SoundFile[]} sounds
 */

const progress = element("#loading progress", HTMLProgressElement);

/**
 * @param {string} name
 * @returns {Promise<Response>}
 */
async function fetchFile(name) {
  const response = await fetch(new URL(name, import.meta.url));
  if (!response.ok) {
    throw new Error(`${name}: the server answered ${response.status}`);
  }
  return response;
}

/**
 * The program, which moves the bar as it arrives. Its type is set here, since not every server knows it.
 * @param {number} size Its bytes. A server's own count may be of a compressed copy.
 * @returns {Promise<Response>}
 */
async function fetchProgram(size) {
  const response = await fetchFile("game_bg.wasm");
  progress.max = size;
  progress.value = 0;
  const counter = new TransformStream({
    transform(chunk, output) {
      progress.value += chunk.length;
      output.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(counter), { headers: { "Content-Type": "application/wasm" } });
}

/** @param {unknown} error */
function stopIfFatal(error) {
  // A trap or a full stack leaves the program half way through a call. Its own script may only throw.
  const isFromProgram = error instanceof Error && /game(_bg\.wasm|\.js)|wasm-function/.test(error.stack ?? "");
  if (error instanceof WebAssembly.RuntimeError || isFromProgram) {
    showFailure(String(error));
  }
}

async function main() {
  element("#hint", HTMLElement).remove();
  if (!hasWebGL2()) {
    showEnd(
      "This game needs WebGL2, which this browser does not offer. Turn on hardware acceleration in its " +
        "settings, or try another browser.",
    );
    return;
  }

  addEventListener("error", (event) => stopIfFatal(event.error));
  addEventListener("unhandledrejection", (event) => stopIfFatal(event.reason));
  Object.assign(globalThis, { tickwright: { open } });
  keepTimersRunning();

  /** @type {Manifest} */
  const manifest = await (await fetchFile("game.json")).json();
  setShippedRelay(manifest.relay);
  await start({ module_or_path: await fetchProgram(manifest.wasmBytes) });
  await firstFrame;
  await fetchSounds(manifest.sounds);
}

main().catch((error) => showFailure(`it could not be loaded (${error})`));
