//! Sound files, ready to be played.

use super::decoder::Decoder;
use super::effect::{self, Effect};
use super::stream::{Stream, describe_damage};
use crate::Error;
use crate::assets::{self, Asset, Budget, Decoded};
use crate::error::DecodeError;
use std::{collections::HashMap, sync::Arc};
use tickwright_sim::{Files, Name};

/// The sounds in these folders are streamed.
const MUSIC_FOLDER: &str = "music/";
const AMBIENCE_FOLDER: &str = "ambience/";

/// Every sound among a game's files. Cheap to clone.
#[derive(Clone, Default)]
pub struct Sounds {
    pub(super) library: Arc<Library>,
}

#[derive(Default)]
pub struct Library {
    pub effects: HashMap<Name, Effect>,
    pub music: HashMap<Name, Stream>,
    pub ambience: HashMap<Name, Stream>,
    warnings: Vec<Error>,
}

enum Sound {
    Effect(Effect),
    Music(Name, Stream),
    Ambience(Name, Stream),
}

/// How much of a streamed sound is decoded on loading, to find damage.
#[derive(Clone, Copy, PartialEq)]
enum StreamCheck {
    FirstPacket,
    WholeFile,
}

impl Sounds {
    /// The extensions of the files that it reads.
    pub const KINDS: &[&str] = &["wav", "ogg", "mp3"];

    /// Reads `assets/sounds/`.
    pub fn load(files: &dyn Files) -> Result<Self, Error> {
        let decoded = decode_all(files, StreamCheck::FirstPacket).into_result()?;
        let mut library = Library { warnings: decoded.warnings, ..Library::default() };
        for (name, sound) in decoded.assets {
            match sound {
                Sound::Effect(effect) => {
                    library.effects.insert(Name::new(&name), effect);
                }
                Sound::Music(name, stream) => {
                    library.music.insert(name, stream);
                }
                Sound::Ambience(name, stream) => {
                    library.ambience.insert(name, stream);
                }
            }
        }
        Ok(Self { library: Arc::new(library) })
    }

    /// What had to be left out, for the player to be told.
    pub fn warnings(&self) -> &[Error] {
        &self.library.warnings
    }

    pub(crate) fn check(files: &dyn Files) -> Vec<Error> {
        decode_all(files, StreamCheck::WholeFile).into_problems()
    }
}

fn decode_all(files: &dyn Files, check: StreamCheck) -> Decoded<Sound> {
    let budget = Effect::budget();
    assets::decode_all(files, "assets/sounds", Sounds::KINDS, |asset| {
        if let Some(name) = asset.name.strip_prefix(MUSIC_FOLDER) {
            Ok(Sound::Music(name.into(), open_stream(asset, check)?))
        } else if let Some(name) = asset.name.strip_prefix(AMBIENCE_FOLDER) {
            Ok(Sound::Ambience(name.into(), open_stream(asset, check)?))
        } else {
            Ok(Sound::Effect(open_effect(asset, &budget)?))
        }
    })
}

/// Damage past the header is only a warning, since the rest can still be played.
fn open_stream(asset: &Asset, check: StreamCheck) -> Result<Stream, DecodeError> {
    let stream = Stream::of(asset);
    if stream.is_fetched_later() {
        return Ok(stream);
    }
    let mut decoder = Decoder::open(stream.file.clone())?;

    let mut packet = decoder.next_frames();
    while check == StreamCheck::WholeFile && matches!(packet, Ok(Some(_))) {
        packet = decoder.next_frames();
    }
    if let Err(error) = packet {
        asset.warn(describe_damage(&error));
    }
    Ok(stream)
}

fn open_effect(asset: &Asset, budget: &Budget) -> Result<Effect, DecodeError> {
    let stream = Stream::of(asset);
    #[cfg(target_family = "wasm")]
    if stream.is_fetched_later() {
        return Ok(Effect::FetchedLater { stream, decoded: Default::default() });
    }
    Ok(Effect::Decoded(effect::decode(stream.file, budget)?))
}
