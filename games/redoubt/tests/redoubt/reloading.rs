//! Edits that reach a running match.

use crate::*;
use std::time::Duration;
use tickwright::data::Setup;
use tickwright::testing::{Lan, Replay, Request, content};

/// A mod that is edited, and the match on the cliffs that has it.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new(files: &[(&str, &str)]) -> (Self, Table) {
        let folder = mod_folder(files);
        let table =
            Table::with_mods(MapChoice::Named("cliffs".into()), 2, 1, &[folder.path().into()]);
        (Self(folder), table.unwrap())
    }

    fn save(&self, path: &str, text: &str) -> Result<tickwright::testing::Content, String> {
        let path = self.0.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
        content::<Redoubt>(
            &Setup::new(MapChoice::Named("cliffs".into()), 2),
            &[self.0.path().into()],
        )
        .map_err(|why| why.to_string())
    }
}

fn counter(step: u32) -> String {
    format!(
        "local STEP, count = {step}, 0 function Load() Log('loaded') end function on_tick() count += STEP Log(count) end"
    )
}

#[test]
fn a_script_keeps_its_state_and_a_broken_edit_leaves_the_last_good_one_running() {
    let (desk, mut table) = Desk::new(&[("script.lua", &counter(1))]);
    table.run(1);
    table.reload(&desk.save("script.lua", &counter(10)).unwrap()).unwrap();
    assert!(desk.save("script.lua", "\n\nfunction (").unwrap_err().contains("/script.lua:3: "));
    table
        .reload(&desk.save("script.lua", "function on_tick() end\nerror('half done')").unwrap())
        .unwrap();
    table
        .reload(&desk.save("script.lua", "function on_tick() local t = nil t.x = 1 end").unwrap())
        .unwrap();
    table
        .reload(&desk.save("script.lua", "function on_tick() Log('mended') end").unwrap())
        .unwrap();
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
    assert!(
        table.log.len() == expected.len()
            && table.log.iter().zip(expected).all(|(line, it)| line.contains(it)),
        "{:?}",
        table.log
    );
}

#[test]
fn edited_data_and_maps_take_effect_on_what_is_already_built() {
    let (desk, mut table) = Desk::new(&[UNLIMITED]);
    let gun = build(&mut table, LEFT, "sniper", at(-1150, -230));
    let wall = beam(&table.world, RIGHT, at(1100, -150));
    desk.save(
        "devices/device_list.lua",
        "table.insert(Devices, 1, InheritType(FindDevice('store'), nil, { SaveName = 'first' }))",
    )
    .unwrap();
    desk.save("weapons/snipertower.lua", "FireStdDev = 0").unwrap();
    let materials = "table.insert(Materials, 1, InheritMaterial(Materials[3], { SaveName = 'first' })) FindMaterial('bracing').HitPoints = 14";
    table.reload(&desk.save("materials/building_materials.lua", materials).unwrap()).unwrap();
    assert_eq!(devices(&table.world, LEFT, "sniper"), [gun]);
    shoot(&mut table, LEFT, gun, at(1100, -150));
    assert_eq!(health(&table.world, wall), 0.5);

    let without = desk
        .save("weapons/weapon_list.lua", "table.remove(Weapons, IndexOfWeapon('sniper'))")
        .unwrap();
    assert_eq!(
        table.reload(&without).unwrap_err().to_string(),
        "`sniper` is in use, and the new data does not have it"
    );
    desk.save("weapons/weapon_list.lua", "").unwrap();
    let mut map = serde_json::to_value(&field(&table.world).map).unwrap();
    map["wind"] = 123.into();
    table.reload(&desk.save("maps/cliffs.json", &map.to_string()).unwrap()).unwrap();
    table.run(120);
    assert!(field(&table.world).map.wind == 123.0 && beam_count(&table.world, LEFT) == 20);
}

#[test]
fn a_reload_comes_at_one_tick_on_every_peer_and_in_the_replay() {
    for mode in [Mode::Lockstep, Mode::Rollback] {
        let (desk, Table { program, world, .. }) =
            Desk::new(&[("script.lua", crate::scripts::BUSY)]);
        let mut lan = Lan::seeded(1);
        let host = lan.host(program.clone(), world, hosting(mode, 2000));
        let guest = lan.join(program.clone(), host, bot_guest(1), link(120, 0.1));
        lan.record(guest);
        let edits = [
            ("script.lua", crate::scripts::BUSY.replace("% 1009", "% 13")),
            ("devices/device_list.lua", "table.insert(Devices, 1, InheritType(FindDevice('store'), nil, { SaveName = 'first' }))".into()),
            ("db/constants.lua", "Physics.Gravity = 800".into()),
        ];
        for (tick, (path, text)) in [300, 599, 1250].into_iter().zip(edits) {
            lan.run_to(host, Tick(tick));
            lan.request(host, Request::Reload(desk.save(path, &text).unwrap()));
        }
        let mut options = bot_guest(2);
        options.spectate = true;
        let late = lan.join(program.clone(), host, options, link(120, 0.1));
        lan.run_out(Duration::from_secs(90));
        let hashes = lan.journal(host).hashes.clone();
        assert_eq!(
            lan.journal(guest).frames.values().filter(|frame| frame.reload.is_some()).count(),
            3
        );
        assert!(
            lan.journal(guest).hashes == hashes
                && lan.journal(late).hashes[&Tick(2000)] == hashes[&Tick(2000)]
        );
        let mut replay = Replay::read(program, &lan.take_recording(guest)).unwrap();
        for tick in [2000, 299, 302, 600, 601, 1300].map(Tick) {
            assert_eq!(replay.world_at(tick).unwrap().hash(), hashes[&tick]);
        }
    }
}

#[cfg(unix)]
#[test]
fn saving_a_file_updates_a_hosted_match_and_its_guest() {
    let folder = folder();
    let script = |word: &str| {
        format!(
            "function on_tick(tick) if Said ~= '{word}' then Said = '{word}' Log('{word} at', tick) end end"
        )
    };
    folder.write("live/script.lua", script("first"));
    let mut host =
        folder.start("host --listen 127.0.0.1:0 --headless --bot --mod live --record a.replay");
    let mut guest = folder.start(&format!(
        "join {} --headless --bot --accept-mods --home guest --json",
        host.hear("listening on ")
    ));
    guest.hear("first at");
    folder.write("live/script.lua", "function on_tick(\n\n= end");
    assert!(host.hear("not reloaded: ").starts_with("live/script.lua:3: "));
    folder.write("live/script.lua", script("second"));
    let tick = host.hear("second at");
    assert_eq!(guest.hear("second at"), tick);
    host.terminate().ok();
    assert_eq!(guest.wait().json()["desyncs"], 0);
    assert!(
        folder
            .run("replay a.replay --headless --home other")
            .ok()
            .stderr
            .contains(&format!("second at {tick}"))
    );
}

#[test]
fn the_data_table_outlives_edits() {
    let script =
        |word| format!("function on_tick() data.n = (data.n or 0) + 1 Log('{word}', data.n) end");
    let (desk, mut table) = Desk::new(&[("script.lua", &script("a"))]);
    table.run(1);
    for word in ["b", "c"] {
        table.reload(&desk.save("script.lua", &script(word)).unwrap()).unwrap();
    }
    assert_eq!(table.log.last().unwrap(), "c 3");
}

#[test]
fn an_edit_in_the_lobby_lets_in_a_guest_with_the_same_folder() {
    let folder = folder();
    folder.write("live/script.lua", "Log('first')");
    let mut host = folder.start("host --listen 127.0.0.1:0 --headless --bot --mod live --ticks 30");
    let address = host.hear("listening on ");
    folder.write("live/script.lua", "Log('second')");
    host.hear("an edit is ready");
    let guest = folder.run(&format!("join {address} --headless --bot --mod live --home guest"));
    assert!(guest.ok().stderr.contains("second"));
    host.wait().ok();
}
