//! Starting a match here, or a replay.

use super::Session;
use super::files::newest_first;
use super::setup::{Hosting, MatchSetup, SetupLimits};
use crate::driver::Driver;
use std::path::Path;
use tickwright_runtime::{Error, MatchConfig, Venue};

/// Starting a match. Each of these leaves any that the player is in. If the new one cannot start,
/// the screen stays and has a [`message`](Self::message).
impl Session<'_> {
    /// Starts a local match, with bots in the seats that the players at this machine leave.
    pub fn play(&mut self, setup: &MatchSetup) {
        let config = MatchConfig { bots: 0, ..setup.to_config() };
        self.launch(&config, &Venue::Local);
    }

    /// Hosts a match, and goes to its lobby. One that the player hosts already is left first, even
    /// if the new one then fails, since it may have the port.
    pub fn host(&mut self, setup: &MatchSetup, hosting: &Hosting) {
        let mut config = setup.to_config();
        config.password = Some(hosting.password.clone());
        if self.game().is_some_and(|game| game.status().is_host) && self.memory.navigation.is_online
        {
            self.leave();
        }
        let venue = Venue::Online { listen: hosting.listen.clone(), code: hosting.needs_code };
        self.launch(&config, &venue);
    }

    /// Plays one of the [`replays`](Self::replays).
    pub fn watch_replay(&mut self, path: &Path) {
        let launched = Driver::replay(&self.state.launcher, &mut self.state.devtools, path, None);
        self.enter(launched);
    }

    /// The maps and the seats that a match at this machine can have.
    pub fn setup_limits(&self) -> SetupLimits {
        let launcher = &self.state.launcher;
        self.memory.cached(|| {
            let mut maps = launcher.maps();
            for path in newest_first(&launcher.home.path("maps"), "json") {
                maps.push(path.display().to_string());
            }
            SetupLimits { maps, max_seats: launcher.program.info().max_seats }
        })
    }

    /// How many people play at this machine.
    pub fn player_count(&self) -> u16 {
        self.state.launcher.players.len() as u16
    }

    fn launch(&mut self, config: &MatchConfig, venue: &Venue) {
        let launched =
            Driver::host(&mut self.state.launcher, &mut self.state.devtools, config, venue);
        self.enter(launched);
    }

    pub(super) fn enter(&mut self, launched: Result<Driver, Error>) {
        self.memory.navigation.enter(launched, self.state);
    }
}
