-- Helpers that data files and scripts both have.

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
