// A game with screens of its own, a profile and two levels.

import { siteFolder } from "../harness/options.js";
import { story } from "../harness/story.js";

story("expedition is played through its own screens, and keeps its profile", async (stage) => {
  const tab = await stage.chromium(siteFolder("expedition"));
  await tab.open();
  await tab.waitForText("Gems in the bank: 0");
  await tab.assertDraws("expedition title");

  await tab.press("Set out");
  await tab.locate("Sage");
  await tab.assertDraws("expedition heroes");
  await tab.press("Knight");
  await tab.playTicks(10);
  await tab.strike("Escape");
  await tab.press("Onward");
  await tab.assertDraws("expedition forest");

  // The way through both levels is straight, and has one gem in each.
  await tab.page.keyboard.down("d");
  await tab.locate("Daylight!");
  await tab.page.keyboard.up("d");
  await tab.waitForText("Gems in the bank: 2");
  await tab.assertDraws("expedition results");
  await tab.waitUntilStored();

  await tab.reload();
  await tab.waitForText("Gems in the bank: 2");
  await tab.assertNoErrors();
});
