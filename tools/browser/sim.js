// Runs a game's `sim` in Chromium, and prints its summary with the `seconds` that it took.
//
//   sim.js SITE [--OPTION VALUE]...
//
// `--mod` names a folder, which is installed in the page as a zip.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { Stage } from "./harness/stage.js";
import { until } from "./harness/wait.js";

const TIME_LIMIT_SECONDS = 1800;

/**
 * @typedef {import("./harness/tab.js").Tab} Tab
 * @typedef {import("./harness/site.js").Keys} Keys
 */

/** @param {string[]} words */
function parseOptions(words) {
  /** @type {Record<string, string>} */
  const options = {};
  for (let index = 0; index < words.length; index += 2) {
    const [name, value] = words.slice(index);
    if (!name.startsWith("--") || !value) throw new Error(`${name} is no option with a value`);
    options[name.slice(2)] = value;
  }
  return options;
}

/**
 * Returns its name.
 * @param {Stage} stage
 * @param {Tab} tab
 * @param {string} folder
 */
async function installMod(stage, tab, folder) {
  const name = basename(folder);
  const zip = join(stage.newFolder(), `${name}.zip`);
  execFileSync("python3", ["-m", "zipfile", "--create", zip, folder]);

  await tab.open();
  /** @type {(bytes: number[], name: string) => Promise<void>} */
  const openFile = (bytes, name) =>
    globalThis.tickwright.open(new File([new Uint8Array(bytes)], name));
  await tab.store(() => tab.evaluate(openFile, [...readFileSync(zip)], basename(zip)));
  return name;
}

/**
 * @param {Tab} tab
 * @param {Keys} keys
 */
async function timeSim(tab, keys) {
  await tab.leave();
  const began = performance.now();
  await tab.visit({ sim: true, ...keys, json: true });
  const hasEnded = () => tab.log.find(/^\{/) || tab.log.errors().length > 0;
  await until("the match ends", hasEnded, TIME_LIMIT_SECONDS);
  assert.deepEqual(tab.log.errors(), [], "the console has errors");
  const summary = await tab.log.summary();
  return { summary, seconds: (performance.now() - began) / 1000 };
}

const [site, ...words] = process.argv.slice(2);
await Stage.run("sim", async (stage) => {
  const options = parseOptions(words);
  const tab = await stage.chromium(site);
  if (options.mod) options.mod = await installMod(stage, tab, options.mod);

  const loading = await timeSim(tab, { ...options, ticks: 1 });
  const match = await timeSim(tab, options);
  const seconds = Number((match.seconds - loading.seconds).toFixed(1));
  console.log(JSON.stringify({ ...match.summary, seconds }));
});
