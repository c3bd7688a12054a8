// Keeps files in IndexedDB.
//
// A file is a row for each time that it has grown, under the key [id, offset]. A file with a fixed name has that
// as its id. One that the game has named by the time has a random id, so that two tabs never write the same.

import { hideNotice, showNotice } from "./messages.js";

/**
 * @typedef {object} StoredFile
 * @property {string} id
 * @property {string} path
 * @property {number} modified In milliseconds since 1970.
 * @property {Uint8Array[]} parts
 * @property {number} size
 * @property {number} storedSize How much of it the database has, or is being given.
 */

/**
 * @typedef {object} Row
 * @property {string} id
 * @property {number} offset
 * @property {string} path
 * @property {number} modified
 * @property {Uint8Array} bytes
 */

const VERSION = 1;
const STORE = "files";
/** How long a file that grows waits before it is stored again. */
const GROWTH_MILLISECONDS = 2000;

const FULL = {
  title: "The browser's storage is full",
  text:
    "New saves, replays and settings last only until this page is closed. Download those that you want, and " +
    "delete old replays to make room.",
};
const UNAVAILABLE = {
  title: "Nothing can be kept",
  text:
    "The browser does not let this page use its storage, so settings, saves and replays last only until it is " +
    "closed. Saves and replays can be downloaded.",
};

/** @type {IDBDatabase | undefined} */
let database;
/** @type {Map<string, StoredFile | undefined>} What has yet to be stored, by id. No file stands for a deletion. */
const changes = new Map();
/** @type {Map<string, StoredFile>} What the database has refused. It is tried again when a file is deleted. */
const refused = new Map();
/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;
/** @type {Promise<void>} */
let lastWrite = Promise.resolve();

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * @param {string} game
 * @returns {Promise<StoredFile[]>}
 */
export async function readAll(game) {
  /** @type {Row[]} */
  let rows;
  try {
    const request = indexedDB.open(`tickwright/${game}`, VERSION);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE, { keyPath: ["id", "offset"] });
    const opened = await resultOf(request);
    rows = await resultOf(opened.transaction(STORE).objectStore(STORE).getAll());
    database = opened;
  } catch (error) {
    showNotice({ ...UNAVAILABLE, details: String(error) });
    return [];
  }

  /** @type {Map<string, StoredFile>} */
  const files = new Map();
  for (const { id, offset, path, modified, bytes } of rows) {
    const file = files.get(id) ?? { id, path, modified, parts: [], size: 0, storedSize: 0 };
    if (offset === file.size) {
      file.parts.push(bytes);
      file.size += bytes.length;
      file.storedSize = file.size;
      file.modified = modified;
      files.set(id, file);
    } else if (!files.has(id)) {
      // It was deleted in one tab, while another was still writing it.
      changes.set(id, undefined);
    }
  }
  return [...files.values()];
}

/**
 * @param {StoredFile} file
 * @param {number} offset
 * @returns {Uint8Array<ArrayBuffer>} Its bytes from there on. The offset is that of one of its parts.
 */
export function bytesFrom(file, offset) {
  const bytes = new Uint8Array(file.size - offset);
  let end = bytes.length;
  for (let index = file.parts.length - 1; end > 0; index -= 1) {
    const part = file.parts[index] ?? new Uint8Array();
    end -= part.length;
    bytes.set(part, end);
  }
  return bytes;
}

/**
 * Stores a file now.
 * @param {StoredFile} file
 * @returns {Promise<void>} It is done when that has succeeded or failed.
 */
export function store(file) {
  refused.delete(file.id);
  changes.set(file.id, file);
  flush();
  return lastWrite;
}

/**
 * Stores soon what a file has gained.
 * @param {StoredFile} file
 */
export function storeGrowth(file) {
  if (!refused.has(file.id)) {
    changes.set(file.id, file);
    timer ??= setTimeout(flush, GROWTH_MILLISECONDS);
  }
}

/** @param {StoredFile} file */
export function erase(file) {
  refused.delete(file.id);
  changes.set(file.id, undefined);
  for (const [id, waiting] of refused) {
    changes.set(id, waiting);
  }
  refused.clear();
  hideNotice(FULL);
  flush();
}

/** Starts to write all that waits. */
export function flush() {
  if (timer !== undefined) {
    clearTimeout(timer);
    timer = undefined;
  }
  for (const [id, file] of changes) {
    lastWrite = write(id, file).catch((error) => noteRefusal(file, error));
  }
  changes.clear();
}

/**
 * Each file has a transaction of its own, so that it is whole, and a large one does not cost the others.
 * @param {string} id
 * @param {StoredFile | undefined} file
 * @returns {Promise<void>}
 */
async function write(id, file) {
  if (!database) {
    return;
  }
  const transaction = database.transaction(STORE, "readwrite");
  const done = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const rows = transaction.objectStore(STORE);
  const offset = file?.storedSize ?? 0;
  try {
    rows.delete(IDBKeyRange.bound([id, offset], [id, Infinity]));
    if (file) {
      rows.put({ id, offset, path: file.path, modified: file.modified, bytes: bytesFrom(file, offset) });
      file.storedSize = file.size;
    }
    // Without this, a page that is being closed would lose it.
    transaction.commit();
  } catch (error) {
    done.catch(() => {});
    transaction.abort();
    throw error;
  }
  await done;
}

/**
 * @param {StoredFile | undefined} file
 * @param {unknown} error
 */
function noteRefusal(file, error) {
  console.warn(`warning: ${file?.path ?? "a deletion"} was not stored: ${error}`);
  if (file) {
    file.storedSize = 0;
    refused.set(file.id, file);
  }
  const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
  showNotice(isFull ? FULL : { ...UNAVAILABLE, details: String(error) });
}

// A phone may close a hidden page with no further word.
document.addEventListener("visibilitychange", flush);
