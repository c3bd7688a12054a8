//! A guest's way from one match to the next, or to a match that was edited in its lobby.

use super::{Guest, GuestMode};
use crate::role::{Context, Role};
use crate::succession::Term;
use crate::wire::ToHost;
use crate::{EndedMatch, Timeline};

impl Guest {
    /// Whether it stays with its host when this match is over.
    pub fn expects_next_match(&self) -> bool {
        self.options.stays && self.lobby.lasts
    }

    /// Call it when the last tick is reached.
    pub(super) fn conclude_match(&mut self, context: &mut Context) {
        if self.expects_next_match() {
            self.report_end(context);
            self.send_if_joined(context, &ToHost::Finished);
        } else {
            self.leave(context);
        }
    }

    fn report_end(&mut self, context: &mut Context) {
        if self.awaits_next_match {
            return;
        }
        self.awaits_next_match = true;
        if self.mode.has_begun()
            && let Some(timeline) = self.timeline()
        {
            let status = &self.status();
            context.observer.ended(&EndedMatch { status, timeline, shown: Some(timeline) });
        }
    }

    /// Whether a welcome with this term is to another world than the one that we have been in.
    pub(super) fn is_other_round(&self, term: Term) -> bool {
        let ours = self.provisions.term;
        !self.is_joining() && (term.round != ours.round || term.match_id != ours.match_id)
    }

    /// Forgets the world that we have been in, and returns its timeline. One who was cut off learns
    /// only now that its match is over.
    pub(super) fn leave_round(&mut self, context: &mut Context, next: Term) -> Option<Timeline> {
        self.report_end(context);
        self.awaits_next_match = false;
        self.results = None;
        self.end.take_if(|(round, _)| *round != next.tag());
        // A successor has heard of no loadouts.
        self.has_other_players = true;
        self.provisions.plan = None;
        self.provisions.world = None;

        self.match_info = self.match_info.take().filter(|info| info.id == next.match_id);
        if let Some(info) = self.next_match_info.take()
            && info.id == next.match_id
        {
            context.observer.described(&info);
            self.match_info = Some(info);
        }

        match std::mem::replace(&mut self.mode, GuestMode::Joining) {
            GuestMode::Joining => None,
            GuestMode::Frames(client) => Some(client.timeline),
            GuestMode::Snapshots(client) => Some(client.timeline),
        }
    }
}
