//! Sound through miniaudio, which finds PulseAudio, ALSA or JACK at run time.

use super::{MonitoredSource, SampleSource};
use maudio::MaudioError;
use maudio::audio::sample_rate::SampleRate;
use maudio::backend::Backend;
use maudio::context::ContextBuilder;
use maudio::device::Device;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};
use std::time::SystemTime;

const _: () = assert!(SampleSource::RATE == 48_000);

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("no sound card or sound server was found")]
    NoDevice,
    #[error("no sound server answers, and no card can be opened ({0})")]
    CardFailed(MaudioError),
}

#[derive(Default)]
pub struct DeviceOpener {
    /// Whether a PulseAudio or PipeWire server has answered. ALSA is then left alone, since it
    /// would take the card from a server that is restarting.
    has_server: bool,
    /// ALSA prints a page of errors whenever it fails, so it is not tried again until the cards
    /// have changed.
    failed_with: Option<SoundCards>,
}

#[derive(Clone, Copy, PartialEq)]
enum SoundCards {
    Absent,
    ChangedAt(SystemTime),
}

impl SoundCards {
    fn now() -> Self {
        match std::fs::metadata("/dev/snd").and_then(|folder| folder.modified()) {
            Ok(time) => Self::ChangedAt(time),
            Err(_) => Self::Absent,
        }
    }
}

pub struct Playback {
    device: Device<f32>,
}

impl Drop for Playback {
    /// Closing waits for miniaudio's thread, and only stopping wakes that if its server has gone.
    fn drop(&mut self) {
        let _ = self.device.device_stop();
    }
}

impl DeviceOpener {
    /// Plays on the default device until what is returned is dropped.
    pub fn open(&mut self, source: MonitoredSource) -> Result<Playback, OpenError> {
        if let Ok(playback) = play(Backend::PulseAudio, source.clone()) {
            self.has_server = true;
            return Ok(playback);
        }

        let cards = SoundCards::now();
        // With no card, ALSA may still lead to a server of the user's session.
        let has_session = std::env::var_os("XDG_RUNTIME_DIR").is_some();
        let has_nothing = cards == SoundCards::Absent && !has_session;
        if self.has_server || has_nothing || self.failed_with == Some(cards) {
            return Err(OpenError::NoDevice);
        }

        let playback = play(Backend::Alsa, source.clone())
            .or_else(|alsa_error| play(Backend::Jack, source).map_err(|_| alsa_error));
        self.failed_with = playback.is_err().then_some(cards);
        playback.map_err(OpenError::CardFailed)
    }
}

/// Left to choose, miniaudio would settle for a backend that plays to nothing.
fn play(backend: Backend, source: MonitoredSource) -> Result<Playback, MaudioError> {
    let context = ContextBuilder::new().preferred_backends([backend]).build()?;
    let mut device = DeviceBuilder::playback()
        .f32()
        .context(&context)
        .playback_channels(2)
        .sample_rate(SampleRate::Sr48000)
        .with_callback(move |_, samples| source.fill(samples))?;
    device.device_start()?;
    Ok(Playback { device })
}
