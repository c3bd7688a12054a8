//! A guest's part in choosing the next host.

use super::Follower;
use crate::migration::dialler::{EAGERLY, IDLY};
use crate::migration::election::{self, Candidacy, Tally};
use crate::migration::host_link::ORPHANED_AFTER;
use crate::peer::PeerId;
use crate::role::Context;
use crate::succession::{
    Campaign, Candidate, Contact, HostState, MAX_CANDIDATES, SessionId, Stance,
};
use crate::transport::Accepting;
use crate::wire::{Batch, Hello};
use std::time::Duration;

/// In a match with no more guests than this, each keeps a connection to the first candidate ready.
const MAX_GUESTS_FOR_STANDBY: u16 = 16;

impl Follower {
    pub(super) fn update_election(&mut self, context: &mut Context, elapsed: Duration) {
        context.accept(match self.host_state() {
            None => Accepting::Nobody,
            Some(_) if self.guest.options.standby.stays_on_loopback => Accepting::Loopback,
            Some(_) => Accepting::Anybody,
        });
        let is_uneasy = self.link.is_uneasy();
        let wanted = self.candidates_to_reach(is_uneasy);
        self.candidates.maintain(context, &wanted, if is_uneasy { EAGERLY } else { IDLY });

        let choice = self.choose(context.now);
        self.candidates.vote_for(context, choice);
        if choice == Some(self.session()) && !self.is_halted() {
            self.count_votes(context.now, elapsed);
        } else {
            self.candidacy.stand_back();
        }
        let term = self.guest.provisions.term;
        if is_uneasy || self.candidates.has_voted() {
            self.candidates.send_ballots(context, term, self.guest.position());
            self.candidates
                .send_frames(context, term, |position| self.guest.frames_after(position));
        } else {
            self.candidacy = Candidacy::default();
        }

        // It is told also while we back another, or a better candidate could never be found.
        let stance = self.campaign().map_or(Stance::Following, Stance::Campaigning);
        let state = self.guest.provisions.plan.as_ref().and_then(|plan| plan.state.as_ref());
        self.voters.answer(context, term, stance, |hello| knows(state, hello));
    }

    fn candidates_to_reach(&self, is_uneasy: bool) -> Vec<(Candidate, Contact)> {
        let mut candidates = Vec::new();
        candidates.extend(self.link.goodbye.map(|goodbye| goodbye.handover.successor));
        match self.plan() {
            Some(plan) if is_uneasy => {
                candidates.extend(plan.candidates.iter().take(MAX_CANDIDATES))
            }
            Some(plan) if plan.voter_count <= MAX_GUESTS_FOR_STANDBY => {
                candidates.extend(plan.candidates.first());
            }
            _ => {}
        }

        let mut wanted = Vec::new();
        for candidate in candidates {
            let session = candidate.standby.session;
            let is_host = session == self.guest.provisions.term.host;
            if session != self.session()
                && !is_host
                && let Some(contact) = candidate.contact(self.link.address())
            {
                wanted.push((candidate, contact));
            }
        }
        wanted
    }

    fn named_successor(&self) -> Option<SessionId> {
        Some(self.link.goodbye?.handover.successor.standby.session)
    }

    /// Our own bid to be the next host, if we make one.
    fn campaign(&self) -> Option<Campaign> {
        self.host_state()?;
        let rank = self.plan()?.rank_of(self.session())? as u8;
        let position = self.guest.position();
        let is_named = self.named_successor() == Some(self.session());
        let may_stand = if self.guest.is_snapshot_client() {
            is_named
        } else {
            position.is_some() && (is_named || self.link.orphaned_for().is_some())
        };
        let position = if self.candidacy.has_quorum() { position } else { None };
        may_stand.then_some(Campaign { failures: self.candidacy.failures(), rank, position })
    }

    /// Whom we want for the next host; `None` while we stay with the present one, or know of none.
    fn choose(&self, now: Duration) -> Option<SessionId> {
        if self.link.goodbye.is_none() && self.link.orphaned_for().is_none() {
            return None;
        }
        let term = self.guest.provisions.term;
        if let Some(host) = election::find_host(now, term, &self.candidates) {
            return Some(host);
        }
        let own = self.campaign().map(|campaign| (self.session(), campaign));
        if let Some(named) = self.named_successor() {
            let is_standing = if named == self.session() {
                own.is_some()
            } else {
                self.link.orphaned_for().is_none() || self.hears_campaign_of(now, named)
            };
            if is_standing {
                return Some(named);
            }
        }
        self.link.orphaned_for()?;
        election::best_campaign(now, term, own, &self.candidates)
    }

    fn hears_campaign_of(&self, now: Duration, session: SessionId) -> bool {
        let link = self.candidates.iter().find(|link| link.session() == session);
        let standing = link.and_then(|link| link.standing(now));
        standing.is_some_and(|standing| matches!(standing.stance, Stance::Campaigning(_)))
    }

    fn count_votes(&mut self, now: Duration, elapsed: Duration) {
        let Some(state) = self.host_state() else { return };
        let term = self.guest.provisions.term;
        let confirmed = self.guest.position().map(|position| position.tick);
        let tally = Tally::count(
            now,
            self.session(),
            term,
            confirmed,
            state,
            &self.voters,
            &self.candidates,
        );

        let mut has_quorum = tally.has_quorum;
        if let Some(goodbye) = self.link.goodbye
            && self.named_successor() == Some(self.session())
        {
            let has_last_tick = match confirmed {
                Some(tick) => tick >= goodbye.handover.last,
                None => self.guest.provisions.world.is_some(),
            };
            if has_last_tick {
                self.is_elected = tally.is_ready_for_handover(now.saturating_sub(goodbye.at));
                return;
            }
            // We still need no majority, if the host goes before its last frames get through.
            has_quorum = confirmed.is_some() && self.link.silence() >= ORPHANED_AFTER;
        }
        self.candidacy.advance(elapsed, has_quorum, self.link.orphaned_for().unwrap_or_default());
        self.is_elected = self.candidacy.is_won(&tally) && !self.guest.has_frames_to_run();
    }

    /// Frames count only from a backer that had the same host, and only once we have enough backers.
    pub(super) fn take_frames(&mut self, context: &mut Context, peer: PeerId, batch: Batch) {
        if self.candidacy.has_quorum()
            && let Some(state) = self.host_state()
            && let Some((_, ballot)) =
                self.voters.get(peer).and_then(|link| link.vote(context.now, state))
            && ballot.backs
            && ballot.term == self.guest.provisions.term
            && ballot.position.is_some_and(|position| batch.last() <= position.tick)
            && self.guest.add_relayed_frames(batch).is_err()
        {
            self.voters.close(context, peer);
        }
    }
}

/// Whether this is the hello of a peer that our host has told us of.
fn knows(state: Option<&HostState>, hello: &Hello) -> bool {
    state.is_some_and(|state| {
        state.voters.iter().chain(&state.absent).any(|peer| hello.is_from(peer))
    })
}
