dofile("devices/windturbine.lua")

HitPoints = 170
EnergyProductionRate = 90

Sprite = "turbine2"
Rotor.Sprite = "turbine2_blades"
