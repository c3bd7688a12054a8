//! Guests coming and going.

use super::Host;
use super::member::Member;
use super::resync::EncodedMatch;
use crate::handshake::Access;
use crate::mods::mod_ids;
use crate::peer::{Channel, PeerId};
use crate::role::Context;
use crate::wire::{Hello, ToGuest};
use crate::{Disconnect, Phase, Refusal};
use std::fmt::Display;
use std::net::IpAddr;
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
    pub address: IpAddr,
    /// The seat that it would get; `None` for a spectator.
    pub seat: Option<Seat>,
}

impl Host {
    pub(super) fn continue_handshake(
        &mut self,
        context: &mut Context,
        peer: PeerId,
        message: &[u8],
    ) -> Result<(), Refusal> {
        let access = |_: &Hello| match self.password {
            _ if self.phase >= Phase::Closing => Err(Refusal::MatchOver),
            Some(secret) => Ok(Access::Password(secret)),
            None => Ok(Access::Open),
        };
        let guest = self.handshake.receive(context.now, peer, message, context.outgoing, access)?;
        let Some(guest) = guest else { return Ok(()) };

        let hello = guest.hello;
        let address = guest.credentials.address.ip();
        if self.moderator.is_banned(hello.player, address) {
            return Err(Refusal::Banned);
        }
        let seat = self.choose_seat(context.now, &hello)?;
        let mods = self.newest_content().mods();
        if hello.mods != mod_ids(mods) {
            // It says hello again if it will take them.
            context.send(peer, Channel::Control, &ToGuest::OtherMods(mods.to_vec()));
            return Ok(());
        }

        let applicant = Applicant { hello, address, seat };
        if self.needs_approval(applicant.hello.player) {
            self.ask_for_approval(context, peer, applicant)
        } else {
            self.admit(context, peer, &applicant)
        }
    }

    /// Makes a guest a member, and sends it the match.
    pub(super) fn admit(
        &mut self,
        context: &mut Context,
        peer: PeerId,
        applicant: &Applicant,
    ) -> Result<(), Refusal> {
        let welcome = self.welcome(applicant.seat)?;
        let member = Member::new(applicant, self.options.mode, self.tick());
        if let Some(seat) = applicant.seat {
            if let Some(old_connection) = self.seats[seat.index()].holder {
                self.refuse(context, old_connection, Refusal::JoinedElsewhere);
            }
            self.seats[seat.index()].reserve(peer, &applicant.hello, &member.name);
        }
        self.handshake.forget(peer);
        self.moderator.note_admission(applicant.hello.player);
        self.members.insert(peer, member);
        self.is_seating_stale = true;

        context.send(peer, Channel::Control, &ToGuest::Roster(self.roster()));
        context.send(peer, Channel::Control, &ToGuest::Lobby(self.lobby.clone()));
        self.send_description(context, peer);
        if !self.banners.is_empty() {
            context.send(peer, Channel::Control, &ToGuest::Banners(self.banners.clone()));
        }
        if self.moderator.allows_inspection {
            context.send(peer, Channel::Control, &ToGuest::MayInspect(true));
        }
        context.send(peer, Channel::Bulk, &welcome);
        Ok(())
    }

    fn welcome(&self, seat: Option<Seat>) -> Result<ToGuest, Refusal> {
        let world = self.timeline.world();
        if self.options.mode == Mode::Snapshot {
            let content = world.content().bytes().to_vec().into();
            let seats = world.seats().len() as u16;
            return Ok(ToGuest::Admitted { seat, seats, tick: world.tick(), content });
        }
        let EncodedMatch { content, world } = EncodedMatch::of(world)?;
        Ok(ToGuest::Welcome { seat, mode: self.options.mode, content, world })
    }

    /// A member has loaded the world: from the next frame on, its seat is its own.
    pub(super) fn finish_joining(&mut self, context: &mut Context, peer: PeerId) {
        let mut first_expected = self.tick() + 1;
        if self.phase == Phase::Playing {
            first_expected = first_expected + CATCH_UP_TICKS;
        }
        let Some(member) = self.members.get_mut(&peer) else { return };
        member.has_loaded = true;
        member.expected_from = first_expected;

        let news = match member.seat {
            Some(seat) => {
                self.seats[seat.index()].hand_to_guest(&member.name);
                format!("{} joined", member.name)
            }
            None => format!("{} is watching", member.name),
        };
        self.announce(context, news);
    }

    /// Sends a peer away, whether it is a member or not, and tells it why.
    pub(super) fn refuse(&mut self, context: &mut Context, peer: PeerId, refusal: Refusal) {
        if !self.members.contains_key(&peer) {
            context.warn(format!("refused a guest, telling it: {refusal}"));
        }
        self.remove(context, peer, format_args!("{} ({refusal})", Disconnect::SentAway));
        self.handshake.refuse(context.now, peer, &refusal, context.outgoing);
    }

    /// Forgets a peer. Its seat changes hands in the next frame, which is how everyone agrees
    /// on when. In the news, `what_it_did` follows its name.
    pub(super) fn remove(
        &mut self,
        context: &mut Context,
        peer: PeerId,
        what_it_did: impl Display,
    ) {
        self.handshake.forget(peer);
        self.is_seating_stale |= self.moderator.stop_waiting(peer).is_some();
        let Some(member) = self.members.remove(&peer) else { return };
        self.is_seating_stale = true;
        if self.phase >= Phase::Closing {
            return;
        }

        if let Some(seat) = member.seat {
            self.vacate(context.now, seat);
        }
        self.announce(context, format!("{} {what_it_did}", member.name));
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
            let is_stalling = long_stall.is_some_and(|stall| member.seat == Some(stall.seat));
            if is_far_behind || is_stalling {
                return Some(peer);
            }
        }
        None
    }
}
