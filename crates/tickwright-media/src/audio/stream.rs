//! Long sounds, which are decoded as they play.

use super::decoder::Decoder;
use crate::assets::Asset;
use kira::Frame;
use std::sync::Arc;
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

impl Stream {
    pub fn of(asset: &Asset) -> Self {
        Self { path: asset.full_path().into(), file: asset.bytes.into() }
    }

    /// Whether it is one of the game's own, which a page fetches once it is running.
    pub fn is_fetched_later(&self) -> bool {
        cfg!(target_family = "wasm") && self.file.is_empty()
    }
}

/// Decodes a stream over and over. It finds the end by reaching it, since the length that a file
/// states may be missing, as in many MP3s, or wrong.
pub struct LoopingDecoder {
    stream: Stream,
    decoder: Decoder,
    has_warned: bool,
}

impl LoopingDecoder {
    pub fn open(stream: &Stream) -> Result<Self, Error> {
        Ok(Self {
            stream: stream.clone(),
            decoder: Decoder::open(stream.file.clone())?,
            has_warned: false,
        })
    }

    pub fn sample_rate(&self) -> u32 {
        self.decoder.sample_rate
    }

    /// The next few samples, of which there is at least one.
    pub fn decode(&mut self) -> Result<Vec<Frame>, Error> {
        if let Some(frames) = self.next_frames() {
            return Ok(frames);
        }
        self.decoder = Decoder::open(self.stream.file.clone())?;
        Ok(self.next_frames().unwrap_or_else(|| SILENCE.into()))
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
