Projectile = "missile"
WeaponMass = 90
HitPoints = 260
SelectionWidth = 70
SelectionHeight = 56

ReloadTime = 22
RoundPeriod = 0.25
RoundsEachBurst = 4
MinFireSpeed = 1100
MaxFireSpeed = 1100
MinFireAngle = 35
MaxFireAngle = 85
FireStdDev = 0.05
MetalFireCost = 30
EnergyFireCost = 800
Recoil = 1500

Sprite = "missile"
Barrel = { Sprite = "missile_barrel", Height = 34, Length = 40 }
FireEffect = "missile_fire"
