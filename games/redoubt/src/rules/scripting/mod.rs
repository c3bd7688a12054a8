//! What scripts can do in Redoubt, and what they are told. data/modding/game.d.lua describes both.

mod arms;
mod devices;
mod happenings;
mod links;
mod teams;
mod values;

use crate::Redoubt;
pub use happenings::{Happening, report};
use tickwright::Rules;
use tickwright::scripts::Scripting;

pub fn register(rules: &mut Rules<Redoubt>) {
    rules.listen(happenings::tell);
    let api = Scripting::default().helpers("scripts/match.lua").read_only(&[
        "beam",
        "device",
        "condition",
        "weapon",
        "shot",
        "ray",
    ]);
    [devices::add, links::add, arms::add, teams::add]
        .into_iter()
        .fold(api, |api, add| add(api))
        .add_to(rules);
}
