//! The thread for what would hold up a tick: loading game data, and writing results.

use crate::room::{Room, RoomId};
use crate::saves::{Fate, Job, SavedRoom, SharedCheckpoint};
use crate::{Config, Error, Finished, Hosting, Resumed, Scoreboard, pool::Pool};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;
use tickwright_net::Wishes;
use tickwright_sim::{Program, caught};

/// After this long with nothing to do, it adds the scores that had to wait for another writer.
const IDLE: Duration = Duration::from_secs(1);

pub enum Chore {
    Open { id: RoomId, name: String, start: Start, checkpoint: SharedCheckpoint },
    Record { finished: Box<Finished>, room: SavedRoom, checkpoint: SharedCheckpoint },
    Close { room: Box<Room>, has_failed: bool },
}

/// What a room's match starts from.
pub enum Start {
    /// With the server's own options if there are no wishes.
    New(Option<Wishes>),
    Saved(Box<Resumed>),
}

pub struct Clerk(Option<(Sender<Chore>, JoinHandle<()>)>);

/// What the clerk's thread has.
struct Desk {
    hosting: Box<dyn Hosting>,
    program: Arc<dyn Program>,
    scores: PathBuf,
    pool: Arc<Pool>,
    saver: Sender<Job>,
}

impl Clerk {
    pub fn start(
        hosting: Box<dyn Hosting>,
        config: &Config,
        pool: Arc<Pool>,
        saver: Sender<Job>,
    ) -> Result<Self, Error> {
        let program = config.program.clone();
        let desk = Desk { hosting, program, scores: config.scores.clone(), pool, saver };
        let (chores, given) = channel();
        Ok(Self(Some((chores, crate::spawn("clerk", move || desk.work(&given))?))))
    }

    pub fn give(&self, chore: Chore) {
        if let Some((chores, _)) = &self.0 {
            let _ = chores.send(chore);
        }
    }

    /// Waits until every chore is done.
    pub fn finish(&mut self) {
        if let Some((chores, thread)) = self.0.take() {
            drop(chores);
            let _ = thread.join();
        }
    }
}

impl Desk {
    fn work(mut self, given: &Receiver<Chore>) {
        loop {
            match given.recv_timeout(IDLE) {
                Ok(chore) => {
                    if let Err(why) = caught(|| self.carry_out(chore)) {
                        let line = format!("a room's files were not finished: {why}");
                        self.pool.commons.log.always(Err(line));
                    }
                }
                // They are safe where they wait.
                Err(RecvTimeoutError::Timeout) => _ = Scoreboard::catch_up(&self.scores),
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    fn carry_out(&mut self, chore: Chore) {
        match chore {
            Chore::Open { id, name, start, checkpoint } => {
                let room = caught(|| self.open(name, start, checkpoint)).flatten();
                self.pool.install(id, room);
            }
            Chore::Record { finished, room, checkpoint } => {
                let fate = self.record(&room.name, &finished);
                let _ = self.saver.send(Job::End(room, checkpoint, fate));
            }
            Chore::Close { room, has_failed } => room.close(has_failed, &self.pool.commons.log),
        }
    }

    fn open(
        &mut self,
        name: String,
        start: Start,
        checkpoint: SharedCheckpoint,
    ) -> Result<Room, String> {
        let opened = match start {
            Start::New(wishes) => self.hosting.open(&name, wishes.as_ref())?,
            Start::Saved(resumed) => self.hosting.resume(&name, *resumed)?,
        };
        Room::new(name, self.program.clone(), opened, checkpoint).map_err(|why| why.to_string())
    }

    /// A match that the scoreboard does not take is kept as a save.
    fn record(&self, room: &str, finished: &Finished) -> Fate {
        let log = &self.pool.commons.log;
        let players = finished.line_up();
        match Scoreboard::add(&self.scores, finished) {
            Ok(added) => {
                log.always(Ok(format!("room {room}: {added} {players}")));
                Fate::Deleted
            }
            Err(error) => {
                tickwright_files::note_unwritten(&self.scores);
                log.always(Err(format!("room {room}: the result is {players}, but {error}")));
                Fate::Kept
            }
        }
    }
}
