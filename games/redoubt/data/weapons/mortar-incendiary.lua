Projectile = "mortar"
WeaponMass = 60
HitPoints = 170
SelectionWidth = 56
SelectionHeight = 48

ReloadTime = 11
MinFireSpeed = 900
MaxFireSpeed = 2600
MinFireAngle = 40
MaxFireAngle = 85
FireStdDev = 0.018
MetalFireCost = 12
EnergyFireCost = 300
Recoil = 9000

Sprite = "mortar"
Barrel = { Sprite = "mortar_barrel", Height = 22, Length = 44 }
FireEffect = "mortar_fire"
