---@meta
-- # Redoubt's types
-- A grid square is 50 units and y points down. Times are seconds and angles degrees. The game's own
-- files say more of what each field means.

--- A joint, or a shot in the air.
---@alias Node integer

--- Nil, a device's SaveName, or a list of ways, each a name or a list of names that are all needed.
---@alias Prerequisite string|(string|string[])[]

--- What every list's entries have.
---@class Entry
---@field SaveName? string its id
---@field DisplayName? string
---@field Description? string
---@field Enabled? boolean whether players can build it
---@field Sprite? string a picture, or the name of one of `Sprites`
---@field Icon? string a picture, or the name of one of `Sprites`
---@field Prerequisite? Prerequisite
---@field HitPoints? number
---@field Mass? number for a material, of each unit of length
---@field MetalRepairCost? number
---@field EnergyRepairCost? number
---@field IncendiaryRadius? number how far its blast starts fires

--- An entry of `Materials`. Costs are for each unit of length.
---@class Material: Entry
---@field Stiffness? number
---@field SpringDamping? number
---@field AirDrag? number
---@field MinLength? number
---@field MaxLength? number
---@field MaxLinkLength? number
---@field BuildTime? number
---@field MetalBuildCost? number
---@field EnergyBuildCost? number
---@field MaxCompression? number the share of its length at which it snaps
---@field MaxExpansion? number the share of its length at which it snaps
---@field MetalReclaim? number the share of its cost that scrapping gives back
---@field EnergyReclaim? number the share of its cost that scrapping gives back
---@field EnergyRunCost? number for each second
---@field ReflectionMomentumThreshold? number
---@field PenetrationMomentumThreshold? number
---@field SupportsDevices? boolean
---@field CatchesFire? boolean
---@field ReflectsBeams? boolean
---@field IsDoor? boolean
---@field IsRope? boolean
---@field CollidesWithWind? boolean
---@field CollidesWithStructures? boolean
---@field CollidesWithFriendlyProjectiles? boolean
---@field CollidesWithEnemyProjectiles? boolean
---@field CollidesWithFriendlyBeams? boolean
---@field CollidesWithEnemyBeams? boolean
---@field BreakEffect? string
---@field ScrapTime? number has no effect
---@field AngleStressPrimaryThreshold? number has no effect
---@field AbsorptionMomentumThreshold? number has no effect
---@field RequiresFoundationSupport? boolean has no effect

--- An entry of `Devices`, with the globals of its file.
---@class Device: Entry
---@field FileName? string
---@field MetalCost? number
---@field EnergyCost? number
---@field MetalReclaimMin? number
---@field MetalReclaimMax? number
---@field EnergyReclaimMin? number
---@field EnergyReclaimMax? number
---@field BuildTimeComplete? number
---@field MaxUpAngle? number
---@field SelectionWidth? number
---@field SelectionHeight? number
---@field BuildOnGroundOnly? boolean
---@field BuildOnOreOnly? boolean
---@field Rolls? boolean
---@field Vital? boolean a team with none left has lost
---@field PopulationCap? number how many a player may have; below 0, any number
---@field Upgrades? Upgrade[]|table<string, Upgrade>
---@field MetalProductionRate? number for each second; less than 0 consumes
---@field EnergyProductionRate? number for each second; less than 0 consumes
---@field MetalStorageCapacity? number
---@field EnergyStorageCapacity? number
---@field MinWindEfficiency? number
---@field MaxWindHeight? number
---@field DeviceSplashDamage? number
---@field DeviceSplashDamageMaxRadius? number
---@field StructureSplashDamage? number
---@field StructureSplashDamageMaxRadius? number
---@field DestroyEffect? string
---@field Rotor? Rotor
---@field Sprites? Sprite[]
---@field Root? { Sprite: string? } its picture, if it has no `Sprite`
---@field ScrapPeriod? number has no effect

--- An entry of `Weapons`, with the globals of its file.
---@class Weapon: Device
---@field Projectile? string
---@field FireEffect? string
---@field WeaponMass? number
---@field ReloadTime? number
---@field RoundPeriod? number
---@field RoundsEachBurst? number
---@field MinFireSpeed? number
---@field MaxFireSpeed? number
---@field MinFireAngle? number
---@field MaxFireAngle? number
---@field MetalFireCost? number
---@field EnergyFireCost? number
---@field Recoil? number
---@field BeamDuration? number
---@field AntiAirRange? number
---@field FireStdDev? number in radians
---@field Barrel? Barrel

--- An entry of `Projectiles`.
---@class Projectile: Entry
---@field ProjectileType? "bullet"|"mortar"|"missile"|"beam"
---@field ProjectileDamage? number
---@field ProjectileMass? number
---@field ProjectileDrag? number
---@field Impact? number
---@field ProjectileSplashDamage? number
---@field ProjectileSplashDamageMaxRadius? number
---@field ProjectileSplashMaxForce? number
---@field AntiAirHitpoints? number
---@field ProjectileShootDownRadius? number
---@field ProximityFuse? number
---@field TurnRate? number
---@field MaxAge? number
---@field Gravity? number
---@field ProjectileIncendiary? boolean
---@field ProjectileSprite? string its picture, if it has no `Sprite`
---@field DamageMultiplier? Multiplier[]
---@field Effects? Effects

---@class Rotor
---@field Sprite string
---@field Height number
---@field TurnsPerSecond number
---@field Glows? boolean

---@class Barrel
---@field Sprite string
---@field Height number
---@field Length number

---@class Upgrade
---@field SaveName string
---@field MetalCost number
---@field EnergyCost number
---@field BuildDuration number
---@field Prerequisite? Prerequisite
---@field Enabled? boolean

---@class Multiplier
---@field SaveName string a material or a device
---@field Direct? number
---@field Splash? number

---@class Effects
---@field Impact? Effect
---@field Deflect? Effect
---@field Age? Effect

---@alias Effect string|{ default: string? }
---@alias Value { metal: number, energy: number }
---@alias Trace { kind: "terrain"|"link"|"device", position: Vec3, team: integer, device: Id?, nodes: Node[]? }

--- It is shown as the first `texture` anywhere in it: a path, with or without its extension.
---@alias Sprite { Name: string, States: table }

--- The globals of db/constants.lua.
---@class Constants
---@field Physics? Physics
---@field View? View

---@class Physics
---@field Gravity? number
---@field AirDrag? number
---@field GroundFriction? number
---@field Limits? Limits

---@class Limits
---@field StructureSpeed? number

---@class View
---@field MinHeight? number

--- The globals of db/defaults.lua.
---@class Defaults
---@field Materials? Material
---@field Devices? Device
---@field Weapons? Weapon
---@field Projectiles? Projectile

--- The globals of db/rules.lua.
---@class Rules
---@field TimeLimit? number
---@field TrucePeriodTeam1? number
---@field TrucePeriodTeam2? number
---@field StartingMetal? number
---@field StartingEnergy? number
---@field UnlimitedMetal? boolean
---@field UnlimitedEnergy? boolean
---@field Sandbox? boolean

-- # Lists, each in its own file

---@type Material[]
Materials = {}

---@type Device[]
Devices = {}

---@type Weapon[]
Weapons = {}

---@type Projectile[]
Projectiles = {}

--- An entry with the usual values for what `fields` leaves out.
---@param fields Device
---@return Device
function Buildable(fields) end

--- The `Upgrades` of an entry that the upgrade centre can turn into another.
---@param saveName string
---@param metal number
---@param energy number
---@param seconds number
---@return Upgrade[]
function UpgradeTo(saveName, metal, energy, seconds) end

-- # Data files and scripts in Redoubt

---@generic T
---@param value T
---@return T
function DeepCopy(value) end

--- Sets the fields of `overrides` in `target`.
---@param target table
---@param overrides? table
---@return table target
function Merge(target, overrides) end

-- # Data files in Redoubt

--- Pictures that entries can name.
---@type Sprite[]
Sprites = {}

StandardMaxUpAngle = 30
StandardMinLength = 50
StandardMaxLength = 150
StandardMaxLinkLength = 215

-- These have no effect.
StandardNode = {}
StandardDeviceSmokeEmitter = {}
ButtonSpriteBottom = 0.75
GroupButtonSpriteBottom = 0.75

---@param saveName string
---@return Material?
function FindMaterial(saveName) end

---@param saveName string
---@return integer?
function IndexOfMaterial(saveName) end

---@param saveName string
---@return Device?
function FindDevice(saveName) end

---@param saveName string
---@return integer?
function IndexOfDevice(saveName) end

---@param saveName string
---@return Weapon?
function FindWeapon(saveName) end

---@param saveName string
---@return integer?
function IndexOfWeapon(saveName) end

---@param saveName string
---@return Projectile?
function FindProjectile(saveName) end

---@param saveName string
---@return integer?
function IndexOfProjectile(saveName) end

--- A copy of `parent` with `overrides` set.
---@param parent table
---@param _ nil
---@param overrides? table
---@return table
function InheritType(parent, _, overrides) end

---@param parent Material
---@param overrides? table
---@return Material
function InheritMaterial(parent, overrides) end

--- Puts `entry` after the device of this name, or last.
---@param saveName string
---@param entry Device
function InsertDeviceBehind(saveName, entry) end

---@param entry Device
---@param saveName string
---@return Upgrade?
function FindUpgrade(entry, saveName) end

--- Sets what a projectile's damage is multiplied by against a material or a device.
---@param projectile Projectile|string
---@param target Multiplier|string
---@param direct? number
---@param splash? number
function SetDamageMultiplier(projectile, target, direct, splash) end

--- The sprite `name`, from the mod's `ui/textures/FILE-A`.
---@param name string
---@param file string
---@param ... any
---@return Sprite
function ButtonSprite(name, file, ...) end

--- The sprite `name`, from the mod's `ui/textures/context/HUD-Details-FILE`.
---@param name string
---@param file string
---@param root? string
---@return Sprite
function DetailSprite(name, file, root) end

-- # Scripts in Redoubt
-- Teams are 1 and 2, and 0 is nobody. Asking about what is gone gives -1, 0, nil or the origin, and
-- doing something to it does nothing. What a script makes is free and finished at once.

--- A table for a script's state. Any other global or local does as well.
---@type table
data = {}

MAX_SIDES = 100
FIRE_SUCCESS = 0
RAY_HIT_NOTHING = 0
RAY_HIT_TERRAIN = 1
RAY_HIT_LINK = 2
RAY_HIT_DEVICE = 3

--- The same as `after`.
---@param seconds number
---@param callback function
---@param ... any
function ScheduleCall(seconds, callback, ...) end

--- From `low` to `high`, both included.
---@param low integer
---@param high integer
---@return integer
function GetRandomInteger(low, high) end

---@param low number
---@param high number
---@return number
function GetRandomFloat(low, high) end

--- A value of db/constants.lua, such as `Physics.Gravity`.
---@param name string
---@return any
function GetConstant(name) end

--- A value of db/rules.lua.
---@param name string
---@return any
function GetRule(name) end

--- The top left and the bottom right of the battlefield.
---@return Vec3[]
function GetWorldExtents() end

--- Plays an effect or a sound, named as `mortar_hit` or `effects/mortar_hit.lua`.
---@param effect string
---@param position Vec3
function SpawnEffect(effect, position) end

---@param metal? number
---@param energy? number
---@return Value
function Value(metal, energy) end

--- What a team's players have together.
---@param team integer
---@return Value
function GetTeamResources(team) end

--- Shares `value` among a team's players, as far as their stores hold it. Less than 0 takes away.
---@param team integer
---@param value Value
function AddResources(team, value) end

--- Overrules `Enabled` for a team, or with none for both.
---@param saveName string
---@param enabled boolean
---@param team? integer
function EnableWeapon(saveName, enabled, team) end

---@param saveName string
---@param enabled boolean
---@param team? integer
function EnableDevice(saveName, enabled, team) end

---@param saveName string
---@param enabled boolean
---@param team? integer
function EnableMaterial(saveName, enabled, team) end

--- Every device and weapon, or those of a team, or of one kind.
---@param team? integer
---@param saveName? string
---@return Id[]
function GetDevices(team, saveName) end

---@param team integer
---@return integer
function GetDeviceCountSide(team) end

---@param team integer
---@param index integer from 0
---@return Id
function GetDeviceIdSide(team, index) end

---@param id Id
---@return boolean
function DeviceExists(id) end

--- Its SaveName, or "".
---@param id Id
---@return string
function GetDeviceType(id) end

---@param id Id
---@return integer
function GetDeviceTeamId(id) end

--- Where its foot is.
---@param id Id
---@return Vec3
function GetDevicePosition(id) end

---@param id Id
---@return Vec3
function GetDeviceCentrePosition(id) end

--- From 0 to 1.
---@param id Id
---@return number
function GetDeviceHealth(id) end

---@param id Id
---@return boolean
function IsDeviceFullyBuilt(id) end

--- One joint of the beam that it stands on.
---@param id Id
---@return Node
function GetDevicePlatformA(id) end

--- The other.
---@param id Id
---@return Node
function GetDevicePlatformB(id) end

--- Puts a device or a weapon on a beam of the team's. Gives -1 if there is no such beam, or
--- another device is there.
---@param team integer
---@param saveName string
---@param nodeA Node
---@param nodeB Node
---@param along? number from 0 at A to 1 at B
---@return Id
function CreateDevice(team, saveName, nodeA, nodeB, along) end

--- Puts one on the ground near `position`. Gives -1 if there is none, or another device is there.
---@param team integer
---@param saveName string
---@param position Vec3
---@return Id
function CreateGroundDevice(team, saveName, position) end

--- Less than 0 heals.
---@param id Id
---@param damage number
function ApplyDamageToDevice(id, damage) end

---@param id Id
function DestroyDeviceById(id) end

--- Every joint of a team's. A joint that has gone may give its number to a later one.
---@param team integer
---@return Node[]
function GetNodes(team) end

--- The joints at the other ends of its beams.
---@param node Node
---@return Node[]
function GetLinkedNodes(node) end

---@param node Node
---@return boolean
function NodeExists(node) end

---@param node Node
---@return Vec3
function NodePosition(node) end

---@param node Node
---@return Vec3
function NodeVelocity(node) end

---@param node Node
---@return integer
function NodeTeam(node) end

--- Makes a joint at `position`, and a beam to it from a joint of the team's. Gives -1 if it cannot.
---@param team integer
---@param material string
---@param from Node
---@param position Vec3
---@return Node
function CreateNode(team, material, from, position) end

--- Joins a joint of the team's to another. Gives 0, or -1 if it cannot.
---@param team integer
---@param material string
---@param nodeA Node
---@param nodeB Node
---@return integer
function CreateLink(team, material, nodeA, nodeB) end

---@param team integer is not looked at
---@param nodeA Node
---@param nodeB Node
function DestroyLink(team, nodeA, nodeB) end

---@param nodeA Node
---@param nodeB Node
---@return string?
function GetLinkMaterialSaveName(nodeA, nodeB) end

--- From 0 to 1.
---@param nodeA Node
---@param nodeB Node
---@return number
function GetLinkHealth(nodeA, nodeB) end

--- Less than 0 heals.
---@param nodeA Node
---@param nodeB Node
---@param damage number
function ApplyDamageToLink(nodeA, nodeB, damage) end

---@param nodeA Node
---@param nodeB Node
function IgniteLink(nodeA, nodeB) end

--- Fires at `target` as its owner would, at their cost. Gives `FIRE_SUCCESS`, or -1 if it cannot now.
---@param id Id
---@param target Vec3
---@return integer
function FireWeapon(id, target) end

--- Makes it ready to fire.
---@param id Id
function ReloadWeapon(id) end

--- Gives -1 if 2,000 shots are in the air already.
---@param saveName string
---@param team integer
---@param position Vec3
---@param velocity Vec3
---@param target? Vec3 for a missile
---@return Node
function CreateProjectile(saveName, team, position, velocity, target) end

---@param node Node
---@return string?
function GetNodeProjectileSaveName(node) end

--- The first thing on the way.
---@param from Vec3
---@param to Vec3
---@return Trace?
function TraceRay(from, to) end

--- The same, as one of the `RAY_HIT_` numbers. The next four functions tell the rest.
---@param from Vec3
---@param to Vec3
---@return integer
function CastRay(from, to) end

---@return Vec3
function GetRayHitPosition() end

---@return Id
function GetRayHitDeviceId() end

---@return Node
function GetRayHitLinkNodeIdA() end

---@return Node
function GetRayHitLinkNodeIdB() end

-- # Callbacks in Redoubt
-- They come at the end of the stage, while what is destroyed can still be asked about. The forts that
-- a match starts with are not reported.

--- Building or upgrading has begun.
---@param team integer
---@param id Id
---@param saveName string
---@param nodeA Node
---@param nodeB Node
---@param along number
---@param upgraded Id 0 unless it is an upgrade
function OnDeviceCreated(team, id, saveName, nodeA, nodeB, along, upgraded) end

---@param team integer
---@param id Id
---@param saveName string
---@param nodeA Node
---@param nodeB Node
---@param along number
function OnDeviceCompleted(team, id, saveName, nodeA, nodeB, along) end

--- What was cut off from its fort first has team 0.
---@param team integer
---@param id Id
---@param saveName string
---@param nodeA Node
---@param nodeB Node
---@param along number
function OnDeviceDestroyed(team, id, saveName, nodeA, nodeB, along) end

--- Its owner has scrapped it.
---@param team integer
---@param id Id
---@param saveName string
---@param nodeA Node
---@param nodeB Node
---@param along number
function OnDeviceDeleted(team, id, saveName, nodeA, nodeB, along) end

--- By a shot, or in each tick by a ray.
---@param team integer
---@param id Id
---@param saveName string
---@param health number
---@param shot Node
---@param shotTeam integer
---@param position Vec3
function OnDeviceHit(team, id, saveName, health, shot, shotTeam, position) end

--- A beam has been begun, or converted.
---@param team integer
---@param saveName string
---@param nodeA Node
---@param nodeB Node
---@param positionA Vec3
---@param positionB Vec3
function OnLinkCreated(team, saveName, nodeA, nodeB, positionA, positionB) end

---@param nodeA Node
---@param nodeB Node
---@param shot Node
---@param shotTeam integer
---@param shotSaveName string
---@param damage number
---@param position Vec3
function OnLinkHit(nodeA, nodeB, shot, shotTeam, shotSaveName, damage, position) end

--- It has broken or been scrapped.
---@param team integer
---@param saveName string
---@param nodeA Node
---@param nodeB Node
function OnLinkDestroyed(team, saveName, nodeA, nodeB) end

--- For each round.
---@param team integer
---@param saveName string
---@param id Id
---@param shot Node -1 for a ray
---@param from Node always 0
function OnWeaponFired(team, saveName, id, shot, from) end

---@param shot Node
---@param team integer
---@param saveName string
function OnProjectileDestroyed(shot, team, saveName) end

--- A beam or a device has been begun.
---@param team integer
---@param id Id
---@param saveName string
function on_build(team, id, saveName) end

--- A beam or a device has lost hit points, by any cause but snapping.
---@param team integer
---@param id Id
---@param saveName string
---@param damage number
function on_damage(team, id, saveName, damage) end

---@param team integer
---@param shot Node
---@param saveName string
---@param position Vec3
---@param target? Id nil for the ground
function on_projectile_hit(team, shot, saveName, position, target) end
