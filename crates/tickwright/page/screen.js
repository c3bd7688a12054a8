// The canvas: its graphics context, full screen, and the events that the browser would take for itself.

import { canvas, loading } from "./elements.js";
import { hideNotice, showNotice } from "./messages.js";

const CONTEXT_LOST = {
  title: "The picture is lost",
  text:
    "The browser has taken the graphics card away from this page. The match goes on, and the picture comes " +
    "back when the card does. If it does not, reload the page.",
};

let losses = 0;
let isLost = false;
/** @type {boolean | undefined} What has been asked for, until the browser has answered. */
let pendingFullScreen;

/** @type {(value?: undefined) => void} */
let resolveFirstFrame;
/** @type {Promise<undefined>} */
export const firstFrame = new Promise((resolve) => {
  resolveFirstFrame = resolve;
});

/** @returns {HTMLCanvasElement} */
function gameCanvas() {
  return canvas;
}
export { gameCanvas as canvas };

/** @returns {boolean} */
export function hasWebGL2() {
  const context = document.createElement("canvas").getContext("webgl2");
  context?.getExtension("WEBGL_lose_context")?.loseContext();
  return Boolean(context);
}

/** Takes away what stands in for the game's picture. */
export function noteFrameShown() {
  if (!loading.hidden) {
    loading.hidden = true;
    resolveFirstFrame();
  }
  hideNotice(CONTEXT_LOST);
}

/** @returns {boolean} It is true from the moment of a loss, which is before its event. */
export function isContextLost() {
  return isLost || canvas.getContext("webgl2")?.isContextLost() === true;
}

/** @returns {number} How often the context has been lost. */
export function contextLosses() {
  return losses;
}

/** @returns {boolean} */
export function isFullScreen() {
  return pendingFullScreen ?? Boolean(document.fullscreenElement);
}

/** @param {boolean} isWanted */
export async function setFullScreen(isWanted) {
  if (isWanted === isFullScreen()) {
    return;
  }
  pendingFullScreen = isWanted;
  try {
    await (isWanted ? document.documentElement.requestFullscreen() : document.exitFullscreen());
  } catch {
    showNotice({ title: "No full screen", text: "The browser, or the site around this game, does not allow it." });
  }
  pendingFullScreen = undefined;
}

/** @param {string} json What the game shows, for a test to read. */
export function publishReadout(json) {
  Object.assign(globalThis, { tickwrightReadout: json });
}

// Where Chromium emulates a phone, this size is not emulated, so a game would be drawn and touched at
// the wrong scale. Without it, winit multiplies the canvas's size by `devicePixelRatio`.
Reflect.deleteProperty(ResizeObserverEntry.prototype, "devicePixelContentBoxSize");

canvas.addEventListener("webglcontextlost", (event) => {
  // Otherwise it is never restored.
  event.preventDefault();
  losses += 1;
  isLost = true;
  showNotice(CONTEXT_LOST);
});
canvas.addEventListener("webglcontextrestored", () => {
  isLost = false;
});

// The browser keeps its shortcuts. A game may have a use for any other key, also F5.
canvas.addEventListener("keydown", (event) => {
  if (!event.ctrlKey && !event.altKey && !event.metaKey) {
    event.preventDefault();
  }
});
canvas.addEventListener("pointerdown", () => {
  if (!document.hasFocus() || document.activeElement === document.body) {
    canvas.focus();
  }
});
// `mousedown` would scroll by the middle button, and take the focus from a field that is being typed in.
for (const name of ["contextmenu", "mousedown", "wheel"]) {
  canvas.addEventListener(name, (event) => event.preventDefault(), { passive: false });
}
