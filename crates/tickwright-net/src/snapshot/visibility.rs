//! What one machine has been allowed to see and hear over the last few ticks.

use super::{INTERVAL, cues};
use crate::Error;
use std::collections::VecDeque;
use tickwright_sim::{Cue, Entity, Interest, Name, Replication, Seat, Tick, World, prefetch};

#[derive(Default)]
pub struct Visibility {
    /// The tick of the last update.
    tick: Option<Tick>,
    /// The newest tick first. Empty in a game that keeps no secrets.
    recent: VecDeque<VisibleSet>,
    /// The recent cues that the seat may hear, oldest first.
    pub(super) cues: VecDeque<(Tick, Cue)>,
    /// The names of all cues that it has ever heard. Its client knows a name by its index here.
    pub(super) names: Vec<Name>,
}

/// What was visible at one tick.
struct VisibleSet {
    interest: Interest,
    /// In the order of their indices.
    entities: Vec<Entity>,
}

impl VisibleSet {
    fn contains(&self, entity: Entity) -> bool {
        self.entities.binary_search(&entity).is_ok()
    }
}

impl Visibility {
    /// Notes the tick of `world`, unless that was the last one noted.
    pub fn update(
        &mut self,
        replication: &Replication,
        world: &World,
        seats: &[Seat],
    ) -> Result<(), Error> {
        let tick = world.tick();
        match self.tick {
            Some(last) if last == tick => return Ok(()),
            Some(last) if last + 1 == tick => {}
            _ => self.recent.clear(),
        }
        self.tick = Some(tick);

        if replication.keeps_secrets() {
            let interest = replication.interest(world, seats)?;
            let mut entities = world.living();
            entities.retain(|entity| interest.of(entity.index()).is_some());
            self.recent.push_front(VisibleSet { interest, entities });
            self.recent.truncate(INTERVAL as usize);
        }

        while self.cues.front().is_some_and(|(cue_tick, _)| *cue_tick + cues::LIFETIME <= tick) {
            self.cues.pop_front();
        }
        for cue in world.cues().iter() {
            if !self.may_hear(replication, world, cue) {
                continue;
            }
            if !self.names.contains(&cue.name) {
                self.names.push(cue.name);
            }
            self.cues.push_back((tick, *cue));
        }
        Ok(())
    }

    pub fn prefetch(&self) {
        prefetch(self.cues.as_slices().0);
        prefetch(self.names.as_slice());
    }

    /// A source that is gone is judged by the tick before. The game has never had a say about one
    /// that came and went within a tick, so that stays hidden.
    fn may_hear(&self, replication: &Replication, world: &World, cue: &Cue) -> bool {
        let Some(source) = cue.source else { return true };
        if !replication.hides_entities() {
            return true;
        }
        let ticks_back = if world.is_alive(source) { 0 } else { 1 };
        self.recent.get(ticks_back).is_some_and(|visible| visible.contains(source))
    }

    /// The cues of the newest tick.
    pub fn newest_cues(&self) -> impl Iterator<Item = (Tick, Cue)> {
        self.cues.iter().filter(|(tick, _)| Some(*tick) == self.tick).copied()
    }

    /// The seat's interest at the newest tick, in a game that keeps secrets.
    pub fn interest(&self) -> Option<&Interest> {
        self.recent.front().map(|visible| &visible.interest)
    }

    /// Whether the entity with this index was hidden that many ticks before the newest.
    pub(super) fn was_hidden(&self, entity_index: u32, ticks_back: usize) -> bool {
        let keeps_secrets = !self.recent.is_empty();
        match self.recent.get(ticks_back) {
            Some(visible) => visible.interest.of(entity_index).is_none(),
            None => keeps_secrets,
        }
    }
}
