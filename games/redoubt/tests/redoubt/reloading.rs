//! Edits that reach a running match.

use crate::scripts::BUSY_SCRIPT;
use crate::*;
use std::time::Duration;
use tickwright::data::Setup;
use tickwright::testing::{Content, Lan, Replay, Request, content};

/// Moves every device to another place in its list.
const INSERT_DEVICE: &str =
    "table.insert(Devices, 1, InheritType(FindDevice('store'), nil, { SaveName = 'first' }))";

/// A mod whose files change while a match on the cliffs uses it.
struct EditedMod {
    folder: tempfile::TempDir,
}

impl EditedMod {
    fn new(files: &[(&str, &str)]) -> Self {
        Self { folder: mod_folder(files) }
    }

    fn start_match(&self) -> Table {
        cliffs_with_mods(&[self.folder.path().into()]).unwrap()
    }

    /// Writes a file, and loads the game data anew.
    fn save(&self, path: &str, text: &str) -> Result<Content, tickwright::Error> {
        write_mod_file(self.folder.path(), path, text);
        let setup = Setup::new(MapChoice::Named("cliffs".into()), 2);
        content::<Redoubt>(&setup, &[self.folder.path().into()])
    }

    /// Writes a file, and runs the tick that reloads it.
    #[track_caller]
    fn save_and_reload(&self, table: &mut Table, path: &str, text: &str) {
        let content = self.save(path, text).unwrap();
        table.reload(&content).unwrap();
    }
}

/// A script that adds `step` to a count at each tick, and logs the count.
fn counting_script(step: u32) -> String {
    format!(
        "local STEP, count = {step}, 0
        function Load() Log('loaded') end
        function on_tick() count += STEP Log(count) end"
    )
}

#[test]
fn a_script_keeps_its_state_and_a_broken_edit_leaves_the_last_good_one_running() {
    let edited = EditedMod::new(&[("script.lua", &counting_script(1))]);
    let mut table = edited.start_match();
    table.run(1);
    edited.save_and_reload(&mut table, "script.lua", &counting_script(10));

    let syntax_error = edited.save("script.lua", "\n\nfunction (").unwrap_err();
    assert_contains(&syntax_error.to_string(), "/script.lua:3: ");

    let fails_as_it_loads = "function on_tick() end\nerror('half done')";
    let fails_in_a_tick = "function on_tick() local t = nil t.x = 1 end";
    let mended = "function on_tick() Log('mended') end";
    for script in [fails_as_it_loads, fails_in_a_tick, mended] {
        edited.save_and_reload(&mut table, "script.lua", script);
    }

    let expected = [
        "loaded",
        "1",
        "reloaded",
        "11",
        "script.lua:2: half done",
        "21",
        "reloaded",
        "is switched off at tick 4",
        "reloaded",
        "mended",
    ];
    assert_eq!(table.log.len(), expected.len(), "{:?}", table.log);
    for (line, part) in table.log.iter().zip(expected) {
        assert_contains(line, part);
    }
}

#[test]
fn edited_data_and_maps_take_effect_on_what_is_already_built() {
    let edited = EditedMod::new(&[UNLIMITED]);
    let mut table = edited.start_match();
    let sniper = build(&mut table, LEFT, "sniper", LEFT_ROOF);
    let wall = beam_near(&table.world, RIGHT, at(1100, -150));

    // Kinds move in their lists, and wood gets weak.
    edited.save("devices/device_list.lua", INSERT_DEVICE).unwrap();
    edited.save("weapons/snipertower.lua", "FireStdDev = 0").unwrap();
    let materials = "
        table.insert(Materials, 1, InheritMaterial(Materials[3], { SaveName = 'first' }))
        FindMaterial('bracing').HitPoints = 14";
    edited.save_and_reload(&mut table, "materials/building_materials.lua", materials);
    assert_eq!(devices(&table.world, LEFT, "sniper"), [sniper]);
    shoot(&mut table, LEFT, sniper, at(1100, -150));
    assert_eq!(health(&table.world, wall), 0.5);

    let remove_sniper = "table.remove(Weapons, IndexOfWeapon('sniper'))";
    let without_sniper = edited.save("weapons/weapon_list.lua", remove_sniper).unwrap();
    let refusal = table.reload(&without_sniper).unwrap_err();
    assert_eq!(refusal.to_string(), "`sniper` is in use, and the new data does not have it");
    edited.save("weapons/weapon_list.lua", "").unwrap();

    let mut map = serde_json::to_value(&field(&table.world).map).unwrap();
    map["wind"] = 123.into();
    edited.save_and_reload(&mut table, "maps/cliffs.json", &map.to_string());
    table.run(120);
    assert_eq!(field(&table.world).map.wind, 123.0);
    assert_eq!(beam_count(&table.world, LEFT), 20);
}

#[test]
fn a_reload_comes_at_one_tick_on_every_peer_and_in_the_replay() {
    const LAST_TICK: Tick = Tick(2000);
    let other_script = BUSY_SCRIPT.replace("% 1009", "% 13");
    let edits = [
        (Tick(300), "script.lua", other_script.as_str()),
        (Tick(599), "devices/device_list.lua", INSERT_DEVICE),
        (Tick(1250), "db/constants.lua", "Physics.Gravity = 800"),
    ];

    for mode in [Mode::Lockstep, Mode::Rollback] {
        let edited = EditedMod::new(&[("script.lua", BUSY_SCRIPT)]);
        let Table { program, world, .. } = edited.start_match();
        let mut lan = Lan::seeded(1);
        let host = lan.host(program.clone(), world, bot_host(mode, LAST_TICK.0));
        let guest = lan.join(program.clone(), host, bot_guest(1), connection(120, 0.1));
        lan.record(guest);

        for (tick, path, text) in edits {
            lan.run_to(host, tick);
            lan.request(host, Request::Reload(edited.save(path, text).unwrap()));
        }
        let mut options = bot_guest(2);
        options.spectate = true;
        let spectator = lan.join(program.clone(), host, options, connection(120, 0.1));
        lan.run_out(Duration::from_secs(90));

        let hashes = lan.journal(host).hashes.clone();
        let frames = lan.journal(guest).frames.values();
        assert_eq!(frames.filter(|frame| frame.reload.is_some()).count(), edits.len());
        assert!(lan.journal(guest).hashes == hashes, "{mode:?}");
        assert_eq!(lan.journal(spectator).hashes[&LAST_TICK], hashes[&LAST_TICK]);

        let mut replay = Replay::read(program, &lan.take_recording(guest)).unwrap();
        for tick in [2000, 299, 302, 600, 601, 1300].map(Tick) {
            assert_eq!(replay.world_at(tick).unwrap().hash(), hashes[&tick]);
        }
    }
}

/// A script that logs `word` once, with the tick.
#[cfg(unix)]
fn announcing_script(word: &str) -> String {
    format!(
        "function on_tick(tick)
            if Said ~= '{word}' then Said = '{word}' Log('{word} at', tick) end
        end"
    )
}

#[cfg(unix)]
#[test]
fn saving_a_file_updates_a_hosted_match_and_its_guest() {
    let folder = folder();
    folder.write("live/script.lua", announcing_script("first"));
    let mut host = folder
        .start("host --listen 127.0.0.1:0 --headless --bot --mod live --record a.replay --console");
    let address = host.wait_for_log("listening on ");
    let mut guest =
        folder.start(&format!("join {address} --headless --bot --accept-mods --home guest --json"));
    guest.wait_for_log("first at");

    folder.write("live/script.lua", "function on_tick(\n\n= end");
    assert!(host.wait_for_log("not reloaded: ").starts_with("live/script.lua:3: "));

    folder.write("live/script.lua", announcing_script("second"));
    let tick = host.wait_for_log("second at");
    assert_eq!(guest.wait_for_log("second at"), tick);

    host.tell("end");
    host.wait().ok();
    assert_eq!(guest.wait().json()["desyncs"], 0);
    let replayed = folder.run("replay a.replay --headless --home other").ok();
    assert_contains(&replayed.stderr, &format!("second at {tick}"));
}

#[test]
fn the_data_table_outlives_edits() {
    let script =
        |word| format!("function on_tick() data.n = (data.n or 0) + 1 Log('{word}', data.n) end");
    let edited = EditedMod::new(&[("script.lua", &script("a"))]);
    let mut table = edited.start_match();
    table.run(1);

    edited.save_and_reload(&mut table, "script.lua", &script("b"));
    edited.save_and_reload(&mut table, "script.lua", &script("c"));
    assert_eq!(table.log.last().unwrap(), "c 3");
}

#[test]
fn an_edit_in_the_lobby_lets_in_a_guest_with_the_same_folder() {
    let folder = folder();
    folder.write("live/script.lua", "Log('first')");
    let mut host = folder.start("host --listen 127.0.0.1:0 --headless --bot --mod live --ticks 30");
    let address = host.wait_for_log("listening on ");

    folder.write("live/script.lua", "Log('second')");
    host.wait_for_log("an edit is ready");

    let guest = folder.run(&format!("join {address} --headless --bot --mod live --home guest"));
    assert_contains(&guest.ok().stderr, "second");
    host.wait().ok();
}
