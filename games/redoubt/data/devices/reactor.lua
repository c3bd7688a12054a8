Vital = true
Mass = 120
HitPoints = 2200
SelectionWidth = 76
SelectionHeight = 80

MetalProductionRate = 5
EnergyProductionRate = 40
MetalStorageCapacity = 1200
EnergyStorageCapacity = 6000

DeviceSplashDamage = 500
DeviceSplashDamageMaxRadius = 260
StructureSplashDamage = 720
StructureSplashDamageMaxRadius = 230
DestroyEffect = "reactor_blast"

Sprite = "reactor"
Rotor = { Sprite = "reactor_core", Height = 42, TurnsPerSecond = 0.3, Glows = true }
