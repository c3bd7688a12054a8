//! Where mixed samples come out.

use kira::backend::{Backend, Renderer};
use std::convert::Infallible;
use std::sync::{Arc, Mutex, PoisonError};

/// The output of a [`Mixer`](crate::Mixer). Time passes as it is read.
#[derive(Clone, Default)]
pub struct Tap(Arc<Mutex<Option<Renderer>>>);

impl Tap {
    /// Samples a second, unless a device asks for another rate.
    pub const RATE: u32 = 48_000;

    /// The next `count` samples, left and right.
    pub fn read(&self, count: usize) -> Vec<[f32; 2]> {
        let mut samples = vec![[0.0; 2]; count];
        self.fill(samples.as_flattened_mut());
        samples
    }

    pub(super) fn fill(&self, stereo: &mut [f32]) {
        if let Some(renderer) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner) {
            renderer.on_start_processing();
            renderer.process(stereo, 2);
        }
    }

    pub(super) fn set_rate(&self, rate: u32) {
        if let Some(renderer) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner) {
            renderer.on_change_sample_rate(rate);
        }
    }
}

impl Backend for Tap {
    type Settings = Self;
    type Error = Infallible;

    fn setup(tap: Self, _: usize) -> Result<(Self, u32), Infallible> {
        Ok((tap, Self::RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(renderer);
        Ok(())
    }
}
