// A page and a desktop, each as the host, in every net mode.

import assert from "node:assert/strict";
import { siteFolder } from "../harness/options.js";
import { assertFinishAlike, story } from "../harness/story.js";

const ARENA = siteFolder("arena");
const TICKS = 600;
const TIME_LIMIT_SECONDS = 60;

async function assertBothFinish(net, host, guest) {
  if (net !== "snapshot") {
    assert.equal((await assertFinishAlike([host, guest], TIME_LIMIT_SECONDS)).ticks, TICKS);
    return;
  }
  // A snapshot client has only part of the world, and so no hash.
  assert.equal((await assertFinishAlike([host], TIME_LIMIT_SECONDS)).ticks, TICKS);
  const { ticks, hash, desyncs } = await guest.log.summary();
  assert.deepEqual({ ticks, hash, desyncs }, { ticks: TICKS, hash: null, desyncs: 0 });
}

for (const net of ["lockstep", "rollback", "snapshot"]) {
  story(`${net}: a desktop hosts a page`, async (stage) => {
    const relay = await stage.relay();
    const host = stage.host("arena", relay, ["--net", net, "--ticks", TICKS]);
    const tab = await stage.chromium(ARENA);
    await tab.open({ join: await host.log.code(), relay, bot: true, json: true });

    await assertBothFinish(net, host, tab);
    await tab.assertNoErrors();
  });

  story(`${net}: a page hosts a desktop`, async (stage) => {
    const relay = await stage.relay();
    const tab = await stage.chromium(ARENA);
    await tab.open({ host: true, relay, net, bot: true, ticks: TICKS, json: true });
    const guest = stage.guest("arena", relay, await tab.log.code());

    await assertBothFinish(net, tab, guest);
    await tab.assertNoErrors();
  });
}

story("a page and a desktop meet on a dedicated server", async (stage) => {
  const relay = await stage.relay();
  const serving = ["serve", "--code", "--listen", "127.0.0.1:0", "--relay", relay];
  const server = stage.native("arena", [...serving, "--ticks", TICKS]);
  const code = await server.log.code();
  const guest = stage.guest("arena", relay, code);
  const tab = await stage.chromium(ARENA);
  await tab.open({ join: code, relay, bot: true, json: true });

  assert.equal((await assertFinishAlike([server, guest, tab], TIME_LIMIT_SECONDS)).ticks, TICKS);
  await tab.assertNoErrors();
});
