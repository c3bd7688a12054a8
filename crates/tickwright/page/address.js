// The page's address, which is the game's command line, and the match that a reload goes back to.

import { flush } from "./database.js";

/** Session storage belongs to one tab, and goes when that is closed. */
const LAST_MATCH = `tickwright match at ${location.pathname}`;

/** @type {string | undefined} */
let relay;

/** @param {string | null} url */
export function setShippedRelay(url) {
  relay = url ?? undefined;
}

/** @returns {string | undefined} The relay that `tickwright ship` was given. */
export function shippedRelay() {
  return relay;
}

/** @returns {string} The address with no query or fragment. */
export function ownAddress() {
  return location.origin + location.pathname;
}

/** @returns {string[]} Each `name=value` of the query, and then of the fragment. */
export function keysOfAddress() {
  const keys = [...new URLSearchParams(location.search), ...new URLSearchParams(location.hash.slice(1))];
  return keys.map(([name, value]) => `${name}=${value}`);
}

/**
 * Runs `use`, unless the browser keeps this page from storing anything.
 * @template T
 * @param {(storage: Storage) => T} use
 * @returns {T | undefined}
 */
function withSession(use) {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}

/**
 * Notes what a reload is to do.
 * @param {string[]} keys With none, it opens the menu.
 */
export function rememberMatch(keys) {
  withSession((storage) => storage.setItem(LAST_MATCH, JSON.stringify({ address: location.href, keys })));
}

/** @returns {string[] | undefined} What was noted, unless the tab has since been sent to another address. */
export function keysOfLastMatch() {
  const last = withSession((storage) => JSON.parse(storage.getItem(LAST_MATCH) ?? "null"));
  return last?.address === location.href ? last.keys : undefined;
}

/** @param {() => void} handler It is called when the page is closed or reloaded. */
export function onLeaving(handler) {
  addEventListener("pagehide", handler);
  // A listener of its own, so that what the handler has set going comes first.
  addEventListener("pagehide", flush);
}

// An invite that is pasted into the address bar changes only the fragment, which loads nothing.
addEventListener("hashchange", () => location.reload());
// The game has ended when a page comes back by the Back button.
addEventListener("pageshow", (event) => {
  if (event.persisted) {
    location.reload();
  }
});
