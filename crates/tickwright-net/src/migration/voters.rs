//! The connections that other peers of the match have made to us, and their ballots.

use super::candidates::FRESH_FOR;
use super::datagram;
use crate::handshake::check_hello;
use crate::peer::{Credentials, Incoming, PeerId, Quality};
use crate::role::Context;
use crate::succession::{Ballot, HostState, SessionId, Stance, Standing, Term};
use crate::wire::{Batch, Hello, PEER_HELLO, ToHost, decode, decode_head};
use std::collections::BTreeMap;
use std::time::Duration;
use tickwright_sim::GameInfo;

/// How long a connection may stay without being from a peer that we know.
const STRANGER_TIMEOUT: Duration = Duration::from_secs(15);

#[derive(Default)]
pub struct VoterLinks {
    links: BTreeMap<PeerId, VoterLink>,
}

pub struct VoterLink {
    pub credentials: Credentials,
    /// Its signature is checked. Whether it is of this match is asked each time that it matters.
    pub hello: Option<Box<Hello>>,
    /// As last measured. Its address may have changed since the connection was made.
    pub quality: Quality,
    /// Its last one.
    ballot: Option<Ballot>,
    heard_at: Duration,
    is_answered: bool,
    /// When next to check that it is no stranger.
    next_check: Duration,
}

impl VoterLink {
    /// Its ballot, if that still counts.
    pub fn ballot(&self, now: Duration) -> Option<Ballot> {
        if now < self.heard_at + FRESH_FOR { self.ballot } else { None }
    }

    /// The same, if it is from one of the voters.
    pub fn vote(&self, now: Duration, state: &HostState) -> Option<(SessionId, Ballot)> {
        let hello = self.hello.as_ref()?;
        let voter = state.voters.iter().find(|voter| hello.is_from(voter))?;
        Some((voter.session(), self.ballot(now)?))
    }

    fn is_known(&self, knows: &impl Fn(&Hello) -> bool) -> bool {
        self.hello.as_deref().is_some_and(knows)
    }

    fn note_ballot(&mut self, now: Duration, ballot: Ballot) {
        if self.ballot.is_none_or(|last| last.number < ballot.number) {
            self.ballot = Some(ballot);
            self.heard_at = now;
            self.is_answered = false;
        }
    }

    /// Returns any frames that the message brings. An error is the end of the connection.
    fn receive(
        &mut self,
        game: &GameInfo,
        probe: u64,
        message: &[u8],
    ) -> Result<Option<Batch>, BadVoter> {
        if self.hello.is_none() {
            let Ok((PEER_HELLO, rest)) = decode_head::<u32>(message) else { return Err(BadVoter) };
            let hello = check_hello(game, probe, &self.credentials, rest).map_err(|_| BadVoter)?;
            self.hello = Some(Box::new(hello));
            return Ok(None);
        }
        match decode(message) {
            Ok(ToHost::Frames(batch)) => Ok(Some(batch)),
            _ => Err(BadVoter),
        }
    }
}

struct BadVoter;

/// Whether a connection's first message is that of a peer of the match, and not of a newcomer.
pub fn is_peer_hello(message: &[u8]) -> bool {
    decode::<u32>(message) == Ok(PEER_HELLO)
}

impl VoterLinks {
    pub fn add(&mut self, now: Duration, peer: PeerId, credentials: Credentials) {
        let link = VoterLink {
            credentials,
            hello: None,
            quality: Quality::default(),
            ballot: None,
            heard_at: now,
            is_answered: true,
            next_check: now + STRANGER_TIMEOUT,
        };
        self.links.insert(peer, link);
    }

    pub fn get(&self, peer: PeerId) -> Option<&VoterLink> {
        self.links.get(&peer)
    }

    pub fn iter(&self) -> impl Iterator<Item = (PeerId, &VoterLink)> {
        self.links.iter().map(|(&peer, link)| (peer, link))
    }

    pub fn remove(&mut self, peer: PeerId) -> Option<VoterLink> {
        self.links.remove(&peer)
    }

    pub fn close(&mut self, context: &mut Context, peer: PeerId) {
        self.links.remove(&peer);
        context.close(peer);
    }

    /// Takes in news of a peer, if that is one of these. Returns any frames that it has sent.
    pub fn handle(
        &mut self,
        context: &mut Context,
        game: &GameInfo,
        probe: u64,
        peer: PeerId,
        incoming: Incoming,
    ) -> Option<Batch> {
        let link = self.links.get_mut(&peer)?;
        match incoming {
            Incoming::Message(bytes) => match link.receive(game, probe, &bytes) {
                Ok(frames) => return frames,
                Err(BadVoter) => self.close(context, peer),
            },
            Incoming::Lost(_) => {
                self.links.remove(&peer);
            }
            Incoming::Datagram(bytes) => link.note_ballot(context.now, datagram::read(&bytes)?),
            Incoming::Quality(quality) => link.quality = quality,
            Incoming::Connected(_) => {}
        }
        None
    }

    /// Answers the ballots of the peers that we know, and drops those that stay strangers.
    pub fn answer(
        &mut self,
        context: &mut Context,
        term: Term,
        stance: Stance,
        knows: impl Fn(&Hello) -> bool,
    ) {
        self.links.retain(|&peer, link| {
            if context.now >= link.next_check {
                link.next_check = context.now + STRANGER_TIMEOUT;
                if !link.is_known(&knows) {
                    context.close(peer);
                    return false;
                }
            }
            if !link.is_answered
                && let Some(ballot) = link.ballot
                && link.is_known(&knows)
            {
                link.is_answered = true;
                context.trust(peer);
                let standing = Standing { answers: ballot.number, term, stance };
                context.send_datagram(peer, datagram::write(&standing));
            }
            true
        });
    }
}
