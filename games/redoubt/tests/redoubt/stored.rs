//! Files that hold more than the game reads.

use crate::*;
use std::sync::Arc;
use std::time::Duration;
use tickwright::testing::{Program, Replay, program};
use tickwright::{Game, Module, Parts, Rules, WorldMut};
use tickwright_net::{Confirmed, Observer, Phase, Recorder, Session, encode_save};
use tickwright_sim::{Frame, ModuleCode, migrate};

/// A module with state of its own, which Redoubt alone cannot read.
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

fn program_with_rot() -> Arc<dyn Program> {
    program::<Redoubt>().with_modules(&[ModuleCode::of::<Rot>()]).unwrap()
}

#[test]
fn a_save_that_holds_an_absent_modules_state_is_refused_by_name_and_kept() {
    let plain = cliffs();
    let rotting = program_with_rot();
    let mut world = migrate(&plain.world, &*plain.program, &*rotting).unwrap();
    rotting.step(&mut world, &Frame::default()).unwrap();
    let save = encode_save(rotting, &world);
    let folder = folder();
    folder.write("m.save", &save);

    for command in [
        "sim --load m.save --ticks 5 --save m.save",
        "replay m.save --headless",
        "diff m.save m.save",
    ] {
        let message = "does not read: the module `rot`, the resource `mould`.";
        assert_ended(&folder.run(command), 1, message);
    }
    assert!(std::fs::read(folder.path("m.save")).unwrap() == save, "the save has changed");
}

/// Records again what a replay plays.
struct Rerecorder {
    recorder: Recorder<Vec<u8>>,
    /// The tick of each command.
    command_ticks: Vec<Tick>,
}

impl Observer for Rerecorder {
    fn confirmed(&mut self, confirmed: &Confirmed) -> Result<(), tickwright_net::Error> {
        for _ in &confirmed.frame.commands {
            self.command_ticks.push(confirmed.tick);
        }
        self.recorder.frame(confirmed).unwrap();
        Ok(())
    }
}

/// A recording that is not finished yet, so that a test can add to it.
struct Rerecording {
    recorder: Recorder<Vec<u8>>,
    command_ticks: Vec<Tick>,
    last_world: World,
}

/// Has `recording_program` record the frames of 200 ticks between bots. The recording begins with
/// what `change_start` makes of their first world.
fn rerecord(
    recording_program: Arc<dyn Program>,
    change_start: impl FnOnce(World) -> World,
) -> Rerecording {
    const TICKS: u64 = 200;
    let folder = folder();
    folder.run(&format!("sim --skill hard --seed 1 --ticks {TICKS} --record m.replay")).ok();
    let file = std::fs::read(folder.path("m.replay")).unwrap();
    let mut replay = Replay::read(program::<Redoubt>(), &file).unwrap();

    let mut recorder = Recorder::new(recording_program, Vec::new());
    let start = change_start(replay.world_at(Tick(0)).unwrap());
    recorder.keyframe(&start).unwrap();

    let mut observer = Rerecorder { recorder, command_ticks: Vec::new() };
    let mut session = Session::verify(replay, None).unwrap();
    for _ in 0..TICKS {
        session.update(Duration::ZERO, &mut observer);
    }
    assert_eq!(session.status().phase, Phase::Done);

    Rerecording {
        recorder: observer.recorder,
        command_ticks: observer.command_ticks,
        last_world: session.confirmed_world().unwrap().clone(),
    }
}

#[test]
fn the_replay_of_a_match_whose_swap_dropped_state_opens_with_the_code_that_it_ended_with() {
    let plain = program::<Redoubt>();
    let rotting = program_with_rot();
    let Rerecording { mut recorder, last_world, .. } =
        rerecord(rotting.clone(), |world| migrate(&world, &*plain, &*rotting).unwrap());
    recorder.swap(plain.clone()).unwrap();
    recorder.keyframe(&last_world).unwrap();

    let mut replay = Replay::read(plain, &recorder.finish().unwrap()).unwrap();
    assert_eq!(replay.world_at(Tick(1)).unwrap().tick(), Tick(1));
    assert_eq!(replay.world_at(last_world.tick()).unwrap().hash(), last_world.hash());
}

#[test]
fn a_replay_whose_commands_cannot_be_read_gives_their_count_and_fails() {
    let Rerecording { recorder, command_ticks, .. } = rerecord(program::<Earlier>(), |world| world);
    let folder = folder();
    folder.write("m.replay", recorder.finish().unwrap());

    let total = command_ticks.len();
    let first_tick = command_ticks[0];
    let in_first_tick = command_ticks.iter().filter(|&&tick| tick == first_tick).count();
    assert!(in_first_tick < total);

    for (command, count) in [
        ("replay m.replay --headless --save out.save", total),
        (&format!("replay m.replay --headless --ticks {first_tick}"), in_first_tick),
        ("sim --load m.replay --ticks 210 --save out.save", total),
        ("diff m.replay m.replay", total),
    ] {
        let message = format!("cannot read {count} of its commands and 0 of its inputs");
        assert_ended(&folder.run(command), 1, &message);
    }
    assert!(!folder.path("out.save").exists());
}

#[test]
fn a_replay_that_departs_from_its_hashes_is_not_loaded_as_another_match() {
    let skip_a_random_number = |mut world: World| {
        world.edit(|world| world.rng().bits());
        world
    };
    let recorder = rerecord(program::<Redoubt>(), skip_a_random_number).recorder;
    let folder = folder();
    folder.write("m.replay", recorder.finish().unwrap());

    let ended = folder.run("sim --load m.replay --ticks 210");
    assert_ended(&ended, 1, "does not reproduce its recorded hash");
}
