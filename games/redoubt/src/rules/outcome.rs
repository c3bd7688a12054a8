//! Who wins, and the match's figures.

use super::{Condition, Device, Step, ticks};
use crate::data::{Data, ProjectileId};
use serde::{Deserialize, Serialize};
use tickwright::{Seat, Tick, World};

/// Seconds from the deciding blow to the end, to watch the fort come down.
const AFTERMATH: f32 = 5.0;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Stats {
    pub links_built: u64,
    /// Destroyed or cut off.
    pub links_broken: u64,
    pub shots_fired: u64,
    pub shells_shot_down: u64,
    /// Beams that caught fire.
    pub fires_started: u64,
    /// Hits on beams, devices and shells, by place in `Projectiles`. A ray hits at every tick.
    pub hits_by_projectile: Vec<u64>,
}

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
        let at = usize::from(kind.0);
        self.hits_by_projectile.resize(self.hits_by_projectile.len().max(at + 1), 0);
        self.hits_by_projectile[at] += 1;
    }
}

/// Once the match is decided: when it ends, and who has won.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Ending(Option<(Tick, Option<u16>)>);

/// The health of a seat's reactors, each counting from 0 to 1.
pub fn vital_health(world: &World, seat: Seat) -> f32 {
    let data = world.data::<Data>();
    let mut devices = world.query::<(&Device, &Condition)>();
    let vital = devices.iter().filter(|(device, condition)| {
        condition.owner == Some(seat) && data.device(device.kind).vital
    });
    // A sliver for one that is about to explode, so that it is seen to before the match is decided.
    vital.fold(0.0, |sum, (_, condition)| sum + condition.health + 1e-6)
}

pub fn judge(step: &Step) {
    if step.data::<Data>().rules.sandbox {
        return;
    }
    let mut ending = step.resource_mut::<Ending>();
    ending.0 = ending.0.or_else(|| decide(step));
    if let Some((_, winner)) = ending.0.filter(|(end, _)| step.tick() >= *end) {
        step.finish(winner);
    }
}

fn decide(world: &World) -> Option<(Tick, Option<u16>)> {
    let data = world.data::<Data>();
    // `None` for a team with no seats.
    let [first, second] = [1, 2].map(|team| {
        world
            .seats()
            .filter(|&seat| data.team(seat) == team)
            .map(|seat| vital_health(world, seat))
            .reduce(|a, b| a + b)
    });
    let winner = match first.unwrap_or(0.0).total_cmp(&second.unwrap_or(0.0)) {
        std::cmp::Ordering::Greater => Some(1),
        std::cmp::Ordering::Less => Some(2),
        std::cmp::Ordering::Equal => None,
    };
    if [first, second].contains(&Some(0.0)) {
        return Some((world.tick() + ticks(AFTERMATH).into(), winner));
    }
    let limit = data.rules.time_limit;
    (limit > 0.0 && world.tick().seconds() >= limit).then_some((world.tick(), winner))
}
