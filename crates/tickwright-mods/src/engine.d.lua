---@meta
-- What Lua has in every Tickwright game, besides the standard library.

--- A thing in the world: a whole number above 0 that never names a later thing.
---@alias Id integer

--- It can be added, subtracted, negated, and multiplied or divided by a number.
---@class Vec3
---@field x number
---@field y number
---@field z number
---@operator add(Vec3): Vec3
---@operator sub(Vec3): Vec3
---@operator mul(number): Vec3
---@operator div(number): Vec3
---@operator unm: Vec3

-- # Data files and scripts

--- The running mod's root, with no slash at the end.
---@type string
path = ""

True = true
False = false

--- The metatable of every Vec3.
---@type table
Vec3Meta = {}

--- Marks text for players.
---@param text string
---@return string
function L(text) end

---@param x? number
---@param y? number
---@param z? number
---@return Vec3
function Vec3(x, y, z) end

---@param vector Vec3
---@return number
function Vec3Length(vector) end

--- Runs a file in the same globals: the mod's own if `file` starts with `path`, or else the game's.
--- A missing file is only a warning.
---@param file string
---@return any ...
function dofile(file) end

--- Prints a line to the log. In a match it does so once, when the tick is confirmed.
---@param ... any
function Log(...) end

--- The same as `Log`.
---@param ... any
function print(...) end

-- # Data files

--- Runs `apply` after this file of every mod has run.
---@param apply fun()
function RegisterApplyMod(apply) end

---@param apply fun()
function DeregisterApplyMod(apply) end

-- # Scripts

--- The tick that is running. There are 60 in a second.
---@return integer
function tick() end

--- Calls `callback` with the other arguments after so many game seconds, and at least a tick.
---@param seconds number
---@param callback function
---@param ... any
function after(seconds, callback, ...) end

--- Calls the global function `name`, which starts with `on_`, in every script that has one. They get
--- copies of the arguments.
---@param name string
---@param ... any
function emit(name, ...) end

--- Shows the players a line for a few seconds.
---@param ... any
function announce(...) end

--- Keeps a line at the top of the screen. With nil, takes it away.
---@param text? string
function banner(text) end

--- Adds a command to the host's console. `obey` gets each further word of the line, as a number if it
--- is one, and what it returns is printed. An error refuses the command and changes nothing.
---@param name string
---@param help string
---@param obey fun(...: string|number): (string|number)?
function command(name, help, obey) end

--- Plays a sound or an effect of the game's or of a mod's.
---@param name string
---@param x? number
---@param y? number
function cue(name, x, y) end

--- Ends the match with this tick.
---@param team? integer the winner; nil for a draw
function finish(team) end

--- Makes an entity from a blueprint, and then sets `components` as `set` does.
---@param blueprint string
---@param components? table<string, table>
---@return Id
---@overload fun(components: table<string, table>): Id
function spawn(blueprint, components) end

--- Removes an entity at the end of the stage.
---@param id Id
function despawn(id) end

---@param id Id
---@return boolean
function exists(id) end

--- Every entity that has all of these components.
---@param ... string
---@return Id[]
function entities(...) end

--- A copy of one of an entity's components, if it has it.
---@param id Id
---@param component string
---@return table?
function get(id, component) end

--- Gives an entity a component, or changes the fields that `fields` names.
---@param id Id
---@param component string
---@param fields table
function set(id, component, fields) end

---@param id Id
---@param component string
function remove(id, component) end

--- A copy of one of the game's resources.
---@param name string
---@return any
function resource(name) end

-- # Callbacks

--- Once, at the start of the first tick. Not after a hot reload.
function Load() end

--- 25 times a game second.
---@param frame integer from 1
function Update(frame) end

--- At the end of every tick.
---@param tick integer
function on_tick(tick) end

--- In the match's last tick.
---@param team integer the winner; 0 for a draw
function OnGameResult(team) end
