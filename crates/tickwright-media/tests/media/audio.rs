//! Every test here listens to mixed samples. Each file holds a quarter second of 440 Hz at 0.5.

use crate::{LEFT, MemoryFiles, RIGHT, wait_for_decoding};
use tickwright_media::{Mixer, SampleSource, Sounds, Volumes};
use tickwright_net::Timeline;
use tickwright_sim::*;

const WAV: &[u8] = include_bytes!("sounds/tone.wav");
const OGG: &[u8] = include_bytes!("sounds/tone.ogg");
const MP3: &[u8] = include_bytes!("sounds/tone.mp3");
/// The root mean square of the tone in each ear.
const FULL: f32 = 0.3536;
/// It shows x from -640 to 640.
const VIEWPORT: Vec2 = Vec2::new(1280.0, 720.0);

/// The root mean square of what each ear hears.
#[derive(Debug, PartialEq)]
struct Level {
    left: f32,
    right: f32,
}

const SILENT: Level = Level { left: 0.0, right: 0.0 };

/// A mixer, what it is told to play, and its output.
struct Listener {
    mixer: Mixer,
    source: SampleSource,
    soundscape: Soundscape,
    cues: Vec<LiveCue>,
}

impl Listener {
    fn new(volumes: Volumes) -> Self {
        let files = [
            ("tone.wav", WAV),
            ("other.wav", WAV),
            ("vorbis.ogg", OGG),
            ("mpeg.mp3", MP3),
            ("music/first.wav", WAV),
            ("music/second.ogg", OGG),
            ("ambience/hum.wav", WAV),
        ];
        let files = files.map(|(name, bytes)| (format!("assets/sounds/{name}"), bytes.to_vec()));
        let sounds = Sounds::load(&MemoryFiles::of_game(files)).unwrap();
        let (mixer, source) = Mixer::new(sounds, volumes);
        Self { mixer, source, soundscape: Soundscape::default(), cues: Vec::new() }
    }

    fn cue(&mut self, name: &str, x: f32) {
        let id = self.cues.len() as u64 + 1;
        self.cues.push(LiveCue::new(Cue::new(name, Vec2::X * x), 0.0, id));
    }

    fn samples(&mut self, milliseconds: usize) -> Vec<[f32; 2]> {
        self.mixer.update(&self.soundscape, &self.cues, &[&Canvas::new(VIEWPORT)]);
        self.source.read(milliseconds * SampleSource::RATE as usize / 1000)
    }

    fn listen(&mut self, milliseconds: usize) -> Level {
        let samples = self.samples(milliseconds);
        let root_mean_square = |ear: usize| {
            let sum: f32 = samples.iter().map(|sample| sample[ear] * sample[ear]).sum();
            (sum / samples.len() as f32).sqrt()
        };
        Level { left: root_mean_square(LEFT), right: root_mean_square(RIGHT) }
    }

    /// The highest level of streamed sound, which another thread has to decode first.
    fn listen_to_stream(&mut self, milliseconds: usize) -> f32 {
        const STEP: usize = 25;
        let mut highest = 0.0;
        for _ in 0..milliseconds / STEP {
            // This starts any new stream, so that there is something to wait for.
            self.samples(0);
            wait_for_decoding(&self.mixer);
            highest = math::max(highest, self.listen(STEP).left);
        }
        highest
    }
}

#[track_caller]
fn assert_near(level: f32, expected: f32) {
    assert!((level - expected).abs() <= 0.06 * expected + 1e-4, "{level}, not {expected}");
}

#[test]
fn wav_ogg_and_mp3_all_play_and_a_broken_file_is_named() {
    for name in ["tone", "vorbis", "mpeg"] {
        let mut listener = Listener::new(Volumes::FULL);
        listener.cue(name, 0.0);
        listener.listen(100);
        assert_near(listener.listen(100).left, FULL);
    }
    for path in ["assets/sounds/bad.ogg", "assets/sounds/music/bad.mp3"] {
        let files = MemoryFiles::of_game([(path, b"noise".to_vec())]);
        let error = Sounds::load(&files).err().unwrap().to_string();
        assert!(error.starts_with(&format!("{path}: it is not a sound")), "{error}");
    }
}

#[test]
fn a_sound_comes_from_its_side_and_fades_beyond_the_view() {
    let hear_from = |x: f32| {
        let mut listener = Listener::new(Volumes::FULL);
        listener.cue("tone", x);
        listener.listen(200)
    };

    let middle = hear_from(0.0);
    assert_eq!(middle.left, middle.right);

    let left_edge = hear_from(-600.0);
    assert!(left_edge.left > 2.0 * left_edge.right);
    assert_eq!(hear_from(600.0), Level { left: left_edge.right, right: left_edge.left });
    assert!(hear_from(-2560.0).left < 0.2 * left_edge.left);
}

#[test]
fn each_bus_has_its_own_volume_under_the_master_one() {
    for (volumes, effects_share, music_share, ambience_share) in [
        (Volumes { effects: 0.5, music: 0.0, ..Volumes::FULL }, 0.5, 0.0, 1.0),
        (Volumes { master: 0.5, ambience: 0.5, ..Volumes::FULL }, 0.5, 0.5, 0.25),
    ] {
        let mut effects = Listener::new(volumes);
        effects.cue("tone", 0.0);
        assert_near(effects.listen(200).left, effects_share * FULL);

        let mut music = Listener::new(volumes);
        music.soundscape.music = Some("first".into());
        assert_near(music.listen_to_stream(3000), music_share * FULL);

        let mut ambience = Listener::new(volumes);
        ambience.soundscape.ambience.push(("hum".into(), 1.0));
        assert_near(ambience.listen_to_stream(3000), ambience_share * FULL);
    }
}

#[test]
fn mute_is_silence_and_can_be_undone() {
    let mut listener = Listener::new(Volumes::FULL);
    listener.cue("tone", 0.0);
    listener.listen(20);

    listener.mixer.set_volumes(Volumes { master: 0.0, ..Volumes::FULL });
    listener.listen(30);
    assert_eq!(listener.listen(50), SILENT);

    listener.mixer.set_volumes(Volumes::FULL);
    listener.listen(30);
    assert_near(listener.listen(50).left, FULL);
}

#[test]
fn reverb_leaves_a_tail_that_dies_away() {
    let after_the_tone = |reverb: f32| {
        let mut listener = Listener::new(Volumes::FULL);
        listener.soundscape.reverb = reverb;
        listener.cue("tone", 0.0);
        listener.listen(300);
        listener
    };

    let mut dry = after_the_tone(0.0);
    assert_eq!(dry.listen(300).left, 0.0);
    assert_eq!(dry.listen(300).left, 0.0);

    let mut wet = after_the_tone(1.0);
    let early = wet.listen(300).left;
    let late = wet.listen(300).left;
    assert!(early > 0.01, "{early}");
    assert!(late > 0.0);
    assert!(late < 0.6 * early, "{early} then {late}");
}

/// A listener who is 50 ms into the tone, with an effect switched on.
fn hearing_the_tone_with(switch_on: fn(&mut Soundscape)) -> Listener {
    let mut listener = Listener::new(Volumes::FULL);
    switch_on(&mut listener.soundscape);
    listener.listen(100);
    listener.cue("tone", 0.0);
    listener.listen(50);
    listener
}

#[test]
fn an_echo_is_silence_and_then_the_sound_again() {
    let mut listener = hearing_the_tone_with(|soundscape| soundscape.echo = 1.0);
    listener.listen(210);
    assert!(listener.listen(30).left < 0.001);
    assert!(listener.listen(200).left > 0.05);
}

#[test]
fn muffling_makes_the_tone_quieter() {
    let mut listener = hearing_the_tone_with(|soundscape| soundscape.muffle = 1.0);
    assert!(listener.listen(150).left < 0.7 * FULL);
}

#[test]
fn chorus_makes_the_ears_differ() {
    let samples = hearing_the_tone_with(|soundscape| soundscape.chorus = 1.0).samples(150);
    assert!(samples.iter().any(|[left, right]| (left - right).abs() > 0.05));
}

#[test]
fn distortion_makes_the_tone_nearly_square() {
    let samples = hearing_the_tone_with(|soundscape| soundscape.distortion = 1.0).samples(150);
    let peak = samples.iter().map(|sample| sample[LEFT]).fold(0.0, math::max);
    let near_the_peak = samples.iter().filter(|sample| sample[LEFT].abs() > 0.95 * peak).count();
    assert!(near_the_peak > samples.len() * 7 / 10);
}

#[test]
fn music_loops_cross_fades_without_a_gap_and_stops() {
    let mut listener = Listener::new(Volumes::FULL);
    listener.soundscape.music = Some("first".into());
    listener.listen_to_stream(3000);
    assert_near(listener.listen_to_stream(500), FULL);

    listener.soundscape.music = Some("second".into());
    for _ in 0..8 {
        assert!(listener.listen_to_stream(250) > 0.2 * FULL);
    }
    assert_near(listener.listen_to_stream(1000), FULL);

    listener.soundscape.music = None;
    assert!(listener.listen_to_stream(500) > 0.5 * FULL);
    listener.listen_to_stream(1200);
    assert_eq!(listener.listen(100), SILENT);
}

#[test]
fn beyond_the_limit_sounds_of_low_priority_give_way() {
    for (priority_on_the_right, right_is_louder) in [(1, true), (-1, false)] {
        let mut listener = Listener::new(Volumes { effects: 0.02, ..Volumes::FULL });
        listener.soundscape.priorities.push(("other".into(), priority_on_the_right));
        for _ in 0..100 {
            listener.cue("tone", -640.0);
        }
        for _ in 0..100 {
            listener.cue("other", 640.0);
        }

        listener.listen(50);
        let level = listener.listen(100);
        assert_eq!(listener.mixer.voice_count(), 32);
        assert_eq!(level.right > level.left, right_is_louder);
    }
}

/// Fires a shot for each command.
#[derive(Default)]
struct Gun;

impl Game for Gun {
    const NAME: &str = "gun";
    type Input = ();
    type Command = ();

    fn rules(rules: &mut Rules<Self>) {
        rules.system(|step| {
            for _ in step.commands() {
                step.cue(Cue::new("tone", Vec2::ZERO));
            }
        });
    }
}

const SHOT_TICK: u64 = 3;
/// From this tick on, it is known whether there was a shot.
const CONFIRMATION_TICK: u64 = 8;
const LAST_TICK: u64 = 30;
const TICK_MILLISECONDS: usize = 16;

/// Whether the player fires, as a guest first guesses it and as it turns out.
struct Shot {
    is_predicted: bool,
    is_real: bool,
}

/// Plays half a second, in which every tick is simulated again from the start. Returns the level at
/// each tick.
fn hear_under_rollback(shot: Shot) -> Vec<f32> {
    let program = program::<Gun>();
    let content = program.load(&MemoryFiles::default(), &Setup::new(MapChoice::Any, 1)).unwrap();
    let world = program.start(&content, 0, vec![Occupant::Bot]).unwrap();
    let mut timeline = Timeline::new(program.clone(), world, 32);
    let mut listener = Listener::new(Volumes::FULL);

    let mut levels = Vec::new();
    for now in 1..=LAST_TICK {
        let has_fired = if now < CONFIRMATION_TICK { shot.is_predicted } else { shot.is_real };
        timeline.rewind(Tick(0));
        for tick in 1..=now {
            let mut frame = Frame::default();
            if tick == SHOT_TICK && has_fired {
                frame.commands.push((Seat(0), Payload::new()));
            }
            timeline.step(&frame).unwrap();
        }

        listener.cues.clear();
        for cue in timeline.cues() {
            let age = (now - cue.tick.0) as f32 * TICK_SECONDS;
            listener.cues.push(LiveCue::new(cue.cue, age, cue.id));
        }
        levels.push(listener.listen(TICK_MILLISECONDS).left);
    }
    levels
}

fn hear_without_rollback() -> Vec<f32> {
    let mut listener = Listener::new(Volumes::FULL);
    let mut levels = Vec::new();
    for now in 1..=LAST_TICK {
        if now == SHOT_TICK {
            listener.cue("tone", 0.0);
        }
        levels.push(listener.listen(TICK_MILLISECONDS).left);
    }
    levels
}

#[test]
fn under_rollback_one_shot_is_one_sound_and_a_wrong_one_is_cut_short() {
    let once = hear_without_rollback();
    assert!(once[5] > 0.3);
    assert_eq!(once[25], 0.0);

    let foreseen = hear_under_rollback(Shot { is_predicted: true, is_real: true });
    assert_eq!(foreseen, once);

    let late = hear_under_rollback(Shot { is_predicted: false, is_real: true });
    assert_eq!(late[7..], once[2..25]);

    let withdrawn = hear_under_rollback(Shot { is_predicted: true, is_real: false });
    assert_eq!(withdrawn[..7], once[..7]);
    assert!(withdrawn[10..].iter().all(|&level| level == 0.0));
}
