//! Files that released versions stored. They are never written again: see docs/contributing.md.

use crate::*;
use serde_json::Value;
use std::path::{Path, PathBuf};
use tickwright::physics::Bodies;
use tickwright::testing::{Replay, program};
use tickwright::{Module, Parts, WorldMut};
use tickwright_sim::ModuleCode;
use tickwright_testkit::json_contains;

fn releases() -> Vec<PathBuf> {
    tickwright_testkit::releases(env!("CARGO_MANIFEST_DIR"))
}

fn read(release: &Path, name: &str) -> Vec<u8> {
    std::fs::read(release.join(name)).unwrap()
}

#[test]
fn replays_and_saves_open_whole() {
    for release in releases() {
        folder().open_released_match(&release);
        let world = tickwright::testing::load::<Redoubt>(&release.join("match.save")).unwrap();
        assert!(world.resource::<Bodies>().iter().count() > 0);
    }
}

/// Other rules: new state, and a system that wears everything down.
struct Rot;

impl Module for Rot {
    const NAME: &str = "rot";

    fn register(parts: &mut Parts) {
        parts.resource::<u64>("rot").uses::<Condition>("condition");
    }

    fn step(world: &WorldMut) {
        *world.resource_mut::<u64>() += 1;
        for condition in &mut world.query::<&mut Condition>() {
            condition.health *= 0.999;
        }
    }
}

fn healths(world: &World) -> Vec<(Entity, f32)> {
    let mut conditions = world.query::<(Entity, &Condition)>();
    conditions.iter().map(|(entity, condition)| (entity, condition.health)).collect()
}

#[track_caller]
fn assert_same_match(a: &World, b: &World) {
    assert!(healths(a) == healths(b), "the healths differ at tick {}", a.tick());
    for name in ["truss", "bodies", "treasuries", "stats", "scripts"] {
        let is_same = a.describe_resource(name).unwrap() == b.describe_resource(name).unwrap();
        assert!(is_same, "{name} differs at tick {}", a.tick());
    }
}

#[test]
fn a_replay_opens_whole_after_a_change_to_the_rules() {
    const KEYFRAME_INTERVAL: usize = 600;
    for release in releases() {
        let file = read(&release, "match.replay");
        let rotting = program::<Redoubt>().with_modules(&[ModuleCode::of::<Rot>()]).unwrap();
        let mut plain = Replay::read(program::<Redoubt>(), &file).unwrap();
        let mut changed = Replay::read(rotting, &file).unwrap();
        assert_contains(&changed.warnings()[0], "the rules differ");
        assert_eq!(changed.last(), plain.last());

        for keyframe in (0..=plain.last().0).step_by(KEYFRAME_INTERVAL).map(Tick) {
            let expected = plain.world_at(keyframe).unwrap();
            assert_same_match(&changed.world_at(keyframe).unwrap(), &expected);
        }

        // Between keyframes the new rules hold, and the recorded commands are still carried out.
        let plain_world = plain.world_at(Tick(599)).unwrap();
        let changed_world = changed.world_at(Tick(599)).unwrap();
        assert!(healths(&changed_world) != healths(&plain_world));
        let entities_at_first = changed.world_at(Tick(0)).unwrap().entity_count();
        assert!(changed_world.entity_count() > entities_at_first);
    }
}

#[test]
fn maps_open_whole() {
    for release in releases() {
        let bytes = read(&release, "map.json");
        let stored = serde_json::from_slice(&bytes).unwrap();
        let mut table = Table::new(map_file("map.json", bytes), 2, 1).unwrap();
        let now = serde_json::to_vec(&field(&table.world).map).unwrap();
        assert!(json_contains(&serde_json::from_slice(&now).unwrap(), &stored));

        table.run(300);
        assert_eq!(table.world.outcome(), None);
        assert!(beam_count(&table.world, LEFT) > 0);
    }
}

#[test]
fn scoreboards_open_whole_and_take_more() {
    for release in releases() {
        let folder = folder();
        folder.write("home/scores.sqlite", read(&release, "scores.sqlite"));
        let stored: Vec<Value> = serde_json::from_slice(&read(&release, "scores.json")).unwrap();
        folder.write("end/script.lua", "after(0, finish, 1)");
        folder.run("sim --mod end").ok();
        let now = folder.run("scores --json").json();
        assert_eq!(now.as_array().unwrap().len(), stored.len() + 1);
        assert!(json_contains(&now, &stored.into()), "{now}");
    }
}

/// The room `fort`, with the password `pass`. Its server's identity was all 7s, and its player's 8s.
#[test]
fn saved_rooms_are_resumed_with_their_locks_and_seats() {
    let homes = releases().into_iter().map(|release| release.join("server"));
    let homes: Vec<_> = homes.filter(|home| home.exists()).collect();
    assert!(!homes.is_empty());

    for home in homes {
        let folder = folder();
        folder.write("home/identity", [7; 32]);
        folder.write("guest/identity", [8; 32]);
        for part in ["rooms", "saves"] {
            for file in home.join(part).read_dir().unwrap().flatten() {
                let copy = format!("home/{part}/{}", file.file_name().display());
                folder.write(&copy, std::fs::read(file.path()).unwrap());
            }
        }

        let mut server = folder.start("serve --listen 127.0.0.1:0 --console");
        let invite = server.wait_for_log("invite: ");
        assert_eq!(server.ask("rooms"), "fort: 1 of 2 seats, saved, locked");

        let join = format!("join {invite} --room fort --password pass --home guest");
        let played = folder.run(&format!("{join} --headless --ticks 1 --json")).json();
        assert!(played["ticks"].as_u64() > Some(60), "{played}");
    }
}
