table.insert(Projectiles, InheritType(FindProjectile("sniper"), nil, {
	SaveName = "railgun",
	Sprite = "railgun_slug",
	ProjectileDamage = 300,
	-- At its speed, that is more momentum than wood stops.
	ProjectileMass = 14,
	Impact = 9000,
}))
SetDamageMultiplier("railgun", "armour", 0.5, 0)
SetDamageMultiplier("railgun", "door", 0.5, 0)
