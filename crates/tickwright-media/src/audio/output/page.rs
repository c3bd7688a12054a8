//! Plays a mixer's samples through the page's `sound.js`.

use super::{SampleSource, SoundEvent};
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(raw_module = "./sound.js")]
extern "C" {
    fn open(rate: u32);
    #[wasm_bindgen(js_name = wantedSamples)]
    fn wanted_samples() -> u32;
    fn play(stereo: &[f32]);
}

/// Plays a [`SampleSource`], from the player's first click, tap or key on.
pub struct AudioOutput {
    samples: SampleSource,
}

impl AudioOutput {
    /// Nothing is heard unless it is [polled](Self::poll) many times a second.
    pub fn open(samples: SampleSource) -> Self {
        open(SampleSource::RATE);
        Self { samples }
    }

    /// Mixes the samples that are due. The browser looks after the device, so there is no event.
    pub fn poll(&self) -> Option<SoundEvent> {
        let count = wanted_samples();
        if count > 0 {
            play(self.samples.read(count as usize).as_flattened());
        }
        None
    }
}
