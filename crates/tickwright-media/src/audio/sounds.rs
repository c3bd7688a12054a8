use crate::Error;
use crate::assets::{self, Asset};
use kira::sound::{FromFileError, static_sound::StaticSoundData, streaming::StreamingSoundData};
use std::{collections::HashMap, io::Cursor, sync::Arc};
use tickwright_sim::{Files, Name};

/// Every sound among a game's files. Cheap to clone.
#[derive(Clone, Default)]
pub struct Sounds(pub(super) Arc<Library>);

#[derive(Default)]
pub struct Library {
    pub effects: HashMap<Name, StaticSoundData>,
    pub music: HashMap<Name, Stream>,
    pub ambience: HashMap<Name, Stream>,
}

/// A long sound, which is decoded as it plays.
pub struct Stream(Arc<[u8]>);

impl Stream {
    pub fn open(&self) -> Result<StreamingSoundData<FromFileError>, FromFileError> {
        StreamingSoundData::from_cursor(Cursor::new(self.0.clone()))
    }
}

enum Decoded {
    Whole(Box<StaticSoundData>),
    Streamed(Stream),
}

fn decode(asset: &Asset) -> Result<Decoded, FromFileError> {
    let bytes: Arc<[u8]> = asset.bytes[..].into();
    if asset.name.starts_with("music/") || asset.name.starts_with("ambience/") {
        let stream = Stream(bytes);
        stream.open().map(|_| Decoded::Streamed(stream))
    } else {
        StaticSoundData::from_cursor(Cursor::new(bytes))
            .map(|sound| Decoded::Whole(Box::new(sound)))
    }
}

impl Sounds {
    /// The extensions of the files that it reads.
    pub const KINDS: &[&str] = &["wav", "ogg", "mp3"];

    /// Reads `assets/sounds/`.
    pub fn load(files: &dyn Files) -> Result<Self, Error> {
        let decode = |asset: &Asset| {
            decode(asset).map_err(|why| format!("it is not a sound that can be played ({why})"))
        };
        let mut library = Library::default();
        for (name, sound) in assets::decode_all(files, "assets/sounds", Self::KINDS, decode)? {
            match (sound, name.split_once('/').unwrap_or_default()) {
                (Decoded::Whole(sound), _) => {
                    drop(library.effects.insert(Name::new(&name), *sound))
                }
                (Decoded::Streamed(stream), ("music", piece)) => {
                    drop(library.music.insert(piece.into(), stream))
                }
                (Decoded::Streamed(stream), (_, piece)) => {
                    drop(library.ambience.insert(piece.into(), stream))
                }
            }
        }
        Ok(Self(Arc::new(library)))
    }
}
