//! Who gets which seat.

use super::seat_state::{Claim, InputSource, SeatState};
use super::{Host, HostOptions};
use crate::controls::Controls;
use crate::text::clean_name;
use crate::wire::Hello;
use crate::{MatchInfo, Pilot, PlayerId, Refusal};
use std::cmp::Reverse;
use std::time::Duration;
use tickwright_sim::{Occupant, Seat, World};

const MAX_SPECTATORS: usize = 64;

/// How a seat suits a guest, the best first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Own,
    /// It is open and had the guest's name, in a saved world that does not say whose its seats are.
    SameName,
    Open,
    /// A bot plays it, and it is nobody's.
    Bot,
    /// Its hold has run out, but its player may still come back.
    Abandoned,
}

/// What speaks against a seat for the host's own player, the weightiest first.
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

/// The seats of a match that goes on from `world`, and which of them is the host's own.
pub fn initial_seats(
    world: &World,
    saved: &MatchInfo,
    options: &HostOptions,
) -> (Vec<SeatState>, Option<Seat>) {
    let mut seats = Vec::new();
    for (seat, info) in world.seats().zip(&saved.seats) {
        let was_a_bots = info.owner.is_none() && *world.occupant(seat) == Occupant::Bot;
        let bot_ticks = if was_a_bots { world.tick().0 } else { 0 };
        seats.push(SeatState::open(Claim { info: info.clone(), bot_ticks, ..Claim::default() }));
    }

    let own_seat = seat_own_player(world, &mut seats, options);
    seat_bots(world, &mut seats, own_seat, options);
    for (seat, state) in world.seats().zip(&mut seats) {
        state.changed_hands = *world.occupant(seat) != state.occupant;
    }
    (seats, own_seat)
}

fn seat_own_player(world: &World, seats: &mut [SeatState], options: &HostOptions) -> Option<Seat> {
    let (name, pilot) = options.player.as_ref()?;
    let name = clean_name(name);
    let occupant = Occupant::Player(name.as_str().into());
    let drawbacks = |&seat: &Seat| {
        let claim = &seats[seat.index()].claim;
        Drawbacks {
            is_not_former: options.former_seat != Some(seat),
            is_not_own: !options.identity.is_some_and(|player| claim.is_owned_by(player)),
            owner_may_come: claim.has_owner() && options.online,
            had_other_name: *world.occupant(seat) != occupant,
            has_owner: claim.has_owner(),
        }
    };
    let seat = world.seats().min_by_key(drawbacks).unwrap_or(Seat(0));

    let state = &mut seats[seat.index()];
    state.source = InputSource::Local(Controls::new(*pilot, seat, options.skill));
    state.occupant = occupant;
    state.claim.assign(options.identity, &name, *pilot != Pilot::Person);
    Some(seat)
}

/// Bots take the last seats, but those of people only if no others are left.
fn seat_bots(
    world: &World,
    seats: &mut [SeatState],
    own_seat: Option<Seat>,
    options: &HostOptions,
) {
    let mut candidates: Vec<Seat> = world.seats().filter(|&seat| Some(seat) != own_seat).collect();
    candidates.sort_by_key(|&seat| {
        let has_owner = seats[seat.index()].claim.has_owner();
        let had_player = matches!(world.occupant(seat), Occupant::Player(_));
        (has_owner, had_player, Reverse(seat))
    });
    for seat in candidates.into_iter().take(options.bots.into()) {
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

    /// The seat for a guest, or `None` for a spectator.
    pub(super) fn choose_seat(
        &self,
        now: Duration,
        hello: &Hello,
    ) -> Result<Option<Seat>, Refusal> {
        if hello.spectate {
            let spectators = self.members.values().filter(|member| member.seat.is_none()).count();
            if spectators >= MAX_SPECTATORS {
                return Err(Refusal::TooManySpectators);
            }
            return Ok(None);
        }

        let occupant = Occupant::Player(clean_name(&hello.name).into());
        // A host and a guest with one home folder are one player, who has two seats.
        if let Some(seat) = self.known_peer(hello).and_then(|peer| peer.seat)
            && seat.index() < self.seats.len()
            && self.fit(seat, hello.player, &occupant) == Some(Fit::Own)
        {
            return Ok(Some(seat));
        }
        let with_fit = |seat| Some((self.fit(seat, hello.player, &occupant)?, seat));
        if let Some((_, seat)) = self.timeline.world().seats().filter_map(with_fit).min() {
            return Ok(Some(seat));
        }

        match self.seats.iter().filter_map(|state| state.claim.held_until).min() {
            Some(first_free_at) => {
                let minutes = first_free_at.saturating_sub(now).as_secs().div_ceil(60);
                Err(Refusal::SeatsHeld { minutes })
            }
            None => Err(Refusal::SeatsTaken),
        }
    }

    /// `None` if this player cannot have the seat.
    fn fit(&self, seat: Seat, player: PlayerId, occupant: &Occupant) -> Option<Fit> {
        let state = &self.seats[seat.index()];
        if state.claim.is_owned_by(player) && !state.is_local() {
            Some(Fit::Own)
        } else if state.has_person() || state.claim.is_held() {
            None
        } else if state.claim.has_owner() {
            Some(Fit::Abandoned)
        } else if !state.is_open() {
            Some(Fit::Bot)
        } else if self.timeline.world().occupant(seat) == occupant {
            Some(Fit::SameName)
        } else {
            Some(Fit::Open)
        }
    }
}
