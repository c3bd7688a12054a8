//! Before the match: choosing seats, and saying when it may start.

use super::Host;
use super::seat_state::InputSource;
use crate::Phase;
use crate::controls::Controls;
use crate::peer::{Channel, PeerId};
use crate::role::Context;
use crate::wire::{LobbyState, ToGuest};
use tickwright_sim::Seat;

impl Host {
    /// Tells the guests who is ready and who leads, if that has changed.
    pub(super) fn publish_lobby(&mut self, context: &mut Context) {
        let unready_members = self.members.values().filter(|member| !member.is_ready);
        let first_guests_seat = self.members.values().find_map(|member| member.seat);
        let lobby = LobbyState {
            unready: unready_members.filter_map(|member| member.seat).collect(),
            leader: self.own_seat.or(first_guests_seat),
        };
        if lobby != self.lobby {
            self.broadcast(context, &ToGuest::Lobby(lobby.clone()));
            self.lobby = lobby;
        }
    }

    pub(super) fn can_start(&self) -> bool {
        self.lobby.unready.is_empty() && !self.seats.iter().any(|state| state.is_open())
    }

    pub(super) fn fill_with_bots(&mut self, context: &mut Context) {
        for (seat, state) in self.timeline.world().seats().zip(&mut self.seats) {
            if state.is_open() && state.holder.is_none() {
                state.hand_to_bot(seat, &self.options);
            }
        }
        self.broadcast_roster(context);
    }

    pub(super) fn move_own_player(&mut self, context: &mut Context, to: Seat) {
        if let Some(from) = self.own_seat
            && self.may_move_to(to)
        {
            self.own_seat = Some(to);
            self.swap_seats(from, to);
            self.broadcast_roster(context);
        }
    }

    pub(super) fn move_guest(&mut self, context: &mut Context, peer: PeerId, to: Seat) {
        if self.may_move_to(to)
            && let Some(member) = self.members.get_mut(&peer)
            && member.has_loaded
            && let Some(from) = member.seat
        {
            member.seat = Some(to);
            self.swap_seats(from, to);
            context.send(peer, Channel::Control, &ToGuest::Seated(to));
            self.broadcast_roster(context);
        }
    }

    /// In the lobby, a player can move to any seat that no person has or is kept.
    fn may_move_to(&self, seat: Seat) -> bool {
        let Some(state) = self.seats.get(seat.index()) else { return false };
        self.phase == Phase::Lobby && !state.has_person() && !state.claim.is_held()
    }

    /// The player of `from` moves to `to`, and any bot that was there moves the other way.
    fn swap_seats(&mut self, from: Seat, to: Seat) {
        self.seats.swap(from.index(), to.index());
        let displaced = &mut self.seats[from.index()].claim;
        displaced.release();
        // What bots have done to a seat stays done, whoever moves there.
        let was_played_by_bots = displaced.info.bot_piloted || displaced.had_long_stand_in();
        self.seats[to.index()].claim.info.bot_piloted |= was_played_by_bots;
        self.is_seating_stale = true;

        // Controls are made for one seat.
        for seat in [from, to] {
            let state = &mut self.seats[seat.index()];
            state.changed_hands = true;
            match (&mut state.source, &self.options.player) {
                (InputSource::Bot(_), _) => state.hand_to_bot(seat, &self.options),
                (InputSource::Local(controls), Some((_, pilot))) => {
                    *controls = Controls::new(*pilot, seat, self.options.skill);
                }
                _ => {}
            }
        }
    }
}
