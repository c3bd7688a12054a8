-- Runs before every script, in its globals. modding/game.d.lua describes it.

dofile("scripts/common.lua")

data = {}
MAX_SIDES = 100
FIRE_SUCCESS = 0
RAY_HIT_NOTHING, RAY_HIT_TERRAIN, RAY_HIT_LINK, RAY_HIT_DEVICE = 0, 1, 2, 3

ScheduleCall = after

---@param metal? number
---@param energy? number
---@return Value
function Value(metal, energy)
	return { metal = metal or 0, energy = energy or 0 }
end

---@param low integer
---@param high integer
---@return integer
function GetRandomInteger(low, high)
	return math.random(low, high)
end

---@param low number
---@param high number
---@return number
function GetRandomFloat(low, high)
	return low + (high - low) * math.random()
end

---@param effect string
---@param position Vec3
function SpawnEffect(effect, position)
	cue(effect:match("([^/]*)%.lua$") or effect, position.x, position.y)
end

---@param team integer
---@return integer
function GetDeviceCountSide(team)
	return #GetDevices(team)
end

---@param team integer
---@param index integer
---@return Id
function GetDeviceIdSide(team, index)
	return GetDevices(team)[index + 1] or -1
end

---@type Trace?
local lastRay

---@param from Vec3
---@param to Vec3
---@return integer
function CastRay(from, to)
	lastRay = TraceRay(from, to)
	local kinds = { terrain = RAY_HIT_TERRAIN, link = RAY_HIT_LINK, device = RAY_HIT_DEVICE }
	return lastRay and kinds[lastRay.kind] or RAY_HIT_NOTHING
end

---@return Vec3
function GetRayHitPosition()
	return lastRay and lastRay.position or Vec3()
end

---@return Id
function GetRayHitDeviceId()
	return lastRay and lastRay.device or -1
end

---@return Node
function GetRayHitLinkNodeIdA()
	return lastRay and lastRay.nodes and lastRay.nodes[1] or -1
end

---@return Node
function GetRayHitLinkNodeIdB()
	return lastRay and lastRay.nodes and lastRay.nodes[2] or -1
end
