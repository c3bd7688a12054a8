//! The simulation. It knows behaviours, never the name of a material or a weapon.

mod anti_air;
mod ballistics;
mod barrel;
mod beam_plan;
mod beams;
mod commands;
mod condition;
mod connectivity;
mod conversion;
mod damage;
mod device_index;
mod device_plan;
mod devices;
mod economy;
mod fire;
mod obstacles;
mod outcome;
mod picking;
mod rays;
mod refusal;
mod reloading;
mod sandbox;
mod scripting;
mod setup;
mod shots;
mod tech;
mod validation;
mod weapons;
mod wind;
mod wreckage;

use crate::Redoubt;
use crate::data::Data;
pub use ballistics::{Aim, Flight, solve_aim};
pub use beam_plan::{Anchor, BeamEnd, BeamPlan};
pub use beams::Beam;
pub use commands::{Command, check_scrap};
pub use condition::{Condition, refund};
pub use conversion::conversion_cost;
pub use device_plan::DevicePlan;
pub use devices::{Capsule, Device, Mount, Pose};
pub use economy::{Resources, Treasuries, Treasury};
pub use fire::Burning;
pub use obstacles::stops_shot;
pub use outcome::{Stats, vital_health};
pub use picking::{PickedBeam, beam_at, joint_at};
pub use rays::Ray;
pub use refusal::Refusal;
pub use sandbox::{Edit, ExportError, acting_seat, export_map, field};
use scripting::{ScriptEvent, notify_scripts};
pub use shots::Shot;
pub use tech::{EnabledOverrides, check_upgrade, count_devices, missing_prerequisite};
use tickwright::physics::{Bodies, Truss};
use tickwright::{Rules, TICK_RATE};
pub use weapons::{Weapon, beams_ahead, can_fire};
pub use wind::{RATED_WIND, TURBINE_CLEARANCE, turbine_hub, wind};

type Step<'a> = tickwright::Step<'a, Redoubt>;

/// The team of what belongs to nobody, which is no team's friend.
const NO_TEAM: u16 = 0;

pub fn register(rules: &mut Rules<Redoubt>) {
    rules
        .data::<Data>()
        .component::<Beam>("beam")
        .component::<Device>("device")
        .component::<Condition>("condition")
        .component::<Weapon>("weapon")
        .component::<Shot>("shot")
        .component::<Burning>("burning")
        .component::<Ray>("ray")
        .component::<economy::Shield>("shield")
        .state::<Truss>("truss")
        .state::<Bodies>("bodies")
        .state::<device_index::DeviceIndex>("places")
        .resource::<sandbox::Sandbox>("sandbox")
        .resource::<Treasuries>("treasuries")
        .resource::<connectivity::StructureChanged>("structure_changed")
        .resource::<connectivity::WreckageChanged>("wreckage_changed")
        .resource::<outcome::Ending>("ending")
        .resource::<EnabledOverrides>("permits")
        .resource::<Stats>("stats")
        .on_reload(reloading::migrate)
        .check(|world| validation::check_world(world).map_err(|error| error.to_string()))
        .on_remove::<Beam>(beams::remove_link)
        .on_remove::<Device>(wreckage::remove_body)
        .listen(damage::apply_blast)
        .listen(rays::trace)
        .setup(setup::start_match);
    rules
        .stage(
            "orders",
            (
                commands::apply,
                condition::advance,
                weapons::auto_fire,
                anti_air::defend,
                weapons::fire,
            ),
        )
        .stage("physics", (wreckage::tumble, beams::step_truss, shots::fly, anti_air::intercept))
        .stage("damage", (fire::burn, wreckage::loosen, damage::destroy))
        .stage("outcome", (connectivity::update, economy::collect, outcome::judge));
    scripting::register(rules);
}

/// The nearest whole number of ticks.
fn ticks(seconds: f32) -> u64 {
    u64::from((seconds * TICK_RATE as f32).round() as u32)
}
