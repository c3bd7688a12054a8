Projectile = "railgun"
WeaponMass = 120
HitPoints = 260
SelectionWidth = 80
SelectionHeight = 56

ReloadTime = 20
MinFireSpeed = 9000
MaxFireSpeed = 9000
MinFireAngle = -20
MaxFireAngle = 30
FireStdDev = 0.003
MetalFireCost = 15
EnergyFireCost = 2000
Recoil = 22000

-- Pictures are in assets/textures, and sounds in assets/sounds.
Sprite = "railgun"
Barrel = { Sprite = "railgun_barrel", Height = 38, Length = 104 }
FireEffect = "sniper_fire"
