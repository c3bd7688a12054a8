//! What a guest does when its hash differs from the host's.

use super::HOST;
use super::follower::{Follower, Taken};
use crate::role::{Context, Lane};
use crate::text::clean_line;
use crate::wire::{CHECK_INTERVAL, ToHost};
use crate::{Confirmed, Desync, Error, Notice};
use tickwright_sim::{Payload, World, diff};

pub enum Repair {
    None,
    /// The timeline stands still, as evidence, until the host answers.
    Asked,
    /// The host's world, to go on from when the frames up to it have arrived.
    Received(Box<World>),
}

impl Follower {
    pub(super) fn ask_for_repair(&mut self, context: &mut Context) {
        let kept = (0..CHECK_INTERVAL.min(self.confirmed.0))
            .rev()
            .filter_map(|back| self.timeline.at(self.confirmed - back));
        context.send(
            HOST,
            Lane::Control,
            &ToHost::Desync { tick: self.confirmed, hashes: kept.map(World::hash).collect() },
        );
        self.counters.desyncs += 1;
        self.repair = Repair::Asked;
    }

    pub fn resync(
        &mut self,
        context: &mut Context,
        evidence: Option<Payload>,
        [content, world]: [&[u8]; 2],
    ) -> Result<(), Error> {
        let ours = self.timeline.world().content();
        let content = self.program.open(content)?;
        let world = self.program.decode(&content, world)?;
        if !matches!(self.repair, Repair::Asked) || world.tick() < self.confirmed {
            return Err(Error::Protocol("the host sent a world that was not asked for".into()));
        }
        let mut desync = Desync { tick: self.confirmed, differences: Vec::new(), worlds: None };
        if let Some(evidence) = evidence {
            let theirs = self
                .program
                .decode(ours, &evidence)
                .or_else(|_| self.program.decode(&content, &evidence));
            // It may be from between two reloads, whose data neither side has any more.
            if let Some((ours, theirs)) =
                theirs.ok().and_then(|it| Some((self.timeline.at(it.tick())?, it)))
            {
                let differences = diff(&evidence, &ours.encode())?;
                desync =
                    Desync { tick: ours.tick(), differences, worlds: Some([theirs, ours.clone()]) };
            }
        }
        context.send(HOST, Lane::Control, &ToHost::Report(clean_line(&desync.to_string())));
        context.observer.notice(Notice::Desync(Box::new(desync)));
        self.repair = Repair::Received(Box::new(world));
        Ok(())
    }

    /// Takes the frames that the host's world already contains, and then that world.
    pub(super) fn pass_over_repaired(&mut self, context: &mut Context) -> Result<(), Error> {
        let Repair::Received(world) = &self.repair else { return Ok(()) };
        let repaired = world.tick();
        while let Some(Taken { tick, frame, check, .. }) = self.take_frame(repaired)? {
            context.observer.confirmed(&Confirmed { tick, frame: &frame, check, world: None })?;
        }
        if self.frames.through() >= repaired
            && let Repair::Received(world) = std::mem::replace(&mut self.repair, Repair::None)
        {
            context.observer.anchored(&world)?;
            self.confirmed = repaired;
            self.timeline.anchor(*world);
            self.guesses.forget();
        }
        Ok(())
    }
}
