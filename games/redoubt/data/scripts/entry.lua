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
	}, fields)
end
