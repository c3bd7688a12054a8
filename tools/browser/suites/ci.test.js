// What every change is checked against. Keep it short: it is part of every run of CI.

import assert from "node:assert/strict";
import { siteFolder } from "../harness/options.js";
import { allowClipboard, assertFinishAlike, startLocalMatch, story } from "../harness/story.js";
import { until } from "../harness/wait.js";

const ARENA = siteFolder("arena");

/** The ship of the second seat, as a native host has it. */
async function guestsShip(host) {
  host.log.skipToEnd();
  host.tell("get 1 ship");
  const [json] = await host.log.waitFor(/^\{"seat":1,.*/);
  return JSON.parse(json);
}

async function changeName(tab, name) {
  await tab.press("Settings");
  await tab.press("Player");
  await tab.strike("Control", "a");
  await tab.type(name);
  await tab.waitForText(name);
}

story("a page joins a desktop by a pasted code, and plays by keys", async (stage) => {
  const relay = await stage.relay();
  const host = stage.host("arena", relay, ["--net", "rollback"]);
  const tab = await stage.chromium(ARENA);
  await allowClipboard(tab);
  await tab.open({ relay, json: true });

  await tab.press("Join a match");
  await tab.evaluate((code) => navigator.clipboard.writeText(code), await host.log.code());
  await tab.strike("Control", "v");
  await tab.waitForText(await host.log.code());
  await tab.press("Join");
  await tab.playTicks(10);

  assert.equal((await guestsShip(host)).loaded_at, 0, "it has fired by itself");
  await tab.page.keyboard.down("w");
  await tab.page.keyboard.down("Space");
  await until("the host sees the page's ship fly and fire", async () => {
    const ship = await guestsShip(host);
    return ship.loaded_at > 0 && Math.hypot(...ship.velocity) > 0;
  });
  await tab.assertDraws("ci match");

  host.tell("end");
  await assertFinishAlike([host, tab]);
  await tab.assertNoErrors();
});

story("a page hosts a desktop, and offers a link", async (stage) => {
  const ticks = 90;
  const relay = await stage.relay();
  const tab = await stage.chromium(ARENA);
  await allowClipboard(tab);
  await tab.open({ host: true, relay, players: 2, bot: true, ticks, json: true });
  const code = await tab.log.code();

  await tab.press("Copy a link");
  const readClipboard = () => tab.evaluate(() => navigator.clipboard.readText());
  const [address, fragment] = (await until("the link is copied", readClipboard)).split("#");
  assert.equal(address, tab.site.index);
  assert.deepEqual(Object.fromEntries(new URLSearchParams(fragment)), { join: code, relay });

  const guest = stage.guest("arena", relay, code);
  assert.equal((await assertFinishAlike([tab, guest])).ticks, ticks);
  await tab.assertNoErrors();
});

story("a link leads into the match, and a reload gets its seat back", async (stage) => {
  const relay = await stage.relay();
  // A newcomer would be given the bot's seat.
  const host = stage.host("arena", relay, ["--net", "rollback", "--players", 3, "--bots", 1]);
  const tab = await stage.chromium(ARENA);
  await tab.visit({ readout: true, json: true }, { join: await host.log.code(), relay });
  const before = await tab.playTicks(30);

  await tab.reload();
  const after = await tab.playTicks(30);
  assert.equal(after.seat, before.seat);
  assert.ok(after.tick > before.tick);

  host.tell("end");
  await assertFinishAlike([host, tab]);
  await tab.assertNoErrors();
});

story("settings outlast a reload", async (stage) => {
  const tab = await stage.chromium(ARENA);
  await tab.open();
  await changeName(tab, "Annabel");
  await tab.store(() => tab.press("Back"));

  await tab.reload();
  await tab.press("Settings");
  await tab.waitForText("Annabel");
  await tab.assertNoErrors();
});

story("a score outlasts a reload", async (stage) => {
  const tab = await stage.chromium(ARENA);
  await tab.visit({ sim: true, seed: 1, json: true });
  const { finished } = await tab.log.summary();
  assert.ok(finished);
  await tab.waitUntilStored();

  await tab.open();
  await tab.press("Scores");
  await tab.waitForText("Not ranked");
  await tab.assertDraws("ci scores");
  await tab.assertNoErrors();
});

story("a panic is put into words", async (stage) => {
  const tab = await stage.chromium(ARENA);
  await tab.open();
  await tab.press("Play");
  // A match cannot have its seed, which the engine does not expect.
  await tab.evaluate(() => {
    crypto.getRandomValues = () => {
      throw new Error("there are no random numbers");
    };
  });
  const start = await tab.locate("Start");
  await tab.page.mouse.click(start.x, start.y);

  await tab.waitForMessage("The game has stopped");
  assert.match(await tab.message(), /panicked at .*the system has random numbers.*Reload/s);
  await tab.screenshot("ci panic");
});

story("a browser with no WebGL2 is told so", async (stage) => {
  const tab = await stage.chromium(ARENA, { flags: ["--disable-webgl2"] });
  await tab.visit({});
  await tab.waitForMessage("WebGL2");
  assert.equal(await tab.isShown("#loading"), false);
});

story("a lost context is reported, and drawing goes on when it is back", async (stage) => {
  const tab = await stage.chromium(ARENA);
  await tab.open();
  await startLocalMatch(tab);

  await tab.evaluate(() => {
    const gl = document.querySelector("canvas#game").getContext("webgl2");
    globalThis.contextSwitch = gl.getExtension("WEBGL_lose_context");
    globalThis.contextSwitch.loseContext();
  });
  await tab.waitForMessage("graphics");

  await tab.evaluate(() => globalThis.contextSwitch.restoreContext());
  await until("the message goes", async () => (await tab.message()) === "");
  await tab.settle();
  await tab.playTicks(10);
  await tab.assertDraws("ci restored context");
});

story("full storage is reported, and the game goes on", async (stage) => {
  const tab = await stage.chromium(ARENA);
  // Chromium remembers how much room there is, so there must be none from the start.
  const quota = { origin: tab.site.origin, quotaSize: 1 };
  await tab.devtools.send("Storage.overrideQuotaForOrigin", quota);
  await tab.open({ play: true });

  await tab.waitForMessage("storage");
  await tab.playTicks(10);
});
