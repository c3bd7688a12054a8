// What `tools/browser/run` was given.

import { existsSync, mkdirSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";

/** @param {string} name */
function variable(name) {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set: see tools/browser/run --help`);
  return value;
}

/** @param {string} name */
export function nativeProgram(name) {
  const path = resolve(variable("TICKWRIGHT_PROGRAMS"), name);
  if (!existsSync(path)) throw new Error(`${path} has not been built`);
  return path;
}

/** @returns {Map<string, string>} The folder of each game's site. */
export function sites() {
  const folders = new Map();
  for (const entry of (process.env.TICKWRIGHT_SITES ?? "").split(delimiter)) {
    const equals = entry.indexOf("=");
    if (equals > 0) folders.set(entry.slice(0, equals), entry.slice(equals + 1));
  }
  return folders;
}

/** @param {string} game */
export function siteFolder(game) {
  const folder = sites().get(game);
  if (!folder) throw new Error(`this needs --site ${game}=FOLDER`);
  return folder;
}

/**
 * Where to keep a screenshot or a log.
 * @param {string} title
 * @param {string} extension
 */
export function outputPath(title, extension) {
  const folder = variable("TICKWRIGHT_BROWSER_OUT");
  mkdirSync(folder, { recursive: true });
  const stem = title.toLowerCase().replaceAll(/[^a-z0-9]+/g, "-");
  return resolve(folder, `${stem}.${extension}`);
}

/** @param {string[]} names Of one program, as different systems call it. */
export function findOnPath(...names) {
  for (const name of names) {
    for (const folder of variable("PATH").split(delimiter)) {
      const path = join(folder, name);
      if (existsSync(path)) return path;
    }
  }
  throw new Error(`${names[0]} is not on PATH`);
}
