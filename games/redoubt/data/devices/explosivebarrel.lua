Mass = 35
HitPoints = 40
SelectionWidth = 36
SelectionHeight = 48
Rolls = true

DeviceSplashDamage = 420
DeviceSplashDamageMaxRadius = 220
StructureSplashDamage = 420
StructureSplashDamageMaxRadius = 220
IncendiaryRadius = 146

Sprite = "barrel"
