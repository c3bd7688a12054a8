// A plain static server, which has a site in a subfolder and sends no special headers.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const SUBFOLDER = "/games/some-game/";

/** @type {Record<string, string>} */
const CONTENT_TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".ogg": "audio/ogg",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** @typedef {Record<string, string | number | true>} Keys Of a command line. `true` is a flag. */

/** @param {Keys} keys */
export function encodeKeys(keys) {
  const pairs = Object.entries(keys).map(([key, value]) =>
    value === true ? key : `${key}=${encodeURIComponent(value)}`,
  );
  return pairs.join("&");
}

export class Site {
  #server = createServer((request, response) => this.#answer(request, response));
  /** @type {{ pattern: RegExp, released: Promise<unknown> }[]} */
  #holds = [];
  #folder;

  /** @param {string} folder */
  constructor(folder) {
    this.#folder = folder;
  }

  /** @param {string} folder */
  static async serve(folder) {
    const site = new Site(folder);
    await once(site.#server.listen(0, "127.0.0.1"), "listening");
    return site;
  }

  get origin() {
    const address = /** @type {import("node:net").AddressInfo} */ (this.#server.address());
    return `http://127.0.0.1:${address.port}`;
  }

  get index() {
    return `${this.origin}${SUBFOLDER}index.html`;
  }

  /**
   * Sends only the first half of these files, until the function that it returns is called.
   * @param {RegExp} pattern
   */
  hold(pattern) {
    const gate = new EventTarget();
    this.#holds.push({ pattern, released: once(gate, "open") });
    return () => gate.dispatchEvent(new Event("open"));
  }

  /**
   * @param {import("node:http").IncomingMessage} request
   * @param {import("node:http").ServerResponse} response
   */
  async #answer(request, response) {
    const path = new URL(request.url ?? "/", this.origin).pathname;
    const body = await this.#read(path);
    if (!body) {
      // A browser asks for the icon by itself, and would log an error.
      response.writeHead(path === "/favicon.ico" ? 204 : 404).end();
      return;
    }
    response.writeHead(200, {
      "Content-Type": CONTENT_TYPES[extname(path)] ?? "application/octet-stream",
      "Content-Length": body.length,
    });
    const half = Math.floor(body.length / 2);
    response.write(body.subarray(0, half));
    await this.#holds.find((hold) => hold.pattern.test(path))?.released;
    response.end(body.subarray(half));
  }

  /** @param {string} path */
  async #read(path) {
    if (!path.startsWith(SUBFOLDER)) return null;
    return readFile(join(this.#folder, path.slice(SUBFOLDER.length))).catch(() => null);
  }

  async close() {
    this.#server.close();
    this.#server.closeAllConnections();
  }
}
