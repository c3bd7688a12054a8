--- A `DamageMultiplier` for armour and doors.
---@param direct number
---@param splash number
---@return Entry[]
local function againstPlate(direct, splash)
	return {
		{ SaveName = "armour", Direct = direct, Splash = splash },
		{ SaveName = "door", Direct = direct, Splash = splash },
	}
end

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
	-- Its blast sets fire to what is this close.
	ProjectileIncendiary = false,
	IncendiaryRadius = 0,
	-- It bursts this close to an enemy shell, and its splash harms shells; 0 for never.
	ProximityFuse = 0,
	-- Degrees a second, for a missile.
	TurnRate = 0,
	MaxAge = 1,
	Gravity = 981,
	DamageMultiplier = againstPlate(0.1, 0),
	Effects = { Impact = "bullet_hit", Deflect = "ricochet" },
}

---@type Entry
local sniper = InheritType(bullet, nil, {
	SaveName = "sniper",
	Sprite = "sniper_round",
	ProjectileDamage = 70,
	ProjectileMass = 4,
	Impact = 1500,
	DamageMultiplier = againstPlate(0.03, 0),
})
for _, saveName in ipairs({ "bracing", "shield", "reactor", "sandbags" }) do
	table.insert(sniper.DamageMultiplier, { SaveName = saveName, Direct = 0.1, Splash = 0 })
end

---@type Entry
local shell = InheritType(bullet, nil, {
	SaveName = "mortar",
	ProjectileType = "mortar",
	Sprite = "fire_shell",
	ProjectileDamage = 30,
	ProjectileMass = 10,
	ProjectileDrag = 0.5,
	Impact = 8000,
	ProjectileSplashDamage = 50,
	ProjectileSplashDamageMaxRadius = 130,
	ProjectileSplashMaxForce = 4000,
	ProjectileIncendiary = true,
	IncendiaryRadius = 45,
	AntiAirHitpoints = 14,
	ProjectileShootDownRadius = 22,
	MaxAge = 12,
	DamageMultiplier = againstPlate(0.6, 0.4),
	Effects = { Impact = "mortar_hit", Age = "shell_burst", Deflect = "ricochet" },
})

---@type Entry
local missile = InheritType(shell, nil, {
	SaveName = "missile",
	ProjectileType = "missile",
	Sprite = "missile_small",
	ProjectileDamage = 60,
	ProjectileDrag = 0,
	ProjectileSplashDamage = 75,
	ProjectileIncendiary = false,
	AntiAirHitpoints = 13,
	TurnRate = 70,
	Gravity = 0,
})

---@type Entry[]
Projectiles = {
	bullet,
	InheritType(bullet, nil, { SaveName = "minigun" }),
	sniper,
	InheritType(sniper, nil, { SaveName = "sniper2", ProjectileDamage = 125, ProjectileMass = 12 }),
	shell,
	InheritType(shell, nil, {
		SaveName = "mortar2",
		Sprite = "mortar_shell",
		ProjectileDamage = 90,
		ProjectileMass = 16,
		ProjectileSplashDamage = 170,
		ProjectileSplashDamageMaxRadius = 170,
		ProjectileSplashMaxForce = 7000,
		ProjectileIncendiary = false,
		AntiAirHitpoints = 24,
	}),
	missile,
	InheritType(missile, nil, {
		SaveName = "missile2",
		Sprite = "missile_large",
		ProjectileDamage = 250,
		ProjectileMass = 40,
		ProjectileSplashDamage = 400,
		ProjectileSplashDamageMaxRadius = 240,
		ProjectileSplashMaxForce = 14000,
		AntiAirHitpoints = 75,
		TurnRate = 55,
		Effects = { Impact = "cannon_hit", Age = "shell_burst" },
	}),
	InheritType(bullet, nil, {
		SaveName = "flak",
		Sprite = "flak_shell",
		ProjectileDamage = 10,
		ProjectileSplashDamage = 20,
		ProjectileSplashDamageMaxRadius = 160,
		ProximityFuse = 70,
		MaxAge = 0.5,
		Effects = { Impact = "flak_burst", Age = "flak_burst" },
	}),
	InheritType(bullet, nil, {
		SaveName = "cannon",
		Sprite = "cannon_shell",
		ProjectileDamage = 520,
		ProjectileMass = 16,
		Impact = 22000,
		ProjectileSplashDamage = 140,
		ProjectileSplashDamageMaxRadius = 140,
		ProjectileSplashMaxForce = 8000,
		MaxAge = 8,
		DamageMultiplier = againstPlate(1, 0.5),
		Effects = { Impact = "cannon_hit", Deflect = "ricochet" },
	}),
	InheritType(bullet, nil, {
		SaveName = "laser",
		ProjectileType = "beam",
		-- For each second.
		ProjectileDamage = 800,
		ProjectileIncendiary = true,
		IncendiaryRadius = 20,
		Gravity = 0,
		DamageMultiplier = againstPlate(0.8, 0),
		Effects = {},
	}),
}

-- Mods add keys to these tables without looking whether they are there.
for _, projectile in ipairs(Projectiles) do
	local effects = projectile.Effects
	projectile.Effects = {
		Impact = { default = effects.Impact },
		Deflect = { default = effects.Deflect },
		Age = { default = effects.Age },
	}
end
