Sandbox = true
UnlimitedMetal = true
UnlimitedEnergy = true
