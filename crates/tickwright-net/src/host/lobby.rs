//! Before the match: choosing seats, and saying when it may start.

use super::{Driver, Host, Place};
use crate::Phase;
use crate::local::Controls;
use crate::role::{Context, Lane, PeerId};
use crate::wire::{Readiness, ToGuest};
use tickwright_sim::Seat;

impl Host {
    /// Tells the guests who is ready, and returns whether the match can start.
    pub(super) fn tend_lobby(&mut self, context: &mut Context) -> bool {
        let seated = self.members.values().filter_map(|member| Some((member.seat?, member.agrees)));
        let readiness = Readiness {
            unready: seated.clone().filter(|(_, agrees)| !agrees).map(|(seat, _)| seat).collect(),
            leader: self.own_seat.or(seated.map(|(seat, _)| seat).next()),
        };
        if readiness != self.readiness {
            self.broadcast(context, &ToGuest::Lobby(readiness.clone()));
            self.readiness = readiness;
        }
        self.readiness.unready.is_empty()
            && self.places.iter().all(|place| !matches!(place.driver, Driver::Open))
    }

    pub(super) fn fill_with_bots(&mut self, context: &mut Context) {
        for (seat, place) in (0..).map(Seat).zip(&mut self.places) {
            if matches!(place.driver, Driver::Open) && place.holder.is_none() {
                place.hand_to_bot(seat, &self.options);
            }
        }
        self.broadcast(context, &ToGuest::Roster(self.roster()));
    }

    /// Moves a guest, or else the host's own player, to a seat that no person has.
    pub(super) fn sit(&mut self, context: &mut Context, peer: Option<PeerId>, to: Seat) {
        let is_free = |place: &Place| {
            let is_taken = place.holder.is_some() || matches!(place.driver, Driver::Local(_));
            !is_taken && place.claim.held_until.is_none()
        };
        let seat = match peer.and_then(|peer| self.members.get_mut(&peer)) {
            Some(member) if !member.ready => return,
            Some(member) => &mut member.seat,
            None => &mut self.own_seat,
        };
        let may_move =
            self.phase == Phase::Lobby && self.places.get(to.index()).is_some_and(is_free);
        let Some(from) = seat.filter(|_| may_move) else { return };
        *seat = Some(to);
        self.places.swap(from.index(), to.index());
        self.places[from.index()].free();
        // What bots have done to a seat stays done, whoever moves there.
        let bot_ticks = self.places[from.index()].claim.bot_ticks;
        let was_bot_piloted = self.places[from.index()].claim.info.bot_piloted;
        self.places[to.index()].claim.inherit(bot_ticks, was_bot_piloted);
        self.is_seating_stale = true;
        for seat in [from, to] {
            let place = &mut self.places[seat.index()];
            place.changed_hands = true;
            match (&mut place.driver, &self.options.player) {
                (Driver::Bot(_), _) => place.hand_to_bot(seat, &self.options),
                (Driver::Local(controls), Some((_, pilot))) => {
                    *controls = Controls::new(*pilot, seat, self.options.skill)
                }
                _ => {}
            }
        }
        peer.into_iter().for_each(|peer| context.send(peer, Lane::Control, &ToGuest::Seated(to)));
        self.broadcast(context, &ToGuest::Roster(self.roster()));
    }
}
