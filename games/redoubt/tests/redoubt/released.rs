//! Files that released versions stored. They are never written again: see docs/contributing.md.

use crate::*;
use serde_json::Value;
use std::path::{Path, PathBuf};
use tickwright::physics::Bodies;
use tickwright::testing::{Replay, program};
use tickwright::{Module, Parts, WorldMut};
use tickwright_sim::ModuleCode;
use tickwright_testkit::holds;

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
        world.query::<&mut Condition>().iter().for_each(|it| it.health *= 0.999);
    }
}

#[test]
fn a_replay_opens_whole_after_a_change_to_the_rules() {
    let facts = |world: &World| {
        let mut conditions = world.query::<(Entity, &Condition)>();
        let healths: Vec<_> = conditions.iter().map(|(entity, it)| (entity, it.health)).collect();
        let parts = ["truss", "bodies", "treasuries", "stats", "scripts"];
        (healths, parts.map(|name| world.describe_resource(name).unwrap()))
    };
    for release in releases() {
        let file = read(&release, "match.replay");
        let rotting = program::<Redoubt>().with_modules(&[ModuleCode::of::<Rot>()]).unwrap();
        let mut before = Replay::read(program::<Redoubt>(), &file).unwrap();
        let mut after = Replay::read(rotting, &file).unwrap();
        assert!(after.warnings()[0].contains("the rules differ") && after.last() == before.last());
        for keyframe in (0..=before.last().0).step_by(600).map(Tick) {
            let worlds = [&mut before, &mut after].map(|it| it.world_at(keyframe).unwrap());
            assert!(facts(&worlds[0]) == facts(&worlds[1]), "tick {keyframe}");
        }
        // Between keyframes the new rules hold, and the recorded commands are still carried out.
        let worlds = [&mut before, &mut after].map(|it| it.world_at(Tick(599)).unwrap());
        assert!(facts(&worlds[0]).0 != facts(&worlds[1]).0);
        let at_first = after.world_at(Tick(0)).unwrap().entity_count();
        assert!(worlds[1].entity_count() > at_first);
    }
}

#[test]
fn maps_open_whole() {
    for release in releases() {
        let bytes = read(&release, "map.json");
        let stored = serde_json::from_slice(&bytes).unwrap();
        let mut table =
            Table::new(MapChoice::File { path: "map.json".into(), bytes }, 2, 1).unwrap();
        let now = serde_json::to_vec(&field(&table.world).map).unwrap();
        assert!(holds(&serde_json::from_slice(&now).unwrap(), &stored));
        table.run(300);
        assert!(table.world.outcome().is_none() && beam_count(&table.world, LEFT) > 0);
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
        assert!(holds(&now, &stored.into()), "{now}");
    }
}
