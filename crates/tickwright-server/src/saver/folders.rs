//! The files of saved rooms. Several servers can share them.
//!
//! A room has a *stem*, for as long as its match goes on. `saves/STEM.served.save` is an ordinary
//! save. `rooms/STEM.json` has the room's metadata, and is there while the room can be resumed. Only
//! whoever holds the room's [`Claim`] writes or deletes either.

use super::error::SaveError;
use crate::error::BoxError;
use crate::hosting::Resumed;
use crate::metadata::RoomMetadata;
use crate::quota::list_files;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};
use tickwright_files::{self as files, Kind, Lock};
use tickwright_net::Replay;
use tickwright_sim::{Program, Tick};

const SAVE_SUFFIX: &str = ".served.save";
const METADATA_SUFFIX: &str = ".json";

pub struct Folders {
    saves: PathBuf,
    rooms: PathBuf,
}

/// The sole right to a room's files. The system takes it from a server that dies.
pub struct Claim {
    pub save_path: PathBuf,
    metadata_path: PathBuf,
    /// The tick of the world that was last written under this claim.
    pub saved_tick: Option<Tick>,
    _lock: Lock,
}

pub struct SaveFile {
    pub stem: String,
    pub size_on_disk: u64,
}

impl Folders {
    /// Fails if either folder cannot be written.
    pub fn open(saves: &Path, rooms: &Path) -> Result<Self, files::Error> {
        files::check_folder(saves)?;
        files::check_folder(rooms)?;
        Ok(Self { saves: saves.into(), rooms: rooms.into() })
    }

    pub fn save_path(&self, stem: &str) -> PathBuf {
        self.saves.join(format!("{stem}{SAVE_SUFFIX}"))
    }

    fn metadata_path(&self, stem: &str) -> PathBuf {
        self.rooms.join(format!("{stem}{METADATA_SUFFIX}"))
    }

    /// Waits up to `timeout` for whoever has the claim now.
    pub fn claim(&self, stem: &str, timeout: Duration) -> Result<Claim, files::Error> {
        files::create_folder(&self.rooms)?;
        let lock = Lock::acquire(&self.rooms.join(stem), timeout)?;
        Ok(Claim {
            save_path: self.save_path(stem),
            metadata_path: self.metadata_path(stem),
            saved_tick: None,
            _lock: lock,
        })
    }

    /// The stem of each room that runs or can be resumed, and when its metadata was written.
    pub fn rooms(&self) -> BTreeMap<String, Option<SystemTime>> {
        let mut rooms = BTreeMap::new();
        let Ok(entries) = self.rooms.read_dir() else { return rooms };
        for entry in entries.flatten() {
            if let Some(stem) = stem_of(&entry.path(), METADATA_SUFFIX) {
                let modified = self.metadata_modified(&stem);
                rooms.insert(stem, modified);
            }
        }
        rooms
    }

    pub fn metadata_modified(&self, stem: &str) -> Option<SystemTime> {
        self.metadata_path(stem).metadata().ok()?.modified().ok()
    }

    pub fn read_metadata(&self, stem: &str) -> Result<RoomMetadata, SaveError> {
        let path = self.metadata_path(stem);
        match parse_metadata(&path) {
            Ok(metadata) => Ok(RoomMetadata { stem: stem.into(), ..metadata }),
            Err(cause) => Err(SaveError::Read { path, cause }),
        }
    }

    /// Every room's save, the oldest first.
    pub fn saves(&self) -> Vec<SaveFile> {
        let mut saves = Vec::new();
        for file in list_files(&self.saves, SAVE_SUFFIX) {
            if let Some(stem) = stem_of(&file.path, SAVE_SUFFIX) {
                saves.push(SaveFile { stem, size_on_disk: file.size_on_disk });
            }
        }
        saves
    }
}

impl Claim {
    pub fn write_save(&mut self, tick: Tick, bytes: &[u8]) -> Result<(), files::Error> {
        if let Some(folder) = self.save_path.parent() {
            files::create_folder(folder)?;
        }
        files::replace(&self.save_path, Kind::Save, bytes)?;
        self.saved_tick = Some(tick);
        Ok(())
    }

    /// Only the file's owner can read it, since it may hold the hash of a password.
    pub fn write_metadata(&self, metadata: &RoomMetadata) -> Result<(), files::Error> {
        let bytes = serde_json::to_vec(metadata).expect("it has no map whose keys are not text");
        if self.metadata_path.exists() {
            files::replace(&self.metadata_path, Kind::Room, &bytes)
        } else {
            files::create_secret(&self.metadata_path, &bytes)
        }
    }

    pub fn read_save(
        &self,
        program: Arc<dyn Program>,
        metadata: &RoomMetadata,
    ) -> Result<Resumed, SaveError> {
        parse_save(&self.save_path, program, metadata)
            .map_err(|cause| SaveError::Read { path: self.save_path.clone(), cause })
    }

    /// Leaves an ordinary save, with no room to resume.
    pub fn delete_metadata(&self) -> Result<(), files::Error> {
        files::remove(&self.metadata_path, Kind::Room)
    }

    pub fn delete_all(&self) -> Result<(), files::Error> {
        self.delete_metadata()?;
        files::remove(&self.save_path, Kind::Save)
    }
}

fn stem_of(path: &Path, suffix: &str) -> Option<String> {
    let name = path.file_name()?.to_str()?;
    Some(name.strip_suffix(suffix)?.to_owned())
}

fn parse_metadata(path: &Path) -> Result<RoomMetadata, BoxError> {
    Ok(serde_json::from_slice(&fs::read(path)?)?)
}

fn parse_save(
    path: &Path,
    program: Arc<dyn Program>,
    metadata: &RoomMetadata,
) -> Result<Resumed, BoxError> {
    let mut save = Replay::read(program, &fs::read(path)?)?;
    let world = save.world_at(save.last())?;
    let info = save.match_info().cloned();

    // Once a match has begun, every seat that no player owns is a bot's.
    let mut room_options = metadata.room_options.clone();
    if metadata.has_begun
        && let Some(info) = &info
    {
        room_options.bots = info.seats.iter().filter(|seat| seat.owner.is_none()).count() as u16;
    }
    Ok(Resumed { world, info, room_options })
}
