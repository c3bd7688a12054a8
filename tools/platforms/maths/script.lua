-- Folds the last bits of every function in `math`, of `^` and of `%` into state that is hashed,
-- and stirs the match with the result. It runs in Redoubt and in Voidlance.

local digest = 0

---@param ... number
local function fold(...)
	for _, value in ipairs({ ... }) do
		local lastBits = math.frexp(value) * 2 ^ 53 % 2 ^ 20
		digest = (digest * 31 + lastBits) % (2 ^ 40 - 87)
	end
end

--- Drops devices from a ledge on a team's highest joint. They tumble as rigid bodies.
---@param team integer
---@param angle number
local function spill(team, angle)
	local top = nil
	for _, node in ipairs(GetNodes(team)) do
		if not top or NodePosition(node).y < NodePosition(top).y then
			top = node
		end
	end
	local tip = top and CreateNode(team, "bracing", top, NodePosition(top) + Vec3(140, -40 - 20 * math.cos(angle)))
	if tip and tip ~= -1 then
		CreateDevice(team, "sandbags", top, tip, 0.3)
		CreateDevice(team, "barrel", top, tip, 0.8)
		after(0.1, DestroyLink, team, top, tip)
	end
end

---@param angle number
local function stir(angle)
	if CreateProjectile then
		for team = 1, 2 do
			spill(team, angle)
			local devices = GetDevices(team)
			if #devices > 0 then
				local above = GetDevicePosition(devices[digest % #devices + 1]) - Vec3(0, 600)
				CreateProjectile("mortar", 3 - team, above, Vec3(math.cos(angle), math.sin(angle) ^ 2) * 150)
			end
		end
	else
		spawn("drone", { place = { at = Vec3(1250, 360 + 250 * math.sin(angle)) } })
	end
end

---@param tick integer
function on_tick(tick)
	local x, y, unit = math.random() * 20 - 10, math.random() * 9 + 0.01, math.random() * 2 - 1
	fold(math.sin(x * tick), math.cos(x * tick), math.tan(x), math.sinh(x), math.cosh(x), math.tanh(x))
	fold(math.asin(unit), math.acos(unit), math.atan(x), math.atan2(x, y), math.deg(x), math.rad(x))
	fold(math.exp(x), math.log(y), math.log(y, 3), math.log10(y), math.sqrt(y), math.pow(y, x))
	fold(math.fmod(x * tick, y), math.lerp(x, y, unit), math.map(unit, -1, 1, x, y), math.modf(x))
	fold(y ^ x, y ^ 0.5, x ^ 3, 1.1 ^ 7.3, x * tick % y, x % -y, x // y, x * y + unit)
	fold(tonumber(tostring(x)), tonumber(string.format("%.9e", y)))
	if tick % 1800 == 0 then
		stir(digest % 6283 / 1000)
	end
end
