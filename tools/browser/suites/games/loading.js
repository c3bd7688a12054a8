// The progress bar, and when music is fetched and heard.

import assert from "node:assert/strict";
import { watchDrawing, watchSound } from "../../harness/probes.js";
import { story } from "../../harness/story.js";
import { until } from "../../harness/wait.js";

const MUSIC = /\/sounds\/.*\.ogg$/;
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
    const sendTheRest = tab.site.hold(MUSIC);
    await tab.open();
    await tab.waitForText("Play");
    sendTheRest();

    const music = await until("music has arrived", async () => {
      const fetched = await tab.evaluate(() =>
        performance.getEntriesByType("resource").map((entry) => entry.toJSON()),
      );
      return fetched.find((entry) => MUSIC.test(entry.name));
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
