//! Guests coming and going.

use super::Host;
use super::member::{Downlink, Member};
use super::resync::EncodedMatch;
use super::seat_state::Sitter;
use crate::handshake::Access;
use crate::mods::mod_ids;
use crate::peer::{Channel, Credentials, PeerId};
use crate::players::check_players;
use crate::role::Context;
use crate::succession::Position;
use crate::tunnel::Rendezvous;
use crate::wire::{Hello, ToGuest};
use crate::{Disconnect, Phase, Refusal};
use std::fmt::Display;
use std::net::SocketAddr;
use std::time::Duration;
use tickwright_sim::{Mode, Seat, TICK_RATE, Tick};

/// How long a match waits for a guest that is connected but sends no input.
const STALL_LIMIT: Duration = Duration::from_secs(30);
/// How far a guest may fall behind, as while it downloads the world.
const MAX_LAG_TICKS: u64 = 120 * TICK_RATE as u64;
/// How long a guest that joins a running match has to catch up, before its intents count as late.
const CATCH_UP_TICKS: u64 = 5 * TICK_RATE as u64;

/// A guest that has passed the handshake, and is not yet a member.
pub struct Applicant {
    pub hello: Hello,
    pub address: SocketAddr,
    /// The seats that it would get; none for a spectator.
    pub seats: Vec<Seat>,
}

impl Host {
    pub(super) fn continue_handshake(
        &mut self,
        context: &mut Context,
        peer: PeerId,
        message: &[u8],
    ) -> Result<(), Refusal> {
        let is_between_matches = self.is_between_matches();
        let is_over = self.phase >= Phase::Closing && !is_between_matches;
        let access = |_: &Hello| match self.password {
            _ if is_over => Err(Refusal::MatchOver),
            Some(secret) => Ok(Access::Password(secret)),
            None => Ok(Access::Open),
        };
        let guest = self.handshake.receive(context.now, peer, message, context.outgoing, access)?;
        let Some(guest) = guest else { return Ok(()) };

        let mut applicant = self.check_applicant(guest.hello, guest.credentials.address)?;
        if !is_between_matches {
            applicant.seats = self.choose_seats(context.now, &applicant.hello)?;
        }
        let hello = &applicant.hello;
        let mods = self.newest_content().mods();
        // A guest that was in the match has agreed to them, and may have been through reloads.
        if hello.resume.is_none() && hello.mods != mod_ids(mods) {
            // It says hello again if it will take them.
            context.send(peer, Channel::Control, &ToGuest::OtherMods(mods.to_vec()));
            return Ok(());
        }
        if is_between_matches {
            self.handshake.forget(peer);
            self.rounds.latecomers.insert(peer, applicant);
            Ok(())
        } else if self.needs_approval(hello.player) {
            self.ask_for_approval(context, peer, applicant)
        } else {
            self.admit(context, peer, &applicant)
        }
    }

    /// Refuses a guest that is one to keep out. The applicant has no seats yet.
    fn check_applicant(&self, hello: Hello, address: SocketAddr) -> Result<Applicant, Refusal> {
        if let Some(resume) = hello.resume
            && resume.match_id != self.succession.term.match_id
            && !(hello.stays && self.rounds.has_had(resume.match_id))
        {
            return Err(Refusal::OtherMatch);
        }
        if self.is_impostor(&hello) {
            return Err(Refusal::BadSignature);
        }
        if self.moderator.is_banned(hello.player, address.ip()) {
            return Err(Refusal::Banned);
        }
        check_players(&*self.program, &hello.players())?;
        Ok(Applicant { hello, address, seats: Vec::new() })
    }

    /// Lets in an applicant that has had to wait, in whatever seats there are by now.
    pub(super) fn seat_and_admit(
        &mut self,
        context: &mut Context,
        peer: PeerId,
        applicant: &mut Applicant,
    ) -> Result<(), Refusal> {
        applicant.seats = self.choose_seats(context.now, &applicant.hello)?;
        self.admit(context, peer, applicant)
    }

    /// Gives up a connection that has said nothing yet, and returns its credentials.
    pub fn release_newcomer(&mut self, peer: PeerId) -> Option<Credentials> {
        self.handshake.release(peer)
    }

    /// Lets in a peer that it [knows](Self::known_peer), with no further questions.
    pub fn readmit(
        &mut self,
        context: &mut Context,
        peer: PeerId,
        hello: Hello,
        address: SocketAddr,
    ) {
        let admitted = self.check_applicant(hello, address).and_then(|mut applicant| {
            self.seat_and_admit(context, peer, &mut applicant)?;
            Ok(applicant)
        });
        match admitted {
            // It has the world, so no bot has to stand in while it answers.
            Ok(applicant) if self.resumable_position(&applicant.hello).is_some() => {
                self.seat_member(context.now, peer);
                self.broadcast_roster(context);
            }
            Ok(_) => {}
            Err(refusal) => self.refuse(context, peer, refusal),
        }
    }

    /// Where a guest stands, if frames are all that it needs to go on.
    fn resumable_position(&self, hello: &Hello) -> Option<Position> {
        let position = hello.resume?.position?;
        (self.options.mode != Mode::Snapshot && self.log.contains(position)).then_some(position)
    }

    /// Makes a guest a member, and sends it the match.
    pub(super) fn admit(
        &mut self,
        context: &mut Context,
        peer: PeerId,
        applicant: &Applicant,
    ) -> Result<(), Refusal> {
        let position = self.resumable_position(&applicant.hello);
        let welcome = self.welcome(&applicant.seats, position)?;
        let tick = position.map_or(self.tick(), |position| position.tick);
        let mut member = Member::new(applicant, self.options.mode, self.round(), tick);
        // One who was cut off has not agreed to a later match.
        member.is_ready &= !(member.is_returning && member.stays && self.succession.term.round > 0);
        if position.is_some() {
            member.downlink = Downlink::Frames(self.log.window_after(tick));
        }
        self.drop_earlier_connection(context, &applicant.hello);
        for seat in &applicant.seats {
            if let Some(old_connection) = self.seats[seat.index()].holder {
                self.refuse(context, old_connection, Refusal::JoinedElsewhere);
            }
        }
        self.reserve_seats(peer, &member);
        self.handshake.forget(peer);
        self.moderator.note_admission(applicant.hello.player);
        self.succession.note_arrival(&member);
        self.members.insert(peer, member);
        self.is_seating_stale = true;

        context.send(peer, Channel::Control, &ToGuest::Roster(self.roster()));
        context.send(peer, Channel::Control, &ToGuest::Lobby(self.lobby.clone()));
        self.send_offer(context, peer);
        self.send_description(context, peer);
        if !self.banners.is_empty() {
            context.send(peer, Channel::Control, &ToGuest::Banners(self.banners.clone()));
        }
        if self.moderator.access.allows_inspection {
            context.send(peer, Channel::Control, &ToGuest::MayInspect(true));
        }
        if let Some(rendezvous) = &self.succession.rendezvous {
            context.send(
                peer,
                Channel::Control,
                &ToGuest::Rendezvous(Rendezvous::clone(rendezvous)),
            );
        }
        context.trust(peer);
        // Frames that follow at once must not overtake it.
        let channel = if position.is_some() { Channel::Control } else { Channel::Bulk };
        context.send(peer, channel, &welcome);
        Ok(())
    }

    pub(super) fn reserve_seats(&mut self, peer: PeerId, member: &Member) {
        let tick = self.tick();
        let sitters = Sitter::all(Some(member.player), &member.players, member.is_bot);
        for (seat, sitter) in member.seats.iter().zip(&sitters) {
            self.seats[seat.index()].reserve(peer, sitter, tick);
        }
    }

    /// A session that connects again has given up on any connection that we still have to it.
    fn drop_earlier_connection(&mut self, context: &mut Context, hello: &Hello) {
        let is_same =
            |member: &Member| hello.resume.is_some() && hello.is_from(&member.as_known_peer());
        if let Some((&peer, _)) = self.members.iter().find(|(_, member)| is_same(member)) {
            self.remove(context, peer, "lost the connection");
            context.close(peer);
        }
    }

    pub(super) fn welcome(
        &self,
        seats: &[Seat],
        position: Option<Position>,
    ) -> Result<ToGuest, Refusal> {
        let term = self.succession.term;
        let seats = seats.to_vec();
        if let Some(position) = position {
            return Ok(ToGuest::Resumed { seats, term, position });
        }
        let world = self.timeline.world();
        if self.options.mode == Mode::Snapshot {
            let content = world.content().bytes().to_vec().into();
            let seat_count = world.seats().len() as u16;
            return Ok(ToGuest::Admitted {
                seats,
                seat_count,
                tick: world.tick(),
                level: world.level(),
                term,
                content,
            });
        }
        let EncodedMatch { content, world } = EncodedMatch::of(world)?;
        let digest = self.log.position().digest;
        Ok(ToGuest::Welcome { seats, mode: self.options.mode, term, digest, content, world })
    }

    /// A member has loaded the world. The first time, everyone is told.
    pub(super) fn finish_joining(&mut self, context: &mut Context, peer: PeerId) {
        let is_new = !self.members[&peer].has_joined;
        self.seat_member(context.now, peer);
        if is_new {
            let member = &self.members[&peer];
            let verb = if member.is_spectator() { "is watching" } else { "joined" };
            self.announce(context, format!("{} {verb}", member.names()));
        }
    }

    /// From the next frame on, a member's seats are its own.
    fn seat_member(&mut self, now: Duration, peer: PeerId) {
        let mut first_expected = self.tick() + 1;
        if self.phase == Phase::Playing {
            first_expected = first_expected + CATCH_UP_TICKS;
        }
        let Some(member) = self.members.get_mut(&peer) else { return };
        member.has_loaded = true;
        member.has_joined = true;
        member.heard_at = now;
        member.expected_from = first_expected;
        for (seat, player) in member.seats.iter().zip(&member.players) {
            self.seats[seat.index()].hand_to_guest(&player.name);
        }
    }

    /// Sends a peer away, whether it is a member or not, and tells it why.
    pub(super) fn refuse(&mut self, context: &mut Context, peer: PeerId, refusal: Refusal) {
        if !self.members.contains_key(&peer) {
            context.warn(format!("refused a guest, telling it: {refusal}"));
        }
        self.remove(context, peer, format_args!("{} ({refusal})", Disconnect::SentAway));
        self.handshake.refuse(context.now, peer, &refusal, context.outgoing);
    }

    /// Forgets a peer. Its seats change hands in the next frame, which is how everyone agrees
    /// on when. In the news, `what_it_did` follows its name.
    pub(super) fn remove(
        &mut self,
        context: &mut Context,
        peer: PeerId,
        what_it_did: impl Display,
    ) {
        self.handshake.forget(peer);
        self.rounds.latecomers.remove(&peer);
        self.is_seating_stale |= self.moderator.stop_waiting(peer).is_some();
        let Some(member) = self.members.remove(&peer) else { return };
        self.is_seating_stale = true;
        if self.phase >= Phase::Closing {
            return;
        }

        for &seat in &member.seats {
            self.vacate(context.now, seat);
        }
        self.announce(context, format!("{} {what_it_did}", member.names()));
    }

    fn vacate(&mut self, now: Duration, seat: Seat) {
        let is_new_match = self.phase == Phase::Lobby && self.tick() == Tick(0);
        let state = &mut self.seats[seat.index()];
        state.holder = None;
        // A seat that has been played in is kept for its player, and no other.
        if is_new_match {
            state.claim = Default::default();
        } else {
            state.claim.note_departure(now);
        }

        if state.is_remote() {
            if self.phase == Phase::Lobby {
                state.reopen();
            } else {
                state.hand_to_bot(seat, &self.options);
            }
        }
    }

    /// Drops whoever has taken too long, and ends the holds on seats whose time is up.
    pub(super) fn enforce_timeouts(&mut self, context: &mut Context) {
        self.handshake.expire(context.now, context.outgoing);
        self.refuse_unanswered(context);
        self.end_holds(context.now);
        if let Some(peer) = self.find_laggard(context.now) {
            self.stall = None;
            self.refuse(context, peer, Refusal::TooFarBehind);
        }
    }

    /// A member that is too far behind, or has held the match up for too long.
    fn find_laggard(&self, now: Duration) -> Option<PeerId> {
        let long_stall = self.stall.filter(|stall| now > stall.since + STALL_LIMIT);
        for (&peer, member) in &self.members {
            let is_far_behind = member.acked + MAX_LAG_TICKS < self.tick();
            let is_stalling = long_stall.is_some_and(|stall| member.seats.contains(&stall.seat));
            if is_far_behind || is_stalling {
                return Some(peer);
            }
        }
        None
    }
}
