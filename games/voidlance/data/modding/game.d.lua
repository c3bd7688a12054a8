---@meta
-- # Scripts in Voidlance

--- Everything on the field that was made from this blueprint.
---@param blueprint string
---@return Id[]
function find(blueprint) end

--- From 1 to 3, as the boss weakens.
---@return integer
function boss_phase() end

-- # Callbacks in Voidlance

--- A stage's boss has come.
---@param id Id
---@param blueprint string
function on_boss(id, blueprint) end
