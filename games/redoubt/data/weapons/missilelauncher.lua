dofile("weapons/missileswarm.lua")

Projectile = "missile2"
WeaponMass = 130
HitPoints = 320
SelectionWidth = 80
ReloadTime = 28
RoundsEachBurst = 1
MinFireSpeed = 950
MaxFireSpeed = 950
MetalFireCost = 60
EnergyFireCost = 1600
Recoil = 8000

Sprite = "missile2"
Barrel = { Sprite = "missile2_barrel", Height = 36, Length = 62 }
FireEffect = "missile_fire"
