dofile("devices/mine.lua")

HitPoints = 380
MetalProductionRate = 9
EnergyProductionRate = -10

Sprite = "mine2"
