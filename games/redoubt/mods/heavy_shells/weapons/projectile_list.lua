-- Every shell that bursts does so harder. Applied last, this reaches other mods' shells too.
RegisterApplyMod(function()
	for _, projectile in ipairs(Projectiles) do
		projectile.ProjectileSplashDamage = (projectile.ProjectileSplashDamage or 0) * 1.5
	end
end)
