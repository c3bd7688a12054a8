Projectile = "cannon"
WeaponMass = 150
HitPoints = 450
SelectionWidth = 84
SelectionHeight = 60

ReloadTime = 18
MinFireSpeed = 4600
MaxFireSpeed = 4600
MinFireAngle = -20
MaxFireAngle = 35
FireStdDev = 0.008
MetalFireCost = 45
EnergyFireCost = 1400
Recoil = 32000

Sprite = "cannon"
Barrel = { Sprite = "cannon_barrel", Height = 40, Length = 92 }
FireEffect = "cannon_fire"
