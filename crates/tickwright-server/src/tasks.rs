//! The thread for what would hold up a tick: loading game data, and writing results.

use crate::checkpoint::SharedCheckpoint;
use crate::config::Config;
use crate::error::{BoxError, Error};
use crate::hosting::{Hosting, Resumed};
use crate::log::one_line;
use crate::metadata::RoomMetadata;
use crate::metrics::Ending;
use crate::pool::Pool;
use crate::room::{Room, RoomFailure, RoomId};
use crate::saver::{Retention, SaveJob};
use crate::threads::ChannelThread;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::Duration;
use tickwright_net::RoomOptions;
use tickwright_scores::{Finished, Scoreboard};
use tickwright_sim::{Program, catch_panic};
use tracing::{info, warn};

/// After this long with nothing to do, it adds the scores that had to wait for another writer.
const IDLE_INTERVAL: Duration = Duration::from_secs(1);

pub enum Task {
    /// Makes a room's match, and hands the room to the pool.
    OpenRoom { id: RoomId, name: String, start: MatchStart, checkpoint: SharedCheckpoint },
    /// Adds a result to the scoreboard, and then has the saver delete or keep the room's save.
    RecordResult { finished: Box<Finished>, metadata: RoomMetadata, checkpoint: SharedCheckpoint },
    /// Finishes the files of a room that has left the pool.
    CloseRoom { room: Box<Room>, ending: Ending },
}

/// What a room's match starts from.
pub enum MatchStart {
    /// A new match, with the server's own options if there are no room options.
    New(Option<RoomOptions>),
    Saved(Box<Resumed>),
}

struct TaskRunner {
    hosting: Box<dyn Hosting>,
    program: Arc<dyn Program>,
    scores: PathBuf,
    pool: Arc<Pool>,
    saver: Sender<SaveJob>,
}

pub fn start(
    hosting: Box<dyn Hosting>,
    config: &Config,
    pool: Arc<Pool>,
    saver: Sender<SaveJob>,
) -> Result<ChannelThread<Task>, Error> {
    let runner = TaskRunner {
        hosting,
        program: config.program.clone(),
        scores: config.scores.clone(),
        pool,
        saver,
    };
    ChannelThread::spawn("tasks", move |tasks| runner.run(tasks))
}

impl TaskRunner {
    fn run(mut self, tasks: &Receiver<Task>) {
        loop {
            match tasks.recv_timeout(IDLE_INTERVAL) {
                Ok(task) => {
                    if let Err(panic) = catch_panic(|| self.run_task(task)) {
                        warn!("a room's files were not finished: {}", one_line(panic));
                    }
                }
                Err(RecvTimeoutError::Timeout) => {
                    // If this fails, the scores are safe in their queue.
                    let _ = Scoreboard::catch_up(&self.scores);
                }
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    fn run_task(&mut self, task: Task) {
        match task {
            Task::OpenRoom { id, name, start, checkpoint } => {
                match catch_panic(|| self.open_room(name, start, checkpoint)) {
                    Ok(Ok(room)) => self.pool.install(id, room),
                    Ok(Err(error)) => self.pool.cancel(id, RoomFailure::CannotOpen(error)),
                    Err(panic) => self.pool.cancel(id, RoomFailure::CannotOpen(panic.into())),
                }
            }
            Task::RecordResult { finished, metadata, checkpoint } => {
                let retention = self.record_result(&metadata.name, &finished);
                let _ = self.saver.send(SaveJob::End { metadata, checkpoint, retention });
            }
            Task::CloseRoom { room, ending } => room.close(ending),
        }
    }

    fn open_room(
        &mut self,
        name: String,
        start: MatchStart,
        checkpoint: SharedCheckpoint,
    ) -> Result<Room, BoxError> {
        let opened = match start {
            MatchStart::New(room_options) => self.hosting.open(&name, room_options.as_ref())?,
            MatchStart::Saved(save) => self.hosting.resume(&name, *save)?,
        };
        Ok(Room::new(name, self.program.clone(), opened, checkpoint)?)
    }

    /// A match that the scoreboard does not take is kept as a save.
    fn record_result(&self, room: &str, finished: &Finished) -> Retention {
        let players = one_line(finished.line_up());
        match Scoreboard::add(&self.scores, finished) {
            Ok(added) => {
                info!("room {room}: {added} {players}");
                Retention::Delete
            }
            Err(error) => {
                tickwright_files::note_unwritten(&self.scores);
                warn!("room {room}: the result is {players}, but {}", one_line(error));
                Retention::SaveOnly
            }
        }
    }
}
