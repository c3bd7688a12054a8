//! Music and ambience.

use super::playback::{self, Playback};
use super::stream::Stream;
use super::{decibels, tween_ms};
use kira::track::TrackHandle;
use kira::{Easing, Tween};
use std::collections::HashMap;
use tickwright_sim::Name;

/// A smaller change of loudness is not passed on to the mixer.
const LOUDNESS_TOLERANCE: f32 = 0.01;

/// A bus of streamed loops that fade in and out as they are wanted.
pub struct Loops {
    pub bus: TrackHandle,
    fade_ms: u64,
    /// One that could not start is `None`, and is not tried again.
    playing: HashMap<Name, Option<Loop>>,
    fading: Vec<Loop>,
}

struct Loop {
    playback: Playback,
    loudness: f32,
}

impl Loops {
    pub fn new(bus: TrackHandle, fade_ms: u64) -> Self {
        Self { bus, fade_ms, playing: HashMap::new(), fading: Vec::new() }
    }

    /// Plays the `wanted` streams of `library`, each at its loudness, and no others.
    pub fn update(&mut self, library: &HashMap<Name, Stream>, wanted: &[(Name, f32)]) {
        // kira fades in decibels. Easing keeps both sides of a cross-fade audible in its middle.
        let fade_in = Tween { easing: Easing::OutPowi(4), ..tween_ms(self.fade_ms) };
        let fade_out = Tween { easing: Easing::InPowi(4), ..tween_ms(self.fade_ms) };

        self.fading.retain(Loop::is_playing);
        let is_wanted = |name: &Name| wanted.iter().any(|(wanted, _)| wanted == name);
        for (_, unwanted) in self.playing.extract_if(|name, _| !is_wanted(name)) {
            if let Some(mut unwanted) = unwanted {
                unwanted.playback.stop(fade_out);
                self.fading.push(unwanted);
            }
        }

        for &(name, loudness) in wanted {
            if !library.get(&name).is_some_and(playback::is_ready) {
                continue;
            }
            let start = || Loop::start(&mut self.bus, library.get(&name)?, loudness, fade_in);
            if let Some(playing) = self.playing.entry(name).or_insert_with(start) {
                playing.set_loudness(loudness);
            }
        }
    }

    /// The least that any of them has decoded ahead of what is heard.
    pub fn seconds_ahead(&self) -> f64 {
        let all = self.playing.values().flatten().chain(&self.fading);
        let audible = all.filter(|sound| sound.is_playing());
        audible.map(|sound| sound.playback.seconds_ahead()).fold(f64::INFINITY, f64::min)
    }
}

impl Loop {
    fn start(bus: &mut TrackHandle, stream: &Stream, loudness: f32, fade: Tween) -> Option<Self> {
        let playback = Playback::start(bus, stream, decibels(loudness), fade)?;
        Some(Self { playback, loudness })
    }

    fn is_playing(&self) -> bool {
        self.playback.is_playing()
    }

    fn set_loudness(&mut self, loudness: f32) {
        if (self.loudness - loudness).abs() > LOUDNESS_TOLERANCE {
            self.loudness = loudness;
            self.playback.set_volume(decibels(loudness), tween_ms(100));
        }
    }
}
