//! The `save` command, which runs on a thread of its own so that no tick waits for the disk.

use super::error::{CommandError, Reply};
use super::outbox::Outbox;
use crate::devtools::messages::Event;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use tickwright_files::{self as files, Cause, Kind};
use tickwright_net::MatchInfo;
use tickwright_runtime::home::Home;
use tickwright_runtime::saves::save_match;
use tickwright_sim::{Program, World};

/// A copy of all that goes into a save.
pub struct SaveJob {
    pub program: Arc<dyn Program>,
    pub world: World,
    pub info: Option<Arc<MatchInfo>>,
    /// Without one, it gets a new name in the home folder.
    pub path: Option<PathBuf>,
    pub home: Home,
}

impl SaveJob {
    /// If the thread cannot be started, the receiver is disconnected.
    pub fn start(self, outbox: Outbox) -> Receiver<Reply> {
        let (sender, reply) = channel();
        let save = move || sender.send(self.run(&outbox));
        if cfg!(target_family = "wasm") {
            // A page has neither a thread to spare nor a disk to wait for.
            let _ = save();
        } else {
            let _ = std::thread::Builder::new().spawn(save);
        }
        reply
    }

    fn run(self, outbox: &Outbox) -> Reply {
        let Self { program, world, info, path, home } = self;
        if let Some(path) = &path
            && let Err(error) = files::check(path, Kind::Save)
            && !matches!(error.cause, Cause::System(_))
        {
            outbox.send(Event::SaveRefused(path.clone()));
            return Err(CommandError::failed(error));
        }
        let written = save_match(program, &world, info.as_deref(), path.as_deref(), &home)
            .map_err(CommandError::failed)?;
        outbox.send(Event::Saved);
        Ok(format!("saved tick {} as {}", world.tick(), written.display()))
    }
}
