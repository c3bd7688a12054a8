-- What an entry gets for each field that it leaves out. Other fields are 0, false or empty.

Materials = {
	Icon = "icon_bracing",
	Stiffness = 400000,
	SpringDamping = 1500,
	MaxCompression = 0.955,
	MaxExpansion = 1.055,
	Mass = 0.22,
	HitPoints = 380,
	AirDrag = 0.3,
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
	EnergyRunCost = 0,
	PenetrationMomentumThreshold = 90000,
	ReflectionMomentumThreshold = 0,
}

Devices = { Icon = "icon_store", MaxUpAngle = StandardMaxUpAngle }
Weapons = {
	Icon = "icon_machinegun",
	MaxUpAngle = StandardMaxUpAngle,
	Barrel = { Sprite = "machinegun_barrel", Height = 34, Length = 50 },
}
Projectiles = { ProjectileMass = 5, MaxAge = 20, Gravity = 981 }
