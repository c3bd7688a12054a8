// Keys, the mouse, fingers and a gamepad.

import assert from "node:assert/strict";
import { pinchOpen, pushStick, tapMiddle } from "../../harness/fingers.js";
import { plugInGamepad } from "../../harness/probes.js";
import { startLocalMatch, story } from "../../harness/story.js";

export const DESKTOP = { width: 960, height: 540 };
const PHONE = { deviceScaleFactor: 2, isMobile: true, hasTouch: true };
export const PHONES = {
  landscape: { ...PHONE, width: 844, height: 390, isLandscape: true },
  portrait: { ...PHONE, width: 390, height: 844 },
};
const PAD_SOUTH = 0;
const PAD_WEST = 2;
const PAD_START = 9;
const SHORT_MATCH = { play: true, seed: 1, ticks: 660, json: true };

/** The hash at the end of a short match, in which `act` works the controls. */
async function hashAfter(newTab, act) {
  const tab = await newTab();
  await tab.open(SHORT_MATCH);
  await tab.playTicks(1);
  await act(tab);
  assert.equal(tab.log.find(/^\{/), null, "the match was over before the control was held");
  const { hash } = await tab.log.summary();
  await tab.assertNoErrors();
  await tab.leave();
  return hash;
}

/** A control that reaches the match makes it end otherwise than when nothing is held. */
async function assertSteers(newTab, { prepare = async () => {}, hold }) {
  const idle = await hashAfter(newTab, prepare);
  assert.equal(await hashAfter(newTab, prepare), idle, "two idle matches end differently");
  const steered = await hashAfter(newTab, async (tab) => {
    await prepare(tab);
    await hold(tab);
  });
  assert.notEqual(steered, idle, "the control changed nothing");
}

/** A match moves by itself too, but a camera that moves changes far more of the screen. */
async function assertMovesCamera(tab, title, move) {
  const first = await tab.screenshot();
  await tab.playTicks(30);
  const second = await tab.screenshot();
  await move();
  await tab.playTicks(30);
  const byItself = second.differenceFrom(first);
  const moved = (await tab.screenshot(title)).differenceFrom(second);
  assert.ok(
    moved > 2 * byItself + 0.02,
    `${moved} of the screen changed, and ${byItself} by itself`,
  );
}

async function pressPadButton(tab, index) {
  for (const value of [1, 0]) {
    const state = { pressed: value === 1, value };
    await tab.evaluate(
      (index, state) => Object.assign(globalThis.pad.buttons[index], state),
      index,
      state,
    );
    await tab.settle();
  }
}

function testDesktop(game) {
  story(`${game.name}: from the menu into a match, by mouse and keys`, async (stage) => {
    const tab = await stage.chromium(game.site, { viewport: DESKTOP });
    await tab.open();
    await tab.locate("Play");
    await tab.assertDraws(`${game.name} desktop menu`);
    await startLocalMatch(tab);
    await tab.playTicks(120);
    await tab.assertDraws(`${game.name} desktop match`);

    if (game.zooms) {
      await assertMovesCamera(tab, `${game.name} desktop zoomed`, async () => {
        await tab.page.mouse.move(DESKTOP.width / 2, DESKTOP.height / 2);
        await tab.page.mouse.wheel({ deltaY: -600 });
      });
    }
    await tab.strike("Escape");
    await tab.waitForText("Paused");
    await tab.press("Resume");
    await tab.playTicks(10);
    await tab.assertNoErrors();
  });

  if (!game.steers) return;
  story(`${game.name}: a key steers`, async (stage) => {
    const hold = (tab) => tab.page.keyboard.down("ArrowRight");
    await assertSteers(() => stage.chromium(game.site), { hold });
  });
}

function testPhone(game, way, viewport) {
  story(`${game.name}: from the menu into a match, on a ${way} phone`, async (stage) => {
    const tab = await stage.chromium(game.site, { viewport });
    await tab.open();
    await tab.locate("Play");
    await tab.assertDraws(`${game.name} ${way} menu`);
    await startLocalMatch(tab);
    const { size } = await tab.playTicks(120);
    await tab.assertDraws(`${game.name} ${way} match`);
    assert.deepEqual(size, [2 * viewport.width, 2 * viewport.height]);

    if (game.zooms) {
      await assertMovesCamera(tab, `${game.name} ${way} pinched`, () => pinchOpen(tab));
    } else {
      await pinchOpen(tab);
    }
    assert.equal(await tab.evaluate(() => visualViewport.scale), 1, "the browser took the pinch");
    await tab.assertNoErrors();
  });

  if (!game.steers) return;
  story(`${game.name}: the stick steers on a ${way} phone`, async (stage) => {
    const hold = async (tab) => {
      await pushStick(tab);
      await tab.screenshot(`${game.name} ${way} stick`);
    };
    await assertSteers(() => stage.chromium(game.site, { viewport }), { prepare: tapMiddle, hold });
  });
}

function testGamepad(game) {
  async function tabWithPad(stage) {
    const tab = await stage.chromium(game.site);
    await tab.page.evaluateOnNewDocument(plugInGamepad);
    return tab;
  }

  story(`${game.name}: a gamepad starts a match and pauses it`, async (stage) => {
    const tab = await tabWithPad(stage);
    await tab.open();
    for (const defaultButton of ["Play", "Start"]) {
      await tab.locate(defaultButton);
      await pressPadButton(tab, PAD_SOUTH);
    }
    await tab.playTicks(10);
    await pressPadButton(tab, PAD_START);
    await tab.waitForText("Paused");
    await tab.assertNoErrors();
  });

  story(`${game.name}: a second player joins by a gamepad, and is missed with it`, async (stage) => {
    const tab = await tabWithPad(stage);
    await tab.open();
    await tab.press("Play");
    await tab.locate("Start");
    await pressPadButton(tab, PAD_WEST);
    await tab.waitForText("Player 2");
    await tab.press("Start");
    await tab.playTicks(30);
    await tab.assertDraws(`${game.name} two players`);

    await tab.evaluate(() => (globalThis.pad.connected = false));
    await tab.waitForText("Player 2's gamepad is unplugged");
    await tab.evaluate(() => (globalThis.pad.connected = true));
    await tab.playTicks(10);
    await tab.assertNoErrors();
  });

  if (!game.steers) return;
  story(`${game.name}: a gamepad's stick steers`, async (stage) => {
    const hold = (tab) => tab.evaluate(() => (globalThis.pad.axes[0] = 1));
    await assertSteers(() => tabWithPad(stage), { hold });
  });
}

export function testControls(game) {
  testDesktop(game);
  for (const [way, viewport] of Object.entries(PHONES)) testPhone(game, way, viewport);
  testGamepad(game);
}
