--- An entry of `Devices` or `Weapons`, with the usual values for what `fields` leaves out.
---@param fields Entry
---@return Entry
function Buildable(fields)
	return Merge({
		Enabled = true,
		Icon = "icon_" .. fields.SaveName,
		MetalRepairCost = fields.MetalCost / 2,
		EnergyRepairCost = fields.EnergyCost / 2,
		-- The shares of the cost that scrapping gives back, with no health and with all of it.
		MetalReclaimMin = 0.2,
		MetalReclaimMax = 0.5,
		EnergyReclaimMin = 0,
		EnergyReclaimMax = 0,
		MaxUpAngle = StandardMaxUpAngle,
		BuildOnGroundOnly = false,
		BuildOnOreOnly = false,
		Upgrades = {},
		-- For mods to do arithmetic on. Nothing reads it.
		ScrapPeriod = 1,
	}, fields)
end

--- The `Upgrades` of an entry that the upgrade centre can turn into `saveName`.
---@param saveName string
---@param metal number
---@param energy number
---@param seconds number
---@return Entry[]
function UpgradeTo(saveName, metal, energy, seconds)
	return {
		{ SaveName = saveName, MetalCost = metal, EnergyCost = energy, BuildDuration = seconds, Prerequisite = "upgrade" },
	}
end
