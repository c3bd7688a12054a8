HitPoints = 260
SelectionWidth = 90
SelectionHeight = 90

MetalProductionRate = 5
EnergyProductionRate = -6

Sprite = "mine"
Rotor = { Sprite = "mine_wheel", Height = 68, TurnsPerSecond = 0.4 }
