dofile("weapons/snipertower.lua")

Projectile = "sniper2"
HitPoints = 150
MetalFireCost = 8
EnergyFireCost = 200

Sprite = "sniper2"
Barrel = { Sprite = "sniper2_barrel", Height = 52, Length = 76 }
FireEffect = "sniper_fire"
