//! What the host sends to snapshot clients.

use super::Host;
use crate::role::{Context, Lane, Outgoing};
use crate::snapshot::{INTERVAL, Terms};
use crate::wire::{Bulletin, ToGuest, encode};
use crate::{Error, Notice, TICK};

impl Host {
    /// Notes the tick that has just closed, and at every third tells the clients.
    pub(super) fn replicate(&mut self, context: &mut Context) -> Result<(), Error> {
        if self.members.is_empty() {
            return Ok(());
        }
        self.relay_lines(context);
        self.truth.sample(self.program.replication(), self.timeline.world());
        if self.tick().0.is_multiple_of(INTERVAL) {
            self.send_bulletins(context, true)
        } else {
            Ok(())
        }
    }

    /// With no snapshot, they keep the clients' clocks set while no tick closes.
    pub(super) fn send_bulletins(
        &mut self,
        context: &mut Context,
        with_snapshots: bool,
    ) -> Result<(), Error> {
        let (replication, world, truth) =
            (self.program.replication(), self.timeline.world(), &self.truth);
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
                let (seat, lossy, warned) =
                    (member.seat, member.quality.lossy, member.snapshots.overflowed);
                datagram.extend(member.snapshots.snapshot(&Terms {
                    replication,
                    world,
                    truth,
                    seat,
                    lossy,
                    last: false,
                })?);
                if member.snapshots.overflowed && !warned {
                    let text = format!(
                        "an entity, or the resources together, are too large for a snapshot; {} is not sent them",
                        member.name
                    );
                    context.observer.notice(Notice::Warning(text));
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
        let (replication, world, truth) =
            (self.program.replication(), self.timeline.world(), &mut self.truth);
        truth.sample(replication, world);
        for (&peer, member) in &mut self.members {
            let terms =
                Terms { replication, world, truth, seat: member.seat, lossy: true, last: true };
            let snapshot = member.snapshots.snapshot(&terms)?.into();
            // Behind `Admitted`, which may still be on its way.
            context.send(
                peer,
                Lane::Bulk,
                &ToGuest::LastSnapshot { tick: world.tick(), outcome: world.outcome(), snapshot },
            );
        }
        Ok(())
    }
}
