//! The functions about teams and the match as a whole.

use super::values::{Amount, Point, seats_of};
use crate::Redoubt;
use crate::data::Data;
use crate::rules::tech::Permits;
use crate::rules::{Goods, Step, Treasury, economy, field};
use serde::Deserialize;
use tickwright::data::{unknown_name, warn_once};
use tickwright::scripts::Scripting;

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a Value")]
struct Value {
    metal: Amount,
    energy: Amount,
}

pub fn add(api: Scripting<Redoubt>) -> Scripting<Redoubt> {
    api.function("GetTeamResources", |step, (team,): (u16,)| {
        Ok(seats_of(step, team)
            .fold(Goods::default(), |sum, seat| sum + Treasury::of(step, seat).stock))
    })
    .function("AddResources", |step, (team, value): (u16, Value)| {
        let share = 1.0 / seats_of(step, team).count().max(1) as f32;
        seats_of(step, team).for_each(|seat| {
            economy::receive(step, seat, Goods::new(value.metal.0, value.energy.0) * share)
        });
        Ok(())
    })
    .function("EnableWeapon", permit)
    .function("EnableDevice", permit)
    .function("EnableMaterial", permit)
    .function("GetConstant", |step, (path,): (String,)| {
        Ok(step.data::<Data>().lookup("Constants", &path).cloned())
    })
    .function("GetRule", |step, (path,): (String,)| {
        Ok(step.data::<Data>().lookup("Rules", &path).cloned())
    })
    .function("GetWorldExtents", |step, ()| {
        let view = &field(step).map.view;
        Ok([Point(view.min), Point(view.max)])
    })
}

fn permit(step: &Step, (name, allowed, team): (String, bool, Option<u16>)) -> Result<(), String> {
    let data = step.data::<Data>();
    let names = data
        .materials
        .iter()
        .map(|it| &*it.save_name)
        .chain(data.devices.iter().map(|it| &*it.save_name));
    if !names.clone().any(|known| known == name) {
        // Mods switch off things of other mods, which need not be loaded.
        warn_once(&unknown_name("material, device or weapon", &name, names));
        return Ok(());
    }
    let mut permits = step.resource_mut::<Permits>();
    let teams = (1..).zip(std::sync::Arc::make_mut(&mut permits.0).entry(name).or_default());
    teams
        .filter(|(number, _)| team.is_none_or(|team| team == *number))
        .for_each(|(_, permit)| *permit = Some(allowed));
    Ok(())
}
