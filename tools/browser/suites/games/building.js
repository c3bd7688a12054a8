// A beam of Redoubt's, laid by the mouse and by a finger.

import assert from "node:assert/strict";
import { swipe } from "../../harness/fingers.js";
import { story } from "../../harness/story.js";
import { DESKTOP, PHONES } from "./controls.js";

const MATCH = { play: true, map: "cliffs", seed: 1, ticks: 1500, json: true };
/** By then the camera rests on the player's fort. */
const SETTLED_TICKS = 240;
/** What it then shows, in world units. The points are from the middle of that. */
const SHOWN = { width: 1540, height: 920 };
const TOP_JOINT = { x: 150, y: -40 };
const ABOVE_IT = { x: 150, y: -140 };

function toPixel({ x, y }, { width, height }) {
  const scale = Math.min(width / SHOWN.width, height / SHOWN.height);
  return { x: width / 2 + x * scale, y: height / 2 + y * scale };
}

async function dragMouse(tab, from, to) {
  await tab.page.mouse.move(from.x, from.y);
  await tab.page.mouse.down();
  await tab.settle();
  await tab.page.mouse.move(to.x, to.y, { steps: 4 });
  await tab.settle();
  await tab.page.mouse.up();
}

/** By both sides, in a match in which `act` is all that the player does. */
async function beamsBuilt(stage, game, viewport, act) {
  const tab = await stage.chromium(game.site, { viewport });
  await tab.open(MATCH);
  await tab.playTicks(SETTLED_TICKS);
  await act(tab);
  const { stats } = await tab.log.summary();
  await tab.assertNoErrors();
  await tab.leave();
  return stats.links_built;
}

export function testBuilding(game) {
  story(`${game.name}: a drag from a joint lays a beam and its brace`, async (stage) => {
    const byTheBot = await beamsBuilt(stage, game, DESKTOP, async () => {});

    for (const [way, viewport, drag] of [
      ["desktop", DESKTOP, dragMouse],
      ["landscape", PHONES.landscape, swipe],
    ]) {
      const built = await beamsBuilt(stage, game, viewport, async (tab) => {
        await drag(tab, toPixel(TOP_JOINT, viewport), toPixel(ABOVE_IT, viewport));
        await tab.playTicks(30);
        await tab.screenshot(`${game.name} ${way} beam`);
      });
      assert.equal(built, byTheBot + 2, way);
    }
  });
}
