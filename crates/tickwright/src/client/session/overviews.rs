//! What is in each replay, read one file at a time so that no frame waits for long.

use super::Session;
use super::files::StoredFile;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::task::Poll;
use tickwright_net::Replay;
use tickwright_runtime::home::read_limited;
use tickwright_runtime::saves::FILE_LIMIT_MIB;
use tickwright_sim::{Program, Tick, catch_panic};

/// What a replay or a save holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReplayOverview {
    /// The map that it began on, unless that was left to the game.
    pub map: Option<String>,
    /// Who had each seat.
    pub players: Vec<String>,
    /// Its last tick.
    pub length: Tick,
    /// Whether the rules have ended the match.
    pub is_finished: bool,
    /// Those of the players who have won.
    pub winners: Vec<String>,
}

type Reading = Result<ReplayOverview, String>;

/// A file that has grown is read again.
type FileVersion = (PathBuf, u64);

#[derive(Default)]
pub struct Overviews {
    read: HashMap<FileVersion, Reading>,
    pending: Option<Pending>,
}

struct Pending {
    file: FileVersion,
    reading: Receiver<Reading>,
}

impl Overviews {
    /// Call it once for each frame, which is then when the next file can be begun.
    pub fn collect(&mut self) {
        let Some(pending) = self.pending.take() else { return };
        match pending.reading.try_recv() {
            Ok(reading) => {
                self.read.insert(pending.file, reading);
            }
            Err(TryRecvError::Empty) => self.pending = Some(pending),
            Err(TryRecvError::Disconnected) => {
                self.read.insert(pending.file, Err("no thread can be started to read it".into()));
            }
        }
    }

    fn begin(&mut self, file: FileVersion, program: Arc<dyn Program>) {
        let (sender, reading) = channel();
        let path = file.0.clone();
        let job = move || {
            // The window may have closed meanwhile.
            let _ = sender.send(catch_panic(|| read(program, &path)).flatten());
        };
        #[cfg(target_family = "wasm")]
        job();
        #[cfg(not(target_family = "wasm"))]
        let _ = std::thread::Builder::new().name("overview".into()).spawn(job);
        self.pending = Some(Pending { file, reading });
    }
}

fn read(program: Arc<dyn Program>, path: &Path) -> Reading {
    let bytes = read_limited(path, FILE_LIMIT_MIB).map_err(|error| error.to_string())?;
    let overview = Replay::overview(program, &bytes).map_err(|error| error.to_string())?;
    Ok(ReplayOverview {
        map: overview.map,
        players: overview.players,
        length: overview.ticks,
        is_finished: overview.outcome.is_some(),
        winners: overview.winners,
    })
}

impl Session<'_> {
    /// What a replay or a save holds, or why it cannot be read. Files are read in the background,
    /// one at a time, so ask in each frame about those that are in sight.
    pub fn overview(&mut self, file: &StoredFile) -> Poll<Result<ReplayOverview, String>> {
        let overviews = &mut self.memory.overviews;
        let version = (file.path.clone(), file.bytes);
        if let Some(reading) = overviews.read.get(&version) {
            return Poll::Ready(reading.clone());
        }
        if overviews.pending.is_none() {
            overviews.begin(version, self.state.launcher.program.clone());
        }
        Poll::Pending
    }
}
