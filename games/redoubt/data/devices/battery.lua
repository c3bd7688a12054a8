Mass = 70
HitPoints = 130
SelectionWidth = 56
SelectionHeight = 64

EnergyStorageCapacity = 3000

DeviceSplashDamage = 220
DeviceSplashDamageMaxRadius = 170
StructureSplashDamage = 220
StructureSplashDamageMaxRadius = 170
IncendiaryRadius = 113

Sprite = "battery"
