//! Whom a guest backs as the next host, and when it has won itself.

use super::candidates::CandidateLinks;
use super::voters::VoterLinks;
use crate::succession::{Campaign, HostState, KnownPeer, SessionId, Stance, Term, is_quorum};
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::time::Duration;
use tickwright_sim::Tick;

/// A candidate that has no majority after this long lets the next have a turn.
const TURN: Duration = Duration::from_secs(5);
/// How long a candidate with a majority waits for the guests that it has not heard from. One of them
/// may have confirmed a later tick.
const WAIT_FOR_SILENT: Duration = Duration::from_millis(1250);
/// How long it waits for one that it hears, but that has yet to back it or to send its frames.
const WAIT_FOR_SLOW: Duration = Duration::from_secs(4);
/// A majority that takes longer than this to form has had trouble of its own, which may have been
/// all that kept it from the host. So the host gets this long again to answer.
const WAIT_FOR_HOST: Duration = Duration::from_millis(2500);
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
        if let Some((their_term, guests)) = link.hosting(now, term) {
            best = best.max(Some((their_term.number, guests, link.session())));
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
    /// Whether the backers are enough to replace a host that has not said goodbye.
    pub has_quorum: bool,
    /// Whether a voter is in touch, and does not back us yet or has ticks that we lack.
    has_slow_voter: bool,
}

impl Tally {
    /// `confirmed` is our last tick; `None` in snapshot mode.
    pub fn count(
        now: Duration,
        own_session: SessionId,
        term: Term,
        confirmed: Option<Tick>,
        state: &HostState,
        voters: &VoterLinks,
        candidates: &CandidateLinks,
    ) -> Self {
        let mut backers = BTreeSet::new();
        let mut in_touch = BTreeSet::new();
        let mut is_anybody_ahead = false;
        for (_, link) in voters.iter() {
            let Some((session, ballot)) = link.vote(now, state) else { continue };
            in_touch.insert(session);
            if ballot.backs {
                backers.insert(session);
            }
            let their_tick = ballot.position.map(|position| position.tick);
            is_anybody_ahead |= ballot.term == term && their_tick > confirmed;
        }
        // One that still hears the host sends no ballots, but answers ours.
        for link in candidates.iter() {
            if link.standing(now).is_some_and(|standing| standing.term == term) {
                in_touch.insert(link.session());
            }
        }
        let is_for_us = |voter: &KnownPeer| {
            voter.session() == own_session || backers.contains(&voter.session())
        };
        let (in_favour, others): (Vec<_>, Vec<_>) =
            state.voters.iter().copied().partition(is_for_us);
        Self {
            voters: state.voters.len(),
            backers: backers.len() + 1,
            has_quorum: is_quorum(&in_favour, &others),
            has_slow_voter: is_anybody_ahead || in_touch.len() > backers.len(),
        }
    }

    /// Whether we take over from a host that has named us, and whose last tick we have.
    pub fn is_ready_for_handover(&self, since_goodbye: Duration) -> bool {
        self.backers >= self.voters || since_goodbye >= WAIT_AFTER_GOODBYE
    }
}

/// How our own campaign has gone in this outage.
#[derive(Default)]
pub struct Candidacy {
    /// For how long we have been our own choice, without enough backers.
    time_in_vain: Duration,
    /// Set while we have enough.
    quorum: Option<Quorum>,
}

struct Quorum {
    age: Duration,
    is_late: bool,
}

impl Candidacy {
    pub fn failures(&self) -> u32 {
        self.time_in_vain.div_duration_f32(TURN) as u32
    }

    pub fn has_quorum(&self) -> bool {
        self.quorum.is_some()
    }

    /// Call it at each update in which we are our own choice.
    pub fn advance(&mut self, elapsed: Duration, has_quorum: bool, orphaned_for: Duration) {
        match &mut self.quorum {
            _ if !has_quorum => {
                self.quorum = None;
                self.time_in_vain += elapsed;
            }
            Some(quorum) => quorum.age += elapsed,
            None => {
                let is_late = orphaned_for > WAIT_FOR_HOST;
                self.quorum = Some(Quorum { age: Duration::ZERO, is_late });
            }
        }
    }

    /// Call it at each update in which we are not.
    pub fn stand_back(&mut self) {
        self.quorum = None;
    }

    /// Whether we have had enough backers for so long that nobody is left to wait for.
    pub fn is_won(&self, tally: &Tally) -> bool {
        let Some(quorum) = &self.quorum else { return false };
        let wait = if tally.has_slow_voter {
            WAIT_FOR_SLOW
        } else if quorum.is_late {
            WAIT_FOR_HOST
        } else if tally.backers < tally.voters {
            WAIT_FOR_SILENT
        } else {
            Duration::ZERO
        };
        quorum.age >= wait
    }
}
