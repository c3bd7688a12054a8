//! Where mixed samples come out.

use kira::backend::{Backend, Renderer};
use std::convert::Infallible;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The samples that a [`Mixer`](crate::Mixer) makes. Time passes as they are read.
#[derive(Clone, Default)]
pub struct SampleSource {
    /// `None` until the mixer has started.
    renderer: Arc<Mutex<Option<Renderer>>>,
}

impl SampleSource {
    /// Samples a second, unless a device asks for another rate.
    pub const RATE: u32 = 48_000;

    /// The next `count` samples, left and right.
    pub fn read(&self, count: usize) -> Vec<[f32; 2]> {
        let mut samples = vec![[0.0; 2]; count];
        self.fill(samples.as_flattened_mut());
        samples
    }

    pub(super) fn fill(&self, stereo: &mut [f32]) {
        if let Some(renderer) = &mut *self.lock() {
            renderer.on_start_processing();
            renderer.process(stereo, 2);
        }
    }

    #[cfg(not(target_family = "wasm"))]
    pub(super) fn set_rate(&self, rate: u32) {
        if let Some(renderer) = &mut *self.lock() {
            renderer.on_change_sample_rate(rate);
        }
    }

    fn lock(&self) -> MutexGuard<'_, Option<Renderer>> {
        self.renderer.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Backend for SampleSource {
    type Settings = Self;
    type Error = Infallible;

    fn setup(source: Self, _: usize) -> Result<(Self, u32), Infallible> {
        Ok((source, Self::RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        *self.lock() = Some(renderer);
        Ok(())
    }
}
