//! Before the match: choosing seats, and saying when it may start.

use super::Host;
use super::member::Member;
use super::seat_state::{InputSource, SeatState};
use crate::controls::Controls;
use crate::peer::{Channel, PeerId};
use crate::role::Context;
use crate::wire::{LobbyState, ToGuest};
use crate::{LocalPlayer, Phase};
use std::sync::Arc;
use std::time::Duration;
use tickwright_sim::Seat;

/// How often the guests are told the pings. Each this many guests add another interval.
const PING_INTERVAL: Duration = Duration::from_secs(1);
const CROWD: u32 = 32;

impl Host {
    pub(super) fn lobby_state(&self) -> LobbyState {
        let mut unready = if self.is_ready { Vec::new() } else { self.own_seats.clone() };
        for member in self.members.values().filter(|member| !member.is_ready) {
            unready.extend(&member.seats);
        }
        let first_guests_seat = self.members.values().find_map(|member| member.seats.first());
        LobbyState {
            unready,
            leader: self.own_seats.first().or(first_guests_seat).copied(),
            choices: Arc::new(self.choices()),
            lasts: self.options.lasts,
        }
    }

    /// Tells the guests who is ready, who leads and what they will play, if that has changed.
    pub(super) fn publish_lobby(&mut self, context: &mut Context) {
        let lobby = self.lobby_state();
        if lobby != self.lobby {
            self.broadcast(context, &ToGuest::Lobby(lobby.clone()));
            self.lobby = lobby;
        }
    }

    pub(super) fn can_start(&self) -> bool {
        let is_pending = |member: &Member| {
            let is_reloading = member.has_joined && !member.has_loaded;
            !member.is_spectator() && (is_reloading || !member.wishes.is_empty())
        };
        self.lobby.unready.is_empty()
            && !self.seats.iter().any(|state| state.is_open())
            && !self.members.values().any(is_pending)
    }

    /// By seat, the round-trip time of each that a person has.
    pub(super) fn pings(&self) -> Vec<Option<Duration>> {
        let ping = |state: &SeatState| match state.holder {
            Some(peer) => Some(round_up_to_millis(self.members.get(&peer)?.quality.round_trip)),
            None => state.is_local().then_some(Duration::ZERO),
        };
        self.seats.iter().map(ping).collect()
    }

    pub(super) fn publish_pings(&mut self, context: &mut Context) {
        if context.now >= self.next_pings && !self.members.is_empty() {
            self.next_pings = context.now + PING_INTERVAL * (1 + self.members.len() as u32 / CROWD);
            let millis =
                |ping: Option<Duration>| Some(ping?.as_millis().try_into().unwrap_or(u16::MAX));
            self.broadcast(
                context,
                &ToGuest::Pings(self.pings().into_iter().map(millis).collect()),
            );
        }
    }

    /// Does what a member has asked for, if it has the world and has not asked too often.
    pub(super) fn grant_wishes(&mut self, context: &mut Context, peer: PeerId) {
        let Some(member) = self.members.get_mut(&peer) else { return };
        let is_no_change = |wished: &mut Vec<LocalPlayer>| {
            member.seats.is_empty()
                || (*wished == member.players && wished.len() == member.seats.len())
        };
        member.wishes.players.take_if(is_no_change);
        if member.wishes.is_empty()
            || !member.has_loaded
            || !member.chat_limit.try_take(context.now)
        {
            return;
        }

        let wishes = std::mem::take(&mut member.wishes);
        if let Some(players) = wishes.players {
            self.change_guests_players(context, peer, players);
        }
        if let Some(edit) = wishes.edit {
            self.edit_for_guest(context, peer, edit);
        }
        let Some(member) = self.members.get_mut(&peer) else { return };
        member.is_ready = wishes.is_ready.unwrap_or(member.is_ready);
        if wishes.starts && self.lobby.is_led_from(&member.seats) {
            member.is_ready = true;
            self.fill_with_bots(context);
        }
    }

    pub(super) fn grant_waiting_wishes(&mut self, context: &mut Context) {
        let wishing = self.members.iter().filter(|(_, member)| !member.wishes.is_empty());
        for peer in wishing.map(|(&peer, _)| peer).collect::<Vec<_>>() {
            self.grant_wishes(context, peer);
        }
    }

    pub(super) fn fill_with_bots(&mut self, context: &mut Context) {
        for (seat, state) in self.timeline.world().seats().zip(&mut self.seats) {
            if state.is_open() && state.holder.is_none() {
                state.hand_to_bot(seat, &self.options);
            }
        }
        self.broadcast_roster(context);
    }

    pub(super) fn move_own_player(&mut self, context: &mut Context, player: usize, to: Seat) {
        if let Some(&from) = self.own_seats.get(player)
            && self.may_move_to(to)
        {
            self.own_seats[player] = to;
            self.swap_seats(from, to);
            self.broadcast_roster(context);
        }
    }

    pub(super) fn move_guest(
        &mut self,
        context: &mut Context,
        peer: PeerId,
        player: usize,
        to: Seat,
    ) {
        if self.may_move_to(to)
            && let Some(member) = self.members.get_mut(&peer)
            && member.has_loaded
            && let Some(&from) = member.seats.get(player)
        {
            member.seats[player] = to;
            context.send(
                peer,
                Channel::Control,
                &ToGuest::Seated(member.round, member.seats.clone()),
            );
            self.swap_seats(from, to);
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

/// Rounding down would give a guest on a fast network a ping of zero, which marks the host's own.
fn round_up_to_millis(round_trip: Duration) -> Duration {
    Duration::from_millis(round_trip.as_nanos().div_ceil(1_000_000) as u64)
}
