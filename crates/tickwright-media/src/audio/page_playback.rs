//! A stream as it plays in a page. kira's own streams need a thread, so this one is decoded as it
//! is mixed.

use super::page_files;
use super::stream::{LoopingDecoder, Stream};
use kira::info::Info;
use kira::sound::{Sound, SoundData};
use kira::track::TrackHandle;
use kira::{Decibels, Frame, Parameter, Tween, interpolate_frame};
use std::convert::Infallible;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use page_files::is_ready;

/// What the mixer and its caller share.
#[derive(Clone)]
pub struct Playback {
    controls: Arc<Mutex<Controls>>,
}

struct Controls {
    volume: Parameter<Decibels>,
    fade: Parameter<Decibels>,
    state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Playing,
    FadingOut,
    Stopped,
}

impl Playback {
    pub fn start(
        bus: &mut TrackHandle,
        stream: &Stream,
        volume: Decibels,
        fade_in: Tween,
    ) -> Option<Self> {
        let stream = Stream { path: stream.path.clone(), file: page_files::read(stream) };
        let decoder = LoopingDecoder::open(&stream).ok()?;

        let mut fade = Parameter::new(Decibels::SILENCE.into(), Decibels::SILENCE);
        fade.set(Decibels::IDENTITY.into(), fade_in);
        let volume = Parameter::new(volume.into(), volume);
        let controls = Controls { volume, fade, state: State::Playing };
        let playback = Self { controls: Arc::new(Mutex::new(controls)) };
        let sound = StreamedSound {
            playback: playback.clone(),
            decoder,
            packet: Vec::new().into_iter(),
            window: [Frame::ZERO; 4],
            position: 0.0,
        };
        bus.play(sound).ok()?;
        Some(playback)
    }

    fn controls(&self) -> MutexGuard<'_, Controls> {
        self.controls.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn set_volume(&mut self, volume: Decibels, tween: Tween) {
        self.controls().volume.set(volume.into(), tween);
    }

    pub fn stop(&mut self, fade_out: Tween) {
        let mut controls = self.controls();
        controls.fade.set(Decibels::SILENCE.into(), fade_out);
        controls.state = State::FadingOut;
    }

    pub fn is_playing(&self) -> bool {
        self.controls().state != State::Stopped
    }

    /// The mixer never has to wait for it.
    pub fn seconds_ahead(&self) -> f64 {
        f64::INFINITY
    }
}

impl Controls {
    /// Lets time pass, and returns the amplitude to play at.
    fn advance(&mut self, seconds: f64, info: &Info) -> f32 {
        self.volume.update(seconds, info);
        let has_faded = self.fade.update(seconds, info);
        if has_faded && self.state == State::FadingOut {
            self.state = State::Stopped;
        }
        self.volume.value().as_amplitude() * self.fade.value().as_amplitude()
    }
}

struct StreamedSound {
    playback: Playback,
    decoder: LoopingDecoder,
    /// What is left of the samples that were last decoded.
    packet: std::vec::IntoIter<Frame>,
    /// Four of the file's samples in a row, since it may have another rate than the mixer.
    window: [Frame; 4],
    /// How far it is from the second of those to the third, from 0 to 1.
    position: f64,
}

impl StreamedSound {
    fn move_window(&mut self) {
        if self.packet.len() == 0 {
            self.packet = self.decoder.decode().unwrap_or_default().into_iter();
        }
        self.window.rotate_left(1);
        self.window[3] = self.packet.next().unwrap_or(Frame::ZERO);
    }
}

impl Sound for StreamedSound {
    fn process(&mut self, output: &mut [Frame], sample_seconds: f64, info: &Info) {
        let seconds = sample_seconds * output.len() as f64;
        let amplitude = self.playback.controls().advance(seconds, info);
        let step = sample_seconds * f64::from(self.decoder.sample_rate());
        for frame in output {
            let [before, from, to, after] = self.window;
            *frame = interpolate_frame(before, from, to, after, self.position as f32) * amplitude;
            self.position += step;
            while self.position >= 1.0 {
                self.position -= 1.0;
                self.move_window();
            }
        }
    }

    fn finished(&self) -> bool {
        !self.playback.is_playing()
    }
}

impl SoundData for StreamedSound {
    type Error = Infallible;
    type Handle = ();

    fn into_sound(self) -> Result<(Box<dyn Sound>, ()), Infallible> {
        Ok((Box::new(self), ()))
    }
}
