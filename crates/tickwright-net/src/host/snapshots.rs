//! What the host sends to snapshot clients.

use super::Host;
use super::member::{Downlink, Member};
use crate::peer::{Channel, Outgoing, PeerId};
use crate::role::Context;
use crate::snapshot::{Delivery, DeltaCache, INTERVAL, SnapshotSource};
use crate::wire::{LastSnapshot, SnapshotHeader, ToGuest, encode};
use crate::{Error, Results, TICK};
use tickwright_sim::{Line, Mode, Payload, Tick, pack};

/// A header's `ack` is kept within this many ticks of its tick, either way.
const MAX_ACK_OFFSET: i64 = 1 << 30;

impl Host {
    /// Samples the tick that has just been confirmed, and at every third sends the snapshots.
    pub(super) fn replicate(&mut self, context: &mut Context) -> Result<(), Error> {
        if self.members.is_empty() {
            return Ok(());
        }
        self.relay_lines(context);
        self.sample_tick()?;
        // The last tick goes on the stream, with the results.
        if self.tick().0.is_multiple_of(INTERVAL) && !self.is_over() {
            self.send_snapshots(context)?;
            self.enforce_timeouts(context);
        }
        Ok(())
    }

    /// Snapshot clients run no scripts, and would not hear what those tell the players.
    fn relay_lines(&self, context: &mut Context) {
        for line in self.timeline.world().lines().iter() {
            if let Line::Announcement(text) | Line::Warning(text) = line {
                self.broadcast(context, &ToGuest::Info(text.clone()));
            }
        }
    }

    /// A partial world has no scripts to ask for their banners. That goes for snapshot clients,
    /// and for the host's own view of a game that keeps secrets.
    pub(super) fn relay_banners(&mut self, context: &mut Context) {
        let replication = self.program.replication();
        if self.options.mode != Mode::Snapshot && !replication.keeps_secrets() {
            return;
        }
        // A banner can change in every tick, and snapshots are no more frequent than this.
        let is_due = self.tick().0.is_multiple_of(INTERVAL) || self.is_over();
        if !is_due {
            return;
        }
        let banners = (replication.banners)(self.timeline.world());
        if banners != self.banners {
            self.broadcast(context, &ToGuest::Banners(banners.clone()));
            self.banners = banners;
        }
    }

    fn sample_tick(&mut self) -> Result<(), Error> {
        let replication = self.program.replication();
        let world = self.timeline.world();
        replication.check_rows(world)?;
        self.samples.update(replication, world);
        for member in self.members.values_mut() {
            if let Downlink::Snapshots { visibility, .. } = &mut member.downlink {
                visibility.update(replication, world, &member.seats)?;
            }
        }
        Ok(())
    }

    fn send_snapshots(&mut self, context: &mut Context) -> Result<(), Error> {
        let tick = self.tick();
        let input_delay = self.input_delay.ticks();
        let source = SnapshotSource {
            replication: self.program.replication(),
            world: self.timeline.world(),
            samples: &self.samples,
        };
        let mut deltas = DeltaCache::new(source.replication, source.world);
        for (&peer, member) in self.members.iter_mut().filter(|(_, member)| member.has_loaded) {
            let header = encode_header(member, tick, input_delay, self.counters.late_inputs);
            let Downlink::Snapshots { encoder, visibility, has_level: true } = &mut member.downlink
            else {
                send_datagram_and_delay_acks(context, peer, header);
                continue;
            };
            let delivery =
                if member.quality.is_lossy { Delivery::LossyDatagram } else { Delivery::Datagram };
            let snapshot =
                encoder.encode(&source, &mut deltas, &member.seats, visibility, delivery)?;
            let datagram = [header, snapshot.bytes].concat();
            if let Some(rows) = snapshot.large_rows {
                let message = ToGuest::LargeRows { round: member.round, tick, rows: rows.into() };
                context.send(peer, Channel::Control, &message);
            }
            send_datagram_and_delay_acks(context, peer, datagram);
        }
        self.schedule_bare_headers(context);
        Ok(())
    }

    /// Headers with no snapshot keep the clients' clocks set while no tick is confirmed.
    pub(super) fn send_bare_headers(&mut self, context: &mut Context) {
        let tick = self.tick();
        let input_delay = self.input_delay.ticks();
        for (&peer, member) in self.members.iter_mut().filter(|(_, member)| member.has_loaded) {
            let datagram = encode_header(member, tick, input_delay, self.counters.late_inputs);
            send_datagram_and_delay_acks(context, peer, datagram);
        }
        self.schedule_bare_headers(context);
    }

    /// They go out only if the next snapshot is two ticks overdue.
    fn schedule_bare_headers(&mut self, context: &Context) {
        self.next_send = context.now + TICK * (INTERVAL as u32 + 2);
    }

    pub(super) fn send_last_snapshots(&mut self, context: &mut Context) -> Result<(), Error> {
        self.sample_tick()?;
        let replication = self.program.replication();
        let world = self.timeline.world();

        let mut results = None;
        // A match that is only stopped may go on from its save, so its secrets still matter.
        if world.outcome().is_some() || !replication.keeps_secrets() {
            results = Some(Payload::from(pack(&Results::compute(&*self.program, world))));
        }

        let source = SnapshotSource { replication, world, samples: &self.samples };
        let mut deltas = DeltaCache::new(replication, world);
        let round = self.succession.term.tag();
        for (&peer, member) in self.members.iter_mut().filter(|(_, member)| member.round == round) {
            let Downlink::Snapshots { encoder, visibility, .. } = &mut member.downlink else {
                continue;
            };
            let snapshot =
                encoder.encode(&source, &mut deltas, &member.seats, visibility, Delivery::Last)?;
            let last = LastSnapshot {
                tick: world.tick(),
                outcome: world.outcome(),
                snapshot: snapshot.bytes.into(),
                results: results.clone(),
            };
            // Behind `Admitted`, which may still be on its way.
            context.send(peer, Channel::Bulk, &ToGuest::LastSnapshot(last));
        }
        Ok(())
    }
}

fn encode_header(member: &mut Member, tick: Tick, input_delay: u8, late_inputs: u64) -> Vec<u8> {
    let ack_offset = member.intents.through().0 as i64 - tick.0 as i64;
    let ack = ack_offset.clamp(-MAX_ACK_OFFSET, MAX_ACK_OFFSET) as i32;
    encode(&SnapshotHeader {
        tick,
        round: member.round,
        ack,
        lead: member.leads.take(),
        input_delay,
        late_inputs,
    })
}

/// Acknowledgements can ride with the next snapshot. On a short link QUIC would not wait so long,
/// and would nearly double the packets.
fn send_datagram_and_delay_acks(context: &mut Context, peer: PeerId, datagram: Vec<u8>) {
    context.send_datagram(peer, datagram);
    context.outgoing.push((peer, Outgoing::DelayAcks(TICK * (INTERVAL as u32 + 1))));
}
