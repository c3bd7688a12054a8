//! Where mixed samples go.

use kira::backend::{Backend, Renderer};
use std::convert::Infallible;
use std::sync::{Arc, Mutex, PoisonError};

/// The output of a [`Mixer`](crate::Mixer) that has no device. Time passes as it is read.
#[derive(Clone, Default)]
pub struct Tap(Arc<Mutex<Option<Renderer>>>);

impl Tap {
    /// Samples a second.
    pub const RATE: u32 = 48_000;

    /// The next `count` samples, left and right.
    pub fn read(&self, count: usize) -> Vec<[f32; 2]> {
        let mut samples = vec![[0.0; 2]; count];
        if let Some(renderer) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner) {
            mix(renderer, samples.as_flattened_mut());
        }
        samples
    }
}

fn mix(renderer: &mut Renderer, stereo: &mut [f32]) {
    renderer.on_start_processing();
    renderer.process(stereo, 2);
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

#[cfg(not(target_os = "linux"))]
pub type Speakers = kira::backend::cpal::CpalBackend;

/// The default device, through miniaudio, which finds PulseAudio or ALSA at run time.
#[cfg(target_os = "linux")]
pub struct Speakers(Option<Box<dyn std::any::Any>>);

#[cfg(target_os = "linux")]
impl Backend for Speakers {
    type Settings = ();
    type Error = maudio::MaudioError;

    fn setup((): (), _: usize) -> Result<(Self, u32), Self::Error> {
        Ok((Self(None), Tap::RATE))
    }

    fn start(&mut self, mut renderer: Renderer) -> Result<(), Self::Error> {
        use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};
        let mut device = DeviceBuilder::playback()
            .f32()
            .playback_channels(2)
            .sample_rate(maudio::audio::sample_rate::SampleRate::Sr48000)
            .with_callback(move |_, samples| mix(&mut renderer, samples))?;
        device.device_start()?;
        self.0 = Some(Box::new(device));
        Ok(())
    }
}
