dofile("scripts/entry.lua")

---@type Entry[]
Devices = {
	Buildable({
		SaveName = "reactor",
		DisplayName = L"Reactor",
		Description = L"The heart of a fort. Lose it and you are out. It cannot be repaired.",
		FileName = "devices/reactor.lua",
		Enabled = false,
		MetalCost = 0,
		EnergyCost = 0,
		BuildTimeComplete = 0,
	}),
	Buildable({
		SaveName = "mine",
		DisplayName = L"Mine",
		Description = L"Digs metal. Place it on ore near your fort.",
		FileName = "devices/mine.lua",
		MetalCost = 150,
		EnergyCost = 800,
		BuildTimeComplete = 12,
		BuildOnGroundOnly = true,
		BuildOnOreOnly = true,
	}),
	Buildable({
		SaveName = "turbine",
		DisplayName = L"Turbine",
		Description = L"Makes energy: more when it stands high, in clear air.",
		FileName = "devices/windturbine.lua",
		MetalCost = 100,
		EnergyCost = 300,
		BuildTimeComplete = 10,
	}),
}
