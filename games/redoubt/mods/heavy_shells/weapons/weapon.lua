-- This file runs before each weapon's own, so the change waits until that has set the time.
RegisterApplyMod(function()
	ReloadTime = ReloadTime * 1.25
end)
