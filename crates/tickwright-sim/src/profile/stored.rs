//! A profile's file. docs/formats.md describes it.

use super::Profile;
use crate::state::{from_cbor, to_cbor};
use crate::{DecodeError, Payload, pack, unpack};
use serde::{Deserialize, Serialize};

const MAGIC: &[u8; 8] = b"TICKPRO\n";
const FORMAT_VERSION: u32 = 1;

/// How many of the last matches a profile knows again.
const REMEMBERED_MATCHES: usize = 256;

/// Why a profile cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum ProfileError {
    /// The file does not begin as a profile does.
    #[error("it is not a profile")]
    NotAProfile,
    /// It has been cut short or altered.
    #[error("it is damaged: {0}")]
    Damaged(#[from] DecodeError),
    /// It is of a later format.
    #[error("a later release has written it, in format {0}")]
    NewerFormat(u32),
    /// It is of a later [`Profile::VERSION`].
    #[error(
        "a later version of the game has written it: it is version {found}, and this reads {known}"
    )]
    Newer {
        /// The file's.
        found: u32,
        /// The game's.
        known: u32,
    },
    /// It is of the game with this name.
    #[error("it belongs to the game {0:?}")]
    OtherGame(String),
    /// It has these fields, and the game has not.
    #[error("it holds what this version does not read: {0}")]
    Unread(String),
    /// [`Profile::check_loadout`] refuses its loadout, or that is too large.
    #[error("its loadout cannot go into a match: {0}")]
    BadLoadout(String),
    /// The game's code has panicked, with this message.
    #[error("the game's code for it panicked: {0}")]
    Panicked(String),
}

/// One player's [`Profile`], encoded.
#[derive(Clone, Serialize, Deserialize)]
pub struct StoredProfile {
    game: String,
    pub(super) version: u32,
    /// The game's type, in CBOR.
    pub(super) data: Payload,
    /// The ids of the last matches that it has counted, oldest first.
    matches: Vec<String>,
}

impl StoredProfile {
    pub(super) fn new(game: &str, version: u32, data: Payload) -> Self {
        Self { game: game.into(), version, data, matches: Vec::new() }
    }

    pub(super) fn from_file(game: &str, file: &[u8]) -> Result<Self, ProfileError> {
        let Some((format, packed)) = file.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk)
        else {
            return Err(ProfileError::NotAProfile);
        };
        let format = u32::from_le_bytes(*format);
        if format != FORMAT_VERSION {
            return Err(ProfileError::NewerFormat(format));
        }
        let stored: Self = unpack(packed)?;
        if stored.game != game {
            return Err(ProfileError::OtherGame(stored.game));
        }
        Ok(stored)
    }

    /// The bytes of its file.
    pub fn to_file(&self) -> Vec<u8> {
        [&MAGIC[..], &FORMAT_VERSION.to_le_bytes(), &pack(self)].concat()
    }

    /// The game's data.
    pub fn get<P: Profile>(&self) -> Result<P, ProfileError> {
        Ok(from_cbor(&self.data)?)
    }

    /// Replaces the game's data.
    pub fn set<P: Profile>(&mut self, profile: &P) {
        self.data = to_cbor(profile).into();
    }

    /// Notes that a match counts. Returns false if it has before, as when a save is played out twice.
    pub fn count_match(&mut self, id: String) -> bool {
        if self.matches.contains(&id) {
            return false;
        }
        let excess = (self.matches.len() + 1).saturating_sub(REMEMBERED_MATCHES);
        self.matches.drain(..excess);
        self.matches.push(id);
        true
    }
}
