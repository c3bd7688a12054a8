//! What a guest does when its hash differs from the host's.

use super::HOST;
use super::frame_client::{FrameClient, NextFrame};
use crate::peer::Channel;
use crate::role::Context;
use crate::text::clean_line;
use crate::wire::{CHECK_INTERVAL, Resync, ToHost};
use crate::{Confirmed, Desync, DesyncWorlds, Error, Notice, ProtocolError};
use tickwright_sim::{Content, World, diff};

pub enum SyncState {
    InSync,
    /// A check has failed. The timeline stands still, as evidence, until the host answers.
    AwaitsWorld,
    /// The host's world, to go on from when the frames up to it have arrived.
    AwaitsFrames(Box<World>),
}

impl FrameClient {
    /// Sends the host our hashes since the check before the one that has just failed.
    pub(super) fn report_desync(&mut self, context: &mut Context) {
        let tick = self.confirmed;
        let ticks_back = (0..CHECK_INTERVAL.min(tick.0)).rev();
        let worlds = ticks_back.filter_map(|back| self.timeline.at(tick - back));
        let hashes = worlds.map(World::hash).collect();
        context.send(HOST, Channel::Control, &ToHost::Desync { tick, hashes });
        self.counters.desyncs += 1;
        self.sync = SyncState::AwaitsWorld;
    }

    pub fn receive_resync(&mut self, context: &mut Context, resync: Resync) -> Result<(), Error> {
        let content = self.program.open(&resync.content)?;
        let world = self.program.decode(&content, &resync.world)?;
        if !matches!(self.sync, SyncState::AwaitsWorld) || world.tick() < self.confirmed {
            return Err(ProtocolError::UnexpectedWorld.into());
        }

        let mut desync = Desync { tick: self.confirmed, differences: Vec::new(), worlds: None };
        if let Some(evidence) = &resync.evidence
            && let Some(worlds) = self.worlds_to_compare(evidence, &content)
        {
            let differences = diff(evidence, &worlds.guest.encode())?;
            desync = Desync { tick: worlds.guest.tick(), differences, worlds: Some(worlds) };
        }
        context.send(HOST, Channel::Control, &ToHost::Report(clean_line(&desync.to_string())));
        context.observer.notice(Notice::Desync(Box::new(desync)));
        self.sync = SyncState::AwaitsFrames(Box::new(world));
        Ok(())
    }

    /// The host's world in `evidence`, and ours of the same tick. That can fail: the evidence may be
    /// from between two reloads, whose data neither side has any more.
    fn worlds_to_compare(&self, evidence: &[u8], hosts_content: &Content) -> Option<DesyncWorlds> {
        let our_content = self.timeline.world().content();
        let host = match self.program.decode(our_content, evidence) {
            Ok(world) => world,
            Err(_) => self.program.decode(hosts_content, evidence).ok()?,
        };
        let guest = self.timeline.at(host.tick())?.clone();
        Some(DesyncWorlds { host, guest })
    }

    /// Passes over the frames that the host's world already contains, and then goes on from it.
    pub(super) fn apply_resync(&mut self, context: &mut Context) -> Result<(), Error> {
        let SyncState::AwaitsFrames(world) = &self.sync else { return Ok(()) };
        let world_tick = world.tick();
        while let Some(NextFrame { tick, frame, check, .. }) = self.take_frame(world_tick)? {
            context.observer.confirmed(&Confirmed { tick, frame: &frame, check, world: None })?;
        }
        if self.frames.through() < world_tick {
            return Ok(());
        }

        if let SyncState::AwaitsFrames(world) = std::mem::replace(&mut self.sync, SyncState::InSync)
        {
            context.observer.anchored(&world)?;
            self.confirmed = world_tick;
            self.timeline.anchor(*world);
            self.predicted.clear();
        }
        Ok(())
    }
}
