//! Whom a guest backs as the next host, and when it has won itself.

use super::candidates::CandidateLinks;
use super::voters::VoterLinks;
use crate::succession::{Campaign, HostState, SessionId, Stance, Term};
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::time::Duration;
use tickwright_sim::Tick;

/// A candidate that has no majority after this long lets the next have a turn.
pub const TURN: Duration = Duration::from_secs(5);
/// How long a candidate with a majority waits for the guests that it has not heard from. One of them
/// may have confirmed a later tick.
const WAIT_FOR_SILENT: Duration = Duration::from_millis(1250);
/// How long it waits for one that it hears, but that has yet to back it or to send its frames.
const WAIT_FOR_SLOW: Duration = Duration::from_secs(4);
/// How long a successor that the host has named waits, so that bots need not stand in.
const WAIT_AFTER_GOODBYE: Duration = Duration::from_millis(250);

/// What orders the campaigns, the best first. Each peer reports its own, so all agree on the order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    term: Reverse<u32>,
    failures: u32,
    rank: u8,
    session: SessionId,
}

impl Merit {
    fn of(term: Term, campaign: Campaign, session: SessionId) -> Self {
        Self {
            term: Reverse(term.number),
            failures: campaign.failures,
            rank: campaign.rank,
            session,
        }
    }
}

/// The candidate that is hosting our match already, if any.
pub fn find_host(now: Duration, term: Term, links: &CandidateLinks) -> Option<SessionId> {
    let mut best = None;
    for link in links.iter() {
        if let Some(standing) = link.standing(now)
            && standing.term.match_id == term.match_id
            && let Stance::Hosting { guests } = standing.stance
        {
            best = best.max(Some((standing.term.number, guests, link.session())));
        }
    }
    best.map(|(_, _, session)| session)
}

/// The best of the campaigns, among them our `own`.
pub fn best_campaign(
    now: Duration,
    term: Term,
    own: Option<(SessionId, Campaign)>,
    links: &CandidateLinks,
) -> Option<SessionId> {
    let mut merits = Vec::new();
    merits.extend(own.map(|(session, campaign)| Merit::of(term, campaign, session)));
    for link in links.iter() {
        if let Some(standing) = link.standing(now)
            && let Stance::Campaigning(campaign) = standing.stance
        {
            merits.push(Merit::of(standing.term, campaign, link.session()));
        }
    }
    merits.into_iter().min().map(|merit| merit.session)
}

/// The votes for our own campaign.
pub struct Tally {
    /// Both count ourselves.
    voters: usize,
    backers: usize,
    /// Whether a voter is in touch, and does not back us yet.
    has_undecided: bool,
    /// Whether a backer has confirmed a tick that we have not, and may still be sending it.
    awaits_frames: bool,
}

impl Tally {
    /// `confirmed` is our last tick; `None` in snapshot mode.
    pub fn count(
        now: Duration,
        term: Term,
        confirmed: Option<Tick>,
        state: &HostState,
        links: &VoterLinks,
    ) -> Self {
        let mut backers = BTreeSet::new();
        let mut in_touch = BTreeSet::new();
        let mut awaits_frames = false;
        for (_, link) in links.iter() {
            let Some(ballot) = link.ballot(now) else { continue };
            let Some(hello) = &link.hello else { continue };
            if !state.voters.iter().any(|voter| hello.is_from(voter)) {
                continue;
            }
            in_touch.insert(hello.standby.session);
            if ballot.backs {
                backers.insert(hello.standby.session);
                let is_ahead = ballot.position.map(|position| position.tick) > confirmed;
                awaits_frames |=
                    ballot.term == term && is_ahead && now < link.changed_at + WAIT_FOR_SLOW;
            }
        }
        Self {
            voters: state.voters.len(),
            backers: backers.len() + 1,
            has_undecided: in_touch.len() > backers.len(),
            awaits_frames,
        }
    }

    /// Whether we take over from a host that has fallen silent. One guest is never enough, since
    /// it cannot tell that from a failure of its own link.
    pub fn is_won(&self, orphaned_for: Duration) -> bool {
        let has_majority = self.backers >= 2 && 2 * self.backers > self.voters;
        has_majority && self.is_complete(orphaned_for)
    }

    /// Whether no guest is left to wait for, which might have ticks that we lack.
    pub fn is_complete(&self, orphaned_for: Duration) -> bool {
        let patience = if self.has_undecided { WAIT_FOR_SLOW } else { WAIT_FOR_SILENT };
        !self.awaits_frames && (self.backers >= self.voters || orphaned_for >= patience)
    }

    /// Whether we take over from a host that has named us, and whose last tick we have.
    pub fn is_ready_for_handover(&self, since_goodbye: Duration) -> bool {
        self.backers >= self.voters || since_goodbye >= WAIT_AFTER_GOODBYE
    }
}
