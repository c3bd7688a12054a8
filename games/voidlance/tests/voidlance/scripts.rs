//! The part of the Lua API that every game has, and the scripted boss.

use crate::*;
use std::time::Duration;
use tickwright::Mode;
use tickwright::data::Setup;
use tickwright::scripts::Scripts;
use tickwright::testing::{
    Conditions, HostOptions, JoinOptions, Lan, Request, content, definitions,
};

#[test]
fn a_script_spawns_blueprints_and_reads_and_writes_components() {
    let script = "
        function Load()
            drone = spawn('drone', { place = { at = Vec3(900, 100) }, health = { points = 77 } })
            set(drone, 'velocity', { y = 60 }) remove(drone, 'wave_motion')
            mote = spawn({ place = { at = { 5, 6 } } })
            Log(get(drone, 'health').points, get(drone, 'velocity').x < 0, get(mote, 'health'), #entities('place', 'health'), find('drone')[1] == drone)
            Log(pcall(set, drone, 'helth', {}))
            Log(pcall(set, drone, 'health', { pionts = 1 }))
            Log(pcall(set, drone, 'velocity', { x = 1e8 }))
            Log(pcall(spawn, 'dragon'))
            after(1, emit, 'on_checked', { tick = 'now' })
        end
        function on_checked(news)
            Log(news.tick, tick(), math.round(get(drone, 'place').at[2]), resource('progress').act, resource('crew')[1].lives)
            despawn(mote) after(0, function() Log(exists(mote), exists(drone)) finish(1) end)
        end";
    let mut table = modded(1, &[CALM, ("script.lua", script)]).unwrap();
    table.run(100);
    let expected = [
        "77 true nil 2 true",
        "did you mean `health`?",
        "did you mean `points`?",
        "is not from -100000",
        "no blueprint `dragon`",
        "now 61 161 Flight 3",
        "false true",
    ];
    assert!(
        table.log.len() == expected.len()
            && table.log.iter().zip(expected).all(|(line, it)| line.contains(it)),
        "{:?}",
        table.log
    );
    assert_eq!((table.world.tick().0, table.world.outcome().unwrap().winner), (62, Some(1)));
}

#[test]
fn the_last_boss_makes_the_moves_of_its_script() {
    let stage = ("stages/last.json", r#"{"order": 0, "seconds": 1, "boss": "forge_boss"}"#);
    let mut table = modded(1, &[stage]).unwrap();
    // In the boss's fifth second comes a wall of shots with one gap.
    table.run(361);
    let mut wall: Vec<_> = all(&table.world, "orb")
        .into_iter()
        .map(|(_, at)| at.y)
        .filter(|y| y % 40.0 == 20.0)
        .collect();
    wall.sort_by(f32::total_cmp);
    assert!(
        wall.len() >= 12 && wall.windows(2).filter(|pair| pair[1] - pair[0] > 200.0).count() == 1,
        "{wall:?}"
    );

    let mut table = modded(2, &[stage]).unwrap();
    table.world.seats().for_each(|seat| table.add_bot(seat, 1));
    assert!(table.run_until(1500, |world| all(world, "drone").len() == 2));
    assert_eq!(Scripts::faults(&table.world), [""; 0]);
    let folder = folder();
    folder.write("last.json", stage.1);
    folder.run("sim --map last.json --ticks 1400 --sync-test").ok();
}

#[test]
fn the_definitions_are_the_real_api() {
    let mut table = modded(1, &[CALM, ("script.lua", "for name, it in pairs(_G) do if type(it) ~= 'table' or name == 'Vec3Meta' then Log(name) end end")]).unwrap();
    table.run(1);
    let standard = "next pairs ipairs type typeof tostring tonumber select unpack rawequal rawget rawset rawlen getmetatable setmetatable error assert pcall xpcall";
    let real = table
        .log
        .iter()
        .map(String::as_str)
        .filter(|name| !standard.split(' ').any(|it| it == *name));
    assert_eq!(
        real.collect::<std::collections::BTreeSet<_>>(),
        definitions::<Voidlance>().globals("scripts")
    );
}

#[test]
fn a_snapshot_client_gets_a_reloaded_blueprint_and_what_a_script_announces() {
    let folder = folder();
    let Table { program, world, .. } = modded(1, &[CALM]).unwrap();
    let mut lan = Lan::seeded(1);
    let mut hosting = HostOptions::default();
    let mut joining = JoinOptions::default();
    hosting.mode = Mode::Snapshot;
    joining.accept_mods = true;
    let host = lan.host(program.clone(), world, hosting);
    let client = lan.join(program, host, joining, Conditions::default().delay_ms(40..41));
    lan.run_for(Duration::from_secs(2));
    folder.write("new/stages/calm.json", CALM.1);
    folder.write("new/blueprints/wasp.json", r#"{"components": {"sprite": {"texture": "drone"}}}"#);
    folder.write(
        "new/script.lua",
        "spawn('wasp', { place = { at = { 600, 99 } } }) announce('A wasp!')",
    );
    let edited =
        content::<Voidlance>(&Setup::new(MapChoice::Any, 1), &[folder.path("new")]).unwrap();
    lan.request(host, Request::Reload(edited));
    lan.run_for(Duration::from_secs(1));
    let shown = lan.world(client).unwrap();
    assert!(
        shown.data::<voidlance::data::Data>().blueprints.name(Blueprint::named("wasp")).is_some()
    );
    assert!(
        all(shown, "wasp").len() == 1
            && lan.journal(client).notices.last().unwrap().to_string() == "A wasp!"
    );
}
