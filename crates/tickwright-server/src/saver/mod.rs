//! Saving rooms, and resuming them. It has a thread to itself, so that nothing holds up a save.

mod cleanup;
mod error;
mod folders;

use crate::checkpoint::SharedCheckpoint;
use crate::config::{Config, Encode};
use crate::error::Error;
use crate::event::Event;
use crate::hosting::Resumed;
use crate::log::one_line;
use crate::metadata::RoomMetadata;
use crate::pool::Pool;
use crate::room::{RoomFailure, RoomId};
use crate::threads::{ChannelThread, lock};
use error::{SaveError, catch_panic};
use folders::{Claim, Folders};
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant, SystemTime};
use tickwright_files::{self as files, Cause};
use tickwright_net::MatchInfo;
use tickwright_sim::{Program, World};
use tracing::{info, warn};

/// How often the folders are looked at, for the rooms of other servers and for the quota.
const CLEANUP_INTERVAL: Duration = Duration::from_secs(1);
/// Another server may have a claim for a moment, to see whether the room runs.
const CLAIM_TIMEOUT: Duration = Duration::from_millis(250);

pub enum SaveJob {
    /// Saves a room that goes on.
    Save { metadata: RoomMetadata, checkpoint: SharedCheckpoint },
    /// Saves or deletes the files of a room that has ended, and gives up its claim.
    End { metadata: RoomMetadata, checkpoint: SharedCheckpoint, retention: Retention },
    /// Claims a saved room and reads its save, for the room `id`.
    Resume { id: RoomId, stem: String },
    /// Stops waiting for a saved room's players.
    Expire { stem: String },
}

/// What becomes of a room's files when it ends.
#[derive(Clone, Copy, PartialEq)]
pub enum Retention {
    /// It is saved, and its players can resume it.
    Resumable,
    /// It is saved, and only `--load` goes on with it.
    SaveOnly,
    /// It has a result, or nothing was ever played.
    Delete,
    /// It could not be resumed. Its files stay as they are, for a server that can.
    Untouched,
}

/// The state of the `saver` thread.
pub struct Saver {
    folders: Folders,
    program: Arc<dyn Program>,
    encode: Encode,
    pool: Arc<Pool>,
    /// The claims of the rooms that run here, by stem.
    claims: BTreeMap<String, Claim>,
    /// The rooms that run on no server, by stem.
    waiting: BTreeMap<String, WaitingRoom>,
    /// How long a room waits for its players.
    saved_room_timeout: Duration,
    quota: u64,
    should_check_quota: bool,
}

struct WaitingRoom {
    /// When this server found it. So the time for which no server ran does not count.
    since: Instant,
    /// When its metadata was written. A change shows that another server has had it meanwhile.
    modified: Option<SystemTime>,
}

impl Saver {
    /// Reports the rooms that are waiting. It fails if the folders cannot be written.
    pub fn open(config: &Config, pool: Arc<Pool>) -> Result<Self, Error> {
        let mut saver = Self {
            folders: Folders::open(&config.saves, &config.saved_rooms)?,
            program: config.program.clone(),
            encode: config.encode,
            pool,
            claims: BTreeMap::new(),
            waiting: BTreeMap::new(),
            saved_room_timeout: config.timeouts.saved_room,
            quota: config.save_quota,
            should_check_quota: true,
        };
        saver.scan_rooms();
        Ok(saver)
    }

    pub fn start(self) -> Result<ChannelThread<SaveJob>, Error> {
        ChannelThread::spawn("saver", move |jobs| self.run(jobs))
    }

    /// The name of the room that has this match, if one does, here or on another server.
    pub fn room_of(&self, save: &Resumed) -> Option<String> {
        let match_id = save.info.as_ref().and_then(|info| info.id);
        let world_hash = save.world.hash();
        for stem in self.folders.rooms().keys() {
            let Ok(room) = self.folders.read_metadata(stem) else { continue };
            let has_same_id = match_id.is_some() && room.id == match_id;
            if has_same_id || room.origin == Some(world_hash) {
                return Some(room.name);
            }
        }
        None
    }

    fn run(mut self, jobs: &Receiver<SaveJob>) {
        let mut next_cleanup = Instant::now();
        loop {
            match jobs.recv_timeout(next_cleanup.saturating_duration_since(Instant::now())) {
                Ok(job) => self.run_job(job),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }

            if Instant::now() >= next_cleanup {
                self.scan_rooms();
                self.expire_overdue_rooms();
                self.enforce_quota();
                next_cleanup = Instant::now() + CLEANUP_INTERVAL;
            }
        }
        self.enforce_quota();
    }

    fn run_job(&mut self, job: SaveJob) {
        match job {
            SaveJob::Save { metadata, checkpoint } => self.save(&metadata, &checkpoint),
            SaveJob::End { metadata, checkpoint, retention } => {
                self.end(&metadata, &checkpoint, retention);
            }
            SaveJob::Resume { id, stem } => self.resume(id, stem),
            SaveJob::Expire { stem } => self.expire(&stem),
        }
    }

    /// Does nothing if the checkpoint's world has been saved already.
    fn save(&mut self, metadata: &RoomMetadata, checkpoint: &SharedCheckpoint) {
        // The world is taken out, so that the worker need not wait while it is written.
        let mut latest = lock(checkpoint);
        let Some(world) = latest.world.take() else { return };
        let mut info = latest.info.as_deref().cloned().unwrap_or_default();
        let mut metadata = metadata.clone();
        metadata.update_from(&latest);
        drop(latest);

        info.locked = metadata.secret.is_some();
        if let Err(error) = catch_panic(|| self.write(&metadata, &world, &info)) {
            files::note_unwritten(&self.folders.save_path(&metadata.stem));
            let name = one_line(&metadata.name);
            warn!("room {name}: tick {} is not saved: {}", world.tick(), one_line(error));
            // It is tried again next time, unless there is a newer one by then.
            lock(checkpoint).world.get_or_insert(world);
        }
    }

    fn write(
        &mut self,
        metadata: &RoomMetadata,
        world: &World,
        info: &MatchInfo,
    ) -> Result<(), SaveError> {
        let bytes = (self.encode)(self.program.clone(), world, info).map_err(SaveError::Encode)?;
        let claim = match self.claims.entry(metadata.stem.clone()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                entry.insert(self.folders.claim(&metadata.stem, CLAIM_TIMEOUT)?)
            }
        };
        claim.write_save(world.tick(), &bytes)?;
        claim.write_metadata(metadata)?;
        Ok(())
    }

    fn end(
        &mut self,
        metadata: &RoomMetadata,
        checkpoint: &SharedCheckpoint,
        retention: Retention,
    ) {
        if matches!(retention, Retention::Resumable | Retention::SaveOnly) {
            self.save(metadata, checkpoint);
            self.should_check_quota = true;
        }

        let stem = &metadata.stem;
        let name = one_line(&metadata.name);
        let Some(claim) = self.claims.remove(stem) else {
            // It has never been saved.
            self.report_gone(stem);
            return;
        };
        if retention != Retention::Delete
            && let Some(tick) = claim.saved_tick
        {
            info!("room {name}: saved tick {tick} as {}", one_line(claim.save_path.display()));
        }

        let deleted = match retention {
            Retention::Resumable => {
                self.offer_to_players(stem);
                return;
            }
            Retention::Untouched => {
                self.start_waiting(stem);
                return;
            }
            Retention::SaveOnly => claim.delete_metadata(),
            Retention::Delete => claim.delete_all(),
        };
        self.report_gone(stem);
        if let Err(error) = deleted {
            warn!("room {name}: {}", one_line(error));
            self.start_waiting(stem);
        }
    }

    fn resume(&mut self, id: RoomId, stem: String) {
        self.waiting.remove(&stem);
        match self.claim_and_read(stem) {
            Ok(save) => self.pool.report(Event::SaveLoaded { id, save: Box::new(save) }),
            Err(SaveError::Write(files::Error { cause: Cause::InUse, .. })) => {
                self.pool.cancel(id, RoomFailure::ResumedElsewhere);
            }
            Err(error) => {
                warn!("{}", one_line(error));
                self.pool.cancel(id, RoomFailure::UnreadableSave);
            }
        }
    }

    /// The claim is kept even if the save cannot be read. It is given up when the room ends.
    fn claim_and_read(&mut self, stem: String) -> Result<Resumed, SaveError> {
        let claim = self.folders.claim(&stem, CLAIM_TIMEOUT)?;
        let save = catch_panic(|| {
            let metadata = self.folders.read_metadata(&stem)?;
            claim.read_save(self.program.clone(), &metadata)
        });
        self.claims.insert(stem, claim);
        save
    }

    /// Starts a room's wait, and tells the main thread that guests can resume it.
    fn offer_to_players(&mut self, stem: &str) {
        self.start_waiting(stem);
        match self.folders.read_metadata(stem) {
            Ok(metadata) => self.pool.report(Event::SavedRoomAvailable(Box::new(metadata))),
            Err(error) => {
                warn!("a room cannot be resumed: {}", one_line(error));
                self.report_gone(stem);
            }
        }
    }

    /// Starts the time after which a room expires, without offering it to guests.
    fn start_waiting(&mut self, stem: &str) {
        let modified = self.folders.metadata_modified(stem);
        self.waiting.insert(stem.into(), WaitingRoom { since: Instant::now(), modified });
    }

    fn report_gone(&self, stem: &str) {
        self.pool.report(Event::SavedRoomGone { stem: stem.into() });
    }
}
