//! Players who come to a machine that is in the match already, or leave it.

use super::Host;
use super::seat_state::Sitter;
use crate::peer::{Channel, PeerId};
use crate::players::{check_players, clean_players};
use crate::role::Context;
use crate::wire::ToGuest;
use crate::{LocalPlayer, Phase, Pilot};
use tickwright_sim::{Seat, Tick};

/// Whose players they are.
#[derive(Clone, Copy)]
enum Machine {
    Own,
    Guest(PeerId),
}

impl Host {
    /// The host's own players who have seats.
    pub fn own_players(&self) -> Vec<LocalPlayer> {
        let mut players = self.options.players();
        players.truncate(self.own_seats.len());
        players
    }

    pub(super) fn change_own_players(&mut self, context: &mut Context, players: Vec<LocalPlayer>) {
        if self.own_seats.is_empty() {
            return;
        }
        if let Err(refusal) = check_players(&*self.program, &players) {
            return context.warn(refusal.to_string());
        }
        let players = clean_players(players);
        let is_bot = self.options.pilot() != Pilot::Person;
        let sitters = Sitter::all(self.options.identity, &players, is_bot);

        self.own_seats = self.reseat(context, Machine::Own, &sitters, self.own_seats.clone());
        if let Some(unseated) = self.first_unseated(&players, &self.own_seats) {
            context.warn(unseated);
        }
        self.options.set_players(players);
    }

    pub(super) fn change_guests_players(
        &mut self,
        context: &mut Context,
        peer: PeerId,
        players: Vec<LocalPlayer>,
    ) {
        if let Err(refusal) = check_players(&*self.program, &players) {
            return context.send(peer, Channel::Control, &ToGuest::Declined(refusal.to_string()));
        }
        let member = &self.members[&peer];
        let players = clean_players(players);
        let sitters = Sitter::all(Some(member.player), &players, member.is_bot);

        let seats = self.reseat(context, Machine::Guest(peer), &sitters, member.seats.clone());
        if let Some(unseated) = self.first_unseated(&players, &seats) {
            context.send(peer, Channel::Control, &ToGuest::Declined(unseated));
        }
        let member = self.members.get_mut(&peer).expect("the caller checked");
        if seats != member.seats {
            context.send(peer, Channel::Control, &ToGuest::Seated(member.round, seats.clone()));
        }
        member.seats = seats;
        // In a running match nobody gives up a seat, so each still needs its player.
        let stayers = member.players.iter().take(member.seats.len()).skip(players.len()).cloned();
        member.players = players.iter().cloned().chain(stayers).collect();
    }

    /// What to tell a machine that has more players than seats.
    fn first_unseated(&self, players: &[LocalPlayer], seats: &[Seat]) -> Option<String> {
        let player = players.get(seats.len())?;
        (self.phase < Phase::Closing).then(|| format!("There is no free seat for {}", player.name))
    }

    /// Fits the `seats` that a machine has to its players, as far as the phase allows.
    fn reseat(
        &mut self,
        context: &mut Context,
        machine: Machine,
        sitters: &[Sitter],
        mut seats: Vec<Seat>,
    ) -> Vec<Seat> {
        if self.phase >= Phase::Closing {
            return seats;
        }
        if self.phase == Phase::Lobby {
            for seat in seats.split_off(sitters.len().min(seats.len())) {
                self.give_up_seat(seat);
            }
            for (&seat, sitter) in seats.iter().zip(sitters) {
                self.hand_to(machine, seat, sitter);
            }
        }

        while let Some(sitter) = sitters.get(seats.len())
            && let Some(seat) = self.best_seat(sitter, &self.seats_closed_to(&seats))
        {
            self.hand_to(machine, seat, sitter);
            seats.push(seat);
            self.announce(context, format!("{} joined", sitter.player.name));
        }
        self.is_seating_stale = true;
        self.broadcast_roster(context);
        seats
    }

    /// The seats that a machine which has `own` cannot add. In the middle of an online match those
    /// include other teams', if that would show it their secrets.
    fn seats_closed_to(&self, own: &[Seat]) -> Vec<Seat> {
        let world = self.timeline.world();
        let team_of = |seat| self.program.team(world, seat);
        let keeps_to_its_teams = self.options.online
            && self.tick() > Tick(0)
            && self.program.replication().keeps_secrets();
        let is_closed = |&seat: &Seat| {
            let is_other_team = || own.iter().all(|&own| team_of(own) != team_of(seat));
            self.seats[seat.index()].has_person() || (keeps_to_its_teams && is_other_team())
        };
        world.seats().filter(is_closed).collect()
    }

    fn hand_to(&mut self, machine: Machine, seat: Seat, sitter: &Sitter) {
        let tick = self.tick();
        let state = &mut self.seats[seat.index()];
        match machine {
            Machine::Own => state.hand_to_own_player(seat, sitter, tick, &self.options),
            Machine::Guest(peer) => {
                state.reserve(peer, sitter, tick);
                state.hand_to_guest(&sitter.player.name);
            }
        }
    }

    fn give_up_seat(&mut self, seat: Seat) {
        let state = &mut self.seats[seat.index()];
        state.claim.release();
        if self.options.online {
            state.reopen();
        } else {
            state.hand_to_bot(seat, &self.options);
        }
    }
}
