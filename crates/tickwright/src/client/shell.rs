//! What every scene can reach.

use super::{input::Input, stage::Stage};
use crate::Error;
use crate::run::{Launcher, Match, Summary};
use tickwright_media::{Sprites, Volumes};
use tickwright_sim::Vec2;

pub struct Shell {
    pub launcher: Launcher,
    pub input: Input,
    pub sprites: Sprites,
    /// The match that the player is in.
    pub stage: Option<Stage>,
    /// What is left of the last one.
    pub summary: Option<Summary>,
    /// Something to tell the player in the present scene, and whether it is a failure.
    pub message: Option<(String, bool)>,
    /// What was last chosen for a local match, and for a hosted one.
    pub choices: [Option<crate::cli::MatchOptions>; 2],
    pub debugger: super::debug::Debugger,
    pub viewport: Vec2,
    pub quit: bool,
}

impl Shell {
    /// Enters a match, or shows why not.
    pub fn enter(&mut self, game: Result<Match, Error>) -> bool {
        self.leave();
        self.stage = self.report(game.and_then(|game| Stage::new(&self.launcher.program, game)));
        self.stage.is_some()
    }

    pub fn leave(&mut self) {
        let Some(summary) = self.stage.take().and_then(Stage::finish) else { return };
        match &mut self.summary {
            // A match that never began does not displace the one that `--save` is to write.
            Some(played) if played.world.is_some() && summary.world.is_none() => {}
            last => *last = Some(summary),
        }
    }

    /// Shows the player a failure.
    pub fn report<T>(&mut self, result: Result<T, Error>) -> Option<T> {
        result.inspect_err(|error| self.message = Some((error.to_string(), true))).ok()
    }

    /// The same, for one that may come in the middle of a match.
    pub fn warn<T>(&mut self, result: Result<T, Error>) -> Option<T> {
        if let Err(error) = &result {
            tracing::warn!("{error}");
            let notice =
                (std::time::Instant::now(), tickwright_net::Notice::Warning(error.to_string()));
            self.stage.iter_mut().for_each(|stage| stage.log.push_back(notice.clone()));
        }
        self.report(result)
    }

    pub fn save_settings(&mut self) {
        let saved = self
            .launcher
            .settings
            .save()
            .inspect_err(|error| tracing::warn!("the settings were not saved: {error}"));
        self.report(saved);
    }

    pub fn volumes(&self) -> Volumes {
        let audio = &self.launcher.settings.current.audio;
        // Squared, so that half way sounds about half as loud.
        let [master, effects, music, ambience] =
            [audio.volume, audio.effects, audio.music, audio.ambience]
                .map(|volume| (volume.0 / 100.0).powi(2));
        Volumes { master: if audio.mute { 0.0 } else { master }, effects, music, ambience }
    }
}
