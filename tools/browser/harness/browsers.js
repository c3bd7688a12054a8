// Starting the browsers that are on PATH.

import puppeteer from "puppeteer-core";
import { findOnPath } from "./options.js";

/** Puppeteer's defaults, which would let a hidden tab run as if it were shown. */
const UNTHROTTLING_FLAGS = [
  "--disable-background-timer-throttling",
  "--disable-backgrounding-occluded-windows",
  "--disable-renderer-backgrounding",
];

const OWN_FLAGS = [
  "--disable-component-update",
  // WebGL2 on a machine with no graphics card.
  "--enable-unsafe-swiftshader",
  // Each is a page of its own, which every start would load.
  "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup",
];

/** @param {string[]} flags */
export function launchChromium(flags) {
  const args = [...OWN_FLAGS, ...flags];
  if (process.getuid?.() === 0) args.push("--no-sandbox");
  return puppeteer.launch({
    executablePath: findOnPath("chromium", "chromium-browser", "google-chrome"),
    args,
    ignoreDefaultArgs: UNTHROTTLING_FLAGS,
    defaultViewport: null,
  });
}

/** @param {string} display An X display, without which Firefox has no WebGL2. */
export function launchFirefox(display) {
  return puppeteer.launch({
    browser: "firefox",
    executablePath: findOnPath("firefox-esr", "firefox"),
    headless: false,
    env: { ...process.env, DISPLAY: display, MOZ_ENABLE_WAYLAND: "0" },
    defaultViewport: null,
  });
}
