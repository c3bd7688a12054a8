//! What scripts can do in Voidlance. data/modding/game.d.lua describes it.

use super::{Place, Progress, spawn};
use crate::Voidlance;
use crate::data::Data;
use tickwright::data::Blueprint;
use tickwright::scripts::{Id, Scripting};
use tickwright::{Entity, Rules, Vec2};

pub fn register(rules: &mut Rules<Voidlance>) {
    Scripting::<Voidlance>::default()
        .read_only(&["blueprint", "ship", "pod", "trigger", "hull", "attached", "born", "fired_by"])
        .blueprint_names(|world| &world.data::<Data>().blueprints)
        .blueprints(|step, blueprint, components| {
            step.data::<Data>().blueprints.name(blueprint)?;
            let at =
                serde_json::from_value(components["place"]["at"].clone()).unwrap_or(Vec2::ZERO);
            spawn(step, blueprint, at, None, None)
        })
        .function("find", |step, (name,): (String,)| {
            let Ok(wanted) = step.data::<Data>().blueprints.find(&name) else {
                return Ok(Vec::new());
            };
            let mut all = step.query::<(Entity, &Blueprint, &Place)>();
            Ok(all
                .iter()
                .filter(|(_, kind, _)| **kind == wanted)
                .map(|(it, ..)| Id(it))
                .collect::<Vec<_>>())
        })
        .function("boss_phase", |step, ()| Ok(step.resource::<Progress>().phase()))
        .add_to(rules);
}
