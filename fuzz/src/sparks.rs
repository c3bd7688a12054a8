//! A game whose ticks cost next to nothing, and that puts every kind of thing on the wire: inputs,
//! commands, cues, and entities that come, change and go.

use std::collections::BTreeMap;
use tickwright::*;

#[derive(Clone, Serialize, Deserialize)]
#[serde(crate = "tickwright::serde")]
struct Walker {
    seat: Seat,
    at: Vec2,
}

/// Has each shape of data that a snapshot can carry.
#[derive(Clone, Serialize, Deserialize)]
#[serde(crate = "tickwright::serde")]
enum Spark {
    Plain,
    Named(String),
    Pair(i8, f64),
    Listed { items: Vec<u64>, by_name: BTreeMap<char, Option<bool>> },
}

#[derive(Default)]
pub struct Sparks;

impl Game for Sparks {
    const NAME: &str = "sparks";
    type Input = i8;
    type Command = String;

    fn rules(rules: &mut Rules<Self>) {
        rules.replicated::<Walker>("walker", &[("at", 0.25)]);
        rules.replicated::<Spark>("spark", &[]);
        rules.replicated_resource::<u32>("quenched", &[]);
        rules.setup(|step| {
            for seat in step.seats() {
                step.spawn_for(seat, (Walker { seat, at: Vec2::ZERO },));
            }
        });
        rules.predicted_system(walk).system(flicker);
    }

    fn bot(_: &World, bot: &mut Bot, orders: &mut Orders<Self>) {
        orders.input = bot.rng().below(3) as i8 - 1;
        if bot.rng().chance(0.1) {
            orders.command("strike".into());
        }
    }
}

fn walk(step: &Step<Sparks>) {
    for (entity, walker) in &mut step.query::<(Entity, &mut Walker)>() {
        walker.at.x += f32::from(step.input(walker.seat));
        for (seat, name) in step.commands() {
            if seat == walker.seat {
                step.spawn_for(seat, (Spark::Named(name.to_string()),));
                step.cue(Cue::new("strike", walker.at).source(entity));
            }
        }
    }
}

fn flicker(step: &Step<Sparks>) {
    let tick = step.tick().0;
    for (entity, spark) in &mut step.query::<(Entity, &mut Spark)>() {
        let roll = step.rng().below(16);
        match roll {
            0 => *spark = Spark::Plain,
            1 => *spark = Spark::Pair(-7, tick as f64 / 7.0),
            2 => {
                let items = vec![u64::MAX, tick];
                let by_name = BTreeMap::from([('ü', None)]);
                *spark = Spark::Listed { items, by_name };
            }
            3 => {
                step.despawn(entity);
                let mut quenched = step.resource_mut::<u32>();
                *quenched = quenched.wrapping_add(1);
            }
            _ => {}
        }
    }
}
