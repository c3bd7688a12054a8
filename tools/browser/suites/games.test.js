// Every site that was given, as a player meets it.

import assert from "node:assert/strict";
import { sites } from "../harness/options.js";
import { testBuilding } from "./games/building.js";
import { testControls } from "./games/controls.js";
import { testFiles, testModDownload } from "./games/files.js";
import { testEffects, testLoading, testSound } from "./games/loading.js";
import { testScreen } from "./games/screen.js";

/** `steers` is for a game that is played by holding directions, and not by pointing. */
const TRAITS = {
  arena: { hasProgram: true, steers: true },
  redoubt: { hasProgram: true, hasMusic: true, zooms: true },
  voidlance: { hasProgram: true, hasMusic: true, steers: true },
};
const NEW_PROJECT = { steers: true };

assert.ok(sites().size > 0, "this needs a --site");
for (const [name, site] of sites()) {
  const game = { name, site, ...(TRAITS[name] ?? NEW_PROJECT) };
  testLoading(game);
  testControls(game);
  testScreen(game);
  if (game.hasMusic) testSound(game);
  if (name === "voidlance") testEffects(game);
  if (game.hasProgram) testFiles(game);
  if (name === "redoubt") {
    testBuilding(game);
    testModDownload(game);
  }
}
