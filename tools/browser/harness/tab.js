// A browser's tab with a game in it, driven as a player would, and watched through its readout.

import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { Image } from "./image.js";
import { Log } from "./log.js";
import { outputPath } from "./options.js";
import { watchStorage } from "./probes.js";
import { encodeKeys } from "./site.js";
import { until } from "./wait.js";

/** An empty canvas has one, and any text that is drawn has more than this. */
const MIN_COLOURS = 16;

/**
 * @typedef {{ x: number, y: number }} Point In CSS pixels.
 * @typedef {string | RegExp} Label A string is the whole of a text.
 * @typedef {import("puppeteer-core").Viewport} Viewport
 *
 * @typedef {object} Readout
 * @property {{ text: string, x: number, y: number }[]} texts
 * @property {boolean} busy
 * @property {number} picture
 * @property {[number, number]} size
 * @property {number | null} tick
 * @property {number | null} seat
 */

/**
 * @param {Readout} readout
 * @param {Label} label
 */
function findText(readout, label) {
  return readout.texts.findLast(({ text }) =>
    typeof label === "string" ? text === label : label.test(text),
  );
}

export class Tab {
  log = new Log("the page");
  /** @type {import("puppeteer-core").Frame | null} Set if the game is in a frame. */
  frame = null;

  /**
   * @param {import("puppeteer-core").Page} page
   * @param {import("puppeteer-core").CDPSession | null} devtools Only Chromium has them.
   * @param {import("./site.js").Site} site
   */
  constructor(page, devtools, site) {
    this.page = page;
    this.devtools = devtools;
    this.site = site;
    page.on("console", (message) => this.log.add(message.type(), message.text()));
    page.on("pageerror", (error) => {
      this.log.add("error", `uncaught: ${error instanceof Error ? error.stack : error}`);
    });
    page.on("error", (error) => this.log.end(`the tab crashed: ${error.message}`));
  }

  /**
   * @param {import("puppeteer-core").Page} page
   * @param {import("puppeteer-core").CDPSession | null} devtools
   * @param {import("./site.js").Site} site
   * @param {Viewport} viewport
   */
  static async prepare(page, devtools, site, viewport) {
    await page.setViewport(viewport);
    // Or the address bar would have the keyboard.
    await page.bringToFront();
    await page.evaluateOnNewDocument(watchStorage);
    return new Tab(page, devtools, site);
  }

  /**
   * Opens the game with a command line, and does not wait for it to start.
   * @param {import("./site.js").Keys} query
   * @param {import("./site.js").Keys} [fragment]
   */
  async visit(query, fragment) {
    let url = `${this.site.index}?${encodeKeys(query)}`;
    if (fragment) url += `#${encodeKeys(fragment)}`;
    this.log.skipToEnd();
    this.log.add("visit", url);
    await this.page.goto(url, { waitUntil: "domcontentloaded" });
  }

  /**
   * Opens the game, and waits for its first frame.
   * @param {import("./site.js").Keys} keys
   */
  async open(keys = {}) {
    await this.visit({ ...keys, readout: true });
    await this.waitUntil("it draws a frame", () => true);
  }

  /** Ends the game, which would otherwise go on taking the processor's time. */
  async leave() {
    await this.page.goto("about:blank");
  }

  async reload() {
    this.log.add("visit", "a reload");
    await this.page.reload({ waitUntil: "domcontentloaded" });
    await this.waitUntil("it draws a frame", () => true);
  }

  /**
   * Runs a function in the game's document. Puppeteer's own way counts as a gesture of the user's,
   * which would allow the page sound, full screen and the clipboard when no player's browser does.
   * @template {unknown[]} P
   * @template T
   * @param {(...parameters: P) => T} code
   * @param {P} parameters
   * @returns {Promise<Awaited<T>>}
   */
  async evaluate(code, ...parameters) {
    const expression = `(${code})(...${JSON.stringify(parameters)})`;
    if (this.frame || !this.devtools) {
      return /** @type {Awaited<T>} */ (await (this.frame ?? this.page).evaluate(expression));
    }
    const request = { expression, awaitPromise: true, returnByValue: true };
    const { result, exceptionDetails } = await this.devtools.send("Runtime.evaluate", request);
    if (exceptionDetails) {
      const { text, exception } = exceptionDetails;
      throw new Error(`in the page: ${exception?.description ?? text}`);
    }
    return result.value;
  }

  /** @returns {Promise<Readout | null>} */
  async readout() {
    return JSON.parse(await this.evaluate(() => globalThis.tickwrightReadout ?? "null"));
  }

  async tick() {
    return (await this.readout())?.tick ?? 0;
  }

  /** @param {string} selector */
  isShown(selector) {
    return this.evaluate(
      (selector) => document.querySelector(selector)?.checkVisibility() ?? false,
      selector,
    );
  }

  /** The words that the page shows over the game, if any. */
  message() {
    return this.evaluate(() => {
      const message = document.querySelector("#message[role=alert]");
      return message?.checkVisibility() ? (message.textContent ?? "") : "";
    });
  }

  /** @param {string} word */
  waitForMessage(word) {
    return until(`the page's message has "${word}"`, async () =>
      (await this.message()).includes(word),
    );
  }

  /**
   * Returns the first readout that meets a condition.
   * @param {string} what
   * @param {(readout: Readout) => unknown} condition
   * @param {number} [seconds]
   */
  waitUntil(what, condition, seconds) {
    const probe = async () => {
      const readout = await this.readout();
      if (readout && condition(readout)) return readout;
      const message = await this.message();
      assert.doesNotMatch(message, /stopped/, `the game stopped before ${what}: ${message}`);
      const uncaught = this.log.find(/^uncaught: .*/);
      assert.ok(!uncaught, `before ${what}: ${uncaught}`);
      return null;
    };
    return until(what, probe, seconds);
  }

  /** @param {Label} label */
  waitForText(label) {
    return this.waitUntil(`it shows "${label}"`, (readout) => findText(readout, label));
  }

  /** @param {number} count */
  async playTicks(count) {
    const seated = await this.waitUntil(
      "it plays in a seat",
      (readout) => readout.tick && readout.seat !== null,
    );
    const goal = (seated.tick ?? 0) + count;
    return this.waitUntil(`it reaches tick ${goal}`, (readout) => (readout.tick ?? 0) >= goal);
  }

  /** Waits until the game has taken in all input so far, and has drawn the result. */
  async settle() {
    const before = await this.waitUntil("it draws a frame", () => true);
    return this.waitUntil(
      "it has taken its input in",
      (readout) => readout.picture >= before.picture + 2 && !readout.busy,
    );
  }

  /**
   * Where a text is, once it has come to rest.
   * @param {Label} label
   * @returns {Promise<Point>}
   */
  async locate(label) {
    const text = await until(`"${label}" stands still`, async () => {
      const before = findText(await this.waitForText(label), label);
      const after = findText(await this.settle(), label);
      return after?.x === before?.x && after?.y === before?.y ? after : null;
    });
    const scale = await this.evaluate(() => devicePixelRatio);
    const canvas = await this.canvasBox();
    const point = { x: text.x / scale, y: text.y / scale };
    const isInView =
      point.x > 0 && point.x < canvas.width && point.y > 0 && point.y < canvas.height;
    assert.ok(isInView, `"${label}" is outside the canvas, at ${point.x}, ${point.y}`);
    return { x: canvas.x + point.x, y: canvas.y + point.y };
  }

  /** In CSS pixels of the tab. */
  async canvasBox() {
    const box = await this.evaluate(() =>
      document.querySelector("canvas#game")?.getBoundingClientRect().toJSON(),
    );
    assert.ok(box, "the page has no canvas#game");
    const holder = await this.frame?.frameElement();
    const corner = (await holder?.boundingBox()) ?? { x: 0, y: 0 };
    return { x: corner.x + box.x, y: corner.y + box.y, width: box.width, height: box.height };
  }

  /**
   * Taps it on a touch screen, and otherwise clicks it.
   * @param {Label} label
   */
  async press(label) {
    const { x, y } = await this.locate(label);
    this.log.add("press", `"${label}" at ${x}, ${y}`);
    if (this.page.viewport()?.hasTouch) {
      await this.page.touchscreen.tap(x, y);
    } else {
      await this.page.mouse.click(x, y);
    }
    await this.settle();
  }

  /**
   * @param {import("puppeteer-core").KeyInput[]} keys Pressed together, such as Control and V.
   */
  async strike(...keys) {
    this.log.add("keys", keys.join("+"));
    for (const key of keys) await this.page.keyboard.down(key);
    for (const key of keys.toReversed()) await this.page.keyboard.up(key);
    await this.settle();
  }

  /** @param {string} text */
  async type(text) {
    this.log.add("keys", text);
    await this.page.keyboard.type(text);
    await this.settle();
  }

  /**
   * Does something that changes a file, and waits until that is in the browser's storage.
   * @param {() => Promise<unknown>} change
   */
  async store(change) {
    const before = await this.evaluate(() => globalThis.storageWrites);
    await change();
    await this.waitUntilStored(before.begun);
  }

  /** @param {number} earlierWrites How many do not count. */
  async waitUntilStored(earlierWrites = 0) {
    await until("the page has written to IndexedDB", async () => {
      const { begun, ended } = await this.evaluate(() => globalThis.storageWrites);
      return begun > earlierWrites && ended === begun;
    });
  }

  /** @param {string} [title] To keep it under. */
  async screenshot(title) {
    const png = await this.page.screenshot({ captureBeyondViewport: false });
    if (title) await writeFile(outputPath(title, "png"), png);
    return new Image(png);
  }

  /** @param {string} title To keep the screenshot under. */
  async assertDraws(title) {
    const colours = (await this.screenshot(title)).colourCount();
    assert.ok(colours > MIN_COLOURS, `${outputPath(title, "png")} has only ${colours} colours`);
  }

  async assertNoErrors() {
    assert.deepEqual(this.log.errors(), [], "the console has errors");
    assert.equal(await this.message(), "", "the page shows a message");
  }
}
