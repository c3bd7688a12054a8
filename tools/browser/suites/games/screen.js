// The canvas's size, full screen, and a frame in another site's page.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { startLocalMatch, story } from "../../harness/story.js";
import { until } from "../../harness/wait.js";

function waitForSize(tab, width, height) {
  const hasSize = ({ size }) => size[0] === width && size[1] === height;
  return tab.waitUntil(`it is ${width} by ${height} pixels`, hasSize);
}

export function testScreen(game) {
  story(`${game.name}: it follows the window's size and scale`, async (stage) => {
    const tab = await stage.chromium(game.site);
    await tab.open();
    await tab.page.setViewport({ width: 800, height: 600 });
    await waitForSize(tab, 800, 600);
    await tab.page.setViewport({ width: 600, height: 400, deviceScaleFactor: 1.5 });
    await waitForSize(tab, 900, 600);

    await startLocalMatch(tab);
    await tab.assertDraws(`${game.name} resized`);
    await tab.assertNoErrors();
  });

  story(`${game.name}: the settings turn full screen on and off`, async (stage) => {
    const tab = await stage.chromium(game.site);
    const isFull = () => tab.evaluate(() => document.fullscreenElement !== null);
    await tab.open();
    await tab.press("Settings");
    await tab.press("Full screen");
    await until("it fills the screen", isFull);
    await tab.press("Full screen");
    await until("it has left full screen", async () => !(await isFull()));
    await tab.assertNoErrors();
  });

  story(`${game.name}: it plays in a frame of another site`, async (stage) => {
    const tab = await stage.chromium(game.site);
    const folder = stage.newFolder();
    const source = `${tab.site.index}?readout`;
    const frame = `<iframe src="${source}" width="600" height="320" style="border: 0"></iframe>`;
    writeFileSync(join(folder, "index.html"), `<!doctype html>${frame}`);
    const portal = await stage.serve(folder);
    // With another port alone it would be the same site, and share its process and its storage.
    await tab.page.goto(portal.index.replace("127.0.0.1", "localhost"));
    tab.frame = await tab.page.waitForFrame((frame) => frame.url().startsWith(tab.site.index));

    await waitForSize(tab, 600, 320);
    await startLocalMatch(tab);
    await tab.assertDraws(`${game.name} in a frame`);
    await tab.strike("Escape");
    await tab.waitForText("Paused");
    assert.deepEqual(tab.log.errors(), []);
  });
}
