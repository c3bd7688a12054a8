//! A peer's connections to those that might be the next host, and its vote among them.

use super::datagram;
use super::dialler::Dialler;
use crate::peer::{Channel, Credentials, Incoming, PeerId};
use crate::role::Context;
use crate::succession::{Ballot, Candidate, Contact, Position, SessionId, Stance, Standing, Term};
use crate::wire::{Batch, Hello, PEER_HELLO, ToHost};
use bytes::Bytes;
use std::time::Duration;

const BALLOT_INTERVAL: Duration = Duration::from_millis(50);
/// How long a ballot or a standing counts.
pub const FRESH_FOR: Duration = Duration::from_millis(1500);
/// A vote for a candidate that is silent for this long is void. By then it has stopped counting it.
const VOTE_TIMEOUT: Duration = Duration::from_secs(3);
/// How often a candidate that is still behind is sent the frames again.
const FRAMES_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct CandidateLinks {
    links: Vec<CandidateLink>,
}

pub struct CandidateLink {
    pub candidate: Candidate,
    pub dialler: Dialler,
    /// Set while there is a connection.
    exchange: Option<Exchange>,
}

/// What has been said on one connection.
struct Exchange {
    credentials: Credentials,
    standing: Option<Standing>,
    heard_at: Duration,
    vote: Vote,
    ballots_sent: u32,
    next_ballot: Duration,
    next_frames: Duration,
}

#[derive(Clone, Copy, PartialEq)]
enum Vote {
    None,
    Given,
    /// It still binds us, until the candidate has answered this ballot without having won.
    Withdrawn {
        ballot: u32,
        at: Duration,
    },
}

/// A candidate that we back has become the host, and has begun to let us in.
pub struct Promotion {
    pub dialler: Dialler,
    pub credentials: Credentials,
    pub first_message: Bytes,
}

impl CandidateLink {
    pub fn session(&self) -> SessionId {
        self.candidate.standby.session
    }

    /// What it has lately said of itself.
    pub fn standing(&self, now: Duration) -> Option<Standing> {
        let exchange = self.exchange.as_ref()?;
        if now < exchange.heard_at + FRESH_FOR { exchange.standing } else { None }
    }

    /// Its term and its number of guests, if it says that it hosts the match of our `term`.
    pub fn hosting(&self, now: Duration, term: Term) -> Option<(Term, u16)> {
        let standing = self.standing(now)?;
        let Stance::Hosting { guests } = standing.stance else { return None };
        let is_ours =
            standing.term.match_id == term.match_id && standing.term.host == self.session();
        is_ours.then_some((standing.term, guests))
    }

    fn has_our_vote(&self) -> bool {
        self.exchange.as_ref().is_some_and(|exchange| exchange.vote != Vote::None)
    }

    fn close(&mut self, context: &mut Context) {
        self.dialler.close(context);
        self.exchange = None;
    }
}

impl Exchange {
    fn note_standing(&mut self, now: Duration, standing: Standing) {
        if self.standing.is_some_and(|last| last.answers > standing.answers) {
            return;
        }
        self.standing = Some(standing);
        self.heard_at = now;
        if let Vote::Withdrawn { ballot, .. } = self.vote
            && standing.answers >= ballot
            && !matches!(standing.stance, Stance::Hosting { .. })
        {
            self.vote = Vote::None;
        }
    }

    fn is_vote_void(&self, now: Duration) -> bool {
        match self.vote {
            Vote::None => false,
            Vote::Given => now >= self.heard_at + VOTE_TIMEOUT,
            Vote::Withdrawn { at, .. } => now >= self.heard_at.min(at) + VOTE_TIMEOUT,
        }
    }

    fn set_vote(&mut self, now: Duration, vote: Vote) {
        self.vote = vote;
        self.next_ballot = now;
    }
}

impl CandidateLinks {
    pub fn iter(&self) -> impl Iterator<Item = &CandidateLink> {
        self.links.iter()
    }

    pub fn owns(&self, peer: PeerId) -> bool {
        self.links.iter().any(|link| link.dialler.owns(peer))
    }

    /// Whether we are bound to a candidate, and so must confirm no tick.
    pub fn has_voted(&self) -> bool {
        self.links.iter().any(CandidateLink::has_our_vote)
    }

    /// Dials these candidates each `interval` until they answer, and drops all others.
    pub fn maintain(
        &mut self,
        context: &mut Context,
        wanted: &[(Candidate, Contact)],
        interval: Duration,
    ) {
        self.links.retain_mut(|link| {
            let is_wanted = wanted.iter().any(|(candidate, contact)| {
                candidate.standby == link.candidate.standby && *contact == link.dialler.contact
            });
            let is_kept = is_wanted || link.has_our_vote();
            if !is_kept {
                link.close(context);
            }
            is_kept
        });
        for &(candidate, contact) in wanted {
            if !self.links.iter().any(|link| link.session() == candidate.standby.session) {
                let dialler = Dialler::new(contact);
                self.links.push(CandidateLink { candidate, dialler, exchange: None });
            }
        }
        for link in &mut self.links {
            link.dialler.redial(context, interval);
        }
    }

    pub fn close_all(&mut self, context: &mut Context) {
        for mut link in self.links.drain(..) {
            link.close(context);
        }
    }

    /// Takes in news of a peer that it [owns](Self::owns). `hello` introduces us on a connection.
    pub fn handle(
        &mut self,
        context: &mut Context,
        peer: PeerId,
        incoming: Incoming,
        hello: impl FnOnce(&Credentials) -> Hello,
    ) -> Option<Promotion> {
        let index = self.links.iter().position(|link| link.dialler.owns(peer))?;
        let link = &mut self.links[index];
        match incoming {
            Incoming::Connected(credentials) => {
                link.dialler.note_connected(context, peer);
                if credentials.fingerprint != link.candidate.standby.fingerprint {
                    link.close(context);
                    return None;
                }
                context.send(peer, Channel::Control, &(PEER_HELLO, hello(&credentials)));
                link.exchange = Some(Exchange {
                    credentials,
                    standing: None,
                    heard_at: context.now,
                    vote: Vote::None,
                    ballots_sent: 0,
                    next_ballot: context.now,
                    next_frames: context.now,
                });
            }
            Incoming::Lost(_) => {
                if link.dialler.note_lost(peer) {
                    link.exchange = None;
                }
            }
            Incoming::Message(bytes) => {
                let exchange = link.exchange.as_mut()?;
                if exchange.vote == Vote::None {
                    link.close(context);
                } else {
                    let credentials = exchange.credentials;
                    let dialler = self.links.remove(index).dialler;
                    return Some(Promotion { dialler, credentials, first_message: bytes });
                }
            }
            Incoming::Datagram(bytes) => {
                let exchange = link.exchange.as_mut()?;
                match datagram::read(&bytes) {
                    Some(standing) => exchange.note_standing(context.now, standing),
                    // It has let us in, and its frames have overtaken the news.
                    None if exchange.vote == Vote::Given => exchange.heard_at = context.now,
                    None => {}
                }
            }
            Incoming::Quality(_) => {}
        }
        None
    }

    /// Moves our vote towards `choice`. It goes there only once any other has given it back.
    pub fn vote_for(&mut self, context: &mut Context, choice: Option<SessionId>) {
        let now = context.now;
        for link in &mut self.links {
            let is_chosen = choice == Some(link.session());
            let Some(exchange) = &mut link.exchange else { continue };
            if exchange.is_vote_void(now) {
                link.close(context);
            } else if exchange.vote == Vote::Given && !is_chosen {
                exchange
                    .set_vote(now, Vote::Withdrawn { ballot: exchange.ballots_sent + 1, at: now });
            } else if matches!(exchange.vote, Vote::Withdrawn { .. }) && is_chosen {
                exchange.set_vote(now, Vote::Given);
            }
        }
        if !self.has_voted()
            && let Some(link) = self.links.iter_mut().find(|link| choice == Some(link.session()))
            && let Some(exchange) = &mut link.exchange
        {
            exchange.set_vote(now, Vote::Given);
            // A connection that was only kept ready has been silent for good reason.
            if exchange.standing.is_none() || now >= exchange.heard_at + FRESH_FOR {
                exchange.standing = None;
                exchange.heard_at = now;
            }
        }
    }

    /// Sends the ballots that are due.
    pub fn send_ballots(&mut self, context: &mut Context, term: Term, position: Option<Position>) {
        for link in &mut self.links {
            if let Some(peer) = link.dialler.connection()
                && let Some(exchange) = &mut link.exchange
                && context.now >= exchange.next_ballot
            {
                exchange.next_ballot = context.now + BALLOT_INTERVAL;
                exchange.ballots_sent += 1;
                let backs = exchange.vote == Vote::Given;
                let ballot = Ballot { number: exchange.ballots_sent, term, backs, position };
                context.send_datagram(peer, datagram::write(&ballot));
            }
        }
    }

    /// Sends the candidate that we back the frames that it lacks, if it had the same host.
    pub fn send_frames(
        &mut self,
        context: &mut Context,
        term: Term,
        frames_after: impl Fn(Position) -> Vec<Batch>,
    ) {
        for link in &mut self.links {
            if let Some(peer) = link.dialler.connection()
                && let Some(exchange) = &mut link.exchange
                && exchange.vote == Vote::Given
                && context.now >= exchange.next_frames
                && let Some(standing) = exchange.standing
                && standing.term == term
                && let Stance::Campaigning(campaign) = standing.stance
                && let Some(position) = campaign.position
            {
                exchange.next_frames = context.now + FRAMES_INTERVAL;
                for batch in frames_after(position) {
                    context.send(peer, Channel::Control, &ToHost::Frames(batch));
                }
            }
        }
    }
}
