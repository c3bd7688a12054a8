//! What one seat has been allowed to see and hear over the last few ticks.

use super::{INTERVAL, cues};
use crate::Error;
use std::collections::VecDeque;
use tickwright_sim::{Cue, Entity, Interest, Name, Replication, Seat, Tick, World};

#[derive(Default)]
pub struct Sight {
    tick: Option<Tick>,
    /// In a game that keeps secrets, the newest tick first.
    glimpses: VecDeque<Glimpse>,
    pub(super) cues: VecDeque<(Tick, Cue)>,
    /// Of every cue that it has heard. Its client knows a name by its place here.
    pub(super) names: Vec<Name>,
}

/// What was in sight at one tick.
struct Glimpse {
    interest: Interest,
    /// In the order of their indices.
    entities: Vec<Entity>,
}

impl Glimpse {
    fn has(&self, entity: Entity) -> bool {
        self.entities.binary_search(&entity).is_ok()
    }
}

impl Sight {
    /// Notes the tick of `world`, unless that was the last one noted.
    pub fn follow(
        &mut self,
        replication: &Replication,
        world: &World,
        seat: Option<Seat>,
    ) -> Result<(), Error> {
        let tick = world.tick();
        match self.tick.replace(tick) {
            Some(last) if last == tick => return Ok(()),
            Some(last) if last + 1 == tick => {}
            _ => self.glimpses.clear(),
        }
        if replication.keeps_secrets() {
            let interest = replication.interest(world, seat)?;
            let mut entities = world.living();
            entities.retain(|entity| interest.of(entity.index()).is_some());
            self.glimpses.push_front(Glimpse { interest, entities });
            self.glimpses.truncate(INTERVAL as usize);
        }
        while self.cues.pop_front_if(|(then, _)| *then + cues::LIFE <= tick).is_some() {}
        for cue in world.cues().iter() {
            if self.hears(replication, world, cue) {
                if !self.names.contains(&cue.name) {
                    self.names.push(cue.name);
                }
                self.cues.push_back((tick, *cue));
            }
        }
        Ok(())
    }

    /// A source that is gone is judged by the tick before. The game has never had a say about one
    /// that came and went within a tick, so that stays hidden.
    fn hears(&self, replication: &Replication, world: &World, cue: &Cue) -> bool {
        let Some(source) = cue.source else { return true };
        if !replication.hides_entities() {
            return true;
        }
        let back = usize::from(!world.is_alive(source));
        self.glimpses.get(back).is_some_and(|glimpse| glimpse.has(source))
    }

    /// The cues of the newest tick.
    pub fn newest_cues(&self) -> impl Iterator<Item = (Tick, Cue)> {
        self.cues.iter().filter(|(tick, _)| Some(*tick) == self.tick).copied()
    }

    /// That of the newest tick, in a game that keeps secrets.
    pub fn interest(&self) -> Option<&Interest> {
        self.glimpses.front().map(|glimpse| &glimpse.interest)
    }

    /// Whether the entity with this index was out of sight `back` ticks before the newest.
    pub(super) fn missed(&self, index: u32, back: usize) -> bool {
        let keeps_secrets = !self.glimpses.is_empty();
        let then = self.glimpses.get(back);
        keeps_secrets && then.is_none_or(|glimpse| glimpse.interest.of(index).is_none())
    }
}
