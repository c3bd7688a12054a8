-- Runs after the game's own file of this name, in the same globals. `redoubt data` shows the result.
ReloadTime = ReloadTime * 0.75
