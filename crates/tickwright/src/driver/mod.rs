//! The loop that polls a match in real time, and sleeps until a packet or a tick is due.
//!
//! It waits for nothing else, so a slow or hidden window cannot hold a match up.

#[cfg_attr(target_family = "wasm", path = "page.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "desktop.rs")]
mod platform;

use crate::devtools::{Agent, DevTools};
use crate::process::shutdown;
use platform::Platform;
#[cfg(feature = "client")]
pub use platform::Waker;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use tickwright_net::{Phase, Status};
use tickwright_runtime::Network;
use tickwright_runtime::{Error, JoinConfig, Launcher, Match, MatchConfig, Summary, Venue};
use web_time::Instant;

/// Whether this build has join codes.
#[cfg(feature = "client")]
pub const HAS_CODES: bool = cfg!(feature = "codes");

/// The longest sleep, which is how soon a signal is noticed.
const LONGEST_SLEEP: Duration = Duration::from_millis(50);
/// How often a match that stands still for a script looks whether that has gone on.
const SCRIPT_INTERVAL: Duration = Duration::from_millis(1);

/// Whoever watches and steers a match, on the match's thread.
pub trait Frontend {
    /// Passes on the player's requests, just before a poll.
    fn before_poll(&mut self, _game: &mut Match) {}

    /// Sees the result of a poll, and may take its notices. The match's time counts from `epoch`.
    fn after_poll(&mut self, _game: &mut Match, _status: &Status, _epoch: Instant) {}
}

/// For a match that nobody watches.
pub struct Headless;

impl Frontend for Headless {}

/// A match with its sockets and its developer tools, ready to run.
pub struct Driver {
    // Dropped first, which answers the commands that still wait.
    agent: Option<Agent>,
    pub game: Match,
    /// What guests have to know.
    pub password: Option<String>,
    platform: Platform,
    /// When it was first polled.
    epoch: Option<Instant>,
    /// What the last poll has found.
    status: Status,
    /// Whether the match stands still for a script's commands.
    is_held: bool,
}

impl Driver {
    fn launch(
        threads: Option<NonZeroUsize>,
        launch: impl FnOnce(&Arc<dyn Network>) -> Result<Match, Error>,
    ) -> Result<Self, Error> {
        let platform = Platform::new(threads)?;
        let game = launch(&platform.network())?;
        Ok(Self {
            agent: None,
            game,
            password: None,
            platform,
            epoch: None,
            status: Status::default(),
            is_held: false,
        })
    }

    pub fn host(
        launcher: &mut Launcher,
        devtools: &mut DevTools,
        config: &MatchConfig,
        venue: &Venue,
    ) -> Result<Self, Error> {
        #[cfg(not(target_family = "wasm"))]
        if let Some(program) = devtools.latest_program() {
            launcher.program = program;
        }
        let mut driver =
            Self::launch(launcher.config.threads, |network| launcher.host(config, venue, network))?;
        let mut agent = devtools.attach(launcher);
        if matches!(venue, Venue::FlatOut) {
            driver.run_flat_out(&mut agent, devtools, "Simulating");
        } else {
            #[cfg(not(target_family = "wasm"))]
            devtools.watch_for_edits(&mut agent, launcher, &driver.game, venue);
        }
        driver.agent = Some(agent);

        if driver.game.is_online() {
            driver.game.log_addresses();
            config.log_password_source();
            driver.password = config.required_password()?;
            driver.platform.announce(launcher, driver.password.is_some());
        }
        Ok(driver)
    }

    pub fn join(
        launcher: &mut Launcher,
        devtools: &mut DevTools,
        config: JoinConfig,
    ) -> Result<Self, Error> {
        let driver =
            Self::launch(launcher.config.threads, |network| launcher.join(config, network))?;
        Ok(driver.into_guest(launcher, devtools))
    }

    /// Joins the last host again, now that the player has agreed to its mods.
    #[cfg(feature = "client")]
    pub fn rejoin_accepting_mods(
        launcher: &Launcher,
        devtools: &mut DevTools,
    ) -> Result<Self, Error> {
        let driver = Self::launch(launcher.config.threads, |network| {
            launcher.rejoin_accepting_mods(network)
        })?;
        Ok(driver.into_guest(launcher, devtools))
    }

    /// A guest may become the host, and the match then keeps the password that it joined with.
    fn into_guest(mut self, launcher: &Launcher, devtools: &mut DevTools) -> Self {
        self.password = launcher.last_joined.password.clone().filter(|given| !given.is_empty());
        self.platform.announce(launcher, self.password.is_some());
        Self { agent: Some(devtools.attach(launcher)), ..self }
    }

    pub fn replay(
        launcher: &Launcher,
        devtools: &mut DevTools,
        path: &Path,
        seek: Option<u64>,
    ) -> Result<Self, Error> {
        let mut driver = Self::launch(launcher.config.threads, |_| launcher.replay(path, seek))?;
        let mut agent = devtools.attach(launcher);
        if !launcher.config.has_window {
            driver.run_flat_out(&mut agent, devtools, "Checking");
        }
        driver.agent = Some(agent);
        Ok(driver)
    }

    /// The match between bots that plays behind the menus.
    #[cfg(feature = "client")]
    pub fn backdrop(launcher: &Launcher, config: &MatchConfig) -> Result<Self, Error> {
        Self::launch(Some(NonZeroUsize::MIN), |_| launcher.backdrop(config))
    }

    /// A match that keeps to no clock either waits for the console, or shows a progress bar. A bar
    /// beside the console would hide its answers.
    fn run_flat_out(&mut self, agent: &mut Agent, devtools: &DevTools, label: &str) {
        if devtools.has_terminal() {
            agent.pace_for_console(&mut self.game);
        } else {
            self.platform.show_progress(label, self.game.last_tick);
        }
    }

    /// Lets others cut the loop's sleep short.
    #[cfg(feature = "client")]
    pub fn waker(&self) -> Waker {
        self.platform.waker()
    }

    /// Does what is due. Returns how long to sleep if nothing wakes it, or `None` once the match
    /// is over and is to be [finished](Self::finish).
    pub fn turn(&mut self, frontend: &mut dyn Frontend) -> Option<Duration> {
        let epoch = self.begin();
        frontend.before_poll(&mut self.game);
        if shutdown::is_interrupted() {
            self.game.interrupt();
        } else if shutdown::is_requested() {
            self.game.quit();
        }

        // While a script holds the match, its commands see what the last poll has found.
        if !self.is_held || self.game.is_leaving() {
            self.status = self.game.poll(epoch.elapsed());
        }
        if let Some(agent) = &mut self.agent {
            agent.update(epoch.elapsed(), &mut self.game, &self.status);
        }
        frontend.after_poll(&mut self.game, &self.status, epoch);
        self.game.notices().clear();
        self.platform.follow(&self.game, &self.status);

        self.is_held = self.agent.as_mut().is_some_and(|agent| agent.holds_ticks(&self.game));
        if self.is_held {
            return Some(SCRIPT_INTERVAL);
        }
        if self.status.phase == Phase::Done {
            return None;
        }
        Some(self.game.next_poll().saturating_sub(epoch.elapsed()).min(LONGEST_SLEEP))
    }

    /// Starts the match's clock unless it runs, and returns what that counts from.
    fn begin(&mut self) -> Instant {
        if self.epoch.is_none()
            && let Some(agent) = &mut self.agent
        {
            agent.begin(&mut self.game);
        }
        *self.epoch.get_or_insert_with(Instant::now)
    }

    /// Completes the match's files.
    pub fn finish(self) -> Summary {
        let summary = self.game.finish();
        self.platform.finish();
        summary
    }
}
