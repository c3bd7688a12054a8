---@type Entry
local bullet = {
	SaveName = "machinegun",
	ProjectileType = "bullet",
	Sprite = "bullet",
	-- A shot that destroys what it hits flies on with the damage that is left.
	ProjectileDamage = 5,
	ProjectileMass = 1,
	ProjectileDrag = 0,
	-- The momentum that it gives to what it hits, and that its blast gives at the centre.
	Impact = 300,
	ProjectileSplashDamage = 0,
	ProjectileSplashDamageMaxRadius = 0,
	ProjectileSplashMaxForce = 0,
	-- With no hit points it cannot be shot down.
	AntiAirHitpoints = 0,
	ProjectileShootDownRadius = 0,
	MaxAge = 1,
	Gravity = 981,
	DamageMultiplier = { { SaveName = "armour", Direct = 0.1, Splash = 0 } },
	Effects = { Impact = "bullet_hit" },
}

---@type Entry[]
Projectiles = {
	bullet,
	InheritType(bullet, nil, {
		SaveName = "mortar",
		ProjectileType = "mortar",
		Sprite = "mortar_shell",
		ProjectileDamage = 50,
		ProjectileMass = 10,
		Impact = 8000,
		ProjectileSplashDamage = 85,
		ProjectileSplashDamageMaxRadius = 150,
		ProjectileSplashMaxForce = 5000,
		AntiAirHitpoints = 14,
		ProjectileShootDownRadius = 22,
		MaxAge = 12,
		DamageMultiplier = { { SaveName = "armour", Direct = 0.6, Splash = 0.4 } },
		Effects = { Impact = "mortar_hit", Age = "shell_burst" },
	}),
	InheritType(bullet, nil, {
		SaveName = "cannon",
		Sprite = "cannon_shell",
		ProjectileDamage = 420,
		ProjectileMass = 16,
		Impact = 22000,
		ProjectileSplashDamage = 120,
		ProjectileSplashDamageMaxRadius = 140,
		ProjectileSplashMaxForce = 8000,
		MaxAge = 8,
		DamageMultiplier = { { SaveName = "armour", Direct = 1, Splash = 0.5 } },
		Effects = { Impact = "cannon_hit" },
	}),
}
