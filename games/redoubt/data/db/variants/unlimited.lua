UnlimitedMetal = true
UnlimitedEnergy = true
