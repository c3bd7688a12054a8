//! The bot. It reads only what every client is shown, and works out speeds by watching.

use crate::data::Data;
use crate::data::parts::{Collider, Health, Layers, Pickup, WeakPoint};
use crate::rules::{Act, FIELD, Place, Progress, Ship, Stick, ship_of};
use std::collections::BTreeMap;
use tickwright::data::Blueprint;
use tickwright::{Bot, Entity, Skill, TICK_SECONDS, Tick, Vec2, World, math};

/// Ticks that it looks ahead, and from one look to the next.
const HORIZON: u32 = 48;
const STRIDE: u32 = 3;
/// It starts to mind a thing that would pass this close.
const BERTH: f32 = 26.0;
const HOSTILE: Layers =
    Layers::named("enemy").and(Layers::named("enemy_shot")).and(Layers::named("terrain"));

#[derive(Default)]
struct Memory {
    looked_at: Tick,
    places: BTreeMap<Entity, Vec2>,
    push: Vec2,
}

struct Seen {
    at: Vec2,
    /// For each tick.
    velocity: Vec2,
    half: Vec2,
    is_hostile: bool,
    /// How much it is worth going for; 0 for not at all.
    lure: f32,
}

pub fn play(world: &World, bot: &mut Bot) -> Stick {
    let Some((entity, at)) = ship_of(world, bot.seat()) else { return Stick::default() };
    let ship = world.get::<Ship>(entity).map(|ship| *ship).unwrap_or_default();
    let reaction = match bot.skill() {
        Skill::Easy => 10,
        Skill::Normal => 4,
        Skill::Hard => 2,
    };
    let memory = bot.memory::<Memory>();
    if world.tick().0.abs_diff(memory.looked_at.0) >= reaction {
        let seen = look(world, memory);
        memory.push = choose(&seen, &ship, at, ship.speed(world) * TICK_SECONDS, memory.push);
    }
    // Lances for a boss, and taps for the rest.
    let fire = match world.resource::<Progress>().act {
        Act::Boss if ship.weapon.is_none() => ship.level(world) < 3.0,
        _ => ship.charge < 4.0 && (ship.charge > 0.0 || world.tick().0.is_multiple_of(4)),
    };
    Stick::new(memory.push, fire, false)
}

fn look(world: &World, memory: &mut Memory) -> Vec<Seen> {
    let passed =
        world.tick().since(std::mem::replace(&mut memory.looked_at, world.tick())).max(1) as f32;
    let (blueprints, before) =
        (&world.data::<Data>().blueprints, std::mem::take(&mut memory.places));
    let mut all = world.query::<(Entity, &Place, &Blueprint)>();
    let seen = all.iter().filter_map(|(entity, &Place { at }, &blueprint)| {
        let collider = blueprints.get::<Collider>(blueprint)?;
        let is_hostile = collider.layer.meets(HOSTILE);
        let lure = match () {
            _ if blueprints.get::<Pickup>(blueprint).is_some() => 6.0,
            _ if blueprints.get::<WeakPoint>(blueprint).is_some() => 3.0,
            _ => f32::from(is_hostile && blueprints.get::<Health>(blueprint).is_some()),
        };
        memory.places.insert(entity, at);
        let velocity = before.get(&entity).map_or(Vec2::ZERO, |&then| (at - then) / passed);
        (is_hostile || lure > 0.0).then_some(Seen {
            at,
            velocity,
            half: collider.size() / 2.0,
            is_hostile,
            lure,
        })
    });
    seen.collect()
}

/// Where it would like to be: on a pick-up, or lined up with something to shoot.
fn goal(seen: &[Seen], ship: &Ship, at: Vec2) -> Vec2 {
    let home = Vec2::new(200.0 + 45.0 * f32::from(ship.seat.0), FIELD.y / 2.0);
    let worth =
        |it: &Seen| it.lure / (250.0 + 2.0 * (it.at.y - at.y).abs() + (it.at.x - at.x).abs() / 2.0);
    let in_reach = |it: &&Seen| {
        it.lure > 0.0
            && if it.is_hostile {
                (at.x + 60.0..FIELD.x).contains(&it.at.x)
            } else {
                it.at.x < 0.7 * FIELD.x
            }
    };
    let best = seen.iter().filter(in_reach).max_by(|a, b| worth(a).total_cmp(&worth(b)));
    let goal = best.map_or(home, |it| {
        if it.is_hostile { Vec2::new(home.x, it.at.y + 10.0 * it.velocity.y) } else { it.at }
    });
    goal.clamp(Vec2::splat(60.0), FIELD - 60.0)
}

/// Tries each direction, for a short way and for a long one.
fn choose(seen: &[Seen], ship: &Ship, at: Vec2, speed: f32, last: Vec2) -> Vec2 {
    let goal = goal(seen, ship, at);
    let is_near = |it: &&Seen| {
        let reach = it.half + (it.velocity.abs() + speed) * HORIZON as f32 + 2.0 * BERTH;
        it.is_hostile && (it.at - at).abs().cmplt(reach).all()
    };
    let threats: Vec<&Seen> = seen.iter().filter(is_near).collect();
    let cost = |&(push, length): &(Vec2, u32)| {
        let place = |tick: u32| {
            (at + push.normalize_or_zero() * speed * tick.min(length) as f32)
                .clamp(Vec2::splat(30.0), FIELD - 30.0)
        };
        let danger = (1..=HORIZON / STRIDE).map(|look| look * STRIDE).map(|tick| {
            let gaps = threats.iter().map(|it| {
                ((it.at + it.velocity * tick as f32 - place(tick)).abs()
                    - it.half
                    - Vec2::new(22.0, 10.0))
                .max_element()
            });
            let closeness = 1.0 - math::max(-10.0, gaps.fold(BERTH, math::min)) / BERTH;
            closeness * closeness * closeness * 40_000.0 / (tick + 6) as f32
        });
        let astray = (place(length.min(14)) - goal).abs() * Vec2::new(0.5, 1.0);
        danger.sum::<f32>() + astray.length() + if push == last { 0.0 } else { 4.0 }
    };
    let pushes = (-1..=1).flat_map(|x| (-1..=1).map(move |y| Vec2::new(x as f32, y as f32)));
    let plans = pushes.flat_map(|push| [5, 16, HORIZON].map(|length| (push, length)));
    plans
        .map(|plan| (cost(&plan), plan.0))
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(Vec2::ZERO, |(_, push)| push)
}
