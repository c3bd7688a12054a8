//! A guest that gets back into its match by itself: under the same host, or under a successor.

mod voting;

use super::candidates::{CandidateLinks, Promotion};
use super::datagram;
use super::dialler::Dialler;
use super::election::Candidacy;
use super::host_link::{Goodbye, HostLink, ORPHANED_AFTER, Rejection};
use super::voters::VoterLinks;
use crate::guest::{Guest, HOST};
use crate::peer::{Incoming, PeerId};
use crate::role::{Context, Role};
use crate::succession::{Contact, HostState, MigrationPlan, SessionId, is_loopback};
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
        let is_all_over = self.guest.knows_end() && !self.guest.expects_next_match();
        if self.guest.is_joining() || is_all_over || !may_return {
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
