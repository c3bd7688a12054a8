//! Matches on file.

use super::Launcher;
use crate::error::Error;
use crate::home;
use crate::outputs::OutputConfig;
use crate::running::Match;
use crate::saves::FILE_LIMIT_MIB;
use std::path::Path;
use tickwright_files::Kind;
use tickwright_net::{ModStore, Replay, Request, Session};
use tickwright_sim::Tick;

impl Launcher {
    /// Plays a replay from tick `seek`: in real time in a window, or else flat out to check it.
    pub fn replay(&self, path: &Path, seek: Option<u64>) -> Result<Match, Error> {
        self.protect_input(path, Kind::Input)?;
        let replay = self.open_replay(path)?;
        let first = replay.first();
        let last = replay.last();
        if let Some(seek) = seek
            && !(first..=last).contains(&Tick(seek))
        {
            return Err(Error::about(
                path.display(),
                format_args!("cannot seek to tick {seek}; it holds ticks {first} to {last}"),
            ));
        }

        let stop = self.config.last_tick.map(Tick);
        let session = if self.config.has_window {
            Session::watch(replay, stop)
        } else {
            Session::verify(replay, stop)
        };
        let mut session = session.map_err(|error| Error::reading(path, error))?;
        if let Some(seek) = seek {
            session.request(Request::Seek(Tick(seek)));
        }
        let outputs = self.outputs(OutputConfig { default_replay: None, ..self.output_config() });
        let mut game = Match::new(session, None, outputs);
        game.subject = Some(path.display().to_string());
        game.last_tick = Some(stop.unwrap_or(last).min(last).0);
        Ok(game)
    }

    /// Reads a replay or a save, and logs the mods that it names.
    pub fn open_replay(&self, path: &Path) -> Result<Replay, Error> {
        let bytes = home::read_limited(path, FILE_LIMIT_MIB)?;
        let replay = Replay::read(self.program.clone(), &bytes)
            .map_err(|error| Error::reading(path, error))?;
        for manifest in replay.mods() {
            let file = path.display();
            let name = manifest.name.escape_debug();
            if self.mods.has(manifest) {
                tracing::info!("{file} uses the mod {name}");
            } else {
                tracing::warn!(
                    "{file} needs the mod {name}, which is not here in that version; \
                    it plays the same, but images and sounds may be missing"
                );
            }
        }
        Ok(replay)
    }
}
