-- Runs before each device's own file. Rates are for each second; a negative one consumes.

Mass = 60
HitPoints = 150
SelectionWidth = 60
SelectionHeight = 60
-- Whether it is round once it has come loose.
Rolls = false

MetalProductionRate = 0
EnergyProductionRate = 0
MetalStorageCapacity = 0
EnergyStorageCapacity = 0
-- It counts only for a device that has a MaxWindHeight.
MinWindEfficiency = 1

-- What its destruction does to its surroundings.
DeviceSplashDamage = 0
DeviceSplashDamageMaxRadius = 0
StructureSplashDamage = 0
StructureSplashDamageMaxRadius = 0
IncendiaryRadius = 0
DestroyEffect = "device_blast"

-- A mod may name a picture here instead of in `Sprite`.
Root = { ChildrenInFront = {}, ChildrenBehind = {} }
