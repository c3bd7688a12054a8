Projectile = "laser"
WeaponMass = 140
HitPoints = 380
SelectionWidth = 84
SelectionHeight = 62

ReloadTime = 22
BeamDuration = 1.5
MinFireAngle = -30
MaxFireAngle = 30
FireStdDev = 0
EnergyFireCost = 2600

Sprite = "laser"
Barrel = { Sprite = "laser_barrel", Height = 42, Length = 84 }
FireEffect = "laser_fire"
