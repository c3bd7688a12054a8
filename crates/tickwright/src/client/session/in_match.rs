//! A match or a replay while it runs.

use super::Session;
use super::guests::{Route, own_route};
use super::screen::Screen;
use crate::client::text::file_stem;
use crate::client::widgets::StatusMessage;
use std::time::Duration;
use tickwright_net::{Phase, Request};
use tickwright_runtime::saves::save_match;
use tickwright_sim::{Seat, Tick};

/// How the player stands in their match. With no match, all of it is false or `None`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MatchStatus {
    /// Whether it has other machines, or could have.
    pub is_online: bool,
    /// Whether this machine hosts it, which can change.
    pub is_host: bool,
    /// Whether anyone at this machine has a seat.
    pub has_seat: bool,
    /// Whether time stands still.
    pub is_paused: bool,
    /// The last tick that is certain.
    pub tick: Tick,
    /// Set in a replay.
    pub playback: Option<Playback>,
    /// Whether [`Session::restart`] would do anything.
    pub can_restart: bool,
    /// Whether this is a host whose guests would play on if it left.
    pub can_hand_over: bool,
    /// Whether the player can [take any seat's view](Session::watch_seat).
    pub can_watch_seats: bool,
    /// The seat whose view they have taken.
    pub watched_seat: Option<Seat>,
    /// Whether the host's player has yet to let this guest in.
    pub awaits_admission: bool,
    /// The name of the player who is holding the match up.
    pub waiting_for: Option<String>,
    /// For how long a guest has been without its host.
    pub outage: Option<Duration>,
    /// How a guest reaches its host.
    pub route: Option<Route>,
}

/// The span and the speed of a replay.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Playback {
    /// Its first tick.
    pub first: Tick,
    /// Its last tick.
    pub last: Tick,
    /// Game seconds for each real one.
    pub speed: f32,
}

/// The running match.
impl Session<'_> {
    /// How the player stands in their match.
    pub fn status(&self) -> MatchStatus {
        let Some(game) = self.game() else { return MatchStatus::default() };
        let status = game.status();
        let playback = status.playhead.map(|playhead| Playback {
            first: playhead.first,
            last: playhead.last,
            speed: playhead.speed,
        });
        MatchStatus {
            is_online: self.memory.navigation.is_online,
            is_host: status.is_host,
            has_seat: status.seat.is_some(),
            is_paused: status.paused,
            tick: status.confirmed,
            playback,
            can_restart: status.is_host
                && self.state.launcher.config.lasts()
                && status.playhead.is_none()
                && status.phase == Phase::Playing,
            can_hand_over: status.can_hand_over,
            can_watch_seats: game.can_watch(),
            watched_seat: game.watched(),
            awaits_admission: status.awaits_admission,
            waiting_for: status.waiting_for.clone(),
            outage: status.outage.map(|outage| outage.length),
            route: own_route(status),
        }
    }

    /// Stops or restarts time in a local match or a replay.
    pub fn set_paused(&mut self, is_paused: bool) {
        self.request(Request::Pause(is_paused));
    }

    /// Gives the match up. A local one starts again, and a host takes everyone back to the lobby.
    pub fn restart(&mut self) {
        if self.status().can_restart {
            self.request(Request::Restart);
            self.memory.navigation.open(Screen::Playing, self.state);
        }
    }

    /// Has a host end the match for everyone, who then have to join anew.
    pub fn end_match(&mut self) {
        self.request(Request::EndMatch);
    }

    /// On [`Screen::Outage`]: goes on as the host, with bots in the other seats.
    pub fn play_on_alone(&mut self) {
        self.request(Request::PlayAlone);
    }

    /// Saves the match under a new name, which the [`message`](Self::message) then gives.
    pub fn save_match(&mut self) {
        let Some(game) = self.game() else { return };
        let Some(world) = game.confirmed_world() else { return };
        let match_info = game.status().match_info.as_deref();
        let home = &self.state.launcher.home;
        let message = match save_match(game.program.clone(), &world, match_info, None, home) {
            Ok(path) => StatusMessage::info(format!("Saved as {}", file_stem(&path))),
            Err(error) => StatusMessage::error(error),
        };
        self.memory.clear_cache();
        self.set_message(message);
    }

    /// Has a spectator or a replay show the match as that seat's player sees it, or with `None` as
    /// a spectator does.
    pub fn watch_seat(&mut self, seat: Option<Seat>) {
        if let Some(game) = &mut self.state.game {
            game.watch(seat);
        }
    }

    /// Jumps to a tick of a replay.
    pub fn seek(&mut self, tick: Tick) {
        self.request(Request::Seek(tick));
    }

    /// Has a replay play this many game seconds in each real one.
    pub fn set_speed(&mut self, speed: f32) {
        self.request(Request::Speed(speed));
    }
}
