-- Runs before each weapon's own file. Angles are above the horizontal, to either side.

WeaponMass = 80
HitPoints = 150
SelectionWidth = 60
SelectionHeight = 50

ReloadTime = 5
RoundPeriod = 0.1
RoundsEachBurst = 1
-- For a beam: how long it burns, in place of rounds.
BeamDuration = 0
MinFireSpeed = 4000
MaxFireSpeed = 4000
MinFireAngle = -20
MaxFireAngle = 45
-- In radians.
FireStdDev = 0.01
-- For each burst.
MetalFireCost = 0
EnergyFireCost = 0
-- The momentum that each round gives to the floor.
Recoil = 0
-- It fires by itself at shells that come this close; 0 for never.
AntiAirRange = 0

DestroyEffect = "device_blast"

-- A mod may name a picture here instead of in `Sprite`.
Root = { ChildrenInFront = {}, ChildrenBehind = {} }
