//! Sending the world again to a guest that is out of sync.

use super::Host;
use crate::peer::Channel;
use crate::role::Context;
use crate::wire::{Resync, ToGuest, WORLD_LIMIT};
use crate::{Refusal, Timeline};
use std::time::Duration;
use tickwright_sim::{Payload, Tick, World, check_packed};

/// The least time between two resyncs of one guest.
const RESYNC_INTERVAL: Duration = Duration::from_millis(500);

/// A guest's word that a check has failed.
pub struct DesyncReport {
    /// The tick of that check.
    pub last: Tick,
    /// The guest's hashes of the ticks up to `last`, oldest first.
    pub hashes: Vec<u64>,
}

impl DesyncReport {
    /// The host's world at the first tick that differs, if that is certain.
    fn find_evidence<'a>(&self, timeline: &'a Timeline) -> Option<&'a World> {
        let ticks_back = (0..self.hashes.len() as u64).rev();
        for (back, &guests_hash) in ticks_back.zip(&self.hashes) {
            // A tick that is no longer kept may have been the first to differ.
            let world = timeline.at(self.last - back)?;
            if world.hash() != guests_hash {
                return Some(world);
            }
        }
        None
    }
}

/// A world and its game data, as a guest is sent them.
pub struct EncodedMatch {
    pub content: Payload,
    pub world: Payload,
}

impl EncodedMatch {
    /// Fails if a guest could not take them in.
    pub fn of(world: &World) -> Result<Self, Refusal> {
        let content = world.content().bytes();
        let encoded = world.encode();
        if content.len() + encoded.len() > WORLD_LIMIT {
            let detail = format!("it is over {} MiB, packed", WORLD_LIMIT >> 20);
            return Err(Refusal::WorldTooLarge { detail });
        }
        if let Err(error) = check_packed(&encoded) {
            return Err(Refusal::WorldTooLarge { detail: error.to_string() });
        }
        Ok(Self { content: content.to_vec().into(), world: encoded.into() })
    }
}

fn encode_resync(current: &World, evidence: Option<&World>) -> Result<Resync, Refusal> {
    let EncodedMatch { content, world } = EncodedMatch::of(current)?;
    // The repair matters more than the report.
    let space = WORLD_LIMIT - content.len() - world.len();
    let evidence = evidence.map(World::encode).filter(|encoded| encoded.len() <= space);
    Ok(Resync { evidence: evidence.map(Payload::from), content, world })
}

impl Host {
    pub(super) fn send_due_resyncs(&mut self, context: &mut Context) {
        let mut beyond_repair = Vec::new();
        for (&peer, member) in &mut self.members {
            if context.now < member.next_resync {
                continue;
            }
            let Some(report) = member.desync.take() else { continue };
            member.next_resync = context.now + RESYNC_INTERVAL;
            member.owes_report = true;
            self.counters.desyncs += 1;

            let evidence = report.find_evidence(&self.timeline);
            let tick = evidence.map_or(report.last, World::tick);
            let name = member.name();
            context.warn(format!("{name} desynced at tick {tick}; sending the world again"));
            match encode_resync(self.timeline.world(), evidence) {
                Ok(resync) => context.send(peer, Channel::Bulk, &ToGuest::Resync(resync)),
                Err(refusal) => beyond_repair.push((peer, refusal)),
            }
        }
        for (peer, refusal) in beyond_repair {
            self.refuse(context, peer, refusal);
        }
    }
}
