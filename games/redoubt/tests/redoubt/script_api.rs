//! The functions and callbacks that Redoubt offers to scripts.

use crate::*;
use std::collections::BTreeSet;
use tickwright::testing::{definitions, find_nan};

#[test]
fn a_script_builds_arms_fires_and_reads_the_match() {
    let mut table = scripted("
        local function near(team, x, y)
            for _, node in ipairs(GetNodes(team)) do
                if Vec3Length(NodePosition(node) - Vec3(x, y)) < 9 then return node end
            end
        end
        function Load()
            local a, b = near(1, -1200, -200), near(1, -1100, -200)
            gun = CreateDevice(1, 'sniper', a, b, 0.5)
            Log(GetDeviceType(gun), GetDeviceTeamId(gun), DeviceExists(gun), math.round(GetDevicePosition(gun).x), CreateDevice(2, 'sniper', a, b))
            local top = CreateNode(1, 'bracing', near(1, -1400, -200), Vec3(-1400, -300))
            Log(CreateLink(1, 'armour', top, near(1, -1300, -200)), CreateLink(1, 'armour', a, b), #GetLinkedNodes(top), NodeTeam(top))
            Log(GetConstant('Physics.Gravity'), CastRay(Vec3(0, -150), Vec3(3000, -150)) == RAY_HIT_LINK, math.round(GetRayHitPosition().x))
            local before = GetTeamResources(2).metal
            AddResources(2, Value(-100, 0))
            Log(before - GetTeamResources(2).metal, GetDeviceType(12345), NodeExists(-1), GetDeviceCountSide(1) - GetDeviceCountSide(2))
            EnableWeapon('machinegun', false, 1) EnableWeapon('minigun', true)
            ScheduleCall(1, function() Log(FireWeapon(gun, Vec3(1100, -150)), FireWeapon(gun, Vec3())) end)
            ScheduleCall(3, function(amount) ApplyDamageToDevice(gun, amount) Log(GetDeviceHealth(gun) < 1) end, 10)
            ScheduleCall(4, DestroyDeviceById, GetDevices(2, 'reactor')[1])
        end
        function OnLinkHit(a, b, shot, team, name, damage) Log('hit', name, team, damage, GetLinkMaterialSaveName(a, b), NodeTeam(a)) end
        function OnDeviceDestroyed(team, id, name) if name == 'reactor' then Log(team, name, GetDevicePosition(id).x > 1000) end end
        function OnGameResult(team) Log('won by', team) end");

    table.run(2);
    assert_eq!(siting_verdict(&table, LEFT, "machinegun", at(-1250, -230)), Err(Refusal::Locked));
    assert_eq!(siting_verdict(&table, RIGHT, "machinegun", RIGHT_ROOF), Ok(()));
    assert_eq!(siting_verdict(&table, RIGHT, "minigun", RIGHT_ROOF), Ok(()));

    table.run(900);
    let expected = [
        "sniper 1 true -1150 -1",
        "0 -1 2 1",
        "981 true 1092",
        "100  false 1",
        "0 -1",
        "hit sniper 1 70 bracing 2",
        "true",
        "2 reactor true",
        "won by 1",
    ];
    assert_eq!(table.log, expected);
}

/// Lua that lists every global's name in the global `Names`.
const LIST_GLOBALS: &str = "for name in pairs(_G) do Names = (Names or '') .. ' ' .. name end";

/// The names in `list` that are neither Lua's own nor that of [`LIST_GLOBALS`].
fn api_names(list: &str) -> BTreeSet<String> {
    let others = "_G string math table coroutine bit32 utf8 next pairs ipairs type typeof
        tostring tonumber select unpack rawequal rawget rawset rawlen getmetatable setmetatable
        error assert pcall xpcall Names";
    let others: Vec<&str> = others.split_whitespace().collect();
    list.split_whitespace().filter(|name| !others.contains(name)).map(String::from).collect()
}

/// The globals in a section of the LuaLS definitions.
fn defined_names(section: &str) -> BTreeSet<String> {
    definitions::<Redoubt>().globals(section).into_iter().map(String::from).collect()
}

#[test]
fn the_definitions_for_data_files_are_the_real_api() {
    // The rules that the game's own file sets are no part of the API.
    let rules = format!(
        "for _, name in {{
            'StartingMetal', 'StartingEnergy', 'TimeLimit', 'Sandbox', 'UnlimitedMetal',
            'UnlimitedEnergy', 'TrucePeriodTeam1', 'TrucePeriodTeam2'
        }} do _G[name] = nil end
        {LIST_GLOBALS}"
    );
    let table = modded(&[("db/rules.lua", &rules)]);

    let names = table.world.data::<Data>().lookup("Rules", "Names").unwrap();
    assert_eq!(api_names(names.as_str().unwrap()), defined_names("data files"));
}

#[test]
fn the_definitions_for_scripts_are_the_real_api() {
    let log_in_parts =
        "for part in Names:gmatch('.?.?.?' .. ('[%w_ ]?'):rep(99) .. '%S*') do Log(part) end";
    let mut table = scripted(&format!("{LIST_GLOBALS} {log_in_parts}"));
    table.run(1);

    assert_eq!(api_names(&table.log.join(" ")), defined_names("scripts"));
}

#[test]
fn every_callback_in_the_definitions_is_called() {
    let callbacks = defined_names("callbacks");
    let mut script = String::new();
    for name in &callbacks {
        // Each logs its first call, and removes itself.
        script += &format!("function {name}() Log('{name}') {name} = nil end\n");
    }
    let mut table = scripted(&script);

    let spare = build(&mut table, LEFT, "sandbags", LEFT_ROOF);
    order(&mut table, LEFT, Command::Scrap { target: spare });
    add_bots(&mut table, 1);
    table.run(120_000);

    assert_eq!(api_names(&table.log.join(" ")), callbacks);
}

#[test]
fn no_function_panics_whatever_a_script_gives_it() {
    let names: Vec<_> = defined_names("scripts").iter().map(|name| format!("'{name}'")).collect();
    let mut table = scripted(&format!("
        local names = {{ {} }}
        function on_tick(tick)
            local nodes, devices = GetNodes(tick % 2 + 1), GetDevices()
            local function node() return nodes[math.random(#nodes + 1)] end
            local a = node()
            local values = {{ 0, 1, 2, -1, 0.5, 1e9, -1e15, 1 / 0, true, 'bracing', 'rope', 'cannon', 'mortar', 'missile', 'barrel', 'burning', 'stats', {{}},
                Vec3(), Vec3(1e6, -1e6), Vec3(math.random(-1500, 1500), math.random(-400, 50)), Value(1e15, -1e15), node(), devices[math.random(#devices + 1)] }}
            local function any() return values[math.random(24)] end
            for _ = 1, 60 do
                local name = names[math.random(#names)]
                if name ~= 'finish' and name ~= 'Log' and name ~= 'print' and name ~= 'announce' and name ~= 'dofile' and name ~= 'DeepCopy' then
                    pcall(_G[name], any(), any(), any(), any(), any())
                    pcall(_G[name], tick % 2 + 1, values[math.random(10, 15)], a, GetLinkedNodes(a or 0)[1], any())
                    pcall(_G[name], tick % 2 + 1, values[math.random(10, 15)], math.random(2) == 1 and a or any(), any())
                    pcall(_G[name], values[math.random(10, 15)], any(), values[math.random(19, 21)], values[math.random(19, 21)])
                end
            end
        end", names.join(", ")));
    table.run(400);

    assert!(table.log.is_empty(), "{:?}", table.log);
    assert_eq!(find_nan(&table.world.encode()), Ok(None));
    table.program.decode(table.world.content(), &table.world.encode()).unwrap();
}

#[test]
fn devices_are_not_piled_up_and_careless_calls_are_forgiven() {
    let mut table = scripted(
        "function Load()
            local reactor, made = GetDevices(1, 'reactor')[1], 0
            for _ = 1, 2000 do
                local id = CreateDevice(1, 'barrel', GetDevicePlatformA(reactor), GetDevicePlatformB(reactor), math.random())
                made += id > 0 and 1 or 0
            end
            Log(made < 3, GetDeviceType(nil) == '', DeviceExists(nil))
            EnableWeapon('howitzer', false)
            local calls = 0
            for _ = 1, 5000 do ScheduleCall(0, function() calls += 1 end) end
            ScheduleCall(0.1, function() Log(calls) end)
        end",
    );
    table.run(10);
    assert_eq!(table.log, ["true true false", "5000"]);
}
