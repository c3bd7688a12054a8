// All that one test starts. It is ended with the test, and described if that fails.

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { launchChromium, launchFirefox } from "./browsers.js";
import { findOnPath, nativeProgram, outputPath } from "./options.js";
import { HASH_LOG, Program } from "./program.js";
import { Site } from "./site.js";
import { Tab } from "./tab.js";
import { within } from "./wait.js";

/** Small, since it is drawn in software. */
const SMALL_SCREEN = { width: 640, height: 360 };
const RELAY_PORT = 3340;
/** How many of a log's last lines a failure shows. The file has them all. */
const LINES_SHOWN = 40;

/**
 * Where native programs run.
 * @typedef {object} Machine
 * @property {string} address
 * @property {string[]} enter The words before a command that make it run there.
 */

/** @type {Machine} Also the browser's. */
const THIS_MACHINE = { address: "127.0.0.1", enter: [] };

/**
 * Returns the screenshot's path.
 * @param {Tab} tab
 * @param {string} title
 */
async function photograph(tab, title) {
  // A hidden tab has no frame to give.
  await tab.page.bringToFront();
  await tab.screenshot(title);
  return outputPath(title, "png");
}

export class Stage {
  #folder = mkdtempSync(join(tmpdir(), "tickwright-browser-"));
  /** @type {{ close(): Promise<void> }[]} */
  #started = [];
  /** @type {Program[]} */
  #programs = [];
  /** @type {Tab[]} */
  #tabs = [];

  /**
   * @template T
   * @param {string} title
   * @param {(stage: Stage) => Promise<T>} story
   */
  static async run(title, story) {
    const stage = new Stage();
    try {
      return await story(stage);
    } catch (error) {
      console.error(await stage.#describeFailure(title));
      throw error;
    } finally {
      for (const started of stage.#started.toReversed()) await started.close();
      rmSync(stage.#folder, { recursive: true, force: true });
    }
  }

  newFolder() {
    return mkdtempSync(join(this.#folder, "folder-"));
  }

  /**
   * @param {string} name
   * @param {string[]} command
   */
  start(name, command) {
    const program = new Program(name, command, this.newFolder());
    this.#started.push(program);
    this.#programs.push(program);
    return program;
  }

  /** Returns its URL. */
  async relay(machine = THIS_MACHINE) {
    const address = `${machine.address}:${RELAY_PORT}`;
    const command = [nativeProgram("tickwright"), "relay", "--listen", address];
    await this.start("the relay", [...machine.enter, ...command]).log.waitFor(/http:\/\//);
    return `http://${address}`;
  }

  /**
   * Starts a native game with a home of its own. It prints a summary at its end.
   * @param {string} game
   * @param {(string | number)[]} words
   */
  native(game, words, machine = THIS_MACHINE) {
    const command = [nativeProgram(game), ...words.map(String), "--home", "home", "--json"];
    return this.start(`native ${game} ${words[0]}`, [...machine.enter, ...command]);
  }

  /**
   * Starts a native host with a code, played by a bot. It takes console commands.
   * @param {string} game
   * @param {string} relay
   * @param {(string | number)[]} options
   */
  host(game, relay, options = [], machine = THIS_MACHINE) {
    const hosting = ["host", "--code", "--listen", "127.0.0.1:0", "--relay", relay];
    const playing = ["--headless", "--bot", "--console", "--hash-log", HASH_LOG];
    return this.native(game, [...hosting, ...playing, ...options], machine);
  }

  /**
   * Starts a native guest, played by a bot.
   * @param {string} game
   * @param {string} relay
   * @param {string} code
   * @param {(string | number)[]} options
   */
  guest(game, relay, code, options = [], machine = THIS_MACHINE) {
    const joining = ["join", code, "--relay", relay, "--headless", "--bot"];
    return this.native(game, [...joining, ...options], machine);
  }

  /**
   * Another machine, at the far end of a bad link that carries only TCP.
   * @param {number} roundTripMilliseconds
   * @param {number} lossPercent Of the IP packets in each direction.
   */
  async farMachine(roundTripMilliseconds, lossPercent) {
    const address = "192.0.2.1";
    const script = fileURLToPath(new URL("lossy_link.py", import.meta.url));
    const words = [process.pid, address, "192.0.2.2", roundTripMilliseconds, lossPercent];
    const link = this.start("the link", [
      "unshare",
      "--net",
      "python3",
      script,
      ...words.map(String),
    ]);
    await link.log.waitFor(/^ready$/);
    return { address, enter: ["nsenter", `--net=/proc/${link.pid}/ns/net`], link };
  }

  /** @param {string} folder */
  async serve(folder) {
    const site = await Site.serve(folder);
    this.#started.push(site);
    return site;
  }

  /**
   * An empty tab for a site, in a browser that has never been used.
   * @param {string} folder
   * @param {{ viewport?: import("./tab.js").Viewport, flags?: string[] }} options
   */
  async chromium(folder, { viewport = SMALL_SCREEN, flags = [] } = {}) {
    const site = await this.serve(folder);
    const browser = await launchChromium(flags);
    this.#started.push(browser);
    const [page] = await browser.pages();
    const tab = await Tab.prepare(page, await page.createCDPSession(), site, viewport);
    this.#tabs.push(tab);
    return tab;
  }

  /** @param {string} folder */
  async firefox(folder) {
    // Only the abstract socket is left, which belongs to this network namespace.
    const sockets = ["-nolisten", "tcp", "-nolisten", "unix"];
    const screen = ["-displayfd", "1", "-screen", "0", "1024x768x24"];
    const xvfb = this.start("Xvfb", [findOnPath("Xvfb"), ...sockets, ...screen]);
    const [display] = await xvfb.log.waitFor(/^\d+$/);

    const site = await this.serve(folder);
    const browser = await launchFirefox(`:${display}`);
    this.#started.push(browser);
    const tab = await Tab.prepare(await browser.newPage(), null, site, SMALL_SCREEN);
    this.#tabs.push(tab);
    return tab;
  }

  /** @param {string} title */
  async #describeFailure(title) {
    const parts = this.#programs.map(({ log }) => ({ heading: log.owner, text: `${log}` }));
    for (const [index, tab] of this.#tabs.entries()) {
      const name = `failed ${title} ${index + 1}`;
      const screenshot = photograph(tab, name);
      const findings = { readout: tab.readout(), message: tab.message(), screenshot };
      const lines = Object.entries(findings).map(async ([key, finding]) => {
        const answer = await within(10, finding.then(JSON.stringify)).catch(String);
        return `${key}: ${answer}`;
      });
      parts.push({ heading: "the page's console", text: `${tab.log}` });
      parts.push({ heading: "the page", text: (await Promise.all(lines)).join("\n") });
    }

    const path = outputPath(`failed ${title}`, "log");
    writeFileSync(path, parts.map(({ heading, text }) => `--- ${heading}\n${text}\n`).join(""));
    const shown = parts.map(({ heading, text }) =>
      [`--- ${heading}`, ...text.split("\n").slice(-LINES_SHOWN)].join("\n"),
    );
    return [`=== ${title}: failed at a load of ${loadavg()[0]}. See ${path}`, ...shown].join("\n");
  }
}
