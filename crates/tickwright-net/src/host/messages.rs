//! What the host hears from guests, and what it sends them between ticks.

use super::Host;
use super::admission::encode_for_guest;
use crate::role::{Context, Incoming, Lane, Outgoing, PeerId};
use crate::text::clean_line;
use crate::wire::{
    CHECK_INTERVAL, Down, STAMPS_PER_TICK, ToGuest, ToHost, Up, WORLD_LIMIT, decode, decode_head,
    encode,
};
use crate::{Error, Mode, Notice, Phase, TICK};
use std::time::Duration;
use tickwright_sim::{Tick, World};

const RESYNC_INTERVAL: Duration = Duration::from_millis(500);

impl Host {
    pub(super) fn receive(
        &mut self,
        context: &mut Context,
        peer: PeerId,
        incoming: Incoming,
    ) -> Result<(), Error> {
        match incoming {
            Incoming::Connected(credentials) => self.door.arrive(context.now, peer, credentials),
            Incoming::Lost(why) => self.remove(context, peer, &why),
            Incoming::Quality(quality) => {
                if let Some(member) = self.members.get_mut(&peer) {
                    member.quality = quality;
                }
            }
            Incoming::Message(bytes) if self.door.awaits(peer) => self
                .greet(context, peer, &bytes)
                .unwrap_or_else(|why| self.dismiss(context, peer, why)),
            _ if !self.members.contains_key(&peer) => {}
            Incoming::Message(bytes) => self.receive_message(context, peer, decode(&bytes)?)?,
            Incoming::Datagram(bytes) => self.receive_datagram(context, peer, &bytes)?,
        }
        Ok(())
    }

    fn receive_datagram(
        &mut self,
        context: &mut Context,
        peer: PeerId,
        bytes: &[u8],
    ) -> Result<(), Error> {
        let (up, rest): (Up, _) = decode_head(bytes)?;
        if !self.members[&peer].ready {
            self.seat(context, peer);
        }
        let clock = self.clock(context.now);
        let tick = self.tick();
        let member = self.members.get_mut(&peer).expect("the caller checked");
        member.acked = member.acked.max(up.ack.min(tick));
        match self.options.mode {
            Mode::Snapshot => member.snapshots.acknowledge(up.ack, &decode(rest)?),
            _ => member.frames.acknowledge(up.ack),
        }
        let stamp = |clock: f64| (clock * STAMPS_PER_TICK) as i64 as u16;
        member.lead = clock
            .map(|clock| stamp(clock).wrapping_sub(u16::from_le_bytes(up.stamp)).to_le_bytes());
        if member.seat.is_some() {
            member.intents.add(up.intents)?;
        }
        if member.intents.through() > tick {
            member.expected_from = member.expected_from.min(tick + 1);
        }
        Ok(())
    }

    fn receive_message(
        &mut self,
        context: &mut Context,
        peer: PeerId,
        message: ToHost,
    ) -> Result<(), Error> {
        let member = self.members.get_mut(&peer).expect("the caller checked");
        match message {
            ToHost::Intents(batch) if member.seat.is_some() => member.intents.add(batch)?,
            ToHost::Intents(_) => return Err(Error::Protocol("a spectator sent input".into())),
            // Everyone is told of each of these.
            ToHost::Chat(_) | ToHost::Sit(_) | ToHost::Ready(_) | ToHost::Start
                if !member.may_speak(context.now) => {}
            ToHost::Chat(text) => {
                let name = member.name.clone();
                self.chat(context, name, &text);
            }
            ToHost::Sit(seat) => self.sit(context, Some(peer), seat),
            ToHost::Ready(agrees) => member.agrees = agrees,
            ToHost::Start if member.seat.is_some() && member.seat == self.readiness.leader => {
                member.agrees = true;
                self.fill_with_bots(context);
            }
            ToHost::Start => {}
            ToHost::Desync { .. } if self.options.mode == Mode::Snapshot => {
                return Err(Error::Protocol("a snapshot client asked for the world".into()));
            }
            ToHost::Desync { hashes, .. } if hashes.len() as u64 > CHECK_INTERVAL => {
                return Err(Error::Protocol(format!("a desync report of {} hashes", hashes.len())));
            }
            ToHost::Desync { tick, hashes } => {
                member.desync = Some((tick, hashes));
                self.next_send = context.now;
            }
            ToHost::FetchMod(digest) => self.send_mod(context, peer, digest)?,
            ToHost::Report(text) => {
                if std::mem::take(&mut member.owes_report) {
                    context.observer.notice(Notice::Warning(format!(
                        "{} reports: {}",
                        member.name,
                        clean_line(&text)
                    )));
                }
            }
        }
        Ok(())
    }

    /// The match's time in ticks: tick N closes when this reaches N.
    fn clock(&self, now: Duration) -> Option<f64> {
        let early = self.due.saturating_sub(now).div_duration_f64(TICK);
        (self.phase == Phase::Playing).then(|| (self.tick() + 1).0 as f64 - early)
    }

    /// Sends each guest the frames that it has not acknowledged.
    pub(super) fn send_frames(&mut self, context: &mut Context) {
        let players = self.members.values().filter(|member| member.seat.is_some());
        self.delay.follow(context.now, players.map(|member| member.quality));
        self.serve_resyncs(context);
        let waiting_for = self.waiting_for(context.now);
        let budget = 200 + 48 * self.places.len();
        for (&peer, member) in self.members.iter_mut().filter(|(_, member)| member.ready) {
            let flush = member.frames.flush(budget);
            for batch in flush.stream {
                context.send(peer, Lane::Control, &ToGuest::Frames(batch));
            }
            for frames in flush.datagrams {
                let down = Down {
                    ack: member.intents.through(),
                    lead: member.lead.take().filter(|_| self.options.mode == Mode::Rollback),
                    input_delay: self.delay.ticks(),
                    waiting_for,
                    late_inputs: self.counters.late_inputs,
                    frames,
                };
                context.outgoing.push((peer, Outgoing::Datagram(encode(&down))));
            }
        }
        // A closed tick brings this forward. The rest is in case of loss while none closes.
        self.next_send = context.now + TICK * 5 / 2;
    }

    fn serve_resyncs(&mut self, context: &mut Context) {
        let mut beyond_repair = Vec::new();
        for (&peer, member) in &mut self.members {
            let Some((last, hashes)) = member.desync.take_if(|_| context.now >= member.next_resync)
            else {
                continue;
            };
            member.next_resync = context.now + RESYNC_INTERVAL;
            member.owes_report = true;
            self.counters.desyncs += 1;
            // A tick that is no longer kept may have been the first to differ.
            let ticks = (0..hashes.len() as u64).rev().map(|back| self.timeline.at(last - back));
            let first = ticks
                .zip(hashes)
                .find(|(world, theirs)| world.is_none_or(|world| world.hash() != *theirs));
            let evidence = first.and_then(|(world, _)| world);
            let tick: Tick = evidence.map_or(last, |world| world.tick());
            context.observer.notice(Notice::Warning(format!(
                "{} desynced at tick {tick}; sending the world again",
                member.name
            )));
            match encode_for_guest(self.timeline.world()) {
                Ok((content, world)) => {
                    // The repair matters more than the report.
                    let room = WORLD_LIMIT - content.len() - world.len();
                    let evidence = evidence.map(World::encode).filter(|it| it.len() <= room);
                    let evidence = evidence.map(Into::into);
                    context.send(peer, Lane::Bulk, &ToGuest::Resync { evidence, content, world });
                }
                Err(why) => beyond_repair.push((peer, why)),
            }
        }
        for (peer, why) in beyond_repair {
            self.dismiss(context, peer, why);
        }
    }
}
