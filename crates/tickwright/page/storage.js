// The game's home folder. Every file is in memory, so that the game need not wait for one.

import { bytesFrom, erase, readAll, store, storeGrowth } from "./database.js";
import { showNotice } from "./messages.js";
import { claimTabNumber } from "./tabs.js";

/** @typedef {import("./database.js").StoredFile} StoredFile */

/** Where a player's own files go, by their extensions. */
const FOLDERS = new Map([
  ["replay", "replays"],
  ["save", "saves"],
  ["zip", "mods"],
  ["json", "maps"],
]);
const OPEN_LIMIT_MIB = 512;
/** A browser has begun a download long before this. */
const DOWNLOAD_MILLISECONDS = 60_000;

/** @type {Map<string, StoredFile>} By path. */
const files = new Map();
let version = 0;
let tab = 1;
/** @type {BroadcastChannel | undefined} Tells the game's other tabs of a file that they may write too. */
let otherTabs;

/** @type {(value?: undefined) => void} */
let resolveLoaded;
/** @type {Promise<undefined>} */
const loaded = new Promise((resolve) => {
  resolveLoaded = resolve;
});

/**
 * Reads what the browser has kept.
 * @param {string} game
 */
export async function load(game) {
  tab = await claimTabNumber(game);
  for (const file of await readAll(game)) {
    // Two tabs may have chosen one name.
    files.set(freePath(file.path), file);
  }
  try {
    otherTabs = new BroadcastChannel(`tickwright/${game}`);
    otherTabs.onmessage = ({ data: { path, bytes } }) => add(path, path, bytes);
  } catch {
    // Firefox refuses it where it refuses storage, and then the tabs share nothing.
  }
  resolveLoaded();
}

/**
 * @param {string} path
 * @returns {string} It, or else `STEM (2).EXTENSION` and so on.
 */
function freePath(path) {
  let free = path;
  for (let number = 2; files.has(free); number += 1) {
    free = path.replace(/(\.[^./]*)?$/, (extension) => ` (${number})${extension}`);
  }
  return free;
}

/**
 * @param {string} id
 * @param {string} path
 * @param {Uint8Array} bytes They are copied, since they may be a view of the program's memory.
 * @returns {StoredFile}
 */
function add(id, path, bytes) {
  const file = { id, path, modified: Date.now(), parts: [bytes.slice()], size: bytes.length, storedSize: 0 };
  if (!files.has(path)) {
    version += 1;
  }
  files.set(path, file);
  return file;
}

/** @returns {string} */
function randomId() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** @returns {number} Which of the game's open tabs this is, from 1. */
export function tabNumber() {
  return tab;
}

/** @returns {number} It goes up whenever a file comes or goes. */
export function listingVersion() {
  return version;
}

/** @returns {string[]} */
export function paths() {
  return [...files.keys()];
}

/**
 * @param {string} path
 * @returns {Uint8Array<ArrayBuffer> | undefined}
 */
export function read(path) {
  const file = files.get(path);
  return file && bytesFrom(file, 0);
}

/**
 * @param {string} path
 * @returns {number | undefined}
 */
export function size(path) {
  return files.get(path)?.size;
}

/**
 * @param {string} path
 * @returns {number} In milliseconds since 1970.
 */
export function modified(path) {
  return files.get(path)?.modified ?? 0;
}

/**
 * Has a file count as changed just now.
 * @param {string} path
 */
export function touch(path) {
  append(path, new Uint8Array());
}

/**
 * Writes a file with a fixed name.
 * @param {string} path
 * @param {Uint8Array} bytes
 */
export function replace(path, bytes) {
  const file = add(files.get(path)?.id ?? path, path, bytes);
  store(file);
  if (file.id === path) {
    otherTabs?.postMessage({ path, bytes: file.parts[0] });
  }
}

/**
 * Writes a file under a name that was free in this tab.
 * @param {string} path
 * @param {Uint8Array} bytes
 */
export function create(path, bytes) {
  store(add(randomId(), path, bytes));
}

/**
 * @param {string} path
 * @param {Uint8Array} bytes
 */
export function append(path, bytes) {
  const file = files.get(path);
  if (file) {
    file.parts.push(bytes.slice());
    file.size += bytes.length;
    file.modified = Date.now();
    storeGrowth(file);
  }
}

/** @param {string} path */
export function remove(path) {
  const file = files.get(path);
  if (file) {
    files.delete(path);
    version += 1;
    erase(file);
  }
}

/**
 * Has the browser save a file among the player's downloads.
 * @param {string} path
 */
export function download(path) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([read(path) ?? ""], { type: "application/octet-stream" }));
  link.download = path.slice(path.lastIndexOf("/") + 1);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_MILLISECONDS);
}

/**
 * Copies one of the player's own files into the home folder. It replaces none.
 * @param {File} file
 * @returns {Promise<string | undefined>} The folder that it went to.
 */
export async function open(file) {
  /** @type {(text: string) => undefined} */
  const refuse = (text) => void showNotice({ title: "That file was not opened", text, details: file.name });
  const dot = file.name.lastIndexOf(".");
  const extension = file.name.slice(dot + 1).toLowerCase();
  const folder = FOLDERS.get(extension);
  if (dot < 1 || !folder) {
    return refuse("The game takes a replay (.replay), a saved match (.save), a mod (.zip) or a map (.json).");
  }
  if (file.size > OPEN_LIMIT_MIB * 2 ** 20) {
    return refuse(`It is larger than ${OPEN_LIMIT_MIB} MiB.`);
  }

  let bytes;
  try {
    bytes = new Uint8Array(await file.arrayBuffer());
  } catch {
    return refuse("It cannot be read. If it is a folder, make a zip file of it.");
  }
  await loaded;
  await store(add(randomId(), freePath(`${folder}/${file.name.slice(0, dot)}.${extension}`), bytes));
  return folder;
}

/**
 * Lets the player choose files to open.
 * @param {string} extensions As in `.save,.replay`.
 */
export function choose(extensions) {
  const chooser = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  // A phone's chooser greys out every file for an extension that it does not know.
  if (!matchMedia("(pointer: coarse)").matches) {
    chooser.accept = extensions;
  }
  chooser.addEventListener("change", async () => {
    for (const file of chooser.files ?? []) {
      await open(file);
    }
  });
  chooser.click();
}

addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", async (event) => {
  event.preventDefault();
  for (const file of [...(event.dataTransfer?.files ?? [])]) {
    const folder = await open(file);
    if (folder) {
      showNotice({ title: "The file is here", text: `You will find it among the game's ${folder}.`, details: file.name });
    }
  }
});
