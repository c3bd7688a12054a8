// The game's sounds, which are fetched once it is running.

/**
 * @typedef {object} SoundFile
 * @property {string} path Among the game's files.
 * @property {string} url
 */

const ATTEMPTS = 4;
const RETRY_MILLISECONDS = 5000;
const LONG_SOUND = /^assets\/sounds\/(music|ambience)\//;

/** @type {Map<string, Uint8Array>} By path, in lower case as the game asks. */
const arrived = new Map();
/** @type {Set<string>} The paths that the game has found missing. */
const wanted = new Set();

/**
 * @param {string} path
 * @returns {boolean}
 */
export function hasArrived(path) {
  if (!arrived.has(path)) {
    wanted.add(path);
  }
  return arrived.has(path);
}

/**
 * @param {string} path
 * @returns {Uint8Array}
 */
export function read(path) {
  return arrived.get(path) ?? new Uint8Array();
}

/** @param {SoundFile[]} files */
export async function fetchSounds(files) {
  const longSounds = files.filter((file) => LONG_SOUND.test(file.path));
  const effects = files.filter((file) => !LONG_SOUND.test(file.path));
  await Promise.all([fetchInTurn(effects), fetchInTurn(longSounds)]);
}

/**
 * Fetches one at a time, which leaves room on the connection for a match.
 * @param {SoundFile[]} files
 */
async function fetchInTurn(files) {
  const left = [...files];
  while (left.length > 0) {
    const next = left.findIndex((file) => wanted.has(file.path.toLowerCase()));
    for (const file of left.splice(Math.max(next, 0), 1)) {
      await fetchFile(file);
    }
  }
}

/** @param {SoundFile} file */
async function fetchFile(file) {
  for (let attempt = 1; attempt <= ATTEMPTS; attempt += 1) {
    try {
      const response = await fetch(new URL(file.url, import.meta.url), { priority: "low" });
      if (!response.ok) {
        throw new Error(`the server answered ${response.status}`);
      }
      arrived.set(file.path.toLowerCase(), new Uint8Array(await response.arrayBuffer()));
      return;
    } catch (error) {
      console.warn(`warning: ${file.path} could not be fetched: ${error}`);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
    }
  }
}
