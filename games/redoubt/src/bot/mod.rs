//! The bot. It works from what it sees, and knows kinds of device only by what they do.
//!
//! The order in which it draws random numbers decides how a match goes, and golden hashes pin it.

mod build_order;
mod expansion;
mod maintenance;
mod placement;
mod role;
mod situation;
mod targeting;

use crate::data::{Data, DeviceId};
use crate::rules::{Command, Refusal};
use expansion::Expansion;
use situation::Situation;
use std::ops::Range;
use tickwright::physics::Truss;
use tickwright::{Bot, Rng, Skill, Tick, World};

/// The chance, at each decision with full stores, that it drops the weapon that it is working
/// towards. Full stores mean that there is nowhere to put it.
const GIVE_UP_CHANCE: f32 = 0.15;

/// What sets the three skills apart.
struct Difficulty {
    /// Ticks between decisions. Longer than the usual input delay, so that it sees what came of
    /// one order before it gives the next.
    decision_interval: Range<u32>,
    /// How far from its target it aims, in world units, as a standard deviation.
    aim_error: f32,
    /// The chance, at each decision, that it sees to damage.
    maintenance_chance: f32,
}

impl Difficulty {
    fn of(skill: Skill) -> Self {
        match skill {
            Skill::Easy => {
                Self { decision_interval: 200..320, aim_error: 130.0, maintenance_chance: 0.35 }
            }
            Skill::Normal => {
                Self { decision_interval: 70..120, aim_error: 45.0, maintenance_chance: 0.7 }
            }
            Skill::Hard => {
                Self { decision_interval: 40..65, aim_error: 12.0, maintenance_chance: 1.0 }
            }
        }
    }
}

/// What it keeps from one decision to the next.
#[derive(Default)]
struct Memory {
    next_decision: Tick,
    /// The weapon that it is working towards.
    planned_weapon: Option<DeviceId>,
}

/// The bot's orders for this tick: at most one to fire, and one to build.
pub fn play(world: &World, bot: &mut Bot) -> Vec<Command> {
    let data = world.data::<Data>();
    let is_idle = data.field.map.tutorial || data.rules.sandbox;
    if world.tick() < bot.memory::<Memory>().next_decision || is_idle {
        return Vec::new();
    }

    let difficulty = Difficulty::of(bot.skill());
    let Range { start, end } = difficulty.decision_interval;
    let wait = start + bot.rng().below(end - start);
    bot.memory::<Memory>().next_decision = world.tick() + u64::from(wait);

    let truss = world.resource::<Truss>();
    let Some(situation) = Situation::new(world, &truss, bot.seat(), difficulty) else {
        return Vec::new();
    };
    let mut planned_weapon = bot.memory::<Memory>().planned_weapon;
    let commands = decide(&situation, &mut planned_weapon, bot.rng());
    bot.memory::<Memory>().planned_weapon = planned_weapon;
    commands
}

fn decide(
    situation: &Situation,
    planned_weapon: &mut Option<DeviceId>,
    rng: &mut Rng,
) -> Vec<Command> {
    if planned_weapon.is_none() {
        *planned_weapon = build_order::choose_weapon(situation, rng);
    }
    let wanted = build_order::wanted_devices(situation, *planned_weapon);
    let build_command = choose_build_command(situation, &wanted, rng);
    let saving_for = wanted.first().map(|&kind| situation.data.device(kind));
    let fire_command = targeting::fire(situation, saving_for, rng);

    let treasury = situation.treasury;
    let gives_up = treasury.stock.metal >= treasury.capacity.metal && rng.chance(GIVE_UP_CHANCE);
    let places_weapon =
        matches!(build_command, Some(Command::Place { kind, .. }) if Some(kind) == *planned_weapon);
    if gives_up || places_weapon {
        *planned_weapon = None;
    }

    [fire_command, build_command].into_iter().flatten().collect()
}

/// The most urgent piece of work that it can order now.
fn choose_build_command(
    situation: &Situation,
    wanted: &[DeviceId],
    rng: &mut Rng,
) -> Option<Command> {
    if rng.chance(situation.difficulty.maintenance_chance)
        && let Some(repair) = maintenance::repair(situation, rng)
    {
        return Some(repair);
    }
    maintenance::ventilate_turbines(situation)
        .or_else(|| build_towards(situation, wanted, rng))
        .or_else(|| maintenance::improve(situation, rng))
}

/// The next step towards the first of the `wanted` devices that there is room for, or can be.
/// `None` while it is saving up or waiting.
fn build_towards(situation: &Situation, wanted: &[DeviceId], rng: &mut Rng) -> Option<Command> {
    let is_still_building = situation.beams.iter().any(|beam| !beam.condition.is_finished());
    for &kind in wanted {
        if let Some(site) = placement::best_site(situation, kind, rng) {
            return site.is_buildable_now.then_some(Command::Place { kind, at: site.at });
        }
        if is_still_building {
            return None;
        }
        match expansion::plan(situation, kind, rng) {
            Expansion::Build(command) => return Some(command),
            Expansion::SaveUp => return None,
            Expansion::Impossible => {}
        }
    }
    None
}

/// Whether a plan with this verdict can be built now, or once it can be paid for.
fn is_feasible(verdict: Result<(), Refusal>) -> bool {
    matches!(verdict, Ok(()) | Err(Refusal::NoMetal | Refusal::NoEnergy))
}

/// One option in a choice that goes by scores.
struct Scored<T> {
    score: f32,
    option: T,
}

/// The option with the highest score, and of several such the last.
fn best_scored<T>(options: Vec<Scored<T>>) -> Option<T> {
    let best = options.into_iter().max_by(|a, b| a.score.total_cmp(&b.score))?;
    Some(best.option)
}
