// Which of the game's open tabs this is. Each is a player of its own, so that two can be in one match.

/** A reloaded page lets go of its number well within this. */
const RELEASE_MILLISECONDS = 1000;

/**
 * Takes a lock for as long as the page is open.
 * @param {string} name
 * @param {LockOptions} options
 * @returns {Promise<boolean>} Whether it was free.
 */
function hold(name, options) {
  return new Promise((resolve, reject) => {
    navigator.locks
      .request(name, options, (lock) => {
        resolve(lock !== null);
        return lock && new Promise(() => {});
      })
      .catch((error) => (error?.name === "TimeoutError" ? resolve(false) : reject(error)));
  });
}

/**
 * Holding its lock also keeps Chromium from freezing a tab that has been hidden for minutes.
 * @param {string} game
 * @returns {Promise<number>} The number that the tab had before a reload, or else the first that is free.
 */
export async function claimTabNumber(game) {
  const name = `tickwright tab of ${game}`;
  try {
    let number = Number(sessionStorage.getItem(name));
    if (!number || !(await hold(`${name} ${number}`, { signal: AbortSignal.timeout(RELEASE_MILLISECONDS) }))) {
      number = 1;
      while (!(await hold(`${name} ${number}`, { ifAvailable: true }))) {
        number += 1;
      }
    }
    sessionStorage.setItem(name, String(number));
    return number;
  } catch {
    // There are no locks over plain HTTP, nor where the browser refuses storage.
    return 1;
  }
}
