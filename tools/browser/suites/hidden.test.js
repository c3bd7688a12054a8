// A tab that is behind another for a minute. In lockstep it could hold everybody up.

import assert from "node:assert/strict";
import { siteFolder } from "../harness/options.js";
import { HASH_LOG } from "../harness/program.js";
import { TICKS_PER_SECOND, assertFinishAlike, story, tickRate } from "../harness/story.js";
import { until } from "../harness/wait.js";

const ARENA = siteFolder("arena");
const HIDDEN_TICKS = 60 * TICKS_PER_SECOND;
const MATCH_TICKS = HIDDEN_TICKS + 20 * TICKS_PER_SECOND;
const MIN_TICK_RATE = 58;
const CATCH_UP_SECONDS = 2;
/** How far behind a page that is in step can seem, as the two are not read at one moment. */
const TICKS_APART = 15;
const COMING_OR_GOING = / (joined|left|was sent away)\b/;

/** A hidden tab gets one in a second. The page has replaced `setTimeout` with one that keeps pace. */
async function timersInOneSecond() {
  let count = 0;
  const interval = setInterval(() => (count += 1), 10);
  await new Promise((resolve) => setTimeout(resolve, 1000));
  clearInterval(interval);
  return count;
}

async function hide(tab) {
  const other = await tab.page.browser().newPage();
  await other.bringToFront();
  await until("the tab is hidden", () => tab.evaluate(() => document.visibilityState === "hidden"));
  await until("its timers are throttled", async () => (await tab.evaluate(timersInOneSecond)) <= 3);
}

async function playHidden(tab, desktop, context) {
  const { seat } = await tab.playTicks(30);
  desktop.log.skipToEnd();
  await hide(tab);

  const rate = await tickRate(desktop, desktop.tick() + HIDDEN_TICKS);
  context.diagnostic(`the desktop ran ${rate.toFixed(1)} ticks a second`);
  assert.ok(rate >= MIN_TICK_RATE, `the desktop was held to ${rate} ticks a second`);
  assert.equal(await tab.evaluate(() => document.visibilityState), "hidden");

  const { picture } = await tab.readout();
  const shownAt = performance.now();
  await tab.page.bringToFront();
  const isInStep = (readout) =>
    readout.picture > picture && readout.tick >= desktop.tick() - TICKS_APART;
  const shown = await tab.waitUntil("it is in step", isInStep);
  const seconds = (performance.now() - shownAt) / 1000;
  context.diagnostic(`in step ${seconds.toFixed(2)} s after being shown`);
  assert.ok(seconds <= CATCH_UP_SECONDS, `it took ${seconds} s to be in step`);

  assert.equal(shown.seat, seat);
  assert.equal(desktop.log.find(COMING_OR_GOING)?.input, undefined);
  await assertFinishAlike([desktop, tab]);
  await tab.assertNoErrors();
}

story("a hidden guest keeps its seat and holds nobody up", async (stage, context) => {
  const relay = await stage.relay();
  const host = stage.host("arena", relay, ["--net", "lockstep", "--ticks", MATCH_TICKS]);
  const tab = await stage.chromium(ARENA);
  await tab.open({ join: await host.log.code(), relay, bot: true, json: true });
  await playHidden(tab, host, context);
});

story("a hidden host keeps the match going", async (stage, context) => {
  const relay = await stage.relay();
  const tab = await stage.chromium(ARENA);
  await tab.open({ host: true, relay, net: "lockstep", bot: true, ticks: MATCH_TICKS, json: true });
  const guest = stage.guest("arena", relay, await tab.log.code(), ["--hash-log", HASH_LOG]);
  await playHidden(tab, guest, context);
});
