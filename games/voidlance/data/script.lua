-- The last boss. Its blueprints give it its guns, and this its moves, which it takes in turn.

local FIELD_HEIGHT = 720
--- Seconds from one move to the next, in each phase.
local PAUSES = { 7, 6, 5 }

---@param id Id
---@return Vec3
local function placeOf(id)
	local at = get(id, "place").at
	return Vec3(at[1], at[2])
end

---@param blueprint string
---@param from Vec3
---@param velocity Vec3
local function launch(blueprint, from, velocity)
	spawn(blueprint, { place = { at = from }, velocity = { x = velocity.x, y = velocity.y } })
end

--- A slow wall of shots across the field, with one gap.
---@param boss Id
local function press(boss)
	local x, gap = placeOf(boss).x - 150, math.random(170, FIELD_HEIGHT - 170)
	for y = 20, FIELD_HEIGHT, 40 do
		if math.abs(y - gap) > 110 then
			launch("orb", Vec3(x, y), Vec3(-150, 0))
		end
	end
	cue("enemy_shot", x, gap)
end

--- Sparks that fan out of the core one after another.
---@param boss Id
local function sparks(boss)
	local count, turn = 7 + 2 * boss_phase(), math.random() < 0.5 and 1 or -1
	for number = 0, count - 1 do
		after(0.12 * number, function()
			if exists(boss) then
				local angle = math.pi + turn * (number / (count - 1) - 0.5) * 1.7
				launch("plasma", placeOf(boss) - Vec3(130, 0), Vec3(math.cos(angle), math.sin(angle)) * 210)
			end
		end)
	end
end

--- Each arm that is left lets go a drone.
local function reinforce()
	for _, arm in ipairs(find("forge_arm")) do
		spawn("drone", { place = { at = placeOf(arm) - Vec3(90, 0) } })
	end
end

local MOVES = { press, sparks, reinforce }

---@param boss Id
---@param number integer
local function move(boss, number)
	if exists(boss) then
		MOVES[number % #MOVES + 1](boss)
		after(PAUSES[boss_phase()], move, boss, number + 1)
	end
end

---@param id Id
---@param blueprint string
function on_boss(id, blueprint)
	if blueprint == "forge_boss" then
		after(5, move, id, 0)
	end
end
