-- Runs before every data file, in its globals.

---@alias Entry { SaveName: string, [string]: any }

True = true
False = false

StandardMaxUpAngle = 30
StandardMinLength = 50
StandardMaxLength = 150
StandardMaxLinkLength = 215

--- `L"text"` marks text for players.
---@param text string
---@return string
function L(text)
	return text
end

---@generic T
---@param value T
---@param copies? table<table, table> the tables copied so far, so that shared ones stay shared
---@return T
function DeepCopy(value, copies)
	if type(value) ~= "table" then
		return value
	end
	copies = copies or {}
	if not copies[value] then
		copies[value] = {}
		for key, item in pairs(value) do
			copies[value][key] = DeepCopy(item, copies)
		end
	end
	return copies[value]
end

--- Sets the fields of `overrides` in `target`.
---@param target table
---@param overrides? table
---@return table target
function Merge(target, overrides)
	for key, value in pairs(overrides or {}) do
		target[key] = value
	end
	return target
end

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
