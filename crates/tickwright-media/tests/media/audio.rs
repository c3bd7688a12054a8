//! Every test here listens to mixed samples. Each file holds a quarter second of 440 Hz at 0.5.

use crate::Shelf;
use tickwright_media::{Mixer, Sounds, Tap, Volumes};
use tickwright_sim::*;

const TONE: &[u8] = include_bytes!("sounds/tone.wav");
/// The root mean square of the tone in each ear.
const FULL: f32 = 0.3536;

struct Room {
    mixer: Mixer,
    tap: Tap,
    soundscape: Soundscape,
    cues: Vec<LiveCue>,
}

impl Room {
    fn new(volumes: Volumes) -> Self {
        let files = [
            ("tone.wav", TONE),
            ("other.wav", TONE),
            ("vorbis.ogg", include_bytes!("sounds/tone.ogg")),
            ("mpeg.mp3", include_bytes!("sounds/tone.mp3")),
            ("music/first.wav", TONE),
            ("music/second.ogg", include_bytes!("sounds/tone.ogg")),
            ("ambience/hum.wav", TONE),
        ];
        let shelf = Shelf(
            files.map(|(name, bytes)| (format!("assets/sounds/{name}"), bytes.to_vec())).into(),
        );
        let (mixer, tap) = Mixer::tapped(Sounds::load(&shelf).unwrap(), volumes);
        Self { mixer, tap, soundscape: Soundscape::default(), cues: Vec::new() }
    }

    /// The picture shows x from -640 to 640.
    fn cue(&mut self, name: &str, x: f32) -> &mut Self {
        self.cues.push(LiveCue::new(Cue::new(name, Vec2::X * x), 0.0, self.cues.len() as u64 + 1));
        self
    }

    fn samples(&mut self, milliseconds: usize) -> Vec<[f32; 2]> {
        self.mixer.update(&self.soundscape, &self.cues, &Canvas::new(Vec2::new(1280.0, 720.0)));
        self.tap.read(milliseconds * Tap::RATE as usize / 1000)
    }

    /// The level in each ear over the next while.
    fn listen(&mut self, milliseconds: usize) -> [f32; 2] {
        let samples = self.samples(milliseconds);
        [0, 1].map(|ear| {
            (samples.iter().map(|sample| sample[ear] * sample[ear]).sum::<f32>()
                / samples.len() as f32)
                .sqrt()
        })
    }

    /// The highest level of streamed sound, which another thread has to decode first.
    fn listen_to_stream(&mut self, milliseconds: usize) -> f32 {
        let listen = |_| {
            self.samples(0);
            crate::wait_for_decoding(&self.mixer);
            self.listen(25)[0]
        };
        (0..milliseconds / 25).map(listen).fold(0.0, math::max)
    }
}

#[track_caller]
fn assert_near(level: f32, expected: f32) {
    assert!((level - expected).abs() <= 0.06 * expected + 1e-4, "{level}, not {expected}");
}

#[test]
fn wav_ogg_and_mp3_all_play_and_a_broken_file_is_named() {
    for name in ["tone", "vorbis", "mpeg"] {
        let mut room = Room::new(Volumes::FULL);
        room.cue(name, 0.0).listen(100);
        assert_near(room.listen(100)[0], FULL);
    }
    for path in ["assets/sounds/bad.ogg", "assets/sounds/music/bad.mp3"] {
        let error = Sounds::load(&Shelf(vec![(path.into(), b"noise".to_vec())])).err().unwrap();
        assert!(error.to_string().starts_with(&format!("{path}: it is not a sound")));
    }
}

#[test]
fn a_sound_comes_from_its_side_and_fades_beyond_the_picture() {
    let hear = |x: f32| Room::new(Volumes::FULL).cue("tone", x).listen(200);
    let [middle_left, middle_right] = hear(0.0);
    let [left, right] = hear(-600.0);
    let mirrored = hear(600.0);
    assert!(middle_left == middle_right && left > 2.0 * right && mirrored == [right, left]);
    assert!(hear(-2560.0)[0] < 0.2 * left);
}

#[test]
fn each_bus_has_its_own_volume_under_the_master_one() {
    for (volumes, expected) in [
        (Volumes { effects: 0.5, music: 0.0, ..Volumes::FULL }, [0.5, 0.0, 1.0]),
        (Volumes { master: 0.5, ambience: 0.5, ..Volumes::FULL }, [0.5, 0.5, 0.25]),
    ] {
        let [mut effects, mut music, mut ambience] = [(); 3].map(|()| Room::new(volumes));
        music.soundscape.music = Some("first".into());
        ambience.soundscape.ambience.push(("hum".into(), 1.0));
        let levels = [
            effects.cue("tone", 0.0).listen(200)[0],
            music.listen_to_stream(3000),
            ambience.listen_to_stream(3000),
        ];
        levels
            .into_iter()
            .zip(expected)
            .for_each(|(level, share)| assert_near(level, share * FULL));
    }
}

#[test]
fn mute_is_silence_and_can_be_undone() {
    let mut room = Room::new(Volumes::FULL);
    room.cue("tone", 0.0).listen(20);
    room.mixer.set_volumes(Volumes { master: 0.0, ..Volumes::FULL });
    room.listen(30);
    assert_eq!(room.listen(50), [0.0; 2]);
    room.mixer.set_volumes(Volumes::FULL);
    room.listen(30);
    assert_near(room.listen(50)[0], FULL);
}

#[test]
fn reverb_leaves_a_tail_that_dies_away() {
    let tail = |reverb: f32| {
        let mut room = Room::new(Volumes::FULL);
        room.soundscape.reverb = reverb;
        room.cue("tone", 0.0).listen(300);
        [room.listen(300)[0], room.listen(300)[0]]
    };
    let [first, second] = tail(1.0);
    assert!(
        tail(0.0) == [0.0; 2] && first > 0.01 && second > 0.0 && second < 0.6 * first,
        "{first} then {second}"
    );
}

#[test]
fn echo_filter_chorus_and_distortion_each_do_their_job() {
    let with = |set: fn(&mut Soundscape)| {
        let mut room = Room::new(Volumes::FULL);
        set(&mut room.soundscape);
        room.listen(100);
        room.cue("tone", 0.0).listen(50);
        room
    };
    let mut echoing = with(|it| it.echo = 1.0);
    echoing.listen(210);
    assert!(
        echoing.listen(30)[0] < 0.001 && echoing.listen(200)[0] > 0.05,
        "silence, and then the sound again"
    );
    assert!(with(|it| it.muffle = 1.0).listen(150)[0] < 0.7 * FULL);
    assert!(
        with(|it| it.chorus = 1.0)
            .samples(150)
            .iter()
            .any(|[left, right]| (left - right).abs() > 0.05)
    );
    let clipped = with(|it| it.distortion = 1.0).samples(150);
    let peak = clipped.iter().map(|sample| sample[0]).fold(0.0, math::max);
    assert!(
        clipped.iter().filter(|sample| sample[0].abs() > 0.95 * peak).count()
            > clipped.len() * 7 / 10,
        "it is nearly square"
    );
}

#[test]
fn music_loops_cross_fades_without_a_gap_and_stops() {
    let mut room = Room::new(Volumes::FULL);
    room.soundscape.music = Some("first".into());
    room.listen_to_stream(3000);
    assert_near(room.listen_to_stream(500), FULL);
    room.soundscape.music = Some("second".into());
    assert!((0..8).all(|_| room.listen_to_stream(250) > 0.2 * FULL));
    assert_near(room.listen_to_stream(1000), FULL);
    room.soundscape.music = None;
    assert!(room.listen_to_stream(500) > 0.5 * FULL);
    room.listen_to_stream(1200);
    assert_eq!(room.listen(100), [0.0; 2]);
}

#[test]
fn beyond_the_cap_sounds_of_low_priority_give_way() {
    for (priority, heard) in [(1, true), (-1, false)] {
        let mut room = Room::new(Volumes { effects: 0.02, ..Volumes::FULL });
        room.soundscape.priorities.push(("other".into(), priority));
        (0..100).for_each(|_| _ = room.cue("tone", -640.0));
        (0..100).for_each(|_| _ = room.cue("other", 640.0));
        room.listen(50);
        let [left, right] = room.listen(100);
        assert_eq!((room.mixer.voice_count(), right > left), (32, heard));
    }
}

/// Fires when its player presses.
#[derive(Default)]
struct Gun;

impl Game for Gun {
    const NAME: &str = "gun";
    type Input = ();
    type Command = ();

    fn rules(rules: &mut Rules<Self>) {
        rules.system(|step| step.commands().for_each(|_| step.cue(Cue::new("tone", Vec2::ZERO))));
    }
}

/// Plays half a second in which tick 3 holds a shot as first guessed, and as known from tick 8
/// on. Until then every tick is simulated again from the start. Returns the level at each tick.
fn hear_under_rollback(guessed: bool, real: bool) -> Vec<f32> {
    let program = program::<Gun>();
    let mut room = Room::new(Volumes::FULL);
    let content = program.load(&Shelf(Vec::new()), &Setup::new(MapChoice::Any, 1)).unwrap();
    let mut timeline = tickwright_net::Timeline::new(
        program.clone(),
        program.start(&content, 0, vec![Occupant::Bot]).unwrap(),
        32,
    );
    let hear_tick = |now: u64| {
        timeline.rewind(Tick(0));
        for tick in 1..=now {
            let fires = tick == 3 && if now < 8 { guessed } else { real };
            timeline
                .step(&Frame {
                    commands: vec![(Seat(0), Payload::new()); fires.into()],
                    ..Frame::default()
                })
                .unwrap();
        }
        room.cues = timeline
            .cues()
            .map(|cue| LiveCue::new(cue.cue, (now - cue.tick.0) as f32 * TICK_SECONDS, cue.id))
            .collect();
        room.listen(16)[0]
    };
    (1..=30).map(hear_tick).collect()
}

#[test]
fn under_rollback_one_shot_is_one_sound_and_a_wrong_one_is_cut_short() {
    let once: Vec<f32> =
        {
            let mut room = Room::new(Volumes::FULL);
            (1..=30)
                .map(|now| {
                    if now == 3 { room.cue("tone", 0.0).listen(16)[0] } else { room.listen(16)[0] }
                })
                .collect()
        };
    assert!(once[5] > 0.3 && once[25] == 0.0);
    assert_eq!(hear_under_rollback(true, true), once);
    assert_eq!(hear_under_rollback(false, true)[7..], once[2..25]);
    let withdrawn = hear_under_rollback(true, false);
    assert!(withdrawn[..7] == once[..7] && withdrawn[10..].iter().all(|&level| level == 0.0));
}
