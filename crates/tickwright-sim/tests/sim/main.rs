//! The simulation crate's tests.

mod changes;
mod ecs;
mod grid;
mod maths;
mod messages;
mod modules;
mod replication;
mod schedule;
mod state;
mod stored;
mod threads;

use serde::{Deserialize, Serialize};
use tickwright_sim::fixture::Match;
use tickwright_sim::*;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Place(Vec2);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Health {
    points: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Log(Vec<String>);

impl Log {
    fn add(&mut self, line: impl ToString) {
        self.0.push(line.to_string());
    }

    fn lines(&self) -> &[String] {
        &self.0
    }
}

/// Spawns, wounds and despawns at random.
#[derive(Default)]
struct Churn;

impl Game for Churn {
    const NAME: &'static str = "churn";
    type Input = u8;
    type Command = String;

    fn rules(rules: &mut Rules<Self>) {
        rules.component::<Place>("place");
        rules.component::<Health>("health");
        rules.resource::<Log>("log");
        rules.system(log_commands).system(spawn_and_wound);
    }
}

fn log_commands(step: &Step<Churn>) {
    for (seat, text) in step.commands() {
        let input = step.input(seat);
        step.resource_mut::<Log>().add(format!("{} {text} {input}", seat.index()));
    }
}

fn spawn_and_wound(step: &Step<Churn>) {
    let at = Vec2::new(step.rng().unit(), 0.0);
    step.spawn((Place(at), Health { points: 9 }));

    for (entity, health) in &mut step.query::<(Entity, &mut Health)>() {
        health.points = health.points.saturating_sub(step.rng().below(2));
        if health.points == 0 {
            step.despawn(entity);
        }
    }
}

/// A world with the types of [`Churn`] and no entities.
fn empty_world() -> World {
    Match::of::<Churn>(0).world
}
