dofile("scripts/entry.lua")

---@type Entry[]
Weapons = {
	Buildable({
		SaveName = "machinegun",
		DisplayName = L"Machine gun",
		Description = L"Shoots down mortar shells by itself.",
		FileName = "weapons/machinegun.lua",
		MetalCost = 100,
		EnergyCost = 500,
		BuildTimeComplete = 10,
	}),
	Buildable({
		SaveName = "mortar",
		DisplayName = L"Mortar",
		Description = L"Lobs shells onto roofs. The further you drag, the further it throws.",
		FileName = "weapons/mortar-incendiary.lua",
		MetalCost = 175,
		EnergyCost = 1200,
		BuildTimeComplete = 20,
	}),
	Buildable({
		SaveName = "cannon",
		DisplayName = L"Cannon",
		Description = L"Smashes through structure. Heavy, with a hard kick.",
		FileName = "weapons/cannon.lua",
		MetalCost = 700,
		EnergyCost = 4000,
		BuildTimeComplete = 50,
	}),
}
