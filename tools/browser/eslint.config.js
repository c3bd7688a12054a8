// The paths are from the root of the repository, where `lint` runs.

import css from "@eslint/css";
import js from "@eslint/js";
import html from "@html-eslint/eslint-plugin";
import globals from "globals";

const WORKER = "crates/tickwright/page/timer_worker.js";

export default [
  { files: ["**/*.js"], ...js.configs.recommended },
  { files: ["**/*.css"], language: "css/css", ...css.configs.recommended },
  { files: ["**/*.html"], ...html.configs["flat/recommended"] },
  // Not every browser has `autocapitalize` and `user-select`, and none is harmed by them.
  {
    files: ["**/*.html"],
    rules: { "@html-eslint/indent": ["error", 2], "@html-eslint/use-baseline": "off" },
  },
  { files: ["**/*.css"], rules: { "css/use-baseline": "off" } },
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
