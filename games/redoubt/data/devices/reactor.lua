Vital = true
Mass = 120
HitPoints = 900
SelectionWidth = 76
SelectionHeight = 80

MetalProductionRate = 3
EnergyProductionRate = 25
MetalStorageCapacity = 1200
EnergyStorageCapacity = 6000

DeviceSplashDamage = 500
DeviceSplashDamageMaxRadius = 260
StructureSplashDamage = 620
StructureSplashDamageMaxRadius = 230
DestroyEffect = "reactor_blast"

Sprite = "reactor"
Rotor = { Sprite = "reactor_core", Height = 42, TurnsPerSecond = 0.3, Glows = true }
