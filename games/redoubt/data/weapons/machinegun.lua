Projectile = "machinegun"
WeaponMass = 40
HitPoints = 130
SelectionWidth = 50
SelectionHeight = 46

ReloadTime = 1.6
RoundPeriod = 0.1
RoundsEachBurst = 6
MinFireSpeed = 4500
MaxFireSpeed = 4500
MinFireAngle = -25
MaxFireAngle = 90
FireStdDev = 0.035
EnergyFireCost = 25
Recoil = 500
AntiAirRange = 900

Sprite = "machinegun"
Barrel = { Sprite = "machinegun_barrel", Height = 32, Length = 44 }
FireEffect = "machinegun_fire"
