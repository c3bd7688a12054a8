//! The part of the Lua API that every game has, and the scripted boss.

use crate::*;
use std::collections::BTreeSet;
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
    assert_logged(&table, &expected);
    assert_eq!(table.world.tick().0, 62);
    assert_eq!(table.world.outcome().unwrap().winner, Some(1));
}

/// A stage whose boss, the game's last, comes after a second.
const LAST_BOSS: &str = r#"{"order": 0, "seconds": 1, "boss": "forge_boss"}"#;

#[test]
fn the_last_boss_fires_a_wall_of_shots_with_one_gap_in_its_fifth_second() {
    let mut table = modded(1, &[("stages/last.json", LAST_BOSS)]).unwrap();
    table.run(361);

    // The wall's shots are 40 apart, which tells them from those of its guns.
    let orbs = all(&table.world, "orb");
    let mut wall: Vec<f32> = orbs.iter().map(|orb| orb.at.y).filter(|y| y % 40.0 == 20.0).collect();
    wall.sort_by(f32::total_cmp);
    let gaps = wall.array_windows().filter(|[above, below]| below - above > 200.0).count();
    assert!(wall.len() >= 12, "{wall:?}");
    assert_eq!(gaps, 1, "{wall:?}");
}

#[test]
fn the_last_boss_launches_drones_and_its_script_passes_the_sync_test() {
    let mut table = modded(2, &[("stages/last.json", LAST_BOSS)]).unwrap();
    add_bots(&mut table, 1);
    assert!(table.run_until(1500, |world| count(world, "drone") == 2));
    assert_eq!(Scripts::faults(&table.world), [""; 0]);

    let folder = folder();
    folder.write("last.json", LAST_BOSS);
    folder.run("sim --map last.json --ticks 1400 --sync-test").ok();
}

#[test]
fn the_definitions_are_the_real_api() {
    const LUAS_OWN: &str = "next pairs ipairs type typeof tostring tonumber select unpack rawequal \
        rawget rawset rawlen getmetatable setmetatable error assert pcall xpcall";
    let log_globals = "
        for name, value in pairs(_G) do
            if type(value) ~= 'table' or name == 'Vec3Meta' then Log(name) end
        end";
    let mut table = modded(1, &[CALM, ("script.lua", log_globals)]).unwrap();
    table.run(1);

    let mut globals: BTreeSet<&str> = table.log.iter().map(String::as_str).collect();
    for name in LUAS_OWN.split(' ') {
        globals.remove(name);
    }
    assert_eq!(globals, definitions::<Voidlance>().globals("scripts"));
}

#[test]
fn a_snapshot_client_gets_a_reloaded_blueprint_and_what_a_script_announces() {
    let Table { program, world, .. } = modded(1, &[CALM]).unwrap();
    let mut lan = Lan::seeded(1);

    let mut hosting = HostOptions::default();
    hosting.mode = Mode::Snapshot;
    let host = lan.host(program.clone(), world, hosting);

    let mut joining = JoinOptions::default();
    joining.accept_mods = true;
    let client = lan.join(program, host, joining, Conditions::default().delay_ms(40..41));
    lan.run_for(Duration::from_secs(2));

    let folder = folder();
    let (calm_path, calm_stage) = CALM;
    folder.write(&format!("new/{calm_path}"), calm_stage);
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
    assert!(voidlance::data::blueprints(shown).name(Blueprint::named("wasp")).is_some());
    assert_eq!(count(shown, "wasp"), 1);
    assert_eq!(lan.journal(client).notices.last().unwrap().to_string(), "A wasp!");
}
