//! The bot. It works from what it sees, and knows kinds of device only by what they do.

mod builder;
mod gunner;
mod shopping;
mod upkeep;

use crate::data::{Data, DeviceKind};
use crate::rules::{Beam, Command, Condition, Device, Treasury};
use tickwright::physics::Truss;
use tickwright::{Bot, Entity, Rng, Seat, Tick, Vec2, World};

/// Ticks between decisions, at least and at most. Longer than any input delay, so that it sees
/// what came of one order before it gives the next.
const PATIENCE: [u32; 2] = [50, 90];

#[derive(Default)]
struct Memory {
    next_decision: Tick,
}

/// One look at the match.
struct Survey<'a> {
    world: &'a World,
    data: &'a Data,
    truss: &'a Truss,
    seat: Seat,
    treasury: Treasury,
    beams: Vec<(Entity, Beam, Condition)>,
    own: Vec<Seen<'a>>,
    enemy: Vec<Seen<'a>>,
    /// The middle of its own reactor, and of the nearest enemy one.
    home: Vec2,
    goal: Vec2,
}

struct Seen<'a> {
    entity: Entity,
    device: Device,
    kind: &'a DeviceKind,
    condition: Condition,
    centre: Vec2,
}

pub fn play(world: &World, bot: &mut Bot) -> Vec<Command> {
    if world.tick() < bot.memory::<Memory>().next_decision {
        return Vec::new();
    }
    let wait = PATIENCE[0] + bot.rng().below(PATIENCE[1] - PATIENCE[0]);
    bot.memory::<Memory>().next_decision = world.tick() + wait.into();
    let truss = world.resource::<Truss>();
    let Some(survey) = Survey::new(world, &truss, bot.seat()) else { return Vec::new() };
    let (rng, wish) = (bot.rng(), shopping::wish(&survey));
    let building = upkeep::mend(&survey, rng)
        .or_else(|| builder::pursue(&survey, wish?, rng))
        .or_else(|| upkeep::plate(&survey, wish, rng));
    gunner::fire(&survey, wish, rng).into_iter().chain(building).collect()
}

impl<'a> Survey<'a> {
    /// `None` when the seat or its enemies are out.
    fn new(world: &'a World, truss: &'a Truss, seat: Seat) -> Option<Self> {
        let data = world.data::<Data>();
        let (mut own, mut enemy) = (Vec::new(), Vec::new());
        for (entity, &device, &condition) in &mut world.query::<(Entity, &Device, &Condition)>() {
            let (Some(owner), Some(centre)) = (condition.owner, device.centre(world)) else {
                continue;
            };
            let seen = Seen { entity, device, kind: data.device(device.kind), condition, centre };
            if owner == seat {
                own.push(seen);
            } else if data.team(owner) != data.team(seat) {
                enemy.push(seen);
            }
        }
        let home = own.iter().find(|seen| seen.kind.vital)?.centre;
        let reactors = enemy.iter().filter(|seen| seen.kind.vital).map(|seen| seen.centre);
        let goal = reactors.min_by(|a, b| a.distance(home).total_cmp(&b.distance(home)))?;
        let mut beams = world.query::<(Entity, &Beam, &Condition)>();
        let beams = beams
            .iter()
            .filter(|(_, _, it)| it.owner == Some(seat))
            .map(|(entity, beam, it)| (entity, *beam, *it))
            .collect();
        Some(Self {
            world,
            data,
            truss,
            seat,
            treasury: Treasury::of(world, seat),
            beams,
            own,
            enemy,
            home,
            goal,
        })
    }

    /// How far `point` is from home towards the enemy.
    fn forwardness(&self, point: Vec2) -> f32 {
        (point.x - self.home.x) * (self.goal.x - self.home.x).signum()
    }

    /// Its beams in a random order, at most `count`, which bounds the work on a huge fort.
    fn some_beams(
        &self,
        rng: &mut Rng,
        count: usize,
        wanted: impl Fn([Vec2; 2]) -> bool,
    ) -> Vec<(Entity, Beam, [Vec2; 2])> {
        let placed = self
            .beams
            .iter()
            .map(|&(entity, beam, _)| (entity, beam, self.truss.segment(beam.link)));
        let mut beams: Vec<_> = placed.filter(|(_, _, segment)| wanted(*segment)).collect();
        rng.shuffle(&mut beams);
        beams.truncate(count);
        beams
    }
}

fn is_floor([a, b]: [Vec2; 2]) -> bool {
    (b.y - a.y).abs() < 0.25 * (b.x - a.x).abs()
}

fn is_wall([a, b]: [Vec2; 2]) -> bool {
    (b.x - a.x).abs() < 0.25 * (b.y - a.y).abs()
}
