use crate::*;
use std::{collections::BTreeMap, sync::Arc};

#[derive(Default)]
struct Hashes(BTreeMap<Tick, u64>, Vec<String>);

impl Observer for Hashes {
    fn confirmed(&mut self, confirmed: &Confirmed) -> Result<(), tickwright_net::Error> {
        self.0.insert(confirmed.tick, confirmed.world.unwrap().hash());
        Ok(())
    }

    fn notice(&mut self, notice: Notice) {
        self.1.push(notice.to_string());
    }
}

fn play_out(program: Arc<dyn Program>, file: &[u8]) -> Result<(Hashes, World), String> {
    let session = Replay::read(program, file).and_then(|replay| Session::verify(replay, None));
    let mut session = session.map_err(|error| error.to_string())?;
    let mut hashes = Hashes::default();
    while session.status().phase != Phase::Done {
        session.update(Duration::ZERO, &mut hashes);
    }
    session.failure().map_or(Ok((hashes, session.confirmed_world().unwrap().clone())), |error| {
        Err(error.to_string())
    })
}

pub fn verify(program: Arc<dyn Program>, file: &[u8]) -> Result<BTreeMap<Tick, u64>, String> {
    play_out(program, file).map(|(hashes, _)| hashes.0)
}

/// A recording of two bots, and its hashes.
pub fn record(program: Arc<dyn Program>, ticks: u64) -> (Vec<u8>, BTreeMap<Tick, u64>) {
    let mut lan = Lan::seeded(1);
    let mut options = hosting(Mode::Lockstep, ticks);
    options.bots = 1;
    options.flat_out = true;
    let host = lan.host(program.clone(), world_of(&program, 2), options);
    lan.record(host);
    lan.run_out(seconds(9));
    (lan.take_recording(host), lan.journal(host).hashes.clone())
}

#[test]
fn seeking_either_way_in_twenty_minutes_simulates_less_than_ten_seconds() {
    let (file, hashes) = record(toy(), 72_000);
    let mut session = Session::watch(Replay::read(toy(), &file).unwrap(), None).unwrap();
    let mut rng = Rng::new(1);
    for target in
        (0..60).map(|_| 1 + u64::from(rng.below(72_000))).chain([72_000, 599, 600, 601, 1199, 1])
    {
        let steps = session.status().counters.steps;
        session.request(Request::Seek(Tick(target)));
        session.update(Duration::ZERO, &mut ());
        assert_eq!(session.confirmed_world().unwrap().hash(), hashes[&Tick(target)]);
        assert!(session.status().counters.steps - steps < 600);
    }
}

#[test]
fn a_replay_pauses_changes_speed_and_waits_at_its_end() {
    let mut session =
        Session::watch(Replay::read(toy(), &record(toy(), 500).0).unwrap(), None).unwrap();
    let mut now = Duration::ZERO;
    let mut after_a_second = |request: Request| {
        session.request(request);
        for _ in 0..1000 {
            session.update(now, &mut ());
            now += Duration::from_millis(1);
        }
        session.status().confirmed.0
    };
    let requests = [
        Request::Speed(1.0),
        Request::Pause(true),
        Request::Speed(4.0),
        Request::Pause(false),
        Request::Speed(16.0),
        Request::Seek(Tick(0)),
    ];
    let ticks = requests.map(&mut after_a_second);
    assert!(
        ticks
            .iter()
            .zip([60, 60, 60, 300, 500, 500])
            .all(|(tick, expected)| tick.abs_diff(expected) <= 1),
        "{ticks:?}"
    );
}

#[test]
fn a_recording_cut_off_anywhere_plays_up_to_its_last_second() {
    let (file, hashes) = record(toy(), 700);
    let mut reached = std::collections::BTreeSet::new();
    for (length, zeros) in (0..file.len()).step_by(7).zip([0, 4096].into_iter().cycle()) {
        match play_out(toy(), &[&file[..length], &vec![0; zeros]].concat()) {
            Ok((played, world)) => {
                assert!(played.0.iter().eq(hashes.iter().take(played.0.len())));
                assert!(
                    length + 20 > file.len()
                        || played.1[0].starts_with("the recording was cut off")
                );
                reached.insert(world.tick().0);
            }
            Err(error) => {
                assert!(reached.is_empty() && error.starts_with("it "), "cut at {length}: {error}")
            }
        }
    }
    assert!(reached.into_iter().eq((0..700).step_by(60).chain([700])));
}

#[test]
fn a_full_disk_is_an_error_and_what_was_written_still_plays() {
    let mut disk = [0; 1500];
    let mut recorder = Recorder::new(toy(), &mut disk[..]);
    struct Feed<'a, 'b>(&'a mut Recorder<&'b mut [u8]>, Option<(Tick, std::io::ErrorKind)>);
    impl Observer for Feed<'_, '_> {
        fn confirmed(&mut self, confirmed: &Confirmed) -> Result<(), tickwright_net::Error> {
            self.1 = self
                .1
                .or_else(|| self.0.frame(confirmed).err().map(|why| (confirmed.tick, why.kind())));
            Ok(())
        }
    }
    recorder.keyframe(&world(2)).unwrap();
    let mut session =
        Session::verify(Replay::read(toy(), &record(toy(), 900).0).unwrap(), None).unwrap();
    let mut feed = Feed(&mut recorder, None);
    (0..10).for_each(|_| session.update(Duration::ZERO, &mut feed));
    let (failed_at, why) = feed.1.unwrap();
    assert_eq!(why, std::io::ErrorKind::WriteZero);
    assert_eq!(play_out(toy(), &disk).unwrap().1.tick(), failed_at - 60);
}

#[test]
fn any_flipped_bit_in_a_replay_or_a_save_is_an_error() {
    for file in [record(toy(), 130).0, encode_save(toy(), &world(2))] {
        for at in 0..file.len() {
            let mut damaged = file.clone();
            damaged[at] ^= 1 << (at % 8);
            let error = Replay::read(toy(), &damaged)
                .err()
                .unwrap_or_else(|| panic!("byte {at} does not matter"))
                .to_string();
            assert!(
                ["damaged", "not a replay", "format version"]
                    .iter()
                    .any(|cause| error.contains(cause)),
                "{error}"
            );
        }
    }
}

#[test]
fn a_replay_that_does_not_reproduce_says_where() {
    assert_eq!(
        verify(program::<Toy<133>>(), &record(toy(), 300).0).unwrap_err(),
        "the replay does not reproduce its recorded hash at tick 140"
    );
}

#[test]
fn a_replay_from_other_rules_opens_whole_says_so_and_follows_its_keyframes() {
    let (file, hashes) = record(toy(), 1200);
    let (played, last) = play_out(program::<Toy<0, true>>(), &file).unwrap();
    assert!(played.1[0].starts_with("the rules differ from those it was made with (version 1)"));
    assert!(played.0.len() == 1200 && played.0[&Tick(599)] != hashes[&Tick(599)]);
    assert_eq!(last.hash(), hashes[&Tick(1200)]);
}

#[test]
fn comparing_files_finds_the_first_tick_and_field() {
    let file = record(toy(), 700).0;
    let other = record(program::<Toy<333>>(), 700).0;
    let read = |program, bytes: &[u8]| Replay::read(program, bytes).unwrap();
    let save = encode_save(toy(), &read(toy(), &file).world_at(Tick(650)).unwrap());
    let compared = |program, bytes: &[u8]| {
        compare([read(toy(), &file), read(program, bytes)], |_, _| {}).unwrap().to_string()
    };
    assert_eq!(compared(toy(), &file), "no difference from tick 0 to tick 700");
    assert_eq!(compared(toy(), &save), "no difference at tick 650");
    assert_eq!(
        compared(program::<Toy<333>>(), &other),
        "first difference at tick 333:\n  entity 0v1: anvil.weight: 1.0 vs 1.0000001"
    );
    // Where the cause is not in the frames, the next keyframe shows it.
    assert!(
        compared(toy(), &other)
            .starts_with("first difference at tick 600:\n  entity 0v1: anvil.weight")
    );
}
