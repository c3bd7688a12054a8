//! Recording, playing, seeking and comparing replays, whole and damaged.

use crate::*;
use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::sync::Arc;
use tickwright_net::Error;

/// A replay file, and the hash after each tick of its match.
pub struct Recording {
    pub file: Vec<u8>,
    pub hashes: BTreeMap<Tick, u64>,
}

/// Records a match between two bots.
pub fn record(program: Arc<dyn Program>, ticks: u64) -> Recording {
    let mut lan = Lan::seeded(1);
    let mut options = hosting(Mode::Lockstep, ticks);
    options.bots = 1;
    options.flat_out = true;
    let host = lan.host(program.clone(), new_world(&program, 2), options);
    lan.record(host);
    lan.run_out(seconds(9));
    Recording { file: lan.take_recording(host), hashes: lan.journal(host).hashes.clone() }
}

/// What came of playing a file to its end.
#[derive(Debug, Default)]
pub struct Played {
    pub hashes: BTreeMap<Tick, u64>,
    notices: Vec<String>,
    last_tick: Tick,
    /// That of the world that it ended with, which may be a keyframe's.
    last_hash: u64,
}

impl Observer for Played {
    fn confirmed(&mut self, confirmed: &Confirmed) -> Result<(), Error> {
        self.hashes.insert(confirmed.tick, confirmed.world.unwrap().hash());
        Ok(())
    }

    fn notice(&mut self, notice: Notice) {
        self.notices.push(notice.to_string());
    }
}

/// Plays a file to its end, and checks its hashes.
pub fn verify(program: Arc<dyn Program>, file: &[u8]) -> Result<Played, Error> {
    let mut session = Session::verify(Replay::read(program, file)?, None)?;
    let mut played = Played::default();
    while session.status().phase != Phase::Done {
        session.update(Duration::ZERO, &mut played);
    }
    if let Some(error) = session.failure() {
        return Err(error.clone());
    }
    let world = session.confirmed_world().unwrap();
    Ok(Played { last_tick: world.tick(), last_hash: world.hash(), ..played })
}

fn read(file: &[u8]) -> Replay {
    Replay::read(toy(), file).unwrap()
}

#[test]
fn seeking_either_way_in_twenty_minutes_simulates_less_than_ten_seconds() {
    let recording = record(toy(), 72_000);
    let mut session = Session::watch(read(&recording.file), None).unwrap();
    let mut rng = Rng::new(1);
    let random_targets = (0..60).map(|_| 1 + u64::from(rng.below(72_000)));
    let ends_and_keyframes = [72_000, 599, 600, 601, 1199, 1];

    for target in random_targets.chain(ends_and_keyframes).map(Tick) {
        let steps_before = session.status().counters.steps;
        session.request(Request::Seek(target));
        session.update(Duration::ZERO, &mut ());
        assert_eq!(session.confirmed_world().unwrap().hash(), recording.hashes[&target]);
        assert!(session.status().counters.steps - steps_before < 600);
    }
}

#[test]
fn a_replay_pauses_changes_speed_and_waits_at_its_end() {
    let mut session = Session::watch(read(&record(toy(), 500).file), None).unwrap();
    let mut now = Duration::ZERO;
    for (request, tick_after_a_second) in [
        (Request::Speed(1.0), 60),
        (Request::Pause(true), 60),
        (Request::Speed(4.0), 60),
        (Request::Pause(false), 300),
        (Request::Speed(16.0), 500),
        (Request::Seek(Tick(0)), 500),
    ] {
        session.request(request.clone());
        for _ in 0..1000 {
            session.update(now, &mut ());
            now += millis(1);
        }
        let Tick(tick) = session.status().confirmed;
        assert!(tick.abs_diff(tick_after_a_second) <= 1, "tick {tick} after {request:?}");
    }
}

#[test]
fn a_recording_cut_off_anywhere_plays_up_to_its_last_second() {
    const END_CHUNK_SIZE: usize = 20;

    let Recording { file, hashes } = record(toy(), 700);
    let mut last_ticks = BTreeSet::new();
    for length in (0..file.len()).step_by(7) {
        let mut cut = file[..length].to_vec();
        if length % 2 == 1 {
            // A crash can leave the rest of a file as zeros.
            cut.extend([0; 4096]);
        }
        match verify(toy(), &cut) {
            Ok(played) => {
                assert!(played.hashes.iter().eq(hashes.iter().take(played.hashes.len())));
                if length + END_CHUNK_SIZE <= file.len() {
                    assert_starts_with(&played.notices[0], "the recording was cut off");
                }
                last_ticks.insert(played.last_tick.0);
            }
            Err(error) => {
                assert!(last_ticks.is_empty(), "a shorter cut than {length} has played: {error}");
                assert_starts_with(&error.to_string(), "it ");
            }
        }
    }
    let whole_seconds_and_the_end = (0..700).step_by(60).chain([700]).collect();
    assert_eq!(last_ticks, whole_seconds_and_the_end);
}

/// Records the ticks that it observes, until a write fails.
struct Rerecorder<'a> {
    recorder: Recorder<&'a mut [u8]>,
    failure: Option<(Tick, ErrorKind)>,
}

impl Observer for Rerecorder<'_> {
    fn confirmed(&mut self, confirmed: &Confirmed) -> Result<(), Error> {
        if self.failure.is_none()
            && let Err(error) = self.recorder.frame(confirmed)
        {
            self.failure = Some((confirmed.tick, error.kind()));
        }
        Ok(())
    }
}

#[test]
fn a_full_disk_is_an_error_and_what_was_written_still_plays() {
    let mut disk = [0; 1500];
    let mut recorder = Recorder::new(toy(), &mut disk[..]);
    recorder.keyframe(&toy_world(2)).unwrap();
    let mut observer = Rerecorder { recorder, failure: None };
    let mut session = Session::verify(read(&record(toy(), 900).file), None).unwrap();
    while session.status().phase != Phase::Done {
        session.update(Duration::ZERO, &mut observer);
    }

    let (failed_at, error) = observer.failure.unwrap();
    assert_eq!(error, ErrorKind::WriteZero);
    assert_eq!(verify(toy(), &disk).unwrap().last_tick, failed_at - 60);
}

#[test]
fn any_flipped_bit_in_a_replay_or_a_save_is_an_error() {
    let causes = ["damaged", "not a replay", "format version"];
    for file in [record(toy(), 130).file, encode_save(toy(), &toy_world(2))] {
        for index in 0..file.len() {
            let mut damaged = file.clone();
            damaged[index] ^= 1 << (index % 8);
            let Err(error) = Replay::read(toy(), &damaged) else {
                panic!("byte {index} does not matter");
            };
            let message = error.to_string();
            assert!(causes.iter().any(|cause| message.contains(cause)), "{message}");
        }
    }
}

#[test]
fn a_replay_that_does_not_reproduce_says_where() {
    let error = verify(program::<Toy<133>>(), &record(toy(), 300).file).unwrap_err();
    assert_eq!(error.to_string(), "the replay does not reproduce its recorded hash at tick 140");
}

#[test]
fn a_replay_from_other_rules_opens_whole_says_so_and_follows_its_keyframes() {
    let recording = record(toy(), 1200);
    let played = verify(program::<SecondToy>(), &recording.file).unwrap();
    assert_starts_with(
        &played.notices[0],
        "the rules differ from those it was made with (version 1)",
    );
    assert_eq!(played.hashes.len(), 1200);
    assert_ne!(played.hashes[&Tick(599)], recording.hashes[&Tick(599)]);
    assert_eq!(played.last_hash, recording.hashes[&Tick(1200)]);
}

#[test]
fn comparing_files_finds_the_first_tick_and_field() {
    let original = record(toy(), 700).file;
    let compare_with =
        |other: Replay| compare([read(&original), other], |_, _| {}).unwrap().to_string();
    assert_eq!(compare_with(read(&original)), "no difference from tick 0 to tick 700");

    let save = encode_save(toy(), &read(&original).world_at(Tick(650)).unwrap());
    assert_eq!(compare_with(read(&save)), "no difference at tick 650");

    let flipping = program::<Toy<333>>();
    let flipped = record(flipping.clone(), 700).file;
    assert_eq!(
        compare_with(Replay::read(flipping, &flipped).unwrap()),
        "first difference at tick 333:\n  entity 0v1: anvil.weight: 1.0 vs 1.0000001"
    );
    // Where the cause is not in the frames, the next keyframe shows it.
    assert_starts_with(
        &compare_with(read(&flipped)),
        "first difference at tick 600:\n  entity 0v1: anvil.weight",
    );
}
