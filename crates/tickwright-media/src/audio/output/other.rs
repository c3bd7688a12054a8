//! Sound through kira's cpal backend.
//!
//! That keeps its mixer to itself, and gives up for good when the last device goes. So it gets an
//! empty mixer of its own, which only passes on the samples of the real one.

use super::MonitoredSource;
use kira::backend::Backend;
use kira::backend::cpal::CpalBackend;
use kira::effect::Effect;
use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings, Frame, info::Info};

/// How many samples are passed on at a time.
const CHUNK_LENGTH: usize = 128;

pub type OpenError = <CpalBackend as Backend>::Error;

#[derive(Default)]
pub struct DeviceOpener {}

impl DeviceOpener {
    /// Plays on the default device until what is returned is dropped.
    pub fn open(
        &mut self,
        source: MonitoredSource,
    ) -> Result<AudioManager<CpalBackend>, OpenError> {
        let main_track_builder = MainTrackBuilder::new().with_built_effect(Box::new(source));
        AudioManager::new(AudioManagerSettings { main_track_builder, ..Default::default() })
    }
}

impl Effect for MonitoredSource {
    fn init(&mut self, sample_rate: u32, _: usize) {
        self.samples.set_rate(sample_rate);
    }

    fn on_change_sample_rate(&mut self, sample_rate: u32) {
        self.samples.set_rate(sample_rate);
    }

    fn process(&mut self, output: &mut [Frame], _: f64, _: &Info) {
        for frames in output.chunks_mut(CHUNK_LENGTH) {
            let mut samples = [[0.0; 2]; CHUNK_LENGTH];
            self.fill(samples[..frames.len()].as_flattened_mut());
            for (frame, [left, right]) in frames.iter_mut().zip(samples) {
                *frame = Frame::new(left, right);
            }
        }
    }
}
