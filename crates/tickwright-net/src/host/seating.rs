//! Who gets which seat.

use super::seat_state::{Claim, SeatState, Sitter};
use super::{Host, HostOptions};
use crate::players::clean_players;
use crate::wire::Hello;
use crate::{MatchInfo, Pilot, Refusal};
use std::cmp::Reverse;
use std::time::Duration;
use tickwright_sim::{Occupant, Seat, World};

const MAX_SPECTATORS: usize = 64;

/// How a seat suits a player, the best first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Own,
    /// It is theirs, and another connection with their key has it.
    OwnInUse,
    /// It is open and had the guest's name, in a saved world that does not say whose its seats are.
    SameName,
    Open,
    /// A bot plays it, and it is nobody's.
    Bot,
    /// Its hold has run out, but its player may still come back.
    Abandoned,
}

/// What speaks against a seat for one of the host's own players, the weightiest first.
///
/// Whoever has the file can always play: in a seat that is nobody's, or else in another's.
/// Offline nobody else can come for a seat, so one that had their name will do first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Drawbacks {
    is_not_former: bool,
    is_not_own: bool,
    owner_may_come: bool,
    had_other_name: bool,
    has_owner: bool,
}

/// The seats of a match that goes on from `world`, and which of them the host's own players have.
pub fn initial_seats(
    world: &World,
    saved: &MatchInfo,
    options: &HostOptions,
) -> (Vec<SeatState>, Vec<Seat>) {
    let mut seats = Vec::new();
    for (seat, info) in world.seats().zip(&saved.seats) {
        let was_a_bots = info.owner.is_none() && *world.occupant(seat) == Occupant::Bot;
        let bot_ticks = if was_a_bots { world.tick().0 } else { 0 };
        seats.push(SeatState::open(Claim { info: info.clone(), bot_ticks, ..Claim::default() }));
    }

    let players = clean_players(options.players());
    let mut own_seats = Vec::new();
    for sitter in Sitter::all(options.identity, &players, options.pilot() != Pilot::Person) {
        own_seats.extend(seat_own_player(world, &mut seats, &sitter, options));
    }
    seat_bots(world, &mut seats, options.bots, options);
    for (seat, state) in world.seats().zip(&mut seats) {
        state.changed_hands =
            *world.occupant(seat) != state.occupant || state.claim.loadout.is_some();
    }
    (seats, own_seats)
}

fn seat_own_player(
    world: &World,
    seats: &mut [SeatState],
    sitter: &Sitter,
    options: &HostOptions,
) -> Option<Seat> {
    let occupant = sitter.occupant();
    let former_seat = options.former_seats.get(usize::from(sitter.place));
    let drawbacks = |seat: &Seat| {
        let claim = &seats[seat.index()].claim;
        Drawbacks {
            is_not_former: former_seat != Some(seat),
            is_not_own: !claim.belongs_to(sitter),
            owner_may_come: claim.has_owner() && options.online,
            had_other_name: *world.occupant(*seat) != occupant,
            has_owner: claim.has_owner(),
        }
    };
    let free_seats = world.seats().filter(|seat| !seats[seat.index()].is_local());
    let seat = free_seats.min_by_key(drawbacks)?;

    seats[seat.index()].hand_to_own_player(seat, sitter, world.tick(), options);
    Some(seat)
}

/// Bots take the last seats, but those of people only if no others are left.
pub fn seat_bots(world: &World, seats: &mut [SeatState], count: u16, options: &HostOptions) {
    let mut candidates: Vec<Seat> =
        world.seats().filter(|seat| !seats[seat.index()].has_person()).collect();
    candidates.sort_by_key(|&seat| {
        let has_owner = seats[seat.index()].claim.has_owner();
        let had_player = matches!(world.occupant(seat), Occupant::Player(_));
        (has_owner, had_player, Reverse(seat))
    });
    for seat in candidates.into_iter().take(count.into()) {
        seats[seat.index()].hand_to_bot(seat, options);
    }
}

impl Host {
    /// Starts the wait for the players of a saved match.
    pub(super) fn hold_saved_seats(&mut self, now: Duration) {
        for state in &mut self.seats {
            if state.claim.has_owner() && !state.has_person() {
                state.claim.hold(now);
            }
        }
    }

    /// A seat whose time is up is still its player's until somebody else takes it.
    pub(super) fn end_holds(&mut self, now: Duration) {
        for state in &mut self.seats {
            if state.claim.held_until.is_some_and(|until| until <= now) {
                state.claim.held_until = None;
                self.is_seating_stale = true;
            }
        }
    }

    /// A seat for each of a guest's players, or none for a spectator. One that is coming back makes do
    /// with fewer.
    pub(super) fn choose_seats(&self, now: Duration, hello: &Hello) -> Result<Vec<Seat>, Refusal> {
        if hello.spectate {
            let spectators = self.members.values().filter(|member| member.is_spectator()).count();
            if spectators >= MAX_SPECTATORS {
                return Err(Refusal::TooManySpectators);
            }
            return Ok(Vec::new());
        }

        let players = clean_players(hello.players());
        let sitters = Sitter::all(Some(hello.player), &players, hello.is_bot);
        let mut seats = Vec::new();
        // A host and a guest with one home folder are one player, who has two seats.
        if let Some(seat) = self.known_peer(hello).and_then(|peer| peer.seat)
            && seat.index() < self.seats.len()
            && matches!(self.fit(seat, &sitters[0]), Some(Fit::Own | Fit::OwnInUse))
        {
            seats.push(seat);
        }
        while let Some(sitter) = sitters.get(seats.len())
            && let Some(seat) = self.best_seat(sitter, &seats)
        {
            seats.push(seat);
        }

        if seats.is_empty() {
            return Err(self.why_there_is_no_seat(now));
        }
        if seats.len() < players.len() && hello.resume.is_none() {
            return Err(Refusal::TooFewSeats { wanted: players.len(), free: seats.len() });
        }

        // Only a player displaces an older connection, and never a session that tries by itself.
        let mut holders =
            seats.iter().filter_map(|seat| self.members.get(&self.seats[seat.index()].holder?));
        if hello.resume.is_some()
            && holders.any(|holder| holder.standby.session != hello.standby.session)
        {
            return Err(Refusal::JoinedElsewhere);
        }
        Ok(seats)
    }

    fn why_there_is_no_seat(&self, now: Duration) -> Refusal {
        match self.seats.iter().filter_map(|state| state.claim.held_until).min() {
            Some(first_free_at) => {
                let minutes = first_free_at.saturating_sub(now).as_secs().div_ceil(60);
                Refusal::SeatsHeld { minutes }
            }
            None => Refusal::SeatsTaken,
        }
    }

    /// The seat that suits a player best, of those that are not `taken`.
    pub(super) fn best_seat(&self, sitter: &Sitter, taken: &[Seat]) -> Option<Seat> {
        let untaken = self.timeline.world().seats().filter(|seat| !taken.contains(seat));
        let (_, seat) = untaken.filter_map(|seat| Some((self.fit(seat, sitter)?, seat))).min()?;
        Some(seat)
    }

    /// `None` if this player cannot have the seat.
    fn fit(&self, seat: Seat, sitter: &Sitter) -> Option<Fit> {
        let state = &self.seats[seat.index()];
        if state.claim.belongs_to(sitter) && !state.is_local() {
            Some(if state.holder.is_some() { Fit::OwnInUse } else { Fit::Own })
        } else if state.has_person() || state.claim.is_held() {
            None
        } else if state.claim.has_owner() {
            Some(Fit::Abandoned)
        } else if !state.is_open() {
            Some(Fit::Bot)
        } else if *self.timeline.world().occupant(seat) == sitter.occupant() {
            Some(Fit::SameName)
        } else {
            Some(Fit::Open)
        }
    }
}
