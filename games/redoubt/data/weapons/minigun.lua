dofile("weapons/machinegun.lua")

Projectile = "minigun"
HitPoints = 180
RoundPeriod = 0.05
RoundsEachBurst = 14
EnergyFireCost = 50

Sprite = "minigun"
Barrel = { Sprite = "minigun_barrel", Height = 32, Length = 54 }
FireEffect = "minigun_fire"
