-- Seconds; 0 for no limit. When time runs out, the team with more reactor health wins.
TimeLimit = 0

-- Seconds before each team may fire.
TrucePeriodTeam1 = 0
TrucePeriodTeam2 = 0

UnlimitedMetal = false
UnlimitedEnergy = false

StartingMetal = 800
StartingEnergy = 3000

-- Whether players can reshape the land and save the map. Work is instant and nobody wins.
Sandbox = false
