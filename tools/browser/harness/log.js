// What a program has printed, or a page has put on its console.

import { until } from "./wait.js";

/**
 * The line that `--json` prints.
 * @typedef {object} Summary
 * @property {number} ticks
 * @property {string | null} hash
 * @property {boolean} finished
 * @property {number} desyncs
 * @property {number} rollbacks
 * @property {number} late_inputs
 */

export class Log {
  /** @type {{ seconds: number, level: string, text: string }[]} */
  #lines = [];
  /** @type {string | null} */
  #endReason = null;
  /** Searches begin at this line. */
  #start = 0;

  /** @param {string} owner */
  constructor(owner) {
    this.owner = owner;
  }

  /**
   * @param {string} level
   * @param {string} text
   */
  add(level, text) {
    this.#lines.push({ seconds: performance.now() / 1000, level, text });
  }

  /**
   * No more is to come, so a wait for more fails at once.
   * @param {string} reason
   */
  end(reason) {
    this.add("end", reason);
    this.#endReason = reason;
  }

  /** Has searches pass over all lines so far. */
  skipToEnd() {
    this.#start = this.#lines.length;
  }

  /** @param {RegExp} pattern */
  find(pattern) {
    for (const line of this.#lines.slice(this.#start)) {
      const match = line.text.match(pattern);
      if (match) return match;
    }
    return null;
  }

  /**
   * @param {RegExp} pattern
   * @param {number} [seconds]
   */
  waitFor(pattern, seconds) {
    const what = `${this.owner} logs ${pattern}`;
    const probe = () => {
      const match = this.find(pattern);
      if (!match && this.#endReason) throw new Error(`${this.#endReason}, before ${what}`);
      return match;
    };
    return until(what, probe, seconds);
  }

  /** @param {number} [seconds] */
  async code(seconds) {
    const match = await this.waitFor(/code: (\w{4}-\w{4}-\w{4})/, seconds);
    return match[1];
  }

  /**
   * @param {number} [seconds]
   * @returns {Promise<Summary>}
   */
  async summary(seconds) {
    const match = await this.waitFor(/^\{.*"ticks".*/, seconds);
    return JSON.parse(match[0]);
  }

  errors() {
    return this.#lines.filter((line) => line.level === "error").map((line) => line.text);
  }

  /** The times of all logs are on one clock. */
  toString() {
    const lines = this.#lines.map(
      (line) => `${line.seconds.toFixed(2)} ${line.level}: ${line.text}`,
    );
    return lines.join("\n");
  }
}
