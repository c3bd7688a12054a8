-- Runs before every data file, in its globals. modding/game.d.lua describes it.

dofile("scripts/common.lua")

StandardMaxUpAngle = 30
StandardMinLength = 50
StandardMaxLength = 150
StandardMaxLinkLength = 215

Sprites = {}

-- These are for mods to mention. Nothing reads them.
StandardNode = {}
StandardDeviceSmokeEmitter = {}
ButtonSpriteBottom = 0.75
GroupButtonSpriteBottom = 0.75

--- A copy of `parent` with `overrides` set.
---@param parent Entry|table
---@param _ nil
---@param overrides? table
---@return Entry
function InheritType(parent, _, overrides)
	return Merge(DeepCopy(parent), overrides)
end

---@param parent Entry|table
---@param overrides? table
---@return Entry
function InheritMaterial(parent, overrides)
	return InheritType(parent, nil, overrides)
end

-- FindWeapon(saveName) gives an entry or nil, IndexOfWeapon(saveName) its place, and so on.
for _, kind in ipairs({ "Material", "Device", "Weapon", "Projectile" }) do
	---@param saveName string
	---@return integer? place
	---@return Entry? entry
	local function search(saveName)
		for place, entry in ipairs(_G[kind .. "s"] or {}) do
			if entry.SaveName == saveName then
				return place, entry
			end
		end
		return nil, nil
	end

	---@param saveName string
	---@return integer?
	_G["IndexOf" .. kind] = function(saveName)
		return (search(saveName))
	end

	---@param saveName string
	---@return Entry?
	_G["Find" .. kind] = function(saveName)
		return (select(2, search(saveName)))
	end
end

---@param name string
---@param texture string
---@return Sprite
local function still(name, texture)
	return { Name = name, States = { Normal = { Frames = { { texture = texture } } } } }
end

---@param name string
---@param file string
---@param ... any the last of which may be a mod's root
---@return Sprite
function ButtonSprite(name, file, ...)
	local root = select(-1, path, ...)
	return still(name, (type(root) == "string" and root or path) .. "/ui/textures/" .. tostring(file) .. "-A")
end

---@param name string
---@param file string
---@param root? string
---@return Sprite
function DetailSprite(name, file, root)
	return still(name, (root or path) .. "/ui/textures/context/HUD-Details-" .. tostring(file))
end

---@param saveName string
---@param entry Entry
function InsertDeviceBehind(saveName, entry)
	table.insert(Devices, (IndexOfDevice(saveName) or #Devices) + 1, entry)
end

---@param entry Entry
---@param saveName string
---@return Upgrade?
function FindUpgrade(entry, saveName)
	for _, upgrade in pairs(entry.Upgrades or {}) do
		if upgrade.SaveName == saveName then
			return upgrade
		end
	end
	return nil
end

---@param projectile Entry|string
---@param target Multiplier|string
---@param direct? number
---@param splash? number
function SetDamageMultiplier(projectile, target, direct, splash)
	local entry = type(projectile) == "table" and projectile or FindProjectile(projectile)
	local wanted = type(target) == "table" and target or { SaveName = target, Direct = direct, Splash = splash }
	if not entry then
		return
	end
	entry.DamageMultiplier = entry.DamageMultiplier or {}
	for _, multiplier in ipairs(entry.DamageMultiplier) do
		if multiplier.SaveName == wanted.SaveName then
			Merge(multiplier, wanted)
			return
		end
	end
	table.insert(entry.DamageMultiplier, wanted)
end
