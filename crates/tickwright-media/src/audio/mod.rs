//! Cues and soundscapes into samples.

mod acoustics;
mod chorus;
mod decoder;
mod loops;
mod sounds;
mod speakers;
mod stream;
mod tap;
mod voices;

use acoustics::Acoustics;
use kira::effect::compressor::CompressorBuilder;
use kira::track::{TrackBuilder, TrackHandle};
use kira::{AudioManager, AudioManagerSettings, Decibels, Tween};
use loops::Loops;
pub use sounds::Sounds;
pub use speakers::{SoundEvent, Speakers};
use std::time::Duration;
pub use tap::Tap;
use tickwright_sim::{Canvas, LiveCue, Soundscape};
use voices::Voices;

/// Each from 0 to 1, as a share of full amplitude.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Volumes {
    /// Everything.
    pub master: f32,
    /// Cues and other short sounds.
    pub effects: f32,
    /// Music.
    pub music: f32,
    /// Ambience.
    pub ambience: f32,
}

impl Volumes {
    /// Nothing turned down.
    pub const FULL: Self = Self { master: 1.0, effects: 1.0, music: 1.0, ambience: 1.0 };
}

/// Plays sounds on three buses: effects, music and ambience.
pub struct Mixer {
    sounds: Sounds,
    volumes: Volumes,
    acoustics: Acoustics,
    voices: Voices,
    music: Loops,
    ambience: Loops,
    master: TrackHandle,
    /// Sound stops when this is dropped.
    _manager: AudioManager<Tap>,
}

fn decibels(amplitude: f32) -> Decibels {
    Decibels((20.0 * amplitude.log10()).max(Decibels::SILENCE.0))
}

fn over(milliseconds: u64) -> Tween {
    Tween { duration: Duration::from_millis(milliseconds), ..Tween::default() }
}

impl Mixer {
    /// A mixer, and the [`Tap`] that its samples are read from, by [`Speakers`] or by a test.
    pub fn tapped(sounds: Sounds, volumes: Volumes) -> (Self, Tap) {
        let tap = Tap::default();
        let settings = AudioManagerSettings { backend_settings: tap.clone(), ..Default::default() };
        let Ok(mut manager) = AudioManager::<Tap>::new(settings);
        let track = |volume: f32| TrackBuilder::new().volume(decibels(volume));
        // Two big blasts at once would clip.
        let limiter = CompressorBuilder::new()
            .threshold(-4.0)
            .ratio(12.0)
            .attack_duration(Duration::from_millis(1));
        let mut master = manager
            .add_sub_track(track(volumes.master).with_effect(limiter))
            .expect("there is room for one track");
        let mut effects = track(volumes.effects);
        let acoustics = Acoustics::add_to(&mut effects);
        let [effects, music, ambience] = [effects, track(volumes.music), track(volumes.ambience)]
            .map(|bus| master.add_sub_track(bus).expect("there is room for three tracks"));
        let mixer = Self {
            sounds,
            volumes,
            acoustics,
            voices: Voices::new(effects),
            music: Loops::new(music, 1500),
            ambience: Loops::new(ambience, 300),
            master,
            _manager: manager,
        };
        (mixer, tap)
    }

    /// Plays these from now on. Music and ambience start again.
    pub fn set_sounds(&mut self, sounds: Sounds) {
        self.sounds = sounds;
        self.music.follow(&self.sounds.0.music, &[]);
        self.ambience.follow(&self.sounds.0.ambience, &[]);
    }

    /// Turns the buses up or down.
    pub fn set_volumes(&mut self, volumes: Volumes) {
        if std::mem::replace(&mut self.volumes, volumes) != volumes {
            self.master.set_volume(decibels(volumes.master), over(10));
            self.voices.bus.set_volume(decibels(volumes.effects), over(10));
            self.music.bus.set_volume(decibels(volumes.music), over(10));
            self.ambience.bus.set_volume(decibels(volumes.ambience), over(10));
        }
    }

    /// Stops the sounds of cues, and expects a new match's.
    pub fn forget_cues(&mut self) {
        self.voices.forget_cues();
    }

    /// Brings what is heard in line with one picture: its soundscape, and its cues as placed by
    /// its camera. A cue that is new starts its sound, and one that was withdrawn stops it.
    pub fn update(&mut self, soundscape: &Soundscape, cues: &[LiveCue], picture: &Canvas) {
        self.acoustics.follow(soundscape);
        self.music
            .follow(&self.sounds.0.music, soundscape.music.map(|name| (name, 1.0)).as_slice());
        self.ambience.follow(&self.sounds.0.ambience, &soundscape.ambience);
        self.voices.follow(&self.sounds, soundscape, cues, picture);
    }

    /// How far ahead music and ambience are decoded, which other threads do. Reading the [`Tap`]
    /// beyond that, faster than a device would, leaves gaps.
    pub fn seconds_ahead(&self) -> f64 {
        self.music.seconds_ahead().min(self.ambience.seconds_ahead())
    }

    /// How many short sounds are playing.
    pub fn voice_count(&self) -> usize {
        self.voices.count()
    }
}
