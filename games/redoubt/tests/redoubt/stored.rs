//! Files that hold more than the game reads.

use crate::*;
use std::{sync::Arc, time::Duration};
use tickwright::testing::{Program, Replay, program};
use tickwright::{Game, Module, Parts, Rules, WorldMut};
use tickwright_net::{Confirmed, Observer, Phase, Recorder, Session, encode_save};
use tickwright_sim::{Frame, ModuleCode, migrate};

struct Rot;

impl Module for Rot {
    const NAME: &str = "rot";

    fn register(parts: &mut Parts) {
        parts.resource::<u64>("mould");
    }

    fn step(world: &WorldMut) {
        *world.resource_mut::<u64>() += 1;
    }
}

/// A version whose commands were bare numbers, which this one cannot read.
#[derive(Default)]
struct Earlier;

impl Game for Earlier {
    const NAME: &str = "redoubt";
    type Input = ();
    type Command = u8;

    fn rules(_: &mut Rules<Self>) {}
}

fn rotting() -> (Arc<dyn Program>, World) {
    let plain = on_map("cliffs", 2, 1);
    let rotting = plain.program.with_modules(&[ModuleCode::of::<Rot>()]).unwrap();
    let mut world = migrate(&plain.world, &*plain.program, &*rotting).unwrap();
    rotting.step(&mut world, &Frame::default()).unwrap();
    (rotting, world)
}

#[test]
fn a_save_that_holds_an_absent_modules_state_is_refused_by_name_and_kept() {
    let (rotting, world) = rotting();
    let save = encode_save(rotting, &world);
    let folder = folder();
    folder.write("m.save", &save);
    for command in [
        "sim --load m.save --ticks 5 --save m.save",
        "replay m.save --headless",
        "diff m.save m.save",
    ] {
        let ended = folder.run(command);
        assert_eq!(ended.code, Some(1), "{command}");
        let named = "does not read: the module `rot`, the resource `mould`.";
        assert!(ended.stderr.contains(named), "{}", ended.stderr);
    }
    assert!(std::fs::read(folder.path("m.save")).unwrap() == save);
}

/// Records again what a replay plays.
struct Dubbing {
    recorder: Recorder<Vec<u8>>,
    /// The tick of each command.
    commands: Vec<Tick>,
}

impl Observer for Dubbing {
    fn confirmed(&mut self, confirmed: &Confirmed) -> Result<(), tickwright_net::Error> {
        self.commands.extend(confirmed.frame.commands.iter().map(|_| confirmed.tick));
        self.recorder.frame(confirmed).unwrap();
        Ok(())
    }
}

/// The frames of 200 ticks between bots, as `program` records them after the world that `start`
/// makes of their first. Also gives their last world.
fn dub(program: Arc<dyn Program>, start: impl FnOnce(World) -> World) -> (Dubbing, World) {
    let folder = folder();
    folder.run("sim --skill hard --seed 1 --ticks 200 --record m.replay").ok();
    let file = std::fs::read(folder.path("m.replay")).unwrap();
    let mut replay = Replay::read(tickwright::testing::program::<Redoubt>(), &file).unwrap();
    let mut recorder = Recorder::new(program, Vec::new());
    recorder.keyframe(&start(replay.world_at(Tick(0)).unwrap())).unwrap();

    let mut dubbing = Dubbing { recorder, commands: Vec::new() };
    let mut session = Session::verify(replay, None).unwrap();
    for _ in 0..200 {
        session.update(Duration::ZERO, &mut dubbing);
    }
    assert_eq!(session.status().phase, Phase::Done);
    (dubbing, session.confirmed_world().unwrap().clone())
}

#[test]
fn the_replay_of_a_match_whose_swap_dropped_state_opens_with_the_code_that_it_ended_with() {
    let plain = program::<Redoubt>();
    let rotting = plain.with_modules(&[ModuleCode::of::<Rot>()]).unwrap();
    let (mut dubbing, last) =
        dub(rotting.clone(), |world| migrate(&world, &*plain, &*rotting).unwrap());
    dubbing.recorder.swap(plain.clone()).unwrap();
    dubbing.recorder.keyframe(&last).unwrap();

    let mut replay = Replay::read(plain, &dubbing.recorder.finish().unwrap()).unwrap();
    assert_eq!(replay.world_at(Tick(1)).unwrap().tick(), Tick(1));
    assert_eq!(replay.world_at(last.tick()).unwrap().hash(), last.hash());
}

#[test]
fn a_replay_whose_commands_cannot_be_read_gives_their_count_and_fails() {
    let (Dubbing { recorder, commands }, _) = dub(program::<Earlier>(), |world| world);
    let first = commands[0];
    let at_first = commands.iter().filter(|&&tick| tick == first).count();
    assert!(at_first < commands.len());
    let folder = folder();
    folder.write("m.replay", recorder.finish().unwrap());
    for (command, count) in [
        ("replay m.replay --headless --save out.save", commands.len()),
        (&format!("replay m.replay --headless --ticks {first}"), at_first),
        ("sim --load m.replay --ticks 210 --save out.save", commands.len()),
        ("diff m.replay m.replay", commands.len()),
    ] {
        let ended = folder.run(command);
        assert_eq!(ended.code, Some(1), "{command}");
        let counted = format!("cannot read {count} of its commands and 0 of its inputs");
        assert!(ended.stderr.contains(&counted), "{}", ended.stderr);
    }
    assert!(!folder.path("out.save").exists());
}

#[test]
fn a_replay_that_departs_from_its_hashes_is_not_loaded_as_another_match() {
    let (dubbing, _) = dub(program::<Redoubt>(), |mut world| {
        world.edit(|world| world.rng().bits());
        world
    });
    let folder = folder();
    folder.write("m.replay", dubbing.recorder.finish().unwrap());

    let ended = folder.run("sim --load m.replay --ticks 210");
    assert_eq!(ended.code, Some(1));
    assert!(ended.stderr.contains("does not reproduce its recorded hash"), "{}", ended.stderr);
}
