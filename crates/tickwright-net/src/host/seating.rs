//! Who gets which seat.

use super::place::{Claim, Driver, Place};
use super::{Host, HostOptions};
use crate::local::Controls;
use crate::text::clean_name;
use crate::wire::Hello;
use crate::{MatchInfo, Pilot, PlayerId, SeatOwner};
use std::cmp::Reverse;
use std::time::Duration;
use tickwright_sim::{Occupant, Seat, TICK_RATE, World};

/// How long a seat is kept for a player who has left, or who has yet to come to a saved match.
pub const SEAT_HOLD: Duration = Duration::from_secs(10 * 60);
/// A bot that stands in for longer than this has had a hand in a person's result.
const STAND_IN_TICKS: u64 = 60 * TICK_RATE as u64;
const MAX_SPECTATORS: usize = 64;

/// How a seat suits a player, the best first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Own,
    /// In a saved world that does not say whose its seats are.
    Namesake,
    Open,
    Bots,
    /// Its player may still come back.
    Abandoned,
}

impl Claim {
    /// Takes on the past of the seat that its player moves to.
    pub fn inherit(&mut self, bot_ticks: u64, was_bot_piloted: bool) {
        self.info.bot_piloted |= was_bot_piloted || bot_ticks > STAND_IN_TICKS;
    }

    /// Counts a tick that one of the host's bots plays, and returns whether that changes `info`.
    pub fn count_bot_tick(&mut self) -> bool {
        self.bot_ticks += 1;
        let has_stood_in = self.info.owner.is_some() && self.bot_ticks > STAND_IN_TICKS;
        let is_news = has_stood_in && !self.info.bot_piloted;
        self.info.bot_piloted |= has_stood_in;
        is_news
    }
}

impl Place {
    pub fn is_owned_by(&self, player: PlayerId) -> bool {
        self.claim.info.owner.as_ref().is_some_and(|owner| owner.id == player)
    }

    /// Makes the seat this player's.
    pub fn assign(&mut self, player: Option<PlayerId>, name: &str, is_bot: bool) {
        self.claim.info.owner = player.map(|id| SeatOwner { id, name: name.into() });
        self.claim.info.bot_piloted |= is_bot || self.claim.bot_ticks > STAND_IN_TICKS;
        self.claim.held_until = None;
    }

    pub fn free(&mut self) {
        self.claim.info.owner = None;
        self.claim.before_newcomer = None;
        self.claim.held_until = None;
    }
}

/// The seats of a match that goes on from `world`, and which of them is the host's own.
pub fn first_places(
    world: &World,
    saved: &MatchInfo,
    options: &HostOptions,
) -> (Vec<Place>, Option<Seat>) {
    let mut places = Vec::new();
    for (seat, info) in world.seats().zip(&saved.seats) {
        let was_bots = info.owner.is_none() && *world.occupant(seat) == Occupant::Bot;
        let bot_ticks = if was_bots { world.tick().0 } else { 0 };
        let claim = Claim { info: info.clone(), bot_ticks, ..Claim::default() };
        let mut place = Place::open();
        place.claim = claim;
        places.push(place);
    }

    let mut own_seat = None;
    if let Some((name, pilot)) = &options.player {
        let name = clean_name(name);
        let seat = hosts_seat(world, &places, options, &name);
        let place = &mut places[seat.index()];
        place.driver = Driver::Local(Controls::new(*pilot, seat, options.skill));
        place.occupant = Occupant::Player(name.as_str().into());
        place.assign(options.identity, &name, *pilot != Pilot::Person);
        own_seat = Some(seat);
    }

    let mut for_bots: Vec<Seat> = world.seats().filter(|&seat| Some(seat) != own_seat).collect();
    for_bots.sort_by_key(|&seat| {
        let is_owned = places[seat.index()].claim.info.owner.is_some();
        (is_owned, matches!(world.occupant(seat), Occupant::Player(_)), Reverse(seat))
    });
    for seat in for_bots.into_iter().take(options.bots.into()) {
        places[seat.index()].hand_to_bot(seat, options);
    }
    for (seat, place) in world.seats().zip(&mut places) {
        place.changed_hands = *world.occupant(seat) != place.occupant;
    }
    (places, own_seat)
}

/// Whoever has the file can always play: in a seat that is nobody's, or else in another's.
/// Offline nobody else can come for a seat, so one that had their name will do first.
fn hosts_seat(world: &World, places: &[Place], options: &HostOptions, name: &str) -> Seat {
    let rank = |seat: &Seat| {
        let place = &places[seat.index()];
        let is_own = options.identity.is_some_and(|player| place.is_owned_by(player));
        let has_name = matches!(world.occupant(*seat), Occupant::Player(other) if **other == *name);
        let is_owned = place.claim.info.owner.is_some();
        (!is_own, is_owned && options.online, !has_name, is_owned)
    };
    world.seats().min_by_key(rank).unwrap_or(Seat(0))
}

impl Host {
    /// Starts the wait for the players of a saved match.
    pub(super) fn hold_saved_seats(&mut self, now: Duration) {
        for place in &mut self.places {
            let is_away = place.holder.is_none() && !matches!(place.driver, Driver::Local(_));
            if is_away && place.claim.info.owner.is_some() {
                place.claim.held_until = Some(now + SEAT_HOLD);
            }
        }
    }

    /// A seat whose time is up is still its player's until somebody else takes it.
    pub(super) fn end_holds(&mut self, now: Duration) {
        for place in &mut self.places {
            if place.claim.held_until.take_if(|until| *until <= now).is_some() {
                self.is_seating_stale = true;
            }
        }
    }

    /// The seat for a guest, or none for a spectator. An error is what to refuse it with.
    pub(super) fn choose_seat(&self, now: Duration, hello: &Hello) -> Result<Option<Seat>, String> {
        if hello.spectate {
            let watching = self.members.values().filter(|member| member.seat.is_none()).count();
            if watching >= MAX_SPECTATORS {
                return Err("it has no room for another spectator".into());
            }
            return Ok(None);
        }
        let name = Occupant::Player(clean_name(&hello.name).into());
        let seats = self.timeline.world().seats();
        let best =
            seats.filter_map(|seat| Some((self.fit(seat, hello.player, &name)?, seat))).min();
        if let Some((_, seat)) = best {
            return Ok(Some(seat));
        }
        match self.places.iter().filter_map(|place| place.claim.held_until).min() {
            Some(until) => Err(format!(
                "every seat is taken, or kept for a player who is away; one is free in {} minutes, or when the host frees it. You can watch with --spectate",
                until.saturating_sub(now).as_secs().div_ceil(60)
            )),
            None => Err("every seat is taken; you can watch with --spectate".into()),
        }
    }

    fn fit(&self, seat: Seat, player: PlayerId, name: &Occupant) -> Option<Fit> {
        let place = &self.places[seat.index()];
        if matches!(place.driver, Driver::Local(_)) {
            return None;
        }
        if place.is_owned_by(player) {
            return Some(Fit::Own);
        }
        if place.holder.is_some() || place.claim.held_until.is_some() {
            return None;
        }
        match place.driver {
            _ if place.claim.info.owner.is_some() => Some(Fit::Abandoned),
            Driver::Open if self.timeline.world().occupant(seat) == name => Some(Fit::Namesake),
            Driver::Open => Some(Fit::Open),
            _ => Some(Fit::Bots),
        }
    }
}
