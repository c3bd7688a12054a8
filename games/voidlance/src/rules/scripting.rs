//! What scripts can do in Voidlance. data/modding/game.d.lua describes it.

use super::{Place, Progress, Step, spawn};
use crate::Voidlance;
use crate::data::blueprints;
use serde_json::Value;
use tickwright::data::Blueprint;
use tickwright::scripts::{Id, Scripting};
use tickwright::{Entity, Rules, Vec2};

pub fn register(rules: &mut Rules<Voidlance>) {
    Scripting::<Voidlance>::default()
        .read_only(&["blueprint", "ship", "pod", "trigger", "hull", "attached", "born", "fired_by"])
        .blueprint_names(blueprints)
        .blueprints(spawn_for_script)
        .function("find", |step, (name,): (String,)| Ok(find(step, &name)))
        .function("boss_phase", |step, ()| Ok(step.resource::<Progress>().phase()))
        .add_to(rules);
}

/// `components` is the second argument of Lua's `spawn`. Only the place is needed this early.
fn spawn_for_script(step: &Step, blueprint: Blueprint, components: &Value) -> Option<Entity> {
    // One with no name does not exist.
    blueprints(step).name(blueprint)?;
    let at = serde_json::from_value(components["place"]["at"].clone()).unwrap_or(Vec2::ZERO);
    spawn(step, blueprint, at)
}

/// Everything on the field that was made from the blueprint of this name.
fn find(step: &Step, name: &str) -> Vec<Id> {
    let Ok(wanted) = blueprints(step).find(name) else { return Vec::new() };
    let mut found = Vec::new();
    for (entity, &blueprint, _) in &mut step.query::<(Entity, &Blueprint, &Place)>() {
        if blueprint == wanted {
            found.push(Id(entity));
        }
    }
    found
}
