//! Sound through kira's cpal backend.
//!
//! That keeps its mixer to itself, and gives up for good when the last device goes. So it gets an
//! empty mixer of its own, which only passes on the samples of the real one.

use super::Feed;
use kira::backend::cpal::CpalBackend;
use kira::effect::Effect;
use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings, Frame, info::Info};

/// How many samples are passed on at a time.
const BATCH: usize = 128;

#[derive(Default)]
pub struct Devices {}

impl Devices {
    /// Plays on the default device until what is returned is dropped.
    pub fn open(&mut self, feed: Feed) -> Result<AudioManager<CpalBackend>, String> {
        let main_track_builder = MainTrackBuilder::new().with_built_effect(Box::new(feed));
        AudioManager::new(AudioManagerSettings { main_track_builder, ..Default::default() })
            .map_err(|why| format!("{why}"))
    }
}

impl Effect for Feed {
    fn init(&mut self, sample_rate: u32, _: usize) {
        self.tap.set_rate(sample_rate);
    }

    fn on_change_sample_rate(&mut self, sample_rate: u32) {
        self.tap.set_rate(sample_rate);
    }

    fn process(&mut self, output: &mut [Frame], _: f64, _: &Info) {
        for frames in output.chunks_mut(BATCH) {
            let mut samples = [[0.0; 2]; BATCH];
            self.fill(samples[..frames.len()].as_flattened_mut());
            for (frame, [left, right]) in frames.iter_mut().zip(samples) {
                *frame = Frame::new(left, right);
            }
        }
    }
}
