//! A host that takes in the guests of its predecessor, and notices when it has been succeeded.

use super::candidates::CandidateLinks;
use super::datagram;
use super::dialler::EAGERLY;
use super::voters::{VoterLinks, is_peer_hello};
use crate::host::Host;
use crate::peer::{Incoming, PeerId};
use crate::role::{Context, Role};
use crate::succession::{Candidate, MAX_CANDIDATES, Resume, Stance};
use crate::{Error, JoinOptions, Status};
use std::time::Duration;
use tickwright_sim::GameInfo;

/// How often it counts the guests that are missing.
const ROLL_CALL_INTERVAL: Duration = Duration::from_millis(100);

pub struct Leader {
    pub host: Host,
    /// How this peer would join the match; `None` if it never steps down.
    pub as_guest: Option<JoinOptions>,
    pub voters: VoterLinks,
    /// To the missing guests, while those are enough to have chosen another host.
    pub inquiries: CandidateLinks,
    game: GameInfo,
    probe: u64,
    next_roll_call: Duration,
}

impl Leader {
    pub fn new(host: Host, game: GameInfo, probe: u64, as_guest: Option<JoinOptions>) -> Self {
        Self {
            host,
            as_guest,
            voters: VoterLinks::default(),
            inquiries: CandidateLinks::default(),
            game,
            probe,
            next_roll_call: Duration::ZERO,
        }
    }

    pub fn status(&self) -> Status {
        let standby = self.as_guest.as_ref().map(|options| options.standby).unwrap_or_default();
        Status { stays_on_loopback: standby.stays_on_loopback, ..self.host.status() }
    }

    pub fn handle(
        &mut self,
        context: &mut Context,
        peer: PeerId,
        incoming: Incoming,
    ) -> Result<(), Error> {
        if let Some(options) = &self.as_guest
            && self.inquiries.owns(peer)
        {
            // We back nobody, so none of them lets us in.
            self.inquiries.handle(context, peer, incoming, |credentials| {
                options.hello(&self.game, credentials)
            });
            return Ok(());
        }
        if let Incoming::Message(message) = &incoming
            && is_peer_hello(message)
            && let Some(credentials) = self.host.release_newcomer(peer)
        {
            self.voters.add(context.now, peer, credentials);
        }
        if self.voters.get(peer).is_some() {
            self.voters.handle(context, &self.game, self.probe, peer, incoming);
            return Ok(());
        }
        match incoming {
            // It was on its way when its sender was let in.
            Incoming::Datagram(bytes) if datagram::is_marked(&bytes) => Ok(()),
            other => self.host.handle(context, peer, other),
        }
    }

    pub fn update(&mut self, context: &mut Context) -> Result<(), Error> {
        self.admit_backers(context);
        self.host.update(context)?;
        if self.host.is_done() {
            context.close_all();
            return Ok(());
        }
        let stance = if self.host.is_playing() {
            Stance::Hosting { guests: self.host.responsive_guests(context.now) as u16 }
        } else {
            Stance::Following
        };
        self.voters.answer(context, self.host.term(), stance, |hello| {
            self.host.known_peer(hello).is_some()
        });
        if context.now >= self.next_roll_call {
            self.next_roll_call = context.now + ROLL_CALL_INTERVAL;
            self.inquire(context);
        }
        Ok(())
    }

    fn admit_backers(&mut self, context: &mut Context) {
        if !self.host.is_playing() {
            return;
        }
        let mut backers = Vec::new();
        for (peer, link) in self.voters.iter() {
            if let Some(ballot) = link.ballot(context.now)
                && ballot.backs
                && let Some(known) =
                    link.hello.as_ref().and_then(|hello| self.host.known_peer(hello))
            {
                backers.push((peer, ballot, known));
            }
        }
        for (peer, ballot, known) in backers {
            let link = self.voters.remove(peer).expect("it was just seen");
            let mut hello = *link.hello.expect("it is known");
            hello.spectate = known.seat.is_none();
            hello.resume =
                Some(Resume { match_id: ballot.term.match_id, position: ballot.position });
            self.host.readmit(context, peer, hello, link.credentials.address);
            self.host.note_quality(peer, link.quality);
        }
    }

    /// Asks the missing guests how they stand, if they could have elected another host.
    fn inquire(&mut self, context: &mut Context) {
        let mut wanted = Vec::new();
        if self.as_guest.is_some() && self.host.may_be_succeeded() {
            for candidate in self.host.missing_quorum(context.now).into_iter().take(MAX_CANDIDATES)
            {
                wanted.extend(candidate.contact(None).map(|contact| (candidate, contact)));
            }
        }
        self.inquiries.maintain(context, &wanted, EAGERLY);
        self.inquiries.send_ballots(context, self.host.term(), None);
    }

    /// The peer that hosts the match for most of our guests, if there is one.
    pub fn usurper(&self, now: Duration) -> Option<Candidate> {
        if !self.host.is_playing() {
            return None;
        }
        let term = self.host.term();
        for link in self.inquiries.iter() {
            if let Some((their_term, guests)) = link.hosting(now, term) {
                let theirs = (their_term.number, usize::from(guests), their_term.host);
                let ours = (term.number, self.host.responsive_guests(now), term.host);
                if theirs > ours {
                    return Some(link.candidate);
                }
            }
        }
        None
    }
}
