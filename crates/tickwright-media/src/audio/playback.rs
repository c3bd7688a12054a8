//! A stream as it plays, decoded ahead by a thread of kira's.

use super::stream::{LoopingDecoder, Stream};
use kira::sound::PlaybackState;
use kira::sound::streaming::{Decoder, StreamingSoundData, StreamingSoundHandle};
use kira::track::TrackHandle;
use kira::{Decibels, Frame, Tween};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use symphonia::core::errors::Error;

/// Every stream is in memory from the start.
pub fn is_ready(_: &Stream) -> bool {
    true
}

pub struct Playback {
    handle: StreamingSoundHandle<Error>,
    sample_rate: u32,
    /// How many samples have been queued for the mixer.
    queued: Arc<AtomicU64>,
}

impl Playback {
    pub fn start(
        bus: &mut TrackHandle,
        stream: &Stream,
        volume: Decibels,
        fade_in: Tween,
    ) -> Option<Self> {
        let decoder = LoopingDecoder::open(stream).ok()?;
        let sample_rate = decoder.sample_rate();
        let queued = Arc::new(AtomicU64::new(0));
        let counting = CountingDecoder { decoder, returned: 0, queued: queued.clone() };
        let sound = StreamingSoundData::from_decoder(counting);
        let handle = bus.play(sound.volume(volume).fade_in_tween(fade_in)).ok()?;
        Some(Self { handle, sample_rate, queued })
    }

    pub fn set_volume(&mut self, volume: Decibels, tween: Tween) {
        self.handle.set_volume(volume, tween);
    }

    pub fn stop(&mut self, fade_out: Tween) {
        self.handle.stop(fade_out);
    }

    pub fn is_playing(&self) -> bool {
        self.handle.state() != PlaybackState::Stopped
    }

    pub fn seconds_ahead(&self) -> f64 {
        let queued = self.queued.load(Ordering::Acquire) as f64 / f64::from(self.sample_rate);
        queued - self.handle.position()
    }
}

struct CountingDecoder {
    decoder: LoopingDecoder,
    /// How many samples have been returned.
    returned: u64,
    /// How many of those have since been queued for the mixer.
    queued: Arc<AtomicU64>,
}

impl Decoder for CountingDecoder {
    type Error = Error;

    fn sample_rate(&self) -> u32 {
        self.decoder.sample_rate()
    }

    fn num_frames(&self) -> usize {
        isize::MAX as usize
    }

    fn decode(&mut self) -> Result<Vec<Frame>, Error> {
        self.queued.store(self.returned, Ordering::Release);
        let frames = self.decoder.decode()?;
        self.returned += frames.len() as u64;
        Ok(frames)
    }

    /// It is asked only for the start, before anything is decoded.
    fn seek(&mut self, _: usize) -> Result<usize, Error> {
        Ok(0)
    }
}
