//! The bot. It reads only what every client is shown, and works out speeds by watching.

mod formation;
mod perception;
mod steering;

use crate::rules::{Act, FIELD, FlyingShip, Progress, Ship, Stick, ship_of};
use formation::Formation;
use perception::{Sighting, Tracker};
use steering::Steering;
use tickwright::{Bot, Skill, TICK_SECONDS, Vec2, World};

/// It holds its fire unless an enemy is this close to its line.
const AIM_TOLERANCE: f32 = 60.0;
/// It shoots at what is this far beyond the field, which is about to come in.
const FIRING_LIMIT: f32 = FIELD.x + 60.0;
/// Ticks in which every seat has one turn to fire a lance: a little over a full charge.
const VOLLEY_TICKS: u64 = 88;
/// Ticks for which it holds fire down in a tap.
const TAP_TICKS: f32 = 4.0;
/// Each seat starts its taps in another tick out of this many.
const TAP_CYCLE: u64 = 4;

#[derive(Default)]
struct Memory {
    tracker: Tracker,
    /// The way that it has chosen to fly, until it next looks.
    push: Vec2,
    /// Whether there is anything ahead to shoot at.
    has_target: bool,
}

pub fn play(world: &World, bot: &mut Bot) -> Stick {
    let Some(own) = ship_of(world, bot.seat()) else { return Stick::default() };
    let reaction_ticks = match bot.skill() {
        Skill::Easy => 10,
        Skill::Normal => 4,
        Skill::Hard => 2,
    };

    let memory = bot.memory::<Memory>();
    if memory.tracker.ticks_from_last_look(world) >= reaction_ticks {
        look_and_plan(world, &own, memory);
    }
    let fire = if wants_lances(world, &own.ship) {
        holds_for_lance(world, &own.ship)
    } else {
        holds_for_tap(world, &own.ship, memory)
    };
    Stick { fire, ..Stick::pushed(memory.push) }
}

fn look_and_plan(world: &World, own: &FlyingShip, memory: &mut Memory) {
    let sightings = memory.tracker.look(world);
    let formation = Formation::around(world, own.ship.seat);
    let steering = Steering {
        at: own.at,
        speed: own.ship.speed(world) * TICK_SECONDS,
        goal: formation.goal(&sightings),
        last_push: memory.push,
        friends: &formation.friends,
    };
    memory.push = steering.choose_push(&sightings);
    memory.has_target = sightings.iter().any(|sighting| is_in_line_of_fire(sighting, own.at));
}

fn is_in_line_of_fire(sighting: &Sighting, from: Vec2) -> bool {
    let is_level = (sighting.at.y - from.y).abs() < sighting.half_size.y + AIM_TOLERANCE;
    let is_ahead = (from.x..FIRING_LIMIT).contains(&sighting.at.x);
    sighting.is_hostile && sighting.value > 0.0 && is_level && is_ahead
}

/// Lances are for a boss, unless the bot is alone and has a weapon.
fn wants_lances(world: &World, ship: &Ship) -> bool {
    let is_boss_fight = world.resource::<Progress>().act == Act::Boss;
    is_boss_fight && (ship.weapon.is_none() || world.seats().len() > 1)
}

/// It charges fully, and lets go in its seat's turn.
fn holds_for_lance(world: &World, ship: &Ship) -> bool {
    let seats = world.seats().len() as u64;
    let turn = (world.tick().0 % VOLLEY_TICKS) * seats / VOLLEY_TICKS;
    ship.level(world) < Ship::FULL_LEVEL || turn != u64::from(ship.seat.0)
}

fn holds_for_tap(world: &World, ship: &Ship, memory: &Memory) -> bool {
    if ship.charge > 0.0 {
        return ship.charge < TAP_TICKS;
    }
    let is_its_tick = world.tick().0 % TAP_CYCLE == u64::from(ship.seat.0) % TAP_CYCLE;
    memory.has_target && is_its_tick
}
