//! What players say, to everyone or to their team.

use super::Host;
use crate::Notice;
use crate::peer::Channel;
use crate::role::Context;
use crate::text::{clean_line, clean_name};
use crate::wire::ToGuest;
use tickwright_sim::Seat;

impl Host {
    pub(super) fn chat(&self, context: &mut Context, name: String, text: &str) {
        let text = clean_line(text);
        if !text.is_empty() {
            let message = ToGuest::Chat { name: name.clone(), text: text.clone(), is_team: false };
            self.broadcast(context, &message);
            context.observer.notice(Notice::Chat { name, text, is_team: false });
        }
    }

    /// It reaches each machine that has a seat in the team of `seat`. With `None` it reaches those
    /// that have no seat.
    pub(super) fn team_chat(
        &self,
        context: &mut Context,
        name: String,
        seat: Option<Seat>,
        text: &str,
    ) {
        let text = clean_line(text);
        if text.is_empty() {
            return;
        }
        let team_of = |seat| self.program.team(self.timeline.world(), seat);
        let team = seat.map(team_of);
        let hears = |seats: &[Seat]| match team {
            Some(team) => seats.iter().any(|&seat| team_of(seat) == team),
            None => seats.is_empty(),
        };

        let message = ToGuest::Chat { name: name.clone(), text: text.clone(), is_team: true };
        for (&peer, member) in &self.members {
            if hears(&member.seats) {
                context.send(peer, Channel::Control, &message);
            }
        }
        if hears(&self.own_seats) {
            context.observer.notice(Notice::Chat { name, text, is_team: true });
        }
    }

    /// The name of the player at this place among the host's own.
    pub(super) fn own_name(&self, player: usize) -> String {
        match (self.options.players().get(player), &self.options.as_guest) {
            (Some(player), _) => clean_name(&player.name),
            (None, Some(spectator)) => clean_name(&spectator.name),
            (None, None) => "Host".into(),
        }
    }
}
