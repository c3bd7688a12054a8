//! Guests coming and going.

use super::moderation::BANNED;
use super::place::{Driver, Place};
use super::seating::SEAT_HOLD;
use super::{Host, Member};
use crate::door::{Caller, Lock};
use crate::role::{Context, Lane, PeerId};
use crate::wire::{Hello, ToGuest, WORLD_LIMIT};
use crate::{Mode, Notice, Phase};
use std::net::IpAddr;
use std::time::Duration;
use tickwright_sim::{Payload, Seat, TICK_RATE, World, check_packed};

/// How long a match waits for a guest that is connected but sends no input.
const STALL_LIMIT: Duration = Duration::from_secs(30);
/// How far a guest may fall behind, as while it downloads the world.
const BACKLOG_TICKS: u64 = 120 * TICK_RATE as u64;

/// The game data and the world, or why a guest could not take them in.
pub fn encode_for_guest(world: &World) -> Result<(Payload, Payload), String> {
    let too_large = |why: String| format!("its world is too large to send: {why}");
    let content = world.content().bytes();
    let encoded = world.encode();
    if content.len() + encoded.len() > WORLD_LIMIT {
        return Err(too_large(format!("it is over {} MiB, packed", WORLD_LIMIT >> 20)));
    }
    check_packed(&encoded).map_err(too_large)?;
    Ok((content.to_vec().into(), encoded.into()))
}

impl Host {
    pub(super) fn greet(
        &mut self,
        context: &mut Context,
        peer: PeerId,
        message: &[u8],
    ) -> Result<(), String> {
        let lock = |_: &Hello| match self.phase < Phase::Closing {
            true => Ok(self.secret.map_or(Lock::Open, Lock::Closed)),
            false => Err("the match is over".into()),
        };
        let Some(Caller { hello, credentials, .. }) =
            self.door.hear(context.now, (peer, message), context.outgoing, lock)?
        else {
            return Ok(());
        };
        let address = credentials.address.ip();
        if self.moderator.is_banned(hello.player, address) {
            return Err(BANNED.into());
        }
        let seat = self.choose_seat(context.now, &hello)?;
        let mods = self.newest_content().mods();
        if hello.mods != crate::mods::identities(mods) {
            // It says hello again if it will take them.
            context.send(peer, Lane::Control, &ToGuest::OtherMods(mods.to_vec()));
        } else if self.must_ask_about(hello.player) {
            self.ask_about(context, peer, hello, address, seat)?;
        } else {
            self.admit(context, peer, &hello, address, seat);
        }
        Ok(())
    }

    pub(super) fn admit(
        &mut self,
        context: &mut Context,
        peer: PeerId,
        hello: &Hello,
        address: IpAddr,
        seat: Option<Seat>,
    ) {
        let welcome = match self.welcome(seat) {
            Ok(welcome) => welcome,
            Err(why) => return self.dismiss(context, peer, why),
        };
        let member = Member::new(hello, address, seat, self.tick());
        if let Some(seat) = seat {
            if let Some(old) = self.places[seat.index()].holder {
                self.dismiss(
                    context,
                    old,
                    "you joined again from elsewhere with the same home folder".into(),
                );
            }
            let place = &mut self.places[seat.index()];
            place.holder = Some(peer);
            if !place.is_owned_by(hello.player) {
                place.claim.before_newcomer = Some(place.claim.info.clone());
            }
            place.assign(Some(hello.player), &member.name, hello.is_bot);
        }
        self.door.forget(peer);
        self.moderator.trust(hello.player);
        self.members.insert(peer, member);
        self.is_seating_stale = true;
        context.send(peer, Lane::Control, &ToGuest::Roster(self.roster()));
        context.send(peer, Lane::Control, &ToGuest::Lobby(self.readiness.clone()));
        self.describe_to(context, peer);
        if !self.banners.is_empty() {
            context.send(peer, Lane::Control, &ToGuest::Banners(self.banners.clone()));
        }
        if self.moderator.allows_inspection {
            context.send(peer, Lane::Control, &ToGuest::MayInspect(true));
        }
        context.send(peer, Lane::Bulk, &welcome);
    }

    fn welcome(&self, seat: Option<Seat>) -> Result<ToGuest, String> {
        let world = self.timeline.world();
        if self.options.mode == Mode::Snapshot {
            let content = world.content().bytes().to_vec().into();
            let seats = world.seats().len() as u16;
            return Ok(ToGuest::Admitted { seat, seats, tick: world.tick(), content });
        }
        let (content, world) = encode_for_guest(world)?;
        Ok(ToGuest::Welcome { seat, mode: self.options.mode, content, world })
    }

    /// A member has loaded the world: from the next frame on, its seat is its own.
    pub(super) fn seat(&mut self, context: &mut Context, peer: PeerId) {
        let next = self.tick() + 1;
        let playing = self.phase == Phase::Playing;
        let Some(member) = self.members.get_mut(&peer) else { return };
        member.ready = true;
        member.expected_from = if playing { next + 5 * u64::from(TICK_RATE) } else { next };
        let news = match member.seat {
            Some(seat) => {
                self.places[seat.index()].hand_to_guest(&member.name);
                format!("{} joined", member.name)
            }
            None => format!("{} is watching", member.name),
        };
        self.announce(context, news);
    }

    /// Sends a peer away, telling it why.
    pub(super) fn dismiss(&mut self, context: &mut Context, peer: PeerId, why: String) {
        if !self.members.contains_key(&peer) {
            context.observer.notice(Notice::Warning(format!("refused a guest, telling it: {why}")));
        }
        self.remove(context, peer, &format!("was sent away ({why})"));
        self.door.refuse(context.now, peer, why, context.outgoing);
    }

    /// Forgets a peer. Its seat changes hands in the next frame, which is how everyone agrees
    /// on when.
    pub(super) fn remove(&mut self, context: &mut Context, peer: PeerId, what_it_did: &str) {
        self.door.forget(peer);
        self.is_seating_stale |= self.moderator.forget(peer);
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

    /// A seat that has been played in is kept for its player, and no other.
    fn vacate(&mut self, now: Duration, seat: Seat) {
        let is_new_match = self.phase == Phase::Lobby && self.tick().0 == 0;
        let place = &mut self.places[seat.index()];
        place.holder = None;
        if is_new_match {
            place.claim = Default::default();
        } else if let Some(before) = place.claim.before_newcomer.take() {
            place.claim.info = before;
        } else {
            place.claim.held_until = Some(now + SEAT_HOLD);
        }
        match place.driver {
            Driver::Remote if self.phase == Phase::Lobby => {
                let claim = std::mem::take(&mut place.claim);
                *place = Place::open();
                place.claim = claim;
            }
            Driver::Remote => place.hand_to_bot(seat, &self.options),
            _ => {}
        }
    }

    /// Drops whoever has taken too long.
    pub(super) fn expire(&mut self, context: &mut Context) {
        self.door.expire(context.now, context.outgoing);
        self.turn_away_the_unanswered(context);
        self.end_holds(context.now);
        let stalling = self
            .stall
            .filter(|(_, since)| context.now > *since + STALL_LIMIT)
            .map(|(seat, _)| seat);
        let slow = self.members.iter().find(|(_, member)| {
            member.acked + BACKLOG_TICKS < self.tick()
                || (stalling.is_some() && member.seat == stalling)
        });
        if let Some((&peer, _)) = slow {
            self.stall = None;
            self.dismiss(context, peer, "you fell too far behind".into());
        }
    }
}
