//! The thread for what would hold up a tick: loading game data, and writing results.

use crate::room::{Room, RoomId};
use crate::{Error, Finished, Hosting, Scoreboard, pool::Pool};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;
use tickwright_net::Wishes;
use tickwright_sim::{Program, caught};

pub enum Chore {
    Open(RoomId, String, Option<Wishes>),
    Record(String, Box<Finished>),
    Close { room: Box<Room>, has_failed: bool, is_draining: bool },
}

pub struct Clerk(Option<(Sender<Chore>, JoinHandle<()>)>);

impl Clerk {
    pub fn start(
        mut hosting: Box<dyn Hosting>,
        program: Arc<dyn Program>,
        scores: PathBuf,
        pool: Arc<Pool>,
    ) -> Result<Self, Error> {
        let (chores, given) = channel();
        let work = move || {
            let log = &pool.commons.log;
            for chore in given {
                let done = caught(|| match chore {
                    Chore::Open(id, name, wishes) => {
                        let open = || {
                            Room::new(
                                name.clone(),
                                program.clone(),
                                hosting.open(&name, wishes.as_ref())?,
                            )
                            .map_err(|why| why.to_string())
                        };
                        pool.install(id, caught(open).flatten())
                    }
                    Chore::Record(name, finished) => {
                        log.always(match Scoreboard::record(&scores, &finished) {
                            Ok(()) => Ok(format!("room {name}: recorded {}", finished.line_up())),
                            Err(error) => Err(format!(
                                "room {name}: {error}; it lacks {}",
                                finished.line_up()
                            )),
                        })
                    }
                    Chore::Close { room, has_failed, is_draining } => {
                        room.close(has_failed, is_draining, log)
                    }
                });
                done.unwrap_or_else(|why| {
                    log.always(Err(format!("a room's files were not finished: {why}")))
                });
            }
        };
        Ok(Self(Some((chores, crate::spawn("clerk", work)?))))
    }

    pub fn give(&self, chore: Chore) {
        self.0.as_ref().map(|(chores, _)| chores.send(chore));
    }

    /// Waits until every chore is done.
    pub fn finish(&mut self) {
        if let Some((chores, thread)) = self.0.take() {
            drop(chores);
            let _ = thread.join();
        }
    }
}
