// One match in Firefox.

import assert from "node:assert/strict";
import { siteFolder } from "../harness/options.js";
import { assertFinishAlike, story } from "../harness/story.js";

const TICKS = 900;

story("Firefox joins a desktop from the menu, and plays", async (stage) => {
  const relay = await stage.relay();
  const host = stage.host("arena", relay, ["--net", "rollback", "--ticks", TICKS]);
  const tab = await stage.firefox(siteFolder("arena"));
  await tab.open({ relay, json: true });

  await tab.press("Join a match");
  await tab.type(await host.log.code());
  await tab.press("Join");
  await tab.playTicks(10);
  await tab.page.keyboard.down("d");
  await tab.page.keyboard.down(" ");
  await tab.playTicks(60);
  await tab.assertDraws("firefox match");

  assert.equal((await assertFinishAlike([host, tab])).ticks, TICKS);
  await tab.assertNoErrors();
});
