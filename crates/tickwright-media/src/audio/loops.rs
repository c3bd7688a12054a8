use super::stream::{Endless, Stream};
use super::{decibels, over};
use kira::sound::PlaybackState;
use kira::sound::streaming::{Decoder, StreamingSoundData, StreamingSoundHandle};
use kira::track::TrackHandle;
use kira::{Easing, Tween};
use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use tickwright_sim::Name;

/// A bus of streamed loops that fade in and out as they are wanted.
pub struct Loops {
    pub bus: TrackHandle,
    fade_ms: u64,
    /// One that could not start is `None`, and is not tried again.
    playing: HashMap<Name, Option<Loop>>,
    fading: Vec<Loop>,
}

struct Loop {
    handle: StreamingSoundHandle<symphonia::core::errors::Error>,
    loudness: f32,
    sample_rate: u32,
    queued: Arc<AtomicU64>,
}

impl Loops {
    pub fn new(bus: TrackHandle, fade_ms: u64) -> Self {
        Self { bus, fade_ms, playing: HashMap::new(), fading: Vec::new() }
    }

    pub fn follow(&mut self, library: &HashMap<Name, Stream>, wanted: &[(Name, f32)]) {
        // kira fades in decibels. Easing keeps both sides of a cross-fade audible in its middle.
        let fade = |easing: Easing| Tween { easing, ..over(self.fade_ms) };
        self.fading.retain(|it| it.handle.state() != PlaybackState::Stopped);
        let unwanted =
            self.playing.extract_if(|name, _| wanted.iter().all(|(wanted, _)| wanted != name));
        for mut unwanted in unwanted.filter_map(|(_, it)| it) {
            unwanted.handle.stop(fade(Easing::InPowi(4)));
            self.fading.push(unwanted);
        }
        for &(name, loudness) in wanted {
            let playing = self.playing.entry(name).or_insert_with(|| {
                Loop::start(&mut self.bus, library.get(&name)?, loudness, fade(Easing::OutPowi(4)))
            });
            if let Some(playing) = playing
                && (playing.loudness - loudness).abs() > 0.01
            {
                playing.loudness = loudness;
                playing.handle.set_volume(decibels(loudness), over(100));
            }
        }
    }

    /// The least that any of them has decoded ahead of what is heard.
    pub fn seconds_ahead(&self) -> f64 {
        let all = self.playing.values().flatten().chain(&self.fading);
        all.filter(|it| it.handle.state() != PlaybackState::Stopped)
            .map(Loop::seconds_ahead)
            .fold(f64::INFINITY, f64::min)
    }
}

impl Loop {
    fn start(bus: &mut TrackHandle, stream: &Stream, loudness: f32, fade: Tween) -> Option<Self> {
        let decoder = Endless::open(stream).ok()?;
        let sample_rate = decoder.sample_rate();
        let queued = decoder.queued.clone();
        let sound = StreamingSoundData::from_decoder(decoder);
        let handle = bus.play(sound.volume(decibels(loudness)).fade_in_tween(fade)).ok()?;
        Some(Self { handle, loudness, sample_rate, queued })
    }

    fn seconds_ahead(&self) -> f64 {
        let queued = self.queued.load(Ordering::Acquire) as f64 / f64::from(self.sample_rate);
        queued - self.handle.position()
    }
}
