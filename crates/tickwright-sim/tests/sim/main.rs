//! The simulation crate's tests.

mod ecs;
mod grid;
mod maths;
mod messages;
mod schedule;
mod state;
mod stored;
mod unwinding;

use serde::{Deserialize, Serialize};
use std::sync::Arc;
use tickwright_sim::*;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Place(Vec2);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Health {
    points: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Log(Vec<String>);

/// Spawns, wounds and despawns at random.
#[derive(Default)]
struct Churn;

impl Game for Churn {
    const NAME: &'static str = "churn";
    type Input = u8;
    type Command = String;

    fn rules(rules: &mut Rules<Self>) {
        rules.component::<Place>("place").component::<Health>("health").resource::<Log>("log");
        rules.system(|step| {
            for (seat, text) in step.commands() {
                step.resource_mut::<Log>().0.push(format!(
                    "{} {text} {}",
                    seat.0,
                    step.input(seat)
                ));
            }
            let at = Vec2::new(step.rng().unit(), 0.0);
            step.spawn((Place(at), Health { points: 9 }));
            for (entity, health) in &mut step.query::<(Entity, &mut Health)>() {
                health.points = health.points.saturating_sub(step.rng().below(2));
                if health.points == 0 {
                    step.despawn(entity);
                }
            }
        });
    }
}

struct NoFiles;

impl Files for NoFiles {
    fn layers(&self) -> Vec<&dyn Layer> {
        Vec::new()
    }
}

fn start<G: Game>(seed: u64) -> (Arc<dyn Program>, World) {
    let program = program::<G>();
    let content = program.load(&NoFiles, &Setup::new(MapChoice::Any, 2)).unwrap();
    let world = program.start(&content, seed, vec![Occupant::Bot; 2]).unwrap();
    (program, world)
}

fn run(program: &Arc<dyn Program>, world: &mut World, ticks: u32) {
    for _ in 0..ticks {
        program.step(world, &Frame::default()).unwrap();
    }
}
