-- Ever larger showers of meteors fall on both forts. Shooting one down pays.

local FIRST_STORM = 45
local BETWEEN_STORMS = 40
local BOUNTY = Value(40, 200)

local storms = 0
local nextStorm = FIRST_STORM
--- The team that each meteor in the air is aimed at, until it hits something.
---@type table<Node, integer>
local aimedAt = {}

---@param team integer
local function dropOn(team)
	local devices = GetDevices(team)
	if #devices == 0 then
		return
	end
	local target = GetDevicePosition(devices[math.random(#devices)]) + Vec3(math.random(-150, 150), 0)
	local seconds, velocity = 2, Vec3(math.random(-300, 300), 100)
	local fall = Vec3(0, GetConstant("Physics.Gravity") * seconds ^ 2 / 2)
	-- As the other team's, so that it can hit this one's devices and be shot down.
	aimedAt[CreateProjectile("meteor", 3 - team, target - velocity * seconds - fall, velocity)] = team
end

local function storm()
	storms = storms + 1
	nextStorm = nextStorm + BETWEEN_STORMS
	announce("Storm " .. storms .. " is here")
	for number = 1, 1 + storms do
		for team = 1, 2 do
			ScheduleCall(0.7 * number, dropOn, team)
		end
	end
end

---@param frame integer
function Update(frame)
	local left = nextStorm - frame / 25
	if left <= 0 then
		storm()
	elseif frame % 25 == 0 then
		banner(string.format("Storm %d in %d s", storms + 1, left))
	end
end

---@param _ integer
---@param shot Node
function on_projectile_hit(_, shot)
	aimedAt[shot] = nil
end

---@param shot Node
function OnProjectileDestroyed(shot)
	if aimedAt[shot] then
		AddResources(aimedAt[shot], BOUNTY)
		aimedAt[shot] = nil
	end
end
