//! The native loop: it polls a match in real time, and sleeps until a packet or a tick is due.
//!
//! It waits for nothing else, so a slow or hidden window cannot hold a match up.

use crate::devtools::{Agent, DevTools};
use crate::lan::Presence;
use crate::network::NativeNetwork;
use crate::process::{Progress, shutdown};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tickwright_net::{Phase, Status};
use tickwright_runtime::Network;
use tickwright_runtime::{Error, JoinConfig, Launcher, Match, MatchConfig, Summary, Venue};
use tickwright_udp::EventLoop;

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
    event_loop: EventLoop,
    /// `None` offline, and with the LAN turned off.
    presence: Option<Presence>,
    progress: Option<Progress>,
    download_progress: Option<Progress>,
}

fn cannot_wait(error: std::io::Error) -> Error {
    Error::about("cannot wait for packets", error)
}

impl Driver {
    fn launch(
        launch: impl FnOnce(&Arc<dyn Network>) -> Result<Match, Error>,
    ) -> Result<Self, Error> {
        let event_loop = EventLoop::new().map_err(cannot_wait)?;
        let network: Arc<dyn Network> = Arc::new(NativeNetwork::new(&event_loop));
        let game = launch(&network)?;
        Ok(Self {
            agent: None,
            game,
            event_loop,
            presence: None,
            progress: None,
            download_progress: None,
        })
    }

    pub fn host(
        launcher: &mut Launcher,
        devtools: &mut DevTools,
        config: &MatchConfig,
        venue: &Venue,
    ) -> Result<Self, Error> {
        if let Some(program) = devtools.latest_program() {
            launcher.program = program;
        }
        let mut driver = Self::launch(|network| launcher.host(config, venue, network))?;
        let mut agent = devtools.attach(launcher);
        if matches!(venue, Venue::FlatOut) {
            driver.run_flat_out(&mut agent, devtools, "Simulating");
        } else {
            devtools.watch_for_edits(&mut agent, launcher, config, venue)?;
        }
        driver.agent = Some(agent);

        if driver.game.is_online() {
            driver.game.log_addresses();
            config.log_password_source();
            driver.presence = Presence::new(launcher, config.required_password()?.is_some());
        }
        Ok(driver)
    }

    pub fn join(
        launcher: &mut Launcher,
        devtools: &mut DevTools,
        config: JoinConfig,
    ) -> Result<Self, Error> {
        let driver = Self::launch(|network| launcher.join(config, network))?;
        Ok(driver.into_guest(launcher, devtools))
    }

    /// Joins the last host again, now that the player has agreed to its mods.
    #[cfg(feature = "client")]
    pub fn rejoin_accepting_mods(
        launcher: &Launcher,
        devtools: &mut DevTools,
    ) -> Result<Self, Error> {
        let driver = Self::launch(|network| launcher.rejoin_accepting_mods(network))?;
        Ok(driver.into_guest(launcher, devtools))
    }

    /// A guest may become the host, and the match then keeps the password that it joined with.
    fn into_guest(self, launcher: &Launcher, devtools: &mut DevTools) -> Self {
        let password = launcher.last_joined.password.as_deref().unwrap_or_default();
        let presence = Presence::new(launcher, !password.is_empty());
        Self { agent: Some(devtools.attach(launcher)), presence, ..self }
    }

    pub fn replay(
        launcher: &Launcher,
        devtools: &mut DevTools,
        path: &Path,
        seek: Option<u64>,
    ) -> Result<Self, Error> {
        let mut driver = Self::launch(|_| launcher.replay(path, seek))?;
        let mut agent = devtools.attach(launcher);
        if !launcher.config.has_window {
            driver.run_flat_out(&mut agent, devtools, "Checking");
        }
        driver.agent = Some(agent);
        Ok(driver)
    }

    /// The match between bots that plays behind the menus.
    #[cfg(feature = "client")]
    pub fn backdrop(launcher: &Launcher) -> Result<Self, Error> {
        Self::launch(|_| launcher.backdrop())
    }

    /// A match that keeps to no clock either waits for the console, or shows a progress bar. A bar
    /// beside the console would hide its answers.
    fn run_flat_out(&mut self, agent: &mut Agent, devtools: &DevTools, label: &str) {
        if devtools.has_terminal() {
            agent.pace_for_console(&mut self.game);
        } else {
            self.progress = Some(Progress::ticks(label, self.game.last_tick));
        }
    }

    /// Lets another thread cut the loop's sleep short.
    #[cfg(feature = "client")]
    pub fn waker(&self) -> tickwright_udp::Waker {
        self.event_loop.waker()
    }

    /// Runs the match to its end, on this thread.
    pub fn run(mut self, frontend: &mut dyn Frontend) -> Summary {
        let epoch = Instant::now();
        if let Some(agent) = &mut self.agent {
            agent.begin(&mut self.game);
        }
        let mut is_held = false;
        let mut status = Status::default();
        loop {
            frontend.before_poll(&mut self.game);
            if shutdown::is_interrupted() {
                self.game.interrupt();
            } else if shutdown::is_requested() {
                self.game.quit();
            }

            // While a script holds the match, its commands see what the last poll has found.
            if !is_held || self.game.is_leaving() {
                status = self.game.poll(epoch.elapsed());
            }
            if let Some(agent) = &mut self.agent {
                agent.update(epoch.elapsed(), &mut self.game, &status);
            }
            if let Some(presence) = &mut self.presence {
                presence.follow_match(&self.game, &status);
            }
            frontend.after_poll(&mut self.game, &status, epoch);
            self.game.notices().clear();
            self.show_progress(&status);

            is_held = self.agent.as_mut().is_some_and(|agent| agent.holds_ticks(&self.game));
            if is_held {
                self.event_loop.wait(SCRIPT_INTERVAL);
            } else if status.phase == Phase::Done {
                let summary = self.game.finish();
                if let Some(presence) = self.presence {
                    presence.finish();
                }
                return summary;
            } else {
                let until_due = self.game.next_poll().saturating_sub(epoch.elapsed());
                if !until_due.is_zero() {
                    self.event_loop.wait(until_due.min(LONGEST_SLEEP));
                }
            }
        }
    }

    fn show_progress(&mut self, status: &Status) {
        if let Some(progress) = &self.progress {
            progress.set(status.confirmed.0);
        }
        let Some(download) = &status.download else {
            self.download_progress = None;
            return;
        };
        let new_bar = || Progress::bytes("Downloading", download.total);
        let bar = self.download_progress.get_or_insert_with(new_bar);
        bar.set_with_total(download.received, download.total);
    }
}
