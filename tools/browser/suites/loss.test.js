// A minute of rollback over a link that delays and loses the IP packets of the page's connection to
// the relay. The desktop is beside the relay. The figures depend on the machine's load, so they are
// printed and not asserted.

import assert from "node:assert/strict";
import { loadavg } from "node:os";
import { siteFolder } from "../harness/options.js";
import { HASH_LOG } from "../harness/program.js";
import { TICKS_PER_SECOND, assertFinishAlike, story, tickRate } from "../harness/story.js";
import { until } from "../harness/wait.js";

const ROUND_TRIP_MILLISECONDS = 100;
const LOSS_PERCENT = 2;
const TICKS = 60 * TICKS_PER_SECOND;
const ROLLBACK = ["--net", "rollback", "--ticks", TICKS];

/** `desktop` is whichever of the two is beside the relay. */
async function measure(context, link, { host, guest, desktop }) {
  await until("the match begins", () => desktop.tick() > 0);
  const rate = await tickRate(desktop, TICKS - TICKS_PER_SECOND);
  const { ticks, late_inputs } = await assertFinishAlike([host, guest]);
  assert.equal(ticks, TICKS);

  link.tell("");
  const [losses, lost] = await link.log.waitFor(/lost (\d+) of \d+ packets/);
  assert.ok(Number(lost) > 0, "the match took another path");

  const onTime = 100 * (1 - late_inputs / ticks);
  context.diagnostic(`${rate.toFixed(1)} ticks a second`);
  context.diagnostic(`${onTime.toFixed(1)}% of inputs on time`);
  context.diagnostic(`the link ${losses}, at a load of ${loadavg()[0]}`);
}

story("a page as the guest", async (stage, context) => {
  const far = await stage.farMachine(ROUND_TRIP_MILLISECONDS, LOSS_PERCENT);
  const relay = await stage.relay(far);
  const host = stage.host("arena", relay, ROLLBACK, far);
  const tab = await stage.chromium(siteFolder("arena"));
  await tab.visit({ join: await host.log.code(), relay, bot: true, json: true });
  await measure(context, far.link, { host, guest: tab, desktop: host });
});

story("a page as the host", async (stage, context) => {
  const far = await stage.farMachine(ROUND_TRIP_MILLISECONDS, LOSS_PERCENT);
  const relay = await stage.relay(far);
  const tab = await stage.chromium(siteFolder("arena"));
  await tab.visit({ host: true, relay, net: "rollback", bot: true, ticks: TICKS, json: true });
  const guest = stage.guest("arena", relay, await tab.log.code(), ["--hash-log", HASH_LOG], far);
  await measure(context, far.link, { host: tab, guest, desktop: guest });
});

for (const [milliseconds, percent] of [
  [ROUND_TRIP_MILLISECONDS, LOSS_PERCENT],
  [150, 10],
]) {
  story(`a desktop as the guest, at ${milliseconds} ms and ${percent}%`, async (stage, context) => {
    const far = await stage.farMachine(milliseconds, percent);
    const relay = await stage.relay(far);
    const host = stage.host("arena", relay, ROLLBACK, far);
    const guest = stage.guest("arena", relay, await host.log.code());
    await measure(context, far.link, { host, guest, desktop: host });
  });
}
