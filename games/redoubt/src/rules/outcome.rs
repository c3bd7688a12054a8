//! Who wins, and the match's statistics.

use super::{Condition, Device, Step, ticks};
use crate::data::{Data, ProjectileId};
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;
use tickwright::{Seat, Tick, World};

/// Seconds from the deciding blow to the end, to watch the fort come down.
const AFTERMATH_SECONDS: f32 = 5.0;
/// A reactor with no health left counts for this much, so that it is seen to explode before the
/// match is decided.
const DYING_REACTOR_HEALTH: f32 = 1e-6;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Stats {
    pub links_built: u64,
    /// Beams that were destroyed or cut off.
    pub links_broken: u64,
    pub shots_fired: u64,
    pub shells_shot_down: u64,
    /// Beams that caught fire.
    pub fires_started: u64,
    /// Hits on beams, devices and shells, by index in `Projectiles`. A ray hits at every tick.
    pub hits_by_projectile: Vec<u64>,
}

// Not derived, so that `clone_from` reuses the allocation.
impl Clone for Stats {
    fn clone(&self) -> Self {
        Self { hits_by_projectile: self.hits_by_projectile.clone(), ..*self }
    }

    fn clone_from(&mut self, other: &Self) {
        let mut hits_by_projectile = std::mem::take(&mut self.hits_by_projectile);
        hits_by_projectile.clone_from(&other.hits_by_projectile);
        *self = Self { hits_by_projectile, ..*other };
    }
}

impl Stats {
    pub fn count_hit(&mut self, kind: ProjectileId) {
        if self.hits_by_projectile.len() <= kind.index() {
            self.hits_by_projectile.resize(kind.index() + 1, 0);
        }
        self.hits_by_projectile[kind.index()] += 1;
    }
}

/// Once the match is decided: the tick at which it ends, and the team that has won unless it is a
/// draw. Saves hold a pair.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Ending(Option<(Tick, Option<u16>)>);

/// The health of a seat's reactors, each counting from 0 to 1.
pub fn vital_health(world: &World, seat: Seat) -> f32 {
    let data = world.data::<Data>();
    let mut total = 0.0;
    for (device, condition) in &mut world.query::<(&Device, &Condition)>() {
        if condition.owner == Some(seat) && data.device(device.kind).vital {
            total += condition.health;
            total += DYING_REACTOR_HEALTH;
        }
    }
    total
}

pub fn judge(step: &Step) {
    if step.data::<Data>().rules.sandbox {
        return;
    }

    let mut ending = step.resource_mut::<Ending>();
    if let Ending(None) = *ending {
        *ending = decide(step);
    }
    if let Ending(Some((last_tick, winner))) = *ending
        && step.tick() >= last_tick
    {
        step.finish(winner);
    }
}

fn decide(world: &World) -> Ending {
    let first = team_health(world, 1);
    let second = team_health(world, 2);
    let leader = match first.unwrap_or(0.0).total_cmp(&second.unwrap_or(0.0)) {
        Ordering::Greater => Some(1),
        Ordering::Less => Some(2),
        Ordering::Equal => None,
    };

    let time_limit = world.data::<Data>().rules.time_limit;
    let last_tick = if first == Some(0.0) || second == Some(0.0) {
        world.tick() + ticks(AFTERMATH_SECONDS)
    } else if time_limit > 0.0 && world.tick().seconds() >= time_limit {
        world.tick()
    } else {
        return Ending(None);
    };
    Ending(Some((last_tick, leader)))
}

/// The health of a team's reactors, or `None` if it has no seats.
fn team_health(world: &World, team: u16) -> Option<f32> {
    let data = world.data::<Data>();
    let seats = world.seats().filter(|&seat| data.team(seat) == team);
    seats.map(|seat| vital_health(world, seat)).reduce(|a, b| a + b)
}
