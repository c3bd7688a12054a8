//! Long sounds, which are decoded as they play.

use super::decoder::Decoder;
use kira::Frame;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use symphonia::core::errors::Error;

/// What a file with no samples is played as.
const SILENCE: [Frame; 1024] = [Frame::ZERO; 1024];

/// A sound file that is kept as it is.
#[derive(Clone)]
pub struct Stream {
    /// For messages.
    pub path: Arc<str>,
    pub file: Arc<[u8]>,
}

/// Decodes a stream over and over. It finds the end by reaching it, since the length that a file
/// states may be missing, as in many MP3s, or wrong.
pub struct LoopingDecoder {
    stream: Stream,
    decoder: Decoder,
    /// How many samples have been returned.
    returned: u64,
    /// How many of those have since been queued for the mixer.
    pub queued: Arc<AtomicU64>,
    has_warned: bool,
}

impl LoopingDecoder {
    pub fn open(stream: &Stream) -> Result<Self, Error> {
        Ok(Self {
            stream: stream.clone(),
            decoder: Decoder::open(stream.file.clone())?,
            returned: 0,
            queued: Arc::default(),
            has_warned: false,
        })
    }

    /// `None` at the end of what can be read.
    fn next_frames(&mut self) -> Option<Vec<Frame>> {
        loop {
            let error = match self.decoder.next_frames() {
                Ok(frames) => return frames,
                Err(error) => error,
            };
            if !self.has_warned {
                self.has_warned = true;
                tracing::warn!("{}: {}", self.stream.path, describe_damage(&error));
            }
            // After a bad packet, there may be good ones.
            if !matches!(error, Error::DecodeError(_)) {
                return None;
            }
        }
    }
}

pub fn describe_damage(error: &Error) -> String {
    format!("a part of it cannot be played ({error})")
}

impl kira::sound::streaming::Decoder for LoopingDecoder {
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
