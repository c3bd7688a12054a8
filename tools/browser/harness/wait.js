// Waiting for a condition, under a time limit.

import { setTimeout as sleep } from "node:timers/promises";

const DEFAULT_SECONDS = 30;
const POLL_MILLISECONDS = 25;

/**
 * Returns the first truthy value that `probe` gives.
 * @template T
 * @param {string} what Completes "waited until".
 * @param {() => T | Promise<T>} probe
 * @returns {Promise<NonNullable<T>>}
 */
export async function until(what, probe, seconds = DEFAULT_SECONDS) {
  const deadline = performance.now() + seconds * 1000;
  for (;;) {
    const value = await probe();
    if (value) return value;
    if (performance.now() > deadline) throw new Error(`waited ${seconds} s until ${what}`);
    await sleep(POLL_MILLISECONDS);
  }
}

/**
 * For what a page that hangs would never answer.
 * @template T
 * @param {number} seconds
 * @param {Promise<T>} promise
 * @returns {Promise<T>}
 */
export async function within(seconds, promise) {
  const expiry = sleep(seconds * 1000, null, { ref: false }).then(() => {
    throw new Error(`no answer in ${seconds} s`);
  });
  return Promise.race([promise, expiry]);
}
