//! A host's say in who plays.

use super::Session;
use crate::devtools::console::path_of;
use std::fmt;
use tickwright_net::tunnel::{Path, is_tunnelled};
use tickwright_net::{GuestInfo, Moderate, Request, Status};
use tickwright_sim::Seat;

/// Who has come to a host.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Guests {
    /// Those who are in the match.
    pub present: Vec<Guest>,
    /// Strangers who wait to be [let in](Session::admit), in order of arrival.
    pub waiting: Vec<Guest>,
    /// Those who have gone, and whose seats are kept.
    pub absent: Vec<AbsentPlayer>,
}

/// One machine that has joined, or asks to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Guest {
    /// What tells it from the others.
    pub id: GuestId,
    /// The name of its player.
    pub name: String,
    /// Its players' seats, or those that they would get. A spectator has none.
    pub seats: Vec<Seat>,
    /// How it reaches the host, once that is known.
    pub route: Option<Route>,
}

/// Names one [`Guest`], and no other of its match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GuestId(u64);

/// A player who is away, and whose seat is kept.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AbsentPlayer {
    /// Their name.
    pub name: String,
    /// Their seat.
    pub seat: Seat,
}

/// How a guest's packets reach its host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Route {
    /// With no machine of ours between.
    Direct,
    /// Through the relay.
    Relayed,
}

impl fmt::Display for Route {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Direct => "direct",
            Self::Relayed => "relayed",
        })
    }
}

fn route(path: Path) -> Route {
    match path {
        Path::Direct => Route::Direct,
        Path::Relayed => Route::Relayed,
    }
}

pub fn route_of_guest(status: &Status, guest: &GuestInfo) -> Option<Route> {
    path_of(status, guest).map(route)
}

/// How a guest reaches its host, while it does.
pub fn own_route(status: &Status) -> Option<Route> {
    if status.is_host || status.outage.is_some() {
        return None;
    }
    if is_tunnelled(status.host_address?) {
        status.host_path.map(route)
    } else {
        Some(Route::Direct)
    }
}

/// A host's guests.
impl Session<'_> {
    /// `None` unless this machine hosts a match that others can join.
    pub fn guests(&self) -> Option<Guests> {
        let status = self.game()?.status();
        let moderation = status.moderation.as_ref()?;
        let guest = |info: &GuestInfo| Guest {
            id: GuestId(info.number),
            name: info.name.clone(),
            seats: info.seats.clone(),
            route: route_of_guest(status, info),
        };
        let mut absent = Vec::new();
        for held in &moderation.held {
            absent.push(AbsentPlayer { name: held.name.clone(), seat: held.seat });
        }
        Some(Guests {
            present: moderation.guests.iter().map(guest).collect(),
            waiting: moderation.waiting.iter().map(guest).collect(),
            absent,
        })
    }

    /// Lets in a guest who waits.
    pub fn admit(&mut self, guest: GuestId) {
        self.request(Request::Moderate(Moderate::Admit(guest.0)));
    }

    /// Sends a guest away, who may come again.
    pub fn kick(&mut self, guest: GuestId) {
        self.request(Request::Moderate(Moderate::Kick(guest.0)));
    }

    /// Sends a guest away for as long as the match lasts.
    pub fn ban(&mut self, guest: GuestId) {
        self.request(Request::Moderate(Moderate::Ban(guest.0)));
    }

    /// Lets others have an absent player's seat.
    pub fn free_seat(&mut self, seat: Seat) {
        self.request(Request::Moderate(Moderate::Free(seat)));
    }
}
