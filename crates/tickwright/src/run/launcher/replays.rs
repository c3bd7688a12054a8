//! Matches on file.

use super::Launcher;
use crate::run::{Match, saves::FILE_LIMIT_MIB};
use crate::{Error, home};
use std::path::Path;
use tickwright_net::{ModStore, Replay, Request, Session};
use tickwright_sim::Tick;

impl Launcher {
    pub fn replay(&mut self, path: &Path, seek: Option<u64>) -> Result<Match, Error> {
        self.protect(path, tickwright_files::Kind::Input)?;
        let replay = self.open_replay(path)?;
        let last = self.options.ticks.map(Tick);
        let held = replay.first()..=replay.last();
        if let Some(seek) = seek.filter(|&seek| !held.contains(&Tick(seek))) {
            return Err(Error::about(
                path.display(),
                format_args!(
                    "cannot seek to tick {seek}; it holds ticks {} to {}",
                    held.start(),
                    held.end()
                ),
            ));
        }
        let session = if self.windowed {
            Session::watch(replay, last)
        } else {
            Session::verify(replay, last)
        };
        let mut session = session.map_err(|why| Error::reading(path, why))?;
        if !self.windowed {
            self.pace_for_console(&mut session);
        }
        seek.inspect(|&tick| session.request(Request::Seek(Tick(tick))));
        let mut game = Match::new(session, None, self.outputs(false))?;
        game.subject = Some(path.display().to_string());
        game.workbench = Some(self.workbench());
        if !self.windowed {
            let end = last.map_or(*held.end(), |last| last.min(*held.end()));
            game.progress = self.progress("Checking", Some(end.0));
        }
        Ok(game)
    }

    pub fn open_replay(&self, path: &Path) -> Result<Replay, Error> {
        let replay = Replay::read(self.program.clone(), &home::read_limited(path, FILE_LIMIT_MIB)?);
        let replay = replay.map_err(|why| Error::reading(path, why))?;
        for it in replay.mods() {
            let file = path.display();
            let name = it.name.escape_debug();
            match self.shelf.has(it) {
                true => tracing::info!("{file} uses the mod {name}"),
                false => tracing::warn!(
                    "{file} needs the mod {name}, which is not here in that version; it plays the same, but pictures and sounds may be missing"
                ),
            }
        }
        Ok(replay)
    }
}
