Projectile = "sniper"
WeaponMass = 40
HitPoints = 110
SelectionWidth = 44
SelectionHeight = 66

ReloadTime = 12
MinFireSpeed = 9000
MaxFireSpeed = 9000
MinFireAngle = -35
MaxFireAngle = 35
FireStdDev = 0.006
EnergyFireCost = 80
Recoil = 1500

Sprite = "sniper"
Barrel = { Sprite = "sniper_barrel", Height = 52, Length = 62 }
FireEffect = "sniper_fire"
