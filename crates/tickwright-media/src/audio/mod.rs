//! Cues and soundscapes into samples.

mod acoustics;
mod chorus;
mod loops;
mod output;
mod sounds;
mod voices;

use crate::Error;
use acoustics::Acoustics;
use kira::backend::Backend;
use kira::effect::compressor::CompressorBuilder;
use kira::track::{TrackBuilder, TrackHandle};
use kira::{AudioManager, AudioManagerSettings, Decibels, Tween};
use loops::Loops;
pub use output::Tap;
pub use sounds::Sounds;
use std::{any::Any, time::Duration};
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
    _output: Box<dyn Any>,
}

fn decibels(amplitude: f32) -> Decibels {
    Decibels((20.0 * amplitude.log10()).max(Decibels::SILENCE.0))
}

fn over(milliseconds: u64) -> Tween {
    Tween { duration: Duration::from_millis(milliseconds), ..Tween::default() }
}

impl Mixer {
    /// A mixer that plays on the default sound device.
    pub fn open(sounds: Sounds, volumes: Volumes) -> Result<Self, Error> {
        // With nothing at all to find, ALSA would print a page of complaints.
        let no_server =
            ["PULSE_SERVER", "XDG_RUNTIME_DIR"].iter().all(|name| std::env::var_os(name).is_none());
        if cfg!(target_os = "linux") && no_server && !std::path::Path::new("/dev/snd").exists() {
            return Err(Error::NoSound("no sound card or sound server was found".into()));
        }
        Self::new::<output::Speakers>(sounds, volumes, AudioManagerSettings::default())
    }

    /// A mixer whose samples are read from the [`Tap`] instead.
    pub fn tapped(sounds: Sounds, volumes: Volumes) -> (Self, Tap) {
        let tap = Tap::default();
        let settings = AudioManagerSettings { backend_settings: tap.clone(), ..Default::default() };
        (Self::new::<Tap>(sounds, volumes, settings).expect("a tap cannot fail"), tap)
    }

    fn new<B>(
        sounds: Sounds,
        volumes: Volumes,
        settings: AudioManagerSettings<B>,
    ) -> Result<Self, Error>
    where
        B: Backend<Error: std::fmt::Display> + 'static,
    {
        let mut manager =
            AudioManager::<B>::new(settings).map_err(|why| Error::NoSound(why.to_string()))?;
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
        Ok(Self {
            sounds,
            volumes,
            acoustics,
            voices: Voices::new(effects),
            music: Loops::new(music, 1500),
            ambience: Loops::new(ambience, 300),
            master,
            _output: Box::new(manager),
        })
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

    /// How many short sounds are playing.
    pub fn voice_count(&self) -> usize {
        self.voices.count()
    }
}
