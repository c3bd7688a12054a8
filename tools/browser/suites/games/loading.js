// The progress bar, and when sounds are fetched and heard.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { watchDrawing, watchSound } from "../../harness/probes.js";
import { story } from "../../harness/story.js";
import { until } from "../../harness/wait.js";

/** Of full scale. */
const AUDIBLE = 0.002;

export function testLoading(game) {
  story(`${game.name}: a bar shows how much has loaded`, async (stage) => {
    const tab = await stage.chromium(game.site);
    const sendTheRest = tab.site.hold(/\.wasm$/);
    await tab.visit({ readout: true });

    const position = () => tab.evaluate(() => document.querySelector("#loading progress").position);
    await until("the bar shows about half", async () => Math.abs((await position()) - 0.5) < 0.2);
    assert.ok(await tab.isShown("#loading progress"));
    await tab.screenshot(`${game.name} loading`);

    sendTheRest();
    await tab.waitForText("Play");
    await until("the bar goes", async () => !(await tab.isShown("#loading")));
    await tab.assertNoErrors();
  });
}

export function testSound(game) {
  story(`${game.name}: music comes after the start, and sounds after a gesture`, async (stage) => {
    const tab = await stage.chromium(game.site);
    await tab.page.evaluateOnNewDocument(watchDrawing);
    await tab.page.evaluateOnNewDocument(watchSound);
    const musicAddress = longSounds(game.site);
    const sendTheRest = tab.site.hold(musicAddress);
    await tab.open();
    await tab.waitForText("Play");
    sendTheRest();

    const music = await until("music has arrived", async () => {
      const fetched = await tab.evaluate(() =>
        performance.getEntriesByType("resource").map((entry) => entry.toJSON()),
      );
      return fetched.find((entry) => musicAddress.test(entry.name));
    });
    const firstDrawnAt = await tab.evaluate(() => globalThis.firstDrawnAt);
    assert.ok(music.startTime > firstDrawnAt, `${music.name} was asked for before the first frame`);

    const loudness = () => tab.evaluate(() => globalThis.loudness());
    assert.equal(await loudness(), 0);
    // It presses no button, so all that can be heard is the music.
    await tab.strike("x");
    await until("something is heard", async () => (await loudness()) > AUDIBLE);
    await tab.assertNoErrors();
  });
}

/** For a game in which Space shoots. */
export function testEffects(game) {
  story(`${game.name}: an effect is heard while the music is still on its way`, async (stage) => {
    const tab = await stage.chromium(game.site);
    await tab.page.evaluateOnNewDocument(watchSound);
    tab.site.hold(longSounds(game.site));
    await tab.open({ play: true });
    await tab.playTicks(10);

    await until("a shot is heard", async () => {
      await tab.page.keyboard.press("Space", { delay: 50 });
      return (await tab.evaluate(() => globalThis.loudness())) > AUDIBLE;
    });
    await tab.assertNoErrors();
  });
}

/** Matches the addresses of a site's music and ambience. */
function longSounds(site) {
  const folder = readdirSync(site).find((name) => name.startsWith("game-"));
  const { sounds } = JSON.parse(readFileSync(join(site, folder, "game.json"), "utf8"));
  const long = sounds.filter(({ path }) => /\/(music|ambience)\//.test(path));
  return new RegExp(`/(${long.map(({ url }) => url).join("|")})$`);
}
