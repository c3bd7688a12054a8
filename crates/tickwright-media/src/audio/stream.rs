//! Long sounds, which are decoded as they play.

use super::decoder::Decoder;
use kira::Frame;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use symphonia::core::errors::Error;

/// What a file with no samples is played as.
const SILENCE: [Frame; 1024] = [Frame::ZERO; 1024];

#[derive(Clone)]
pub struct Stream {
    /// For messages.
    pub path: Arc<str>,
    pub file: Arc<[u8]>,
}

/// A stream over and over. It finds the end by reaching it, since the length that a file states
/// may be missing, as in many MP3s, or wrong.
pub struct Endless {
    stream: Stream,
    decoder: Decoder,
    /// Samples that have been returned.
    returned: u64,
    /// Those of them that have since been queued for the mixer.
    pub queued: Arc<AtomicU64>,
    has_complained: bool,
}

impl Endless {
    pub fn open(stream: &Stream) -> Result<Self, Error> {
        Ok(Self {
            stream: stream.clone(),
            decoder: Decoder::open(stream.file.clone())?,
            returned: 0,
            queued: Arc::default(),
            has_complained: false,
        })
    }

    /// `None` at the end of what can be read.
    fn next_frames(&mut self) -> Option<Vec<Frame>> {
        loop {
            let error = match self.decoder.next_frames() {
                Ok(frames) => return frames,
                Err(error) => error,
            };
            if !std::mem::replace(&mut self.has_complained, true) {
                tracing::warn!("{}: {}", self.stream.path, damage(&error));
            }
            // After a bad packet, there may be good ones.
            if !matches!(error, Error::DecodeError(_)) {
                return None;
            }
        }
    }
}

pub fn damage(error: &Error) -> String {
    format!("a part of it cannot be played ({error})")
}

impl kira::sound::streaming::Decoder for Endless {
    type Error = Error;

    fn sample_rate(&self) -> u32 {
        self.decoder.sample_rate
    }

    fn num_frames(&self) -> usize {
        isize::MAX as usize
    }

    fn decode(&mut self) -> Result<Vec<Frame>, Error> {
        self.queued.store(self.returned, Ordering::Release);
        let frames = match self.next_frames() {
            Some(frames) => frames,
            None => {
                self.decoder = Decoder::open(self.stream.file.clone())?;
                self.next_frames().unwrap_or_else(|| SILENCE.into())
            }
        };
        self.returned += frames.len() as u64;
        Ok(frames)
    }

    /// It is asked only for the start, before anything is decoded.
    fn seek(&mut self, _: usize) -> Result<usize, Error> {
        Ok(0)
    }
}
