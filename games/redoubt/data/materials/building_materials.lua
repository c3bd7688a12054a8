-- Mass and costs are for each unit of length. A repair cost is that of a beam with no health left.

---@type Entry
local wood = {
	SaveName = "bracing",
	DisplayName = L"Wood",
	Description = L"Cheap and light. Carries devices, and lets your own shots through.",
	Enabled = true,
	Icon = "icon_bracing",
	Sprite = "bracing",
	BreakEffect = "snap",

	Stiffness = 400000,
	SpringDamping = 1500,
	MaxCompression = 0.955,
	MaxExpansion = 1.055,
	Mass = 0.22,
	HitPoints = 280,

	MinLength = StandardMinLength,
	MaxLength = StandardMaxLength,
	MaxLinkLength = StandardMaxLinkLength,
	BuildTime = 3,
	MetalBuildCost = 0.2,
	EnergyBuildCost = 0.5,
	MetalRepairCost = 0.2,
	EnergyRepairCost = 0.5,
	MetalReclaim = 0.5,
	EnergyReclaim = 0,

	SupportsDevices = true,
	CollidesWithWind = true,
	CollidesWithFriendlyProjectiles = false,
	CollidesWithEnemyProjectiles = true,
}

---@type Entry[]
Materials = {
	wood,
	InheritMaterial(wood, {
		SaveName = "armour",
		DisplayName = L"Armour",
		Description = L"Heavy plate that stops shots, yours too. Click a beam to plate it.",
		Icon = "icon_armour",
		Sprite = "armour",
		BreakEffect = "clang",
		Stiffness = 600000,
		SpringDamping = 2500,
		Mass = 0.55,
		HitPoints = 700,
		BuildTime = 6,
		MetalBuildCost = 0.9,
		EnergyBuildCost = 2.5,
		MetalRepairCost = 0.7,
		EnergyRepairCost = 2,
		SupportsDevices = false,
		CollidesWithFriendlyProjectiles = true,
	}),
}
