-- Runs before every data file and every script, of any game. engine.d.lua describes it.

True = true
False = false

---@param text string
---@return string
function L(text)
	return text
end

Vec3Meta = {}

---@param x? number
---@param y? number
---@param z? number
---@return Vec3
function Vec3(x, y, z)
	return setmetatable({ x = x or 0, y = y or 0, z = z or 0 }, Vec3Meta)
end

---@param a Vec3
---@param b Vec3
---@return Vec3
function Vec3Meta.__add(a, b)
	return Vec3(a.x + b.x, a.y + b.y, (a.z or 0) + (b.z or 0))
end

---@param a Vec3
---@param b Vec3
---@return Vec3
function Vec3Meta.__sub(a, b)
	return Vec3(a.x - b.x, a.y - b.y, (a.z or 0) - (b.z or 0))
end

---@param a Vec3|number
---@param b Vec3|number
---@return Vec3
function Vec3Meta.__mul(a, b)
	if type(a) == "number" then
		a, b = b, a
	end
	return Vec3(a.x * b, a.y * b, a.z * b)
end

---@param a Vec3
---@param divisor number
---@return Vec3
function Vec3Meta.__div(a, divisor)
	return Vec3(a.x / divisor, a.y / divisor, a.z / divisor)
end

---@param a Vec3
---@return Vec3
function Vec3Meta.__unm(a)
	return a * -1
end

---@param a Vec3
---@return string
function Vec3Meta.__tostring(a)
	return "(" .. a.x .. ", " .. a.y .. ", " .. a.z .. ")"
end

---@param a Vec3
---@return number
function Vec3Length(a)
	return math.sqrt(a.x * a.x + a.y * a.y + (a.z or 0) * (a.z or 0))
end
