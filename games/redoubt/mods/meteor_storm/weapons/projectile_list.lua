table.insert(Projectiles, InheritType(FindProjectile("mortar"), nil, { SaveName = "meteor", MaxAge = 30 }))
