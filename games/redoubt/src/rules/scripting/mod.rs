//! What scripts can do in Redoubt, and what they are told. data/modding/game.d.lua describes both.

mod devices;
mod events;
mod links;
mod teams;
mod values;
mod weapons;

use crate::Redoubt;
pub use events::{ProjectileHit, ScriptEvent, notify_scripts};
use tickwright::Rules;
use tickwright::scripts::Scripting;

/// The components that scripts may read and not write.
const READ_ONLY: [&str; 6] = ["beam", "device", "condition", "weapon", "shot", "ray"];

pub fn register(rules: &mut Rules<Redoubt>) {
    rules.listen(events::run_callbacks);

    let mut api = Scripting::default().helpers("scripts/match.lua").read_only(&READ_ONLY);
    api = devices::add_functions(api);
    api = links::add_functions(api);
    api = weapons::add_functions(api);
    api = teams::add_functions(api);
    api.add_to(rules);
}
