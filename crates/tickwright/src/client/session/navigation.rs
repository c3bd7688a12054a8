//! Which screens are open, and how the match changes that.

use super::Session;
use super::screen::Screen;
use crate::client::join_attempt::JoinAttempt;
use crate::client::live_match::LiveMatch;
use crate::client::state::AppState;
use crate::client::text::as_sentence;
use crate::client::widgets::StatusMessage;
use crate::driver::Driver;
use std::sync::Arc;
use std::time::Duration;
use tickwright_net::{Listing, Phase, Request};
use tickwright_runtime::{Error, JoinConfig, Summary};
use tickwright_sim::World;
use web_time::Instant;

/// How long the end of a match is shown by itself, before its results.
const LAST_MOMENTS: Duration = Duration::from_millis(1200);

pub const LOBBY_CLOSED: &str = "The host has closed the lobby.";

pub struct Navigation {
    /// From the bottom, which is the main menu or else a screen of the match. It is never empty.
    screens: Vec<Screen>,
    /// The screens to go back to if the match never begins. Empty if the command line started it.
    pub started_from: Vec<Screen>,
    pub is_online: bool,
    /// Since when the match on screen has had an outcome.
    ended_at: Option<Instant>,
    /// Whether the match has been asked to stand still for a screen that lies over it.
    has_paused: bool,
    pub failed_join: Option<JoinAttempt>,
    /// The server whose rooms were listed last.
    pub server: Option<ListedServer>,
    /// Whether the top screen is another than was last shown.
    pub has_changed: bool,
}

pub struct ListedServer {
    pub listing: Arc<Listing>,
    /// Joining by it again gives a new listing.
    pub reached_by: JoinConfig,
}

impl Default for Navigation {
    fn default() -> Self {
        Self {
            screens: vec![Screen::MainMenu],
            started_from: Vec::new(),
            is_online: false,
            ended_at: None,
            has_paused: false,
            failed_join: None,
            server: None,
            has_changed: false,
        }
    }
}

impl Navigation {
    pub fn top(&self) -> Screen {
        self.screens[self.screens.len() - 1]
    }

    pub fn bottom(&self) -> Screen {
        self.screens[0]
    }

    fn replace(&mut self, screens: Vec<Screen>, state: &mut AppState) {
        if screens == self.screens {
            return;
        }
        self.screens = screens;
        self.has_changed = true;
        state.message = None;
        self.pause_or_resume(state);
    }

    pub fn open(&mut self, screen: Screen, state: &mut AppState) {
        let mut screens = self.screens.clone();
        match screens.iter().position(|&open| open == screen) {
            Some(index) => screens.truncate(index + 1),
            None => screens.push(screen),
        }
        self.replace(screens, state);
    }

    fn back(&mut self, state: &mut AppState) {
        if let [.., below, _] = self.screens[..] {
            self.open(below, state);
        }
    }

    /// Closes whatever lies over the match, unless it is at `screen` already.
    pub fn move_match_to(&mut self, screen: Screen, state: &mut AppState) {
        if self.bottom() != screen {
            self.replace(vec![screen], state);
        }
    }

    fn pause_or_resume(&mut self, state: &AppState) {
        let Some(game) = &state.game else { return };
        let is_covered = self.is_match_covered();
        // A replay has a pause button of its own, and waits for that.
        let stays_paused = !is_covered && game.status().playhead.is_some();
        if is_covered != self.has_paused && !stays_paused {
            game.request(Request::Pause(is_covered));
        }
        self.has_paused = is_covered;
    }

    pub fn is_match_covered(&self) -> bool {
        self.bottom() == Screen::Playing && !matches!(self.top(), Screen::Playing | Screen::Chat)
    }

    /// Leaves any match, and enters the one that was launched or says why it was not.
    pub fn enter(&mut self, launched: Result<Driver, Error>, state: &mut AppState) {
        let is_online = launched.as_ref().is_ok_and(|driver| driver.game.is_online());
        let started = launched.and_then(|driver| {
            state.leave_match();
            LiveMatch::start(&state.launcher.program, driver)
        });
        let game = match started {
            Ok(game) => game,
            Err(error) => return state.show_error(&error),
        };
        state.game = Some(game);
        if self.bottom() == Screen::MainMenu {
            self.started_from = self.screens.clone();
        }
        self.is_online = is_online;
        self.ended_at = None;
        self.has_paused = false;
        self.failed_join = None;
        self.replace(vec![if is_online { Screen::Connecting } else { Screen::Playing }], state);
        self.has_changed = true;
    }

    fn leave(&mut self, state: &mut AppState) {
        state.leave_match();
        self.failed_join = None;
        self.replace(vec![Screen::MainMenu], state);
    }

    /// Goes to the screen that the match calls for.
    pub fn follow_match(&mut self, state: &mut AppState, now: Instant) {
        let Some(game) = &state.game else {
            return self.move_match_to(Screen::MainMenu, state);
        };
        if self.bottom() == Screen::MainMenu {
            // What is left is the session that fetched a server's rooms.
            if game.summary.is_some() {
                state.leave_match();
            }
            return;
        }
        if let Some(listing) = game.status().listing.clone() {
            let reached_by = state.launcher.last_joined.clone();
            self.server = Some(ListedServer { listing, reached_by });
            self.return_to_start(state);
            return self.open(Screen::Rooms, state);
        }

        if let Some(ended) = game.ended() {
            if has_outcome(ended) {
                return self.await_results(state, now);
            }
            // It was restarted.
            if let Some(game) = &mut state.game {
                game.dismiss_ended();
            }
        } else if game.summary.is_some() {
            self.follow_end_of_session(state, now);
        } else {
            self.follow_phase(state);
        }
    }

    fn follow_phase(&mut self, state: &mut AppState) {
        let Some(game) = &state.game else { return };
        let status = game.status();
        let is_host = status.is_host;
        let is_cut_off = status.outage.is_some_and(|outage| outage.may_play_alone);
        let had_ended = self.ended_at.take().is_some();
        // A screen may have been opened before the match had begun, when it could not yet pause.
        if self.has_paused && !self.is_online && status.phase == Phase::Playing && !status.paused {
            game.request(Request::Pause(true));
        }
        match status.phase {
            // A local match passes through its lobby when it starts again.
            Phase::Lobby if self.is_online || had_ended => self.move_match_to(Screen::Lobby, state),
            Phase::Playing => self.move_match_to(Screen::Playing, state),
            _ => {}
        }

        match self.top() {
            Screen::Lobby | Screen::Playing | Screen::Chat if is_cut_off => {
                self.replace(vec![self.bottom(), Screen::Outage], state);
            }
            Screen::Outage if !is_cut_off => self.back(state),
            Screen::Guests if !is_host => self.open(self.bottom(), state),
            _ => {}
        }
    }

    fn await_results(&mut self, state: &mut AppState, now: Instant) {
        let ended_at = *self.ended_at.get_or_insert(now);
        if self.bottom() != Screen::Playing || now >= ended_at + LAST_MOMENTS {
            self.move_match_to(Screen::Results, state);
        }
    }

    fn follow_end_of_session(&mut self, state: &mut AppState, now: Instant) {
        let Some(game) = &state.game else { return };
        let Some(summary) = &game.summary else { return };
        if summary.other_mods.is_some() {
            return self.move_match_to(Screen::OtherMods, state);
        }
        if has_outcome(summary) {
            return self.await_results(state, now);
        }
        if !self.started_from.is_empty()
            && let Some(cause) = why_it_never_began(summary)
        {
            self.return_with_cause(cause, state);
        } else {
            self.move_match_to(Screen::Results, state);
        }
    }

    /// Leaves a match that never began, for the screen that started it.
    fn return_with_cause(&mut self, cause: String, state: &mut AppState) {
        let Some(game) = &state.game else { return };
        let is_key_changed = has_refused_announced_key(game);
        self.failed_join = game.attempt.clone();
        state.leave_match();
        self.return_to_start(state);
        if is_key_changed {
            self.open(Screen::ChangedKey, state);
        } else {
            state.message = Some(StatusMessage::error(cause));
        }
    }

    fn return_to_start(&mut self, state: &mut AppState) {
        let mut screens = self.started_from.clone();
        screens.retain(|&screen| screen != Screen::ChangedKey);
        if screens.is_empty() {
            screens.push(Screen::MainMenu);
        }
        self.replace(screens, state);
    }
}

/// Whether a guest's session has ended between matches, with nothing wrong.
pub fn is_lobby_closed(summary: &Summary) -> bool {
    summary.world.is_none() && summary.failures.is_empty() && !summary.status.is_host
}

/// `None` if it did begin, or nothing says why not.
fn why_it_never_began(summary: &Summary) -> Option<String> {
    if summary.world.is_some() {
        return None;
    }
    match summary.failures.first() {
        Some(failure) => Some(as_sentence(&failure.to_string())),
        None => is_lobby_closed(summary).then(|| LOBBY_CLOSED.into()),
    }
}

fn has_outcome(summary: &Summary) -> bool {
    summary.world.as_ref().and_then(World::outcome).is_some()
}

fn has_refused_announced_key(game: &LiveMatch) -> bool {
    let Some(listed) = game.attempt.as_ref().and_then(|attempt| attempt.listed.as_ref()) else {
        return false;
    };
    game.refused_key() == Some(listed.fingerprint)
}

/// Going from screen to screen.
impl Session<'_> {
    /// The screen to show.
    pub fn screen(&self) -> Screen {
        self.memory.navigation.top()
    }

    /// Whether this is the first time that the screen is shown since the player came to it.
    pub fn is_new_screen(&self) -> bool {
        self.memory.is_new_screen
    }

    /// Whether `screen` is shown, or lies under the one that is.
    pub fn is_open(&self, screen: Screen) -> bool {
        self.memory.navigation.screens.contains(&screen)
    }

    /// Lays `screen` over the present one, or goes back to it if it is open. A local match stands
    /// still under any screen but [`Screen::Chat`].
    pub fn open(&mut self, screen: Screen) {
        if screen == Screen::MainMenu {
            return self.leave();
        }
        let is_possible =
            !screen.is_opened_by_match() && (self.is_in_match() || !screen.needs_match());
        if is_possible || self.is_open(screen) {
            self.memory.navigation.open(screen, self.state);
        } else {
            let error =
                format!("the screen {screen:?} cannot be opened now: that is up to a match");
            self.state.warn(&Error::usage(error));
        }
    }

    /// Closes the present screen, if another lies under it.
    pub fn back(&mut self) {
        self.memory.navigation.back(self.state);
    }

    /// Leaves any match, and goes to the main menu. A host hands a running match to a guest.
    pub fn leave(&mut self) {
        self.memory.navigation.leave(self.state);
    }

    /// Whether the player is in a match, from connecting to it until they leave it.
    pub fn is_in_match(&self) -> bool {
        self.memory.navigation.bottom() != Screen::MainMenu
    }

    pub(super) fn game(&self) -> Option<&LiveMatch> {
        self.state.game.as_ref()
    }

    pub(super) fn request(&self, request: Request) {
        if let Some(game) = self.game() {
            game.request(request);
        }
    }
}
