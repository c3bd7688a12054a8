//! The script functions about teams and the match as a whole.

use super::values::{Amount, Point, seats_of};
use crate::Redoubt;
use crate::data::Data;
use crate::rules::{EnabledOverrides, Resources, Step, Treasury, economy, field};
use serde::Deserialize;
use tickwright::World;
use tickwright::data::{unknown_name, warn_once};
use tickwright::scripts::Scripting;

/// What scripts call a `Value`.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "a Value")]
struct ResourcesArgument {
    metal: Amount,
    energy: Amount,
}

pub fn add_functions(mut api: Scripting<Redoubt>) -> Scripting<Redoubt> {
    for function in ["EnableWeapon", "EnableDevice", "EnableMaterial"] {
        api = api.function(function, |step, (name, enabled, team)| {
            set_enabled(step, name, team, enabled);
            Ok(())
        });
    }
    api.function("GetTeamResources", |step, (team,)| Ok(team_stock(step, team)))
        .function("AddResources", |step, (team, amounts)| {
            add_resources(step, team, amounts);
            Ok(())
        })
        .function("GetConstant", |step, (path,): (String,)| {
            Ok(step.data::<Data>().lookup("Constants", &path).cloned())
        })
        .function("GetRule", |step, (path,): (String,)| {
            Ok(step.data::<Data>().lookup("Rules", &path).cloned())
        })
        .function("GetWorldExtents", |step, ()| {
            let bounds = field(step).map.view;
            Ok([Point(bounds.min), Point(bounds.max)])
        })
}

fn team_stock(world: &World, team: u16) -> Resources {
    let mut total = Resources::ZERO;
    for seat in seats_of(world, team) {
        total += Treasury::of(world, seat).stock;
    }
    total
}

/// Shares the amounts evenly among the team's seats.
fn add_resources(step: &Step, team: u16, amounts: ResourcesArgument) {
    let ResourcesArgument { metal: Amount(metal), energy: Amount(energy) } = amounts;
    let share = 1.0 / seats_of(step, team).count().max(1) as f32;
    for seat in seats_of(step, team) {
        economy::receive(step, seat, Resources { metal, energy } * share);
    }
}

/// Enables or disables a material or a device for one team, or for both if `team` is `None`.
fn set_enabled(step: &Step, name: String, team: Option<u16>, enabled: bool) {
    let data = step.data::<Data>();
    if data.find_material(&name).is_some() || data.find_device(&name).is_some() {
        step.resource_mut::<EnabledOverrides>().set(name, team, enabled);
        return;
    }

    // It is no error, since mods switch off things of other mods, which need not be loaded.
    let materials = data.materials.iter().map(|material| material.save_name.as_str());
    let devices = data.devices.iter().map(|kind| kind.save_name.as_str());
    warn_once(&unknown_name("material, device or weapon", &name, materials.chain(devices)));
}
