//! Sound through miniaudio, which finds PulseAudio, ALSA or JACK at run time.

use super::{Feed, Tap};
use maudio::audio::sample_rate::SampleRate;
use maudio::backend::Backend;
use maudio::context::ContextBuilder;
use maudio::device::Device;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};
use std::time::SystemTime;

const _: () = assert!(Tap::RATE == 48_000);

#[derive(Default)]
pub struct Devices {
    /// Whether a PulseAudio or PipeWire server has answered. ALSA is then left alone, since it
    /// would take the card from a server that is restarting.
    has_server: bool,
    /// ALSA prints a page of complaints whenever it fails, so it is not tried again until the
    /// cards have changed.
    failed_with: Option<Cards>,
}

#[derive(Clone, Copy, PartialEq)]
enum Cards {
    None,
    ChangedAt(SystemTime),
}

pub struct Playing(Device<f32>);

impl Drop for Playing {
    /// Closing waits for miniaudio's thread, and only stopping wakes that if its server has gone.
    fn drop(&mut self) {
        let _ = self.0.device_stop();
    }
}

impl Devices {
    /// Plays on the default device until what is returned is dropped.
    pub fn open(&mut self, feed: Feed) -> Result<Playing, String> {
        if let Ok(device) = play(Backend::PulseAudio, feed.clone()) {
            self.has_server = true;
            return Ok(device);
        }
        let cards = match std::fs::metadata("/dev/snd").and_then(|folder| folder.modified()) {
            Ok(time) => Cards::ChangedAt(time),
            Err(_) => Cards::None,
        };
        // With no card, ALSA may still lead to a server of the user's session.
        let has_nothing = cards == Cards::None && std::env::var_os("XDG_RUNTIME_DIR").is_none();
        if self.has_server || has_nothing || self.failed_with == Some(cards) {
            return Err("no sound card or sound server was found".into());
        }
        let device = play(Backend::Alsa, feed.clone())
            .or_else(|why| play(Backend::Jack, feed).map_err(|_| why));
        self.failed_with = device.is_err().then_some(cards);
        device.map_err(|why| format!("no sound server answers, and no card can be opened ({why})"))
    }
}

/// Left to choose, miniaudio would settle for a backend that plays to nothing.
fn play(backend: Backend, feed: Feed) -> Result<Playing, maudio::MaudioError> {
    let context = ContextBuilder::new().preferred_backends([backend]).build()?;
    let mut device = DeviceBuilder::playback()
        .f32()
        .context(&context)
        .playback_channels(2)
        .sample_rate(SampleRate::Sr48000)
        .with_callback(move |_, samples| feed.fill(samples))?;
    device.device_start()?;
    Ok(Playing(device))
}
