// The game's music and ambience, which are fetched once it is running.

/**
 * @typedef {object} Track
 * @property {string} path Among the game's files.
 * @property {string} url
 */

const ATTEMPTS = 4;
const RETRY_MILLISECONDS = 5000;

/** @type {Map<string, Uint8Array>} By path, in lower case as the game asks. */
const arrived = new Map();
/** @type {string | undefined} The track that the game last found missing. */
let wanted;

/**
 * @param {string} path
 * @returns {boolean}
 */
export function hasArrived(path) {
  if (!arrived.has(path)) {
    wanted = path;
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

/**
 * Fetches one at a time, which leaves room on the connection for a match.
 * @param {Track[]} tracks
 */
export async function fetchMusic(tracks) {
  const left = [...tracks];
  while (left.length > 0) {
    const next = left.findIndex((track) => track.path.toLowerCase() === wanted);
    for (const track of left.splice(Math.max(next, 0), 1)) {
      await fetchTrack(track);
    }
  }
}

/** @param {Track} track */
async function fetchTrack(track) {
  for (let attempt = 1; attempt <= ATTEMPTS; attempt += 1) {
    try {
      const response = await fetch(new URL(track.url, import.meta.url), { priority: "low" });
      if (!response.ok) {
        throw new Error(`the server answered ${response.status}`);
      }
      arrived.set(track.path.toLowerCase(), new Uint8Array(await response.arrayBuffer()));
      return;
    } catch (error) {
      console.warn(`warning: ${track.path} could not be fetched: ${error}`);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
    }
  }
}
