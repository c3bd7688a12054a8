// The paths are from the root of the repository, where `lint` runs.

import js from "@eslint/js";
import globals from "globals";

const WORKER = "crates/tickwright/page/timer_worker.js";

export default [
  js.configs.recommended,
  {
    files: ["crates/tickwright/page/*.js"],
    ignores: [WORKER],
    languageOptions: { globals: globals.browser },
  },
  {
    files: [WORKER],
    languageOptions: { globals: globals.worker },
  },
  {
    // Some of their functions are sent to a page, and run there.
    files: ["tools/browser/**/*.js"],
    languageOptions: { globals: { ...globals.nodeBuiltin, ...globals.browser } },
  },
];
