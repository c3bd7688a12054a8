//! Notices edits to a match's mods and map, and loads them on a thread of its own.

use super::shelf::{Choice, Shelf};
use crate::Error;
use crate::run::read_map;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;
use tickwright_mods::Mod;
use tickwright_sim::{Content, MapChoice, Program, Setup};

/// Looking works on every filesystem and with every editor's way of saving. An edit is taken when
/// two looks in a row agree, so that a file is not read half written.
const INTERVAL: Duration = Duration::from_millis(120);

pub struct Watcher {
    loaded: Receiver<Result<Content, Error>>,
    /// The thread ends when this is dropped.
    _alive: Sender<()>,
}

impl Watcher {
    /// `None` if there is nothing on disk to watch.
    pub fn start(program: Arc<dyn Program>, shelf: Arc<Shelf>, mut setup: Setup) -> Option<Self> {
        let Choice { files, paths, stamps } = shelf.choice();
        let map =
            if let MapChoice::File { path, .. } = &setup.map { Some(path.clone()) } else { None };
        let watched: Vec<PathBuf> =
            paths.iter().cloned().chain(map.iter().map(PathBuf::from)).collect();
        let mut taken: Vec<u64> =
            stamps.into_iter().chain(map.iter().map(|map| Mod::stamp(map.as_ref()))).collect();
        if watched.is_empty() {
            return None;
        }
        let ((sender, loaded), (alive, dropped)) = (channel(), channel::<()>());
        let mut load = move || {
            let choice = Choice::open(&files, paths.clone())?;
            setup.map = map.as_deref().map_or(Ok(setup.map.clone()), read_map)?;
            let content = choice.files.load(&*program, &setup)?;
            shelf.choose(choice);
            Ok(content)
        };
        let watch = move || {
            let mut last = taken.clone();
            while dropped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                let now: Vec<u64> = watched.iter().map(|path| Mod::stamp(path)).collect();
                if std::mem::replace(&mut last, now) == last && last != taken {
                    taken.clone_from(&last);
                    let _ = sender.send(load());
                }
            }
        };
        let spawned = std::thread::Builder::new().name("watcher".into()).spawn(watch);
        spawned.inspect_err(|why| tracing::warn!("edits will not be reloaded: {why}")).ok()?;
        Some(Self { loaded, _alive: alive })
    }

    /// The game data as it now is on disk, or what is wrong with it, once for each edit.
    pub fn poll(&self) -> Option<Result<Content, Error>> {
        self.loaded.try_recv().ok()
    }
}
