//! The bot. It reads only what every client is shown, and works out speeds by watching.

use crate::data::Data;
use crate::data::parts::{Collider, Health, Layers, Pickup, WeakPoint};
use crate::rules::{Act, FIELD, Place, Pod, Progress, Ship, Stick, ship_of};
use std::collections::BTreeMap;
use tickwright::data::Blueprint;
use tickwright::{Bot, Entity, Seat, Skill, TICK_SECONDS, Tick, Vec2, World, math};

/// Ticks that it looks ahead, and from one look to the next.
const HORIZON: u32 = 48;
const STRIDE: u32 = 3;
/// It starts to mind a thing that would pass this close.
const BERTH: f32 = 26.0;
/// From one ship's home to the next one's. The first is enough for ships in one line not to touch.
const SPACING: Vec2 = Vec2::new(110.0, 110.0);
/// Half the box that it keeps clear around a friend, when it safely can.
const ELBOW_ROOM: Vec2 = Vec2::new(95.0, 50.0);
/// In company it moves only to gain this much, or ships would jostle without end.
const STEADINESS: f32 = 14.0;
/// It holds its fire unless an enemy is this close to its line.
const SIGHTS: f32 = 60.0;
/// A pick-up that has drifted this far left is anyone's.
const UNCLAIMED: f32 = 240.0;
/// Ticks in which every seat has one turn to loose a lance: a little over a full charge.
const VOLLEY: u64 = 88;
const HOSTILE: Layers =
    Layers::named("enemy").and(Layers::named("enemy_shot")).and(Layers::named("terrain"));

#[derive(Default)]
struct Memory {
    looked_at: Tick,
    places: BTreeMap<Entity, Vec2>,
    push: Vec2,
    /// Whether there is anything ahead to shoot at.
    has_target: bool,
}

struct Seen {
    at: Vec2,
    /// For each tick.
    velocity: Vec2,
    half: Vec2,
    is_hostile: bool,
    /// How much it is worth going for; 0 for not at all.
    lure: f32,
    /// Whether everyone should shoot at it, wherever it is.
    is_weak_point: bool,
}

/// A ship that is flying.
struct Flyer {
    seat: Seat,
    at: Vec2,
    home: Vec2,
    /// How many pick-ups it carries.
    wealth: u8,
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
        let mut friends = formation(world);
        let own = friends.iter().position(|it| it.seat == ship.seat).expect("its ship is flying");
        let own = friends.remove(own);
        let goal = goal(&seen, &own, &friends);
        let speed = ship.speed(world) * TICK_SECONDS;
        memory.push = choose(&seen, &friends, at, goal, speed, memory.push);
        memory.has_target = seen.iter().any(|it| {
            let is_in_line = (it.at.y - at.y).abs() < it.half.y + SIGHTS;
            it.is_hostile
                && it.lure > 0.0
                && is_in_line
                && (at.x..FIELD.x + 60.0).contains(&it.at.x)
        });
    }
    // Lances for a boss, unless it is alone and has a weapon, and taps for the rest.
    let tick = world.tick().0;
    let seat = u64::from(ship.seat.0);
    let has_turn = tick % VOLLEY * world.seats().len() as u64 / VOLLEY == seat;
    let fire = match world.resource::<Progress>().act {
        Act::Boss if ship.weapon.is_none() || world.seats().len() > 1 => {
            ship.level(world) < 3.0 || !has_turn
        }
        _ => ship.charge < 4.0 && (ship.charge > 0.0 || memory.has_target && tick % 4 == seat % 4),
    };
    Stick::new(memory.push, fire, false)
}

/// Those who are flying share the field's height between them, in a slanting line.
fn formation(world: &World) -> Vec<Flyer> {
    let ships = world.seats().filter_map(|seat| {
        let (entity, at) = ship_of(world, seat)?;
        Some((*world.get::<Ship>(entity)?, at))
    });
    let ships: Vec<_> = ships.collect();
    let flyer = |(rank, &(ship, at)): (usize, &(Ship, Vec2))| {
        let last = (ships.len() - 1) as f32;
        let has_pod = world.query::<&Pod>().iter().any(|pod| pod.seat == ship.seat);
        let upgrades = [has_pod, ship.weapon.is_some(), ship.missiles].map(u8::from);
        Flyer {
            seat: ship.seat,
            at,
            home: Vec2::new(200.0, FIELD.y / 2.0)
                + SPACING * (rank as f32 - Vec2::new(last / 4.0, last / 2.0)),
            wealth: ship.boosts.saturating_add(upgrades.into_iter().sum()),
        }
    };
    ships.iter().enumerate().map(flyer).collect()
}

fn look(world: &World, memory: &mut Memory) -> Vec<Seen> {
    let passed =
        world.tick().since(std::mem::replace(&mut memory.looked_at, world.tick())).max(1) as f32;
    let blueprints = &world.data::<Data>().blueprints;
    let before = std::mem::take(&mut memory.places);
    let mut all = world.query::<(Entity, &Place, &Blueprint)>();
    let seen = all.iter().filter_map(|(entity, &Place { at }, &blueprint)| {
        let collider = blueprints.get::<Collider>(blueprint)?;
        let is_hostile = collider.layer.meets(HOSTILE);
        let is_weak_point = blueprints.get::<WeakPoint>(blueprint).is_some();
        let lure = match () {
            _ if blueprints.get::<Pickup>(blueprint).is_some() => 6.0,
            _ if is_weak_point => 3.0,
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
            is_weak_point,
        })
    });
    seen.collect()
}

/// Where it would like to be: on a pick-up, or lined up with something to shoot.
fn goal(seen: &[Seen], own: &Flyer, friends: &[Flyer]) -> Vec2 {
    let Flyer { at, home, .. } = *own;
    // An enemy is for whoever's home is most nearly level with it, and a pick-up for the poorest.
    let is_ours = |it: &&Seen| {
        let claim = |by: &Flyer| match it.is_hostile {
            true => (0, (by.home.y - it.at.y).abs()),
            false => (by.wealth, by.at.distance(it.at)),
        };
        it.is_weak_point
            || (!it.is_hostile && it.at.x < UNCLAIMED)
            || friends.iter().all(|friend| claim(own) <= claim(friend))
    };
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
    let best =
        seen.iter().filter(in_reach).filter(is_ours).max_by(|a, b| worth(a).total_cmp(&worth(b)));
    let goal = best.map_or(home, |it| {
        if it.is_hostile { Vec2::new(home.x, it.at.y + 10.0 * it.velocity.y) } else { it.at }
    });
    goal.clamp(Vec2::splat(60.0), FIELD - 60.0)
}

/// Tries each direction, for a short way and for a long one.
fn choose(seen: &[Seen], friends: &[Flyer], at: Vec2, goal: Vec2, speed: f32, last: Vec2) -> Vec2 {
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
        let crowding = friends.iter().map(|friend| {
            let apart = ((place(length.min(14)) - friend.at).abs() / ELBOW_ROOM).max_element();
            70.0 * math::max(0.0, 1.0 - apart)
        });
        let effort = if friends.is_empty() || push == Vec2::ZERO { 0.0 } else { STEADINESS };
        danger.chain(crowding).sum::<f32>()
            + astray.length()
            + if push == last { 0.0 } else { 4.0 }
            + effort
    };
    let pushes = (-1..=1).flat_map(|x| (-1..=1).map(move |y| Vec2::new(x as f32, y as f32)));
    let plans = pushes.flat_map(|push| [5, 16, HORIZON].map(|length| (push, length)));
    plans
        .map(|plan| (cost(&plan), plan.0))
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(Vec2::ZERO, |(_, push)| push)
}
