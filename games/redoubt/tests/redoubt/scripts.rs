//! Scripts in a match.

use crate::*;
use std::collections::BTreeSet;
use std::time::Duration;
use tickwright::data::Definitions;
use tickwright::testing::{Lan, definitions};

/// Keeps state in every way that Lua has, and has the match depend on all of it.
pub const BUSY: &str = "
    local count, shared, Counter = 0, { seen = {} }, {}
    Counter.__index = Counter
    function Counter:add(n) self.total += n return self.total end
    Ring, Other, ByTable = { shared = shared }, { shared = shared }, {}
    Ring.next, Other.next = Other, Ring
    local function chain(left)
        local secret = math.random(1000)
        ScheduleCall(math.random() * 0.4, function(more)
            left += secret + more
            AddResources(1, Value(left % 3 - 1, (left ^ 0.7) % 5))
            chain(left % 977)
        end, count)
    end
    function Load() data.counter = setmetatable({ total = 0 }, Counter) chain(1) chain(2) end
    function on_build(team, id, name) shared.seen[name .. id] = team ByTable[{ id }] = name end
    function OnWeaponFired(team, name, id, shot) shared.seen[shot] = NodeVelocity(shot) end
    function Update(frame)
        count += 1
        Ring.next.next.shared.seen['k' .. GetRandomInteger(1, 30)] = math.random(3) > 1 and frame or nil
        local order = 0
        for key in pairs(Other.shared.seen) do order = (order * 31 + #tostring(key)) % 1009 end
        for key, name in ByTable do order += key[1] % 7 + #name end
        AddResources(2, Value(data.counter:add(order) % 3 - 1, math.sin(order)))
        if frame % 25 == 0 then Log('second', frame / 25, order) end
    end";

#[test]
fn state_of_every_kind_passes_the_sync_test_and_survives_saves_and_replays() {
    let folder = folder();
    folder.write("busy/script.lua", BUSY);
    let whole = folder.run("sim --mod busy --ticks 1500 --sync-test --record a.replay --json").ok();
    assert_eq!(
        whole.stderr.lines().filter(|line| line.starts_with("second ")).count(),
        25,
        "{}",
        whole.stderr
    );
    folder.run("sim --mod busy --ticks 700 --save a.save").ok();
    std::fs::remove_dir_all(folder.path("busy")).unwrap();
    let replayed = folder.run("replay a.replay --headless --json").ok();
    assert!(
        replayed.stderr.contains("a.replay needs the mod busy")
            && replayed.stderr.contains("second 25")
    );
    assert_eq!(replayed.json()["hash"], whole.json()["hash"]);
    let resumed = folder.run("sim --load a.save --ticks 900 --sync-test").ok().stderr;
    assert!(
        resumed.contains("a.save needs the mod busy")
            && resumed.contains("second 15")
            && !resumed.contains("second 1 ")
    );
}

#[test]
fn late_joiners_agree_on_script_state_under_rollback_and_lockstep() {
    for mode in [Mode::Rollback, Mode::Lockstep] {
        let folder = mod_folder(&[("script.lua", BUSY)]);
        let Table { program, world, .. } =
            Table::with_mods(MapChoice::Any, 4, 1, &[folder.path().into()]).unwrap();
        let mut lan = Lan::seeded(1);
        let mut options = hosting(mode, 3000);
        options.bots = 3;
        let host = lan.host(program.clone(), world, options);
        let guests = [1, 2, 3].map(|number| {
            lan.run_to(host, Tick(611 * u64::from(number)));
            lan.join(program.clone(), host, bot_guest(number), link(150, 0.1))
        });
        lan.run_out(Duration::from_secs(120));
        for guest in guests {
            let hashes = &lan.journal(guest).hashes;
            let counters = lan.status(guest).counters;
            assert!(
                hashes.len() > 1000
                    && hashes.iter().all(|(tick, hash)| lan.journal(host).hashes[tick] == *hash)
            );
            assert!(counters.desyncs == 0 && (counters.rollbacks > 0) == (mode == Mode::Rollback));
        }
        assert_eq!(
            tickwright::scripts::Scripts::faults(lan.confirmed_world(host).unwrap()),
            [""; 0]
        );
    }
}

#[test]
fn a_diff_names_the_variable_of_a_script() {
    let folder = folder();
    folder.write("dice/script.lua", "local last Game = { rolls = {} } function on_tick() last = math.random(1e6) Game.rolls.best = last end");
    (1..=2).for_each(|seed| {
        _ = folder.run(&format!("sim --mod dice --ticks 1 --seed {seed} --save {seed}.save")).ok()
    });
    let report = folder.run("diff 1.save 2.save").stdout;
    assert!(
        report.contains("scripts.mods.dice.state.tables.Game.rolls.fields.best: ")
            && report.contains("locals.last: "),
        "{report}"
    );
}

#[test]
fn a_script_that_fails_is_switched_off_by_name_and_the_rest_goes_on() {
    for (body, message) in [
        ("while true do end", "script.lua:1: it runs for too long"),
        ("while true do pcall(string.rep, 'x', 1e9) end", "too much memory"),
        ("Kept = Kept or {} Kept[frame] = table.create(300000, 1)", "it keeps more than 8 MiB"),
        ("('a'):rep(50):find(('a*'):rep(25) .. 'b')", "a pattern takes too long"),
        ("local function f() f() end f()", "stack overflow"),
        ("Jobs = { walk = coroutine.create(print) }", "`Jobs.walk` keeps a coroutine"),
        ("function on_ping() emit('on_ping') end on_ping()", "it runs for too long"),
        (
            "function OnDeviceCreated(team, id) DestroyDeviceById(id) while CreateGroundDevice(1, 'mine', Vec3(math.random(-3000, 3000), 0)) do end end OnDeviceCreated(1, GetDevices(1)[1])",
            "it runs for too long",
        ),
        (
            "CreateProjectile('mortar', 1, Vec3(0 / 0, 0), Vec3())",
            "CreateProjectile: argument #3: invalid type: NaN",
        ),
        ("CreateNode(1, 'bracing', GetNodes(1)[1], Vec3(1e30, 0))", "is not from -1e16 to 1e16"),
        ("CreateDevice(1, 'canon', 1, 2)", "did you mean `cannon`?"),
        ("set(GetDevices(1)[1], 'device', { kind = 999 })", "a script cannot change `device`"),
        ("io.open('x')", "attempt to index nil with 'open' (in 'io')"),
    ] {
        let bad = mod_folder(&[(
            "script.lua",
            &format!("function Update(frame) if frame >= 3 then {body} end end"),
        )]);
        let good = mod_folder(&[(
            "script.lua",
            "function on_tick(tick) if tick == 60 then Log('fine') end end",
        )]);
        let mut table =
            Table::with_mods(MapChoice::Any, 2, 1, &[bad.path().into(), good.path().into()])
                .unwrap();
        table.run(60);
        let name = bad.path().file_name().unwrap().to_string_lossy();
        assert!(
            matches!(&table.log[..], [fault, fine] if fault.contains(message) && fault.contains(&*name) && fine == "fine"),
            "{body}: {:?}",
            table.log
        );
        let copy = table.program.decode(table.world.content(), &table.world.encode()).unwrap();
        assert_eq!(copy.hash(), table.world.hash());
    }
}

#[test]
fn a_script_builds_arms_fires_and_reads_the_match() {
    let mut table = script("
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
    let verdict =
        |seat, name, x| Siting::plan(&table.world, seat, kind(&table, name), at(x, -230)).verdict;
    assert_eq!(
        [verdict(LEFT, "machinegun", -1250), verdict(RIGHT, "machinegun", 1150)],
        [Err(Refusal::Locked), Ok(())]
    );
    assert_eq!(verdict(RIGHT, "minigun", 1150), Ok(()));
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

#[test]
fn the_definitions_are_the_real_api_and_every_callback_in_them_is_called() {
    let definitions: Definitions = definitions::<Redoubt>();
    let list = "for name in pairs(_G) do Names = (Names or '') .. ' ' .. name end";
    let standard = "_G string math table coroutine bit32 utf8 next pairs ipairs type typeof tostring tonumber select unpack
        rawequal rawget rawset rawlen getmetatable setmetatable error assert pcall xpcall Names";
    let own = |names: &str| -> BTreeSet<String> {
        names
            .split_whitespace()
            .filter(|name| !standard.split_whitespace().any(|it| it == *name))
            .map(String::from)
            .collect()
    };
    let defined = |section| {
        definitions.globals(section).into_iter().map(String::from).collect::<BTreeSet<_>>()
    };
    let table = modded(&[("db/rules.lua", &format!("for _, name in {{ 'StartingMetal', 'StartingEnergy', 'TimeLimit', 'Sandbox', 'UnlimitedMetal',
        'UnlimitedEnergy', 'TrucePeriodTeam1', 'TrucePeriodTeam2' }} do _G[name] = nil end {list}"))]).unwrap();
    assert_eq!(
        own(table.world.data::<Data>().lookup("Rules", "Names").unwrap().as_str().unwrap()),
        defined("data files")
    );
    let mut table = script(&format!(
        "{list} for part in Names:gmatch('.?.?.?' .. ('[%w_ ]?'):rep(99) .. '%S*') do Log(part) end"
    ));
    table.run(1);
    assert_eq!(own(&table.log.join(" ")), defined("scripts"));

    let once = |name: &String| format!("function {name}() Log('{name}') {name} = nil end\n");
    let mut table = script(&defined("callbacks").iter().map(once).collect::<String>());
    let spare = build(&mut table, LEFT, "sandbags", at(-1150, -230));
    order(&mut table, LEFT, Command::Scrap { target: spare });
    [LEFT, RIGHT].into_iter().for_each(|seat| table.add_bot(seat, 1));
    table.run(120_000);
    assert_eq!(own(&table.log.join(" ")), defined("callbacks"));
}

#[test]
fn no_function_panics_whatever_a_script_gives_it() {
    let names: Vec<_> = definitions::<Redoubt>()
        .globals("scripts")
        .into_iter()
        .map(|name| format!("'{name}'"))
        .collect();
    let mut table = script(&format!("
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
    assert_eq!(table.log, [""; 0]);
    assert_eq!(tickwright::testing::find_nan(&table.world.encode()), Ok(None));
    table.program.decode(table.world.content(), &table.world.encode()).unwrap();
}

#[test]
fn devices_are_not_piled_up_and_careless_calls_are_forgiven() {
    let mut table = script(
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
