dofile("weapons/mortar-incendiary.lua")

Projectile = "mortar2"
WeaponMass = 90
HitPoints = 240
SelectionWidth = 66
ReloadTime = 12
MetalFireCost = 20
EnergyFireCost = 450
Recoil = 14000

Sprite = "mortar2"
Barrel = { Sprite = "mortar2_barrel", Height = 26, Length = 52 }
FireEffect = "mortar_fire"
