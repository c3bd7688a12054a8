//! Short sounds, which are held decoded.

use super::decoder::Decoder;
use crate::assets::Budget;
use crate::error::DecodeError;
use kira::sound::static_sound::StaticSoundData;
use std::sync::Arc;
#[cfg(target_family = "wasm")]
use {super::page_files, super::stream::Stream, std::sync::OnceLock};

/// Effects are held at eight bytes a sample.
const SAMPLE_LIMIT_MILLIONS: u64 = 250;

pub enum Effect {
    Decoded(Box<StaticSoundData>),
    /// It is decoded when it is first wanted after its file has arrived.
    #[cfg(target_family = "wasm")]
    FetchedLater {
        stream: Stream,
        decoded: OnceLock<Option<Box<StaticSoundData>>>,
    },
}

impl Effect {
    pub fn budget() -> Budget {
        Budget::new(SAMPLE_LIMIT_MILLIONS, "samples of sound effects")
    }

    /// `None` while a page waits for the file, or if what came is no sound.
    pub fn samples(&self) -> Option<&StaticSoundData> {
        match self {
            Self::Decoded(samples) => Some(samples),
            #[cfg(target_family = "wasm")]
            Self::FetchedLater { stream, decoded } if page_files::is_ready(stream) => {
                decoded.get_or_init(|| decode_fetched(stream)).as_deref()
            }
            #[cfg(target_family = "wasm")]
            Self::FetchedLater { .. } => None,
        }
    }
}

#[cfg(target_family = "wasm")]
fn decode_fetched(stream: &Stream) -> Option<Box<StaticSoundData>> {
    let decoded = decode(page_files::read(stream), &Effect::budget());
    decoded.inspect_err(|error| tracing::warn!("{}: {error}", stream.path)).ok()
}

pub fn decode(file: Arc<[u8]>, budget: &Budget) -> Result<Box<StaticSoundData>, DecodeError> {
    let mut decoder = Decoder::open(file)?;
    let mut frames = Vec::new();
    while let Some(mut more) = decoder.next_frames()? {
        budget.spend(more.len() as u64)?;
        frames.append(&mut more);
    }
    Ok(Box::new(StaticSoundData {
        sample_rate: decoder.sample_rate,
        frames: frames.into(),
        settings: Default::default(),
        slice: None,
    }))
}
