//! The files of saved rooms. Several servers can share them.
//!
//! A room has a *stem*, for as long as its match goes on. `saves/STEM.served.save` is an ordinary
//! save. `rooms/STEM.json` has the rest of the room, and is there while that can be resumed. Only
//! whoever holds the room's [`Claim`] writes or deletes either.

use super::{Resumed, SavedRoom};
use crate::quota::Stored;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};
use std::{fs, io};
use tickwright_files::{self as files, Kind, Lock};
use tickwright_net::Replay;
use tickwright_sim::{Program, Tick};

const SAVE_SUFFIX: &str = ".served.save";
const ROOM_SUFFIX: &str = ".json";

pub struct Folders {
    saves: PathBuf,
    rooms: PathBuf,
}

/// The sole right to a room's files. The system takes it from a server that dies.
pub struct Claim {
    pub save: PathBuf,
    room: PathBuf,
    /// That of the world which we last wrote.
    pub tick: Option<Tick>,
    _lock: Lock,
}

impl Folders {
    /// Fails if either cannot be written.
    pub fn open(saves: &Path, rooms: &Path) -> Result<Self, files::Error> {
        files::check_folder(saves)?;
        files::check_folder(rooms)?;
        Ok(Self { saves: saves.into(), rooms: rooms.into() })
    }

    pub fn save_path(&self, stem: &str) -> PathBuf {
        self.saves.join(format!("{stem}{SAVE_SUFFIX}"))
    }

    fn room_path(&self, stem: &str) -> PathBuf {
        self.rooms.join(format!("{stem}{ROOM_SUFFIX}"))
    }

    pub fn claim(&self, stem: &str, patience: Duration) -> Result<Claim, files::Error> {
        files::create_folder(&self.rooms)?;
        let lock = Lock::take(&self.rooms.join(stem), patience)?;
        Ok(Claim {
            save: self.save_path(stem),
            room: self.room_path(stem),
            tick: None,
            _lock: lock,
        })
    }

    /// The stem of each room that runs or can be resumed, and when that was written.
    pub fn rooms(&self) -> Vec<(String, Option<SystemTime>)> {
        let mut all = Vec::new();
        for entry in self.rooms.read_dir().into_iter().flatten().flatten() {
            let name = entry.file_name();
            if let Some(stem) = name.to_str().and_then(|name| name.strip_suffix(ROOM_SUFFIX)) {
                all.push((stem.into(), self.written(stem)));
            }
        }
        all
    }

    pub fn written(&self, stem: &str) -> Option<SystemTime> {
        self.room_path(stem).metadata().ok()?.modified().ok()
    }

    pub fn read_room(&self, stem: &str) -> Result<SavedRoom, String> {
        let path = self.room_path(stem);
        let read = || -> io::Result<SavedRoom> { Ok(serde_json::from_slice(&fs::read(&path)?)?) };
        let room = read().map_err(|why| format!("cannot read {}: {why}", path.display()))?;
        Ok(SavedRoom { stem: stem.into(), ..room })
    }

    /// The stem of each save and its size on disk, the oldest first.
    pub fn saves(&self) -> Vec<(String, u64)> {
        let named = |Stored { path, size }| {
            Some((path.file_name()?.to_str()?.strip_suffix(SAVE_SUFFIX)?.to_owned(), size))
        };
        Stored::list(&self.saves, SAVE_SUFFIX).into_iter().filter_map(named).collect()
    }
}

impl Claim {
    pub fn write_save(&mut self, tick: Tick, bytes: &[u8]) -> Result<(), files::Error> {
        if let Some(folder) = self.save.parent() {
            files::create_folder(folder)?;
        }
        files::replace(&self.save, Kind::Save, bytes)?;
        self.tick = Some(tick);
        Ok(())
    }

    /// Only the file's owner can read it, since it may hold the hash of a password.
    pub fn write_room(&self, room: &SavedRoom) -> Result<(), files::Error> {
        let bytes = serde_json::to_vec(room).expect("it has no map whose keys are not text");
        if self.room.exists() {
            files::replace(&self.room, Kind::Room, &bytes)
        } else {
            files::create_secret(&self.room, &bytes)
        }
    }

    pub fn read_save(
        &self,
        program: Arc<dyn Program>,
        room: &SavedRoom,
    ) -> Result<Resumed, String> {
        let read = || -> Result<Resumed, Box<dyn std::error::Error>> {
            let mut file = Replay::read(program, &fs::read(&self.save)?)?;
            let world = file.world_at(file.last())?;
            let info = file.match_info().cloned();
            let mut wishes = room.wishes.clone();
            if let Some(info) = &info
                && room.has_begun
            {
                wishes.bots = info.seats.iter().filter(|seat| seat.owner.is_none()).count() as u16;
            }
            Ok(Resumed { world, info, wishes })
        };
        read().map_err(|why| format!("cannot read {}: {why}", self.save.display()))
    }

    /// Leaves the save alone, with no room to resume.
    pub fn delete_room(&self) -> Result<(), files::Error> {
        files::remove(&self.room, Kind::Room)
    }

    pub fn delete_all(&self) -> Result<(), files::Error> {
        self.delete_room()?;
        files::remove(&self.save, Kind::Save)
    }
}
