//! A guest that gets back into its match by itself: under the same host, or under a successor.

use super::candidates::{CandidateLinks, Promotion};
use super::datagram;
use super::dialler::{Dialler, EAGERLY, IDLY};
use super::election::{self, Candidacy, Tally};
use super::host_link::{Goodbye, HostLink, ORPHANED_AFTER, Rejection};
use super::voters::VoterLinks;
use crate::guest::{Guest, HOST};
use crate::peer::{Incoming, PeerId};
use crate::role::{Context, Role};
use crate::succession::{
    Campaign, Candidate, Contact, HostState, MAX_CANDIDATES, MigrationPlan, SessionId, Stance,
    is_loopback,
};
use crate::transport::Accepting;
use crate::wire::{Batch, Hello};
use crate::{Disconnect, Error, Fingerprint, NoSuccessor, Outage, Request, Status};
use std::time::Duration;
use tickwright_sim::Mode;

/// How often it looks at the clock, if nothing else is due.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// How long an outage lasts before the player may go on alone.
const ALONE_AFTER: Duration = Duration::from_secs(10);
/// How long it tries to get back, or else for as long as its seat is kept if the player can choose.
const PATIENCE: Duration = Duration::from_secs(30);
const PLAYERS_PATIENCE: Duration = Duration::from_secs(10 * 60);
/// In a match with no more guests than this, each keeps a connection to the first candidate ready.
const MAX_GUESTS_FOR_STANDBY: u16 = 16;

pub struct Follower {
    pub guest: Guest,
    pub link: HostLink,
    pub candidates: CandidateLinks,
    pub voters: VoterLinks,
    candidacy: Candidacy,
    /// Whether it is time to take over as the host.
    pub is_elected: bool,
}

impl Follower {
    pub fn new(guest: Guest) -> Self {
        Self {
            guest,
            link: HostLink::default(),
            candidates: CandidateLinks::default(),
            voters: VoterLinks::default(),
            candidacy: Candidacy::default(),
            is_elected: false,
        }
    }

    pub fn set_host(&mut self, contact: Contact, attempt: PeerId, pin: Option<Fingerprint>) {
        self.guest.options.standby.stays_on_loopback = is_loopback(contact.address());
        self.link.dialler = Some(Dialler::with_attempt(contact, attempt));
        self.guest.options.pin = self.guest.options.pin.or(pin);
    }

    fn session(&self) -> SessionId {
        self.guest.options.standby.session
    }

    /// There is none once the host has said where the match ends.
    fn plan(&self) -> Option<&MigrationPlan> {
        if self.guest.knows_end() { None } else { self.guest.provisions.plan.as_deref() }
    }

    /// What we would go on from, if we are a candidate.
    pub fn host_state(&self) -> Option<&HostState> {
        self.plan()?.state.as_ref()
    }

    /// Calls the guest, and sends what it has for its host on the present connection.
    fn with_guest<T>(
        &mut self,
        context: &mut Context,
        call: impl FnOnce(&mut Guest, &mut Context) -> T,
    ) -> T {
        let first = context.outgoing.len();
        let result = call(&mut self.guest, context);
        for (peer, _) in &mut context.outgoing[first..] {
            *peer = self.link.connection().unwrap_or(HOST);
        }
        result
    }

    pub fn handle(
        &mut self,
        context: &mut Context,
        peer: PeerId,
        incoming: Incoming,
    ) -> Result<(), Error> {
        if self.link.owns(peer) {
            return self.handle_host(context, peer, incoming);
        }
        let game = self.guest.program.info();
        let options = &self.guest.options;
        if self.candidates.owns(peer) {
            let promotion = self
                .candidates
                .handle(context, peer, incoming, |credentials| options.hello(game, credentials));
            if let Some(promotion) = promotion {
                return self.follow_successor(context, promotion);
            }
        } else if let Incoming::Connected(credentials) = incoming {
            self.voters.add(context.now, peer, credentials);
        } else if let Some(batch) = self.voters.handle(context, game, options.probe, peer, incoming)
        {
            self.take_frames(context, peer, batch);
        }
        Ok(())
    }

    fn handle_host(
        &mut self,
        context: &mut Context,
        peer: PeerId,
        incoming: Incoming,
    ) -> Result<(), Error> {
        let dialler = self.link.dialler.as_mut().expect("it owns the peer");
        match incoming {
            Incoming::Connected(credentials) => {
                dialler.note_connected(context, peer);
                self.link.note_heard(context.now);
                self.link.unannounced = Some(credentials);
                return Ok(());
            }
            Incoming::Lost(disconnect) => {
                if dialler.note_lost(peer) || self.guest.is_joining() {
                    self.note_disconnect(context.now, disconnect);
                }
                return Ok(());
            }
            // Until we have said hello, the host has nothing to say.
            _ if self.link.unannounced.is_some() => return Ok(()),
            Incoming::Datagram(bytes) if datagram::is_marked(&bytes) => return Ok(()),
            Incoming::Quality(quality) => {
                self.link.note_partial_bytes(context.now, quality.partial_bytes);
            }
            Incoming::Message(_) | Incoming::Datagram(_) => self.link.note_heard(context.now),
        }
        self.tell_guest(context, incoming)
    }

    fn tell_guest(&mut self, context: &mut Context, incoming: Incoming) -> Result<(), Error> {
        let is_returning = !self.guest.is_joining() && !self.guest.is_welcome();
        let result =
            self.with_guest(context, |guest, context| guest.handle(context, HOST, incoming));
        match result {
            // Whoever is at that address now, the match may go on elsewhere.
            Err(error) if is_returning => {
                self.link.close(context);
                self.link.rejection = Some(Rejection { error, at: context.now });
                self.guest.forget_connection();
            }
            other => other?,
        }
        if let Some(handover) = self.guest.provisions.handover.take() {
            self.link.goodbye = Some(Goodbye { handover, at: context.now });
        }
        Ok(())
    }

    fn note_disconnect(&mut self, now: Duration, disconnect: Disconnect) {
        self.link.unannounced = None;
        self.guest.forget_connection();
        let may_return = matches!(disconnect, Disconnect::TimedOut | Disconnect::Reset);
        if self.guest.is_joining() || self.guest.knows_end() || !may_return {
            self.link.rejection =
                Some(Rejection { error: Error::Disconnected(disconnect), at: now });
        }
    }

    fn follow_successor(
        &mut self,
        context: &mut Context,
        promotion: Promotion,
    ) -> Result<(), Error> {
        self.link.close(context);
        self.link = HostLink::new(context.now, Some(promotion.dialler));
        self.guest.adopt_connection(promotion.credentials);
        self.tell_guest(context, Incoming::Message(promotion.first_message))
    }

    /// Frames count only from a backer that had the same host, and only once we have enough backers.
    fn take_frames(&mut self, context: &mut Context, peer: PeerId, batch: Batch) {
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

    pub fn request(&mut self, context: &mut Context, request: Request) -> Result<(), Error> {
        self.with_guest(context, |guest, context| guest.request(context, request))
    }

    /// Whether we have told somebody where we stand, and so must confirm no further tick.
    fn is_halted(&self) -> bool {
        let awaits_welcome = self.link.connection().is_some() && !self.guest.is_welcome();
        self.candidates.has_voted() || awaits_welcome
    }

    pub fn update(&mut self, context: &mut Context) -> Result<(), Error> {
        let elapsed = self.link.advance(context.now);
        if !self.guest.has_left() {
            self.update_host_link(context)?;
            if !self.is_halted() {
                self.with_guest(context, Guest::update)?;
            }
        }
        if self.guest.has_left() {
            context.close_all();
            return Ok(());
        }
        self.update_election(context, elapsed);
        self.check_patience()
    }

    fn update_host_link(&mut self, context: &mut Context) -> Result<(), Error> {
        if !self.candidates.has_voted()
            && let Some(credentials) = self.link.unannounced.take()
        {
            self.tell_guest(context, Incoming::Connected(credentials))?;
        }
        if self.guest.is_joining() {
            return Ok(());
        }
        // A host that has stalled while letting us in must not keep us from standing for election.
        let has_stalled = self.link.connection().is_some()
            && !self.guest.is_welcome()
            && self.link.silence() >= ORPHANED_AFTER;
        if has_stalled && self.plan().is_some() {
            self.link.close(context);
            self.guest.forget_connection();
        }
        self.link.redial(context);
        Ok(())
    }

    fn update_election(&mut self, context: &mut Context, elapsed: Duration) {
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
        let tally = Tally::count(now, term, confirmed, state, &self.voters, &self.candidates);

        let mut has_quorum = tally.has_majority();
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

    /// Whether we have a match of a player's that we could go on with.
    fn could_play_alone(&self) -> bool {
        let is_players_match = self.plan().is_some() || self.link.goodbye.is_some();
        is_players_match && self.guest.position().is_some()
    }

    pub fn may_play_alone(&self) -> bool {
        self.could_play_alone() && self.link.silence() >= ALONE_AFTER && !self.guest.has_left()
    }

    /// Fails if there is no way back into the match. The frames that have arrived are played out
    /// first, since they may reach the end.
    fn check_patience(&self) -> Result<(), Error> {
        if self.guest.has_frames_to_run() && !self.is_halted() {
            return Ok(());
        }
        let voters = self.plan().map_or(0, |plan| plan.voter_count);
        let is_players_choice = self.could_play_alone() && self.guest.options.has_window;
        if let Some(rejection) = &self.link.rejection
            && self.link.goodbye.is_none()
        {
            let is_refusal = matches!(rejection.error, Error::Refused(_));
            let waits = voters > 1 && self.link.now < rejection.at + ALONE_AFTER;
            if !waits && (is_refusal || !is_players_choice) {
                return Err(rejection.error.clone());
            }
        }
        let patience = if is_players_choice { PLAYERS_PATIENCE } else { PATIENCE };
        if self.guest.is_joining() || self.link.silence() < patience {
            return Ok(());
        }
        let cause = match voters {
            _ if self.link.goodbye.is_some() => NoSuccessor::Unreachable,
            0 => NoSuccessor::NoPlan,
            _ if self.guest.status().mode == Mode::Snapshot => NoSuccessor::NoWorld,
            1 => NoSuccessor::OnlyGuest,
            _ => NoSuccessor::NoMajority,
        };
        Err(Error::HostLost { seconds: patience.as_secs(), cause })
    }

    pub fn wake(&self) -> Duration {
        if self.guest.has_left() {
            return Duration::MAX;
        }
        let next_poll = self.link.now + POLL_INTERVAL;
        if self.is_halted() { next_poll } else { next_poll.min(self.guest.wake()) }
    }

    pub fn status(&self) -> Status {
        let mut status = self.guest.status();
        status.host_address = self.link.address();
        status.needs_tunnel = self.plan().is_some_and(|plan| plan.needs_tunnel);
        status.voter_count = self.plan().map_or(0, |plan| plan.voter_count);
        status.stays_on_loopback = self.guest.options.standby.stays_on_loopback;
        let is_cut_off = self.link.is_uneasy() || !self.guest.is_welcome();
        if is_cut_off && !self.guest.is_joining() && !self.guest.has_left() {
            let may_play_alone = self.may_play_alone();
            status.outage = Some(Outage { length: self.link.silence(), may_play_alone });
        }
        status
    }
}

/// Whether this is the hello of a peer that our host has told us of.
fn knows(state: Option<&HostState>, hello: &Hello) -> bool {
    state.is_some_and(|state| {
        state.voters.iter().chain(&state.absent).any(|peer| hello.is_from(peer))
    })
}
