//! What the host sends to snapshot clients.

use super::Host;
use crate::role::{Context, Lane, Outgoing};
use crate::snapshot::{INTERVAL, Terms};
use crate::wire::{Bulletin, ToGuest, encode};
use crate::{Error, Results, TICK};
use tickwright_sim::{Payload, pack};

impl Host {
    /// Notes the tick that has just closed, and at every third tells the clients.
    pub(super) fn replicate(&mut self, context: &mut Context) -> Result<(), Error> {
        if self.members.is_empty() {
            return Ok(());
        }
        self.relay_lines(context);
        self.note_tick()?;
        // The last tick goes on the stream, with the results.
        if self.tick().0.is_multiple_of(INTERVAL) && !self.is_over() {
            self.send_bulletins(context, true)?;
        }
        Ok(())
    }

    fn note_tick(&mut self) -> Result<(), Error> {
        let replication = self.program.replication();
        let world = self.timeline.world();
        replication.check_rows(world)?;
        self.truth.sample(replication, world);
        for member in self.members.values_mut() {
            member.sight.follow(replication, world, member.seat)?;
        }
        Ok(())
    }

    /// With no snapshot, they keep the clients' clocks set while no tick closes.
    pub(super) fn send_bulletins(
        &mut self,
        context: &mut Context,
        with_snapshots: bool,
    ) -> Result<(), Error> {
        let replication = self.program.replication();
        let world = self.timeline.world();
        let truth = &self.truth;
        for (&peer, member) in self.members.iter_mut().filter(|(_, member)| member.ready) {
            let mut datagram = encode(&Bulletin {
                tick: world.tick(),
                ack: (member.intents.through().0 as i64 - world.tick().0 as i64)
                    .clamp(-1 << 30, 1 << 30) as i32,
                lead: member.lead.take(),
                input_delay: self.delay.ticks(),
                late_inputs: self.counters.late_inputs,
            });
            if with_snapshots {
                let snapshot = member.snapshots.snapshot(&Terms {
                    replication,
                    world,
                    truth,
                    seat: member.seat,
                    sight: &member.sight,
                    lossy: member.quality.lossy,
                    last: false,
                })?;
                datagram.extend(snapshot.bytes);
                if let Some(rows) = snapshot.large_rows {
                    let message = ToGuest::LargeRows { tick: world.tick(), rows: rows.into() };
                    context.send(peer, Lane::Control, &message);
                }
            }
            context.outgoing.push((peer, Outgoing::Datagram(datagram)));
            // On a short link QUIC would not wait so long, and would nearly double the packets.
            context.outgoing.push((peer, Outgoing::Hush(TICK * (INTERVAL as u32 + 1))));
        }
        if with_snapshots {
            self.expire(context);
        }
        self.next_send = context.now + TICK * (INTERVAL as u32 + 2);
        Ok(())
    }

    pub(super) fn send_last_snapshots(&mut self, context: &mut Context) -> Result<(), Error> {
        self.note_tick()?;
        let replication = self.program.replication();
        let world = self.timeline.world();
        // A match that is only stopped may go on from its save.
        let are_public = world.outcome().is_some() || !replication.keeps_secrets();
        let results: Option<Payload> =
            are_public.then(|| pack(&Results::work_out(&*self.program, world)).into());
        for (&peer, member) in &mut self.members {
            let snapshot = member.snapshots.snapshot(&Terms {
                replication,
                world,
                truth: &self.truth,
                seat: member.seat,
                sight: &member.sight,
                lossy: true,
                last: true,
            })?;
            let message = ToGuest::LastSnapshot {
                tick: world.tick(),
                outcome: world.outcome(),
                snapshot: snapshot.bytes.into(),
                results: results.clone(),
            };
            // Behind `Admitted`, which may still be on its way.
            context.send(peer, Lane::Bulk, &message);
        }
        Ok(())
    }
}
