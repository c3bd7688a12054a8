//! Saving rooms, and resuming them. It has a thread to itself, so that nothing holds up a save.

mod folder;
mod waiting;

use crate::pool::Pool;
use crate::room::{Event, RoomId};
use crate::{Config, Encode, Error, Resumed, lock};
use folder::{Claim, Folders};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};
use tickwright_files::{self as files, Cause};
use tickwright_net::parts::Secret;
use tickwright_net::{MatchId, MatchInfo, PlayerId, Wishes};
use tickwright_sim::{Program, World, caught};
use waiting::Waiting;

/// How often the folders are looked at, for the rooms of other servers and for the quota.
const TIDY_INTERVAL: Duration = Duration::from_secs(1);
/// Another server may have a claim for a moment, to see whether the room runs.
const CLAIM_PATIENCE: Duration = Duration::from_millis(250);

/// What a room is besides its match, and what is needed of that to let a guest in.
#[derive(Clone, Serialize, Deserialize)]
pub struct SavedRoom {
    /// What its files are called. Stems sort by when their rooms were opened.
    #[serde(skip)]
    pub stem: String,
    pub name: String,
    pub wishes: Wishes,
    pub secret: Option<Secret>,
    pub id: Option<MatchId>,
    /// The hash of the world that it was loaded from, which stands in for an id in an old save.
    pub origin: Option<u64>,
    /// Those who have a seat.
    pub players: Vec<PlayerId>,
    /// False for a lobby.
    pub has_begun: bool,
}

/// How far a room has come. Its worker keeps this fresh, so it is at hand even if that hangs.
#[derive(Default)]
pub struct Checkpoint {
    /// `None` once it has been saved.
    pub world: Option<World>,
    pub info: Option<Arc<MatchInfo>>,
    /// Whether the room has left its lobby since it was opened or resumed.
    pub has_played: bool,
}

pub type SharedCheckpoint = Arc<Mutex<Checkpoint>>;

/// What becomes of a room's files when it ends.
#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    /// It is saved, and its players can resume it.
    Waits,
    /// It is saved, and only `--load` goes on with it.
    Kept,
    /// It has a result, or nothing was ever played.
    Deleted,
    /// It could not be resumed. Its files stay as they are, for a server that can.
    Unusable,
}

pub enum Job {
    /// Of a room that goes on.
    Save(SavedRoom, SharedCheckpoint),
    End(SavedRoom, SharedCheckpoint, Fate),
    Resume(RoomId, String),
    /// Stops waiting for the players of the room with this stem.
    Retire(String),
}

pub struct Saver(Option<(Sender<Job>, JoinHandle<()>)>);

/// What the saver's thread has.
pub struct Store {
    folders: Folders,
    program: Arc<dyn Program>,
    encode: Encode,
    pool: Arc<Pool>,
    /// Those of the rooms that run here, by stem.
    claims: BTreeMap<String, Claim>,
    /// The rooms that run nowhere, by stem.
    waiting: BTreeMap<String, Waiting>,
    patience: Duration,
    quota: u64,
    /// Whether the quota has to be looked at.
    has_grown: bool,
}

impl SavedRoom {
    pub fn new(name: String, wishes: Wishes, secret: Option<Secret>) -> Self {
        let time = jiff::Zoned::now().strftime("%Y-%m-%d %H.%M.%S");
        let unique = RandomState::new().hash_one(()) as u32;
        Self {
            stem: format!("{time} ({unique:08x}).{name}"),
            name,
            wishes,
            secret,
            id: None,
            origin: None,
            players: Vec::new(),
            has_begun: false,
        }
    }

    pub fn catch_up(&mut self, checkpoint: &Checkpoint) {
        self.has_begun |= checkpoint.has_played;
        if let Some(info) = &checkpoint.info {
            self.id = info.id;
            self.players = info.seats.iter().filter_map(|it| Some(it.owner.as_ref()?.id)).collect();
        }
    }
}

impl Saver {
    pub fn start(store: Store) -> Result<Self, Error> {
        let (jobs, given) = channel();
        Ok(Self(Some((jobs, crate::spawn("saver", move || store.work(&given))?))))
    }

    pub fn give(&self, job: Job) {
        if let Some((jobs, _)) = &self.0 {
            let _ = jobs.send(job);
        }
    }

    /// A way for another thread to give jobs. Until it is dropped, [`finish`](Self::finish) waits.
    pub fn jobs(&self) -> Sender<Job> {
        self.0.as_ref().expect("it has not finished").0.clone()
    }

    /// Waits until every job is done.
    pub fn finish(&mut self) {
        if let Some((jobs, thread)) = self.0.take() {
            drop(jobs);
            let _ = thread.join();
        }
    }
}

impl Store {
    /// Reports the rooms that are waiting. It fails if a room could not be saved.
    pub fn open(config: &Config, pool: Arc<Pool>) -> Result<Self, Error> {
        let mut store = Self {
            folders: Folders::open(&config.saves, &config.saved_rooms)?,
            program: config.program.clone(),
            encode: config.encode,
            pool,
            claims: BTreeMap::new(),
            waiting: BTreeMap::new(),
            patience: config.patience.saved,
            quota: config.save_quota,
            has_grown: true,
        };
        store.look_for_rooms();
        Ok(store)
    }

    /// The name of the room that has this match, if one does, here or on another server.
    pub fn room_of(&self, save: &Resumed) -> Option<String> {
        let id = save.info.as_ref().and_then(|info| info.id);
        let hash = save.world.hash();
        let stems = self.folders.rooms().into_iter();
        let mut rooms = stems.filter_map(|(stem, _)| self.folders.read_room(&stem).ok());
        let room = rooms.find(|it| (id.is_some() && it.id == id) || it.origin == Some(hash))?;
        Some(room.name)
    }

    fn work(mut self, given: &Receiver<Job>) {
        let mut next_tidy = Instant::now();
        loop {
            match given.recv_timeout(next_tidy.saturating_duration_since(Instant::now())) {
                Ok(Job::Save(room, checkpoint)) => self.save(&room, &checkpoint),
                Ok(Job::End(room, checkpoint, fate)) => self.end(room, &checkpoint, fate),
                Ok(Job::Resume(id, stem)) => self.resume(id, stem),
                Ok(Job::Retire(stem)) => self.retire(&stem),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return self.keep_to_quota(),
            }
            if Instant::now() >= next_tidy {
                self.look_for_rooms();
                self.retire_the_forgotten();
                self.keep_to_quota();
                next_tidy = Instant::now() + TIDY_INTERVAL;
            }
        }
    }

    fn log(&self, room: &str, line: Result<String, String>) {
        let titled = |text| format!("room {room}: {text}");
        self.pool.commons.log.always(line.map(titled).map_err(titled));
    }

    fn save(&mut self, room: &SavedRoom, checkpoint: &SharedCheckpoint) {
        // The worker must not wait while it is written.
        let mut latest = lock(checkpoint);
        let Some(world) = latest.world.take() else { return };
        let mut info = latest.info.as_deref().cloned().unwrap_or_default();
        let mut room = room.clone();
        room.catch_up(&latest);
        drop(latest);
        info.locked = room.secret.is_some();
        if let Err(why) = caught(|| self.write(&room, &world, &info)).flatten() {
            files::note_unwritten(&self.folders.save_path(&room.stem));
            self.log(&room.name, Err(format!("tick {} is not saved: {why}", world.tick())));
            lock(checkpoint).world.get_or_insert(world);
        }
    }

    fn write(&mut self, room: &SavedRoom, world: &World, info: &MatchInfo) -> Result<(), String> {
        let bytes = (self.encode)(self.program.clone(), world, info)?;
        let mut write = || -> Result<(), files::Error> {
            if !self.claims.contains_key(&room.stem) {
                let claim = self.folders.claim(&room.stem, CLAIM_PATIENCE)?;
                self.claims.insert(room.stem.clone(), claim);
            }
            let claim = self.claims.get_mut(&room.stem).expect("it was just claimed");
            claim.write_save(world.tick(), &bytes)?;
            claim.write_room(room)
        };
        write().map_err(|error| error.to_string())
    }

    fn end(&mut self, room: SavedRoom, checkpoint: &SharedCheckpoint, fate: Fate) {
        if matches!(fate, Fate::Waits | Fate::Kept) {
            self.save(&room, checkpoint);
            self.has_grown = true;
        }
        let Some(claim) = self.claims.remove(&room.stem) else {
            return self.pool.report(Event::Retired(room.stem));
        };
        if let Some(tick) = claim.tick
            && fate != Fate::Deleted
        {
            self.log(&room.name, Ok(format!("saved tick {tick} as {}", claim.save.display())));
        }
        let deleted = match fate {
            Fate::Waits => return self.wait_for_players(&room.stem),
            Fate::Unusable => return self.set_aside(&room.stem),
            Fate::Kept => claim.delete_room(),
            Fate::Deleted => claim.delete_all(),
        };
        self.pool.report(Event::Retired(room.stem.clone()));
        if let Err(error) = deleted {
            self.log(&room.name, Err(error.to_string()));
            self.set_aside(&room.stem);
        }
    }

    fn resume(&mut self, id: RoomId, stem: String) {
        self.waiting.remove(&stem);
        let claim = match self.folders.claim(&stem, CLAIM_PATIENCE) {
            Ok(claim) => claim,
            Err(files::Error { cause: Cause::InUse, .. }) => {
                return self.pool.install(id, Err("another server has resumed it".into()));
            }
            Err(error) => return self.fail_to_resume(id, error.to_string()),
        };
        let read = || {
            let room = self.folders.read_room(&stem)?;
            claim.read_save(self.program.clone(), &room)
        };
        let resumed = caught(read).flatten();
        self.claims.insert(stem, claim);
        match resumed {
            Ok(resumed) => self.pool.report(Event::Loaded(id, Box::new(resumed))),
            Err(why) => self.fail_to_resume(id, why),
        }
    }

    /// The cause names the server's files, which are no business of a guest's.
    fn fail_to_resume(&self, id: RoomId, why: String) {
        self.pool.commons.log.always(Err(why));
        self.pool.install(id, Err("its save cannot be read; the server's log says why".into()));
    }
}
