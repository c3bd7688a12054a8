table.insert(Weapons, IndexOfWeapon("cannon") + 1, InheritType(FindWeapon("cannon"), nil, {
	SaveName = "railgun",
	DisplayName = L"Railgun",
	Description = L"Its slug goes through wood and whatever is behind. It needs much energy.",
	FileName = path .. "/weapons/railgun.lua",
	Icon = "icon_railgun",
	MetalCost = 320,
	EnergyCost = 2600,
	Prerequisite = "workshop",
}))
