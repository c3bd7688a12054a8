use super::decoder::Decoder;
use super::stream::{Stream, damage};
use crate::Error;
use crate::assets::{self, Asset, Budget, Decoded};
use kira::sound::static_sound::StaticSoundData;
use std::{collections::HashMap, sync::Arc};
use tickwright_sim::{Files, Name};

/// Effects are held decoded, at eight bytes a sample.
const MOST_MILLION_SAMPLES: u64 = 250;

/// Every sound among a game's files. Cheap to clone.
#[derive(Clone, Default)]
pub struct Sounds(pub(super) Arc<Library>);

#[derive(Default)]
pub struct Library {
    pub effects: HashMap<Name, StaticSoundData>,
    pub music: HashMap<Name, Stream>,
    pub ambience: HashMap<Name, Stream>,
    flaws: Vec<Error>,
}

enum Sound {
    Whole(Box<StaticSoundData>),
    Streamed(Stream),
}

/// How much of a stream is decoded before it is played.
#[derive(Clone, Copy, PartialEq)]
enum Audition {
    Start,
    Whole,
}

fn decode(asset: &Asset, budget: &Budget, audition: Audition) -> Result<Sound, String> {
    let unplayable = |why| format!("it is not a sound that can be played ({why})");
    let file: Arc<[u8]> = asset.bytes.into();
    let mut decoder = Decoder::open(file.clone()).map_err(unplayable)?;
    if asset.name.starts_with("music/") || asset.name.starts_with("ambience/") {
        loop {
            match decoder.next_frames() {
                Ok(Some(_)) if audition == Audition::Whole => continue,
                Ok(_) => {}
                Err(error) => asset.note_flaw(damage(&error)),
            }
            return Ok(Sound::Streamed(Stream { path: asset.full_path().into(), file }));
        }
    }
    let mut frames = Vec::new();
    while let Some(mut more) = decoder.next_frames().map_err(unplayable)? {
        budget.spend(more.len() as u64)?;
        frames.append(&mut more);
    }
    Ok(Sound::Whole(Box::new(StaticSoundData {
        sample_rate: decoder.sample_rate,
        frames: frames.into(),
        settings: Default::default(),
        slice: None,
    })))
}

fn decode_all(files: &dyn Files, audition: Audition) -> Decoded<Sound> {
    let budget = Budget::new(MOST_MILLION_SAMPLES, "samples of sound effects");
    let decode = |asset: &Asset| decode(asset, &budget, audition);
    assets::decode_all(files, "assets/sounds", Sounds::KINDS, decode)
}

impl Sounds {
    /// The extensions of the files that it reads.
    pub const KINDS: &[&str] = &["wav", "ogg", "mp3"];

    /// Reads `assets/sounds/`.
    pub fn load(files: &dyn Files) -> Result<Self, Error> {
        let decoded = decode_all(files, Audition::Start).usable()?;
        let mut library = Library { flaws: decoded.flaws, ..Library::default() };
        for (name, sound) in decoded.assets {
            match (sound, name.split_once('/').unwrap_or_default()) {
                (Sound::Whole(sound), _) => drop(library.effects.insert(Name::new(&name), *sound)),
                (Sound::Streamed(stream), ("music", piece)) => {
                    drop(library.music.insert(piece.into(), stream))
                }
                (Sound::Streamed(stream), (_, piece)) => {
                    drop(library.ambience.insert(piece.into(), stream))
                }
            }
        }
        Ok(Self(Arc::new(library)))
    }

    /// What had to be left out, for the player to be told.
    pub fn flaws(&self) -> &[Error] {
        &self.0.flaws
    }

    pub(crate) fn check(files: &dyn Files) -> Vec<Error> {
        decode_all(files, Audition::Whole).problems()
    }
}
