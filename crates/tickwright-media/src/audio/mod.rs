//! Cues and soundscapes into samples.

mod acoustics;
mod chorus;
mod decoder;
mod effect;
mod loops;
#[cfg_attr(target_family = "wasm", path = "output/page.rs")]
mod output;
#[cfg(target_family = "wasm")]
mod page_files;
#[cfg_attr(target_family = "wasm", path = "page_playback.rs")]
mod playback;
mod sound_event;
mod sounds;
mod source;
mod stream;
mod voices;

use acoustics::Acoustics;
use kira::effect::compressor::CompressorBuilder;
use kira::track::{TrackBuilder, TrackHandle};
use kira::{AudioManager, AudioManagerSettings, Decibels, Tween};
use loops::Loops;
pub use output::AudioOutput;
pub use sound_event::SoundEvent;
pub use sounds::Sounds;
pub use source::SampleSource;
use std::time::Duration;
use tickwright_sim::{Canvas, LiveCue, Soundscape};
use voices::Voices;

const MUSIC_FADE_MS: u64 = 1500;
const AMBIENCE_FADE_MS: u64 = 300;

/// The volume of each bus: from 0 to 1, as a share of full amplitude.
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
    _manager: AudioManager<SampleSource>,
}

fn decibels(amplitude: f32) -> Decibels {
    Decibels((20.0 * amplitude.log10()).max(Decibels::SILENCE.0))
}

/// A change that takes this long.
fn tween_ms(milliseconds: u64) -> Tween {
    Tween { duration: Duration::from_millis(milliseconds), ..Tween::default() }
}

impl Mixer {
    /// A mixer, and the source that its samples are read from, by an [`AudioOutput`] or by a test.
    pub fn new(sounds: Sounds, volumes: Volumes) -> (Self, SampleSource) {
        let samples = SampleSource::default();
        let settings =
            AudioManagerSettings { backend_settings: samples.clone(), ..Default::default() };
        let Ok(mut manager) = AudioManager::<SampleSource>::new(settings);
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
        let mut add_bus = |bus| master.add_sub_track(bus).expect("there is room for three tracks");
        let voices = Voices::new(add_bus(effects));
        let music = Loops::new(add_bus(track(volumes.music)), MUSIC_FADE_MS);
        let ambience = Loops::new(add_bus(track(volumes.ambience)), AMBIENCE_FADE_MS);

        let mixer =
            Self { sounds, volumes, acoustics, voices, music, ambience, master, _manager: manager };
        (mixer, samples)
    }

    /// Plays these from now on. Music and ambience start again.
    pub fn set_sounds(&mut self, sounds: Sounds) {
        self.sounds = sounds;
        self.music.update(&self.sounds.library.music, &[]);
        self.ambience.update(&self.sounds.library.ambience, &[]);
    }

    /// Turns the buses up or down.
    pub fn set_volumes(&mut self, volumes: Volumes) {
        if volumes == self.volumes {
            return;
        }
        self.volumes = volumes;

        let fade = tween_ms(10);
        self.master.set_volume(decibels(volumes.master), fade);
        self.voices.bus.set_volume(decibels(volumes.effects), fade);
        self.music.bus.set_volume(decibels(volumes.music), fade);
        self.ambience.bus.set_volume(decibels(volumes.ambience), fade);
    }

    /// Stops the sounds of cues, and expects a new match's.
    pub fn forget_cues(&mut self) {
        self.voices.forget_cues();
    }

    /// Brings what is heard in line with one rendered frame: its soundscape, and its cues as placed
    /// by the camera of the nearest of `canvases`. A cue that is new starts its sound, and one that was
    /// withdrawn stops it.
    pub fn update(&mut self, soundscape: &Soundscape, cues: &[LiveCue], canvases: &[&Canvas]) {
        let music_at_full_volume = soundscape.music.map(|name| (name, 1.0));
        self.acoustics.update(soundscape);
        self.music.update(&self.sounds.library.music, music_at_full_volume.as_slice());
        self.ambience.update(&self.sounds.library.ambience, &soundscape.ambience);
        self.voices.update(&self.sounds, soundscape, cues, canvases);
    }

    /// How far ahead music and ambience are decoded, which other threads do. Reading samples
    /// beyond that, faster than a device would, leaves gaps.
    pub fn seconds_ahead(&self) -> f64 {
        self.music.seconds_ahead().min(self.ambience.seconds_ahead())
    }

    /// How many short sounds are playing.
    pub fn voice_count(&self) -> usize {
        self.voices.count()
    }
}
