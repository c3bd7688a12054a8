// A native process, with its log.

import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Log } from "./log.js";

/** The file for `--hash-log`, in the program's folder. */
export const HASH_LOG = "hashes";

export class Program {
  #child;

  /**
   * @param {string} name
   * @param {string[]} command
   * @param {string} folder Where it runs.
   */
  constructor(name, command, folder) {
    this.folder = folder;
    this.log = new Log(name);
    this.log.add("start", command.join(" "));

    this.#child = spawn(command[0], command.slice(1), { cwd: folder });
    createInterface(this.#child.stdout).on("line", (line) => this.log.add("stdout", line));
    createInterface(this.#child.stderr).on("line", (line) => this.log.add("stderr", line));
    this.#child.on("error", (error) => this.log.add("error", error.message));
    this.#child.stdin.on("error", (error) => this.log.add("error", error.message));

    /** @type {Promise<number | null>} */
    this.exitCode = new Promise((resolve) => {
      this.#child.on("close", (code, signal) => {
        this.log.end(`${name} ended with ${code ?? signal}`);
        resolve(code);
      });
    });
  }

  get pid() {
    return this.#child.pid;
  }

  /** @param {string} line A command for a game's `--console`. */
  tell(line) {
    this.#child.stdin.write(`${line}\n`);
  }

  /** The last tick that it has confirmed, by its hash log. */
  tick() {
    const path = join(this.folder, HASH_LOG);
    if (!existsSync(path)) return 0;
    const lastWholeLine = readFileSync(path, "latin1").split("\n").at(-2);
    return lastWholeLine ? parseInt(lastWholeLine) : 0;
  }

  async close() {
    this.#child.kill("SIGKILL");
    await this.exitCode;
  }
}
