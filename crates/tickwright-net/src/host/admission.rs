//! Guests coming and going.

use super::place::{Driver, Place};
use super::{Host, Member};
use crate::door::{Caller, Lock};
use crate::role::{Context, Lane, PeerId};
use crate::text::clean_name;
use crate::wire::{Hello, ToGuest};
use crate::{Mode, Notice, Phase};
use std::time::Duration;
use tickwright_sim::{Occupant, Seat, TICK_RATE};

/// How long a match waits for a guest that is connected but sends no input.
const STALL_LIMIT: Duration = Duration::from_secs(30);
/// How far a guest may fall behind, as while it downloads the world.
const BACKLOG_TICKS: u64 = 120 * TICK_RATE as u64;
const MAX_SPECTATORS: usize = 64;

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
        let Some(Caller { hello, .. }) =
            self.door.hear(context.now, (peer, message), context.outgoing, lock)?
        else {
            return Ok(());
        };
        let (seat, mods) = (self.choose_seat(&hello)?, self.newest_content().mods());
        if hello.mods == crate::mods::identities(mods) {
            self.admit(context, peer, &hello, seat);
        } else {
            // It says hello again if it will take them.
            context.send(peer, Lane::Control, &ToGuest::OtherMods(mods.to_vec()));
        }
        Ok(())
    }

    fn choose_seat(&self, hello: &Hello) -> Result<Option<Seat>, String> {
        if hello.spectate {
            let watching = self.members.values().filter(|member| member.seat.is_none()).count();
            return if watching < MAX_SPECTATORS {
                Ok(None)
            } else {
                Err("it has no room for another spectator".into())
            };
        }
        // A seat that somebody left goes last, since they may come back.
        let name = Occupant::Player(clean_name(&hello.name).into());
        let rank = |seat: Seat, place: &Place| match place.driver {
            _ if place.token == Some(hello.token) => Some(0),
            _ if place.holder.is_some() => None,
            Driver::Open => Some(if *self.timeline.world().occupant(seat) == name { 1 } else { 2 }),
            Driver::Bot(_) => Some(if place.token.is_none() { 3 } else { 4 }),
            Driver::Local(_) | Driver::Remote => None,
        };
        let best = (0..)
            .map(Seat)
            .zip(&self.places)
            .filter_map(|(seat, place)| Some((rank(seat, place)?, seat)))
            .min();
        best.map(|(_, seat)| Some(seat))
            .ok_or_else(|| "every seat is taken; you can watch with --spectate".into())
    }

    fn admit(&mut self, context: &mut Context, peer: PeerId, hello: &Hello, seat: Option<Seat>) {
        if let Some(seat) = seat {
            if let Some(old) = self.places[seat.index()].holder {
                self.dismiss(
                    context,
                    old,
                    "you joined again from elsewhere with the same home folder".into(),
                );
            }
            let place = &mut self.places[seat.index()];
            (place.holder, place.token) = (Some(peer), Some(hello.token));
        }
        self.door.forget(peer);
        let member = Member::new(clean_name(&hello.name), seat, self.tick());
        self.members.insert(peer, Member { agrees: hello.ready, ..member });
        let world = self.timeline.world();
        let content = world.content().bytes().to_vec().into();
        let welcome = match self.options.mode {
            Mode::Snapshot => ToGuest::Admitted {
                seat,
                seats: world.seats().len() as u16,
                tick: world.tick(),
                content,
            },
            mode => ToGuest::Welcome { seat, mode, content, world: world.encode().into() },
        };
        context.send(peer, Lane::Control, &ToGuest::Roster(self.roster()));
        context.send(peer, Lane::Control, &ToGuest::Lobby(self.readiness.clone()));
        context.send(peer, Lane::Bulk, &welcome);
    }

    /// A member has loaded the world: from the next frame on, its seat is its own.
    pub(super) fn seat(&mut self, context: &mut Context, peer: PeerId) {
        let (next, playing) = (self.tick() + 1, self.phase == Phase::Playing);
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
        let Some(member) = self.members.remove(&peer) else { return };
        if self.phase >= Phase::Closing {
            return;
        }
        if let Some(seat) = member.seat {
            let place = &mut self.places[seat.index()];
            place.holder = None;
            match place.driver {
                Driver::Remote if self.phase == Phase::Lobby => *place = Place::open(),
                Driver::Remote => place.hand_to_bot(seat, &self.options),
                _ => {}
            }
        }
        self.announce(context, format!("{} {what_it_did}", member.name));
    }

    /// Drops whoever has taken too long.
    pub(super) fn expire(&mut self, context: &mut Context) {
        self.door.expire(context.now, context.outgoing);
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
