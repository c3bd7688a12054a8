// Replays, saves and mods, into the page and out of it.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { allowClipboard, assertFinishAlike, startLocalMatch, story } from "../../harness/story.js";
import { until } from "../../harness/wait.js";

const MATHS_MOD = fileURLToPath(new URL("../../../platforms/maths", import.meta.url));

/** Returns the path of the listed file's copy. */
async function download(stage, tab, extension) {
  const downloadPath = stage.newFolder();
  await tab.devtools.send("Browser.setDownloadBehavior", { behavior: "allow", downloadPath });
  await tab.press("Download");
  const find = () => readdirSync(downloadPath).find((name) => extname(name) === extension);
  return join(downloadPath, await until(`a ${extension} file is downloaded`, find));
}

async function openByChooser(tab, path) {
  const [chooser] = await Promise.all([tab.page.waitForFileChooser(), tab.press("Open a file")]);
  await chooser.accept([path]);
}

async function drop(tab, path) {
  const { width, height } = await tab.canvasBox();
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await tab.devtools.send("Input.dispatchDragEvent", { type, x: width / 2, y: height / 2, data });
  }
}

/** The line of a file's row that has its name, once the file has been read. */
function rowOf(path) {
  const stem = basename(path, extname(path));
  return new RegExp(` · ${stem.replaceAll(/\W/g, "\\$&")} · `);
}

export function testFiles(game) {
  story(`${game.name}: a replay is kept, downloaded, and opened elsewhere`, async (stage) => {
    const tab = await stage.chromium(game.site);
    await tab.open();
    await startLocalMatch(tab);
    await tab.playTicks(120);
    await tab.strike("Escape");
    await tab.locate("Paused");
    const tick = await tab.tick();
    await tab.store(() => tab.press("Leave the match"));

    await tab.reload();
    await tab.press("Replays");
    const replay = await download(stage, tab, ".replay");
    await tab.assertDraws(`${game.name} replays`);
    await tab.assertNoErrors();
    await tab.leave();

    const native = stage.native(game.name, ["replay", replay, "--headless"]);
    const { ticks } = await native.log.summary();
    assert.ok(ticks >= tick, `the replay has ${ticks} of ${tick} ticks`);
    assert.equal(await native.exitCode, 0);

    const other = await stage.chromium(game.site);
    await other.open();
    await other.press("Replays");
    await openByChooser(other, replay);
    await other.press(rowOf(replay));
    await other.waitUntil("the replay has played", (readout) => readout.tick >= ticks);
    await other.assertNoErrors();
  });

  story(`${game.name}: a save is kept, downloaded, and dropped elsewhere`, async (stage) => {
    const tab = await stage.chromium(game.site);
    await tab.open();
    await startLocalMatch(tab);
    await tab.playTicks(120);
    await tab.strike("Escape");
    await tab.store(() => tab.press("Save the match"));
    const savedAt = await tab.tick();
    await tab.press("Leave the match");

    await tab.reload();
    await tab.press("Play");
    await tab.press("Load a saved match");
    const save = await download(stage, tab, ".save");
    await tab.assertNoErrors();
    await tab.leave();

    const other = await stage.chromium(game.site);
    await other.open();
    await other.store(() => drop(other, save));
    await other.waitForMessage(basename(save));
    await other.page.click("#message button");
    await other.press("Play");
    await other.press("Load a saved match");
    await other.press(rowOf(save));
    const { tick } = await other.waitUntil("the match goes on", (readout) => readout.tick);
    assert.ok(tick >= savedAt, `it was saved at tick ${savedAt}, and goes on from ${tick}`);
    await other.assertNoErrors();
  });
}

export function testModDownload(game) {
  const CONSENT = /^Download \d+ kB and join$/;

  story(`${game.name}: a host's Lua mod is downloaded after consent`, async (stage) => {
    const relay = await stage.relay();
    const host = stage.host(game.name, relay, ["--mod", MATHS_MOD, "--ticks", 600]);
    const tab = await stage.chromium(game.site);
    await allowClipboard(tab);
    await tab.open({ relay, json: true });

    const code = await host.log.code();
    await tab.press("Join a match");
    await tab.evaluate((code) => navigator.clipboard.writeText(code), code);
    await tab.press("Paste");
    await tab.waitForText(code);
    await tab.press("Join");
    await tab.locate(CONSENT);
    await tab.assertDraws(`${game.name} mod consent`);
    assert.equal(host.tick(), 0, "the match began with no consent");

    await tab.press(CONSENT);
    assert.equal((await assertFinishAlike([host, tab], 90)).ticks, 600);
    await tab.assertNoErrors();
  });

  story(`${game.name}: a link cannot give consent to mods`, async (stage) => {
    const relay = await stage.relay();
    const host = stage.host(game.name, relay, ["--mod", MATHS_MOD]);
    const tab = await stage.chromium(game.site);
    await tab.open({ join: await host.log.code(), relay, "accept-mods": true });
    await tab.locate(CONSENT);
    assert.equal(host.tick(), 0, "the match began with no consent");
  });
}
