// The steps that several suites share.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Stage } from "./stage.js";
import { until } from "./wait.js";

/**
 * @typedef {import("./tab.js").Tab} Tab
 * @typedef {import("./program.js").Program} Program
 */

export const TICKS_PER_SECOND = 60;

/**
 * A test with a stage of its own.
 * @param {string} title
 * @param {(stage: Stage, context: import("node:test").TestContext) => Promise<void>} steps
 */
export function story(title, steps) {
  test(title, (context) => Stage.run(title, (stage) => steps(stage, context)));
}

/**
 * From the main menu.
 * @param {Tab} tab
 */
export async function startLocalMatch(tab) {
  await tab.press("Play");
  await tab.press("Start");
  await tab.playTicks(10);
}

/** @param {Tab} tab */
export async function allowClipboard(tab) {
  const context = tab.page.browserContext();
  await context.overridePermissions(tab.site.origin, [
    "clipboard-read",
    "clipboard-sanitized-write",
  ]);
}

/**
 * Waits for the end of a match, in which all of these have the whole world. Returns the first's
 * summary.
 * @param {(Tab | Program)[]} peers
 * @param {number} [seconds]
 */
export async function assertFinishAlike(peers, seconds) {
  const summaries = await Promise.all(peers.map((peer) => peer.log.summary(seconds)));
  const [first] = summaries;
  assert.match(first.hash ?? "none", /^[0-9a-f]{16}$/);
  for (const [index, { ticks, hash, desyncs }] of summaries.entries()) {
    const owner = peers[index].log.owner;
    const expected = { owner, ticks: first.ticks, hash: first.hash, desyncs: 0 };
    assert.deepEqual({ owner, ticks, hash, desyncs }, expected);
  }
  return first;
}

/**
 * The ticks that a native program confirms in a second, from now until it reaches `lastTick`.
 * @param {Program} program
 * @param {number} lastTick
 */
export async function tickRate(program, lastTick) {
  const began = performance.now();
  const firstTick = program.tick();
  const timeLimit = (3 * (lastTick - firstTick)) / TICKS_PER_SECOND;
  const what = `${program.log.owner} reaches tick ${lastTick}`;
  await until(what, () => program.tick() >= lastTick, timeLimit);
  return ((program.tick() - firstTick) * 1000) / (performance.now() - began);
}
