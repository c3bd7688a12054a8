Projectile = "flak"
WeaponMass = 90
HitPoints = 220
SelectionWidth = 70
SelectionHeight = 56

ReloadTime = 4
RoundPeriod = 0.3
RoundsEachBurst = 2
MinFireSpeed = 3500
MaxFireSpeed = 3500
MinFireAngle = 0
MaxFireAngle = 90
FireStdDev = 0.03
MetalFireCost = 4
EnergyFireCost = 100
Recoil = 3000
AntiAirRange = 1200

Sprite = "flak"
Barrel = { Sprite = "flak_barrel", Height = 36, Length = 64 }
FireEffect = "flak_fire"
