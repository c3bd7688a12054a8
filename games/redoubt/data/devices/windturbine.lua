Mass = 35
HitPoints = 110
SelectionWidth = 50
SelectionHeight = 140

EnergyProductionRate = 55
-- Its share of that rate at the height of the fort's lowest foundation; all of it this far above.
MinWindEfficiency = 0.35
MaxWindHeight = 600

Sprite = "turbine"
Rotor = { Sprite = "turbine_blades", Height = 96, TurnsPerSecond = 0.9 }
