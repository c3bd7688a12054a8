// Gestures on a touch screen.

/**
 * @typedef {import("./tab.js").Tab} Tab
 * @typedef {import("./tab.js").Point} Point
 */

const STEPS = 4;

/**
 * Puts fingers down and moves them all at once. They stay down until the function that it returns
 * is called.
 * @param {Tab} tab
 * @param {{ from: Point, to: Point }[]} strokes
 */
async function drag(tab, strokes) {
  const devtools = tab.devtools;
  if (!devtools) throw new Error("only Chromium has several fingers");
  tab.log.add("touch", JSON.stringify(strokes));

  for (let step = 0; step <= STEPS; step++) {
    const touchPoints = strokes.map(({ from, to }, id) => ({
      id,
      x: from.x + ((to.x - from.x) * step) / STEPS,
      y: from.y + ((to.y - from.y) * step) / STEPS,
    }));
    const type = step === 0 ? "touchStart" : "touchMove";
    await devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
  }
  return () => devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

/**
 * Drags one finger, and lifts it.
 * @param {Tab} tab
 * @param {Point} from
 * @param {Point} to
 */
export async function swipe(tab, from, to) {
  const lift = await drag(tab, [{ from, to }]);
  await tab.settle();
  await lift();
  await tab.settle();
}

/**
 * Taps where a match has no controls, which brings them up.
 * @param {Tab} tab
 */
export async function tapMiddle(tab) {
  const { width, height } = await tab.canvasBox();
  await tab.page.touchscreen.tap(width / 2, height / 2);
  await tab.settle();
}

/**
 * Pushes the stick at the lower left up and to the right. It stays held.
 * @param {Tab} tab
 */
export async function pushStick(tab) {
  const { width, height } = await tab.canvasBox();
  const inset = Math.min(width, height) / 4;
  const from = { x: inset, y: height - inset };
  const to = { x: from.x + inset / 2, y: from.y - inset / 2 };
  await drag(tab, [{ from, to }]);
}

/**
 * Spreads two fingers from the middle, to four times their distance.
 * @param {Tab} tab
 */
export async function pinchOpen(tab) {
  const { width, height } = await tab.canvasBox();
  const reach = Math.min(width, height) / 3;
  const strokes = [-reach, reach].map((offset) => ({
    from: { x: width / 2 + offset / 4, y: height / 2 },
    to: { x: width / 2 + offset, y: height / 2 },
  }));
  const lift = await drag(tab, strokes);
  await tab.settle();
  await lift();
  await tab.settle();
}
