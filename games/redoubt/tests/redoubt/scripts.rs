//! Scripts in a match: their state, and what happens when they fail.

use crate::*;
use std::time::Duration;
use tickwright::scripts::Scripts;
use tickwright::testing::Lan;

/// Keeps state in every way that Lua has, and has the match depend on all of it.
pub const BUSY_SCRIPT: &str = "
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
    folder.write("busy/script.lua", BUSY_SCRIPT);
    let whole = folder.run("sim --mod busy --ticks 1500 --sync-test --record a.replay --json").ok();
    let seconds_logged = whole.stderr.lines().filter(|line| line.starts_with("second ")).count();
    assert_eq!(seconds_logged, 25, "{}", whole.stderr);

    // The replay and the save bring the mod with them.
    folder.run("sim --mod busy --ticks 700 --save a.save").ok();
    std::fs::remove_dir_all(folder.path("busy")).unwrap();

    let replayed = folder.run("replay a.replay --headless --json").ok();
    assert_contains(&replayed.stderr, "a.replay needs the mod busy");
    assert_contains(&replayed.stderr, "second 25");
    assert_eq!(replayed.json()["hash"], whole.json()["hash"]);

    let resumed = folder.run("sim --load a.save --ticks 900 --sync-test").ok();
    assert_contains(&resumed.stderr, "a.save needs the mod busy");
    assert_contains(&resumed.stderr, "second 15");
    assert_lacks(&resumed.stderr, "second 1 ");
}

#[test]
fn late_joiners_agree_on_script_state_under_rollback_and_lockstep() {
    for mode in [Mode::Rollback, Mode::Lockstep] {
        let folder = mod_folder(&[("script.lua", BUSY_SCRIPT)]);
        let Table { program, world, .. } =
            Table::with_mods(MapChoice::Any, 4, 1, &[folder.path().into()]).unwrap();
        let mut lan = Lan::seeded(1);
        let mut options = bot_host(mode, 3000);
        options.bots = 3;
        let host = lan.host(program.clone(), world, options);

        let mut guests = Vec::new();
        for number in 1..=3 {
            lan.run_to(host, Tick(611 * u64::from(number)));
            guests.push(lan.join(program.clone(), host, bot_guest(number), connection(150, 0.1)));
        }
        lan.run_out(Duration::from_secs(120));

        for guest in guests {
            let hashes = &lan.journal(guest).hashes;
            assert!(hashes.len() > 1000);
            for (tick, &hash) in hashes {
                assert_eq!(hash, lan.journal(host).hashes[tick], "{mode:?}, tick {tick}");
            }

            let counters = lan.status(guest).counters;
            assert_eq!(counters.desyncs, 0);
            assert_eq!(counters.rollbacks > 0, mode == Mode::Rollback);
        }
        let faults = Scripts::faults(lan.confirmed_world(host).unwrap());
        assert!(faults.is_empty(), "{faults:?}");
    }
}

#[test]
fn a_diff_names_the_variable_of_a_script() {
    let folder = folder();
    let script = "
        local last
        Game = { rolls = {} }
        function on_tick()
            last = math.random(1e6)
            Game.rolls.best = last
        end";
    folder.write("dice/script.lua", script);
    folder.run("sim --mod dice --ticks 1 --seed 1 --save 1.save").ok();
    folder.run("sim --mod dice --ticks 1 --seed 2 --save 2.save").ok();

    let report = folder.run("diff 1.save 2.save").stdout;
    assert_contains(&report, "scripts.mods.dice.state.tables.Game.rolls.fields.best: ");
    assert_contains(&report, "locals.last: ");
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
        let failing_script = format!("function Update(frame) if frame >= 3 then {body} end end");
        let working_script = "function on_tick(tick) if tick == 60 then Log('fine') end end";
        let failing = mod_folder(&[("script.lua", &failing_script)]);
        let working = mod_folder(&[("script.lua", working_script)]);
        let mods = [failing.path().into(), working.path().into()];
        let mut table = Table::with_mods(MapChoice::Any, 2, 1, &mods).unwrap();
        table.run(60);

        let [fault, last_line] = &table.log[..] else { panic!("{body}: {:?}", table.log) };
        let mod_name = failing.path().file_name().unwrap().to_string_lossy();
        assert_contains(fault, message);
        assert_contains(fault, &mod_name);
        assert_eq!(last_line, "fine");

        let copy = table.program.decode(table.world.content(), &table.world.encode()).unwrap();
        assert_eq!(copy.hash(), table.world.hash());
    }
}
