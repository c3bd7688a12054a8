//! The simulation. It knows behaviours, never the name of a material or a weapon.

mod ballistics;
mod barrel;
mod beams;
mod commands;
mod damage;
mod devices;
mod economy;
mod fire;
mod framing;
mod obstacles;
mod outcome;
mod places;
mod rays;
mod refusal;
mod reloading;
mod sandbox;
mod scripting;
mod setup;
mod shots;
mod siting;
mod survey;
mod tech;
mod weapons;
mod wind;
mod work;
mod wreckage;

use crate::Redoubt;
use crate::data::Data;
pub use ballistics::{Aim, Flight, solve};
pub use beams::Beam;
pub use commands::{Command, scrappable};
pub use devices::{Device, Mount, Pose};
pub use economy::{CLEAR_AIR, Goods, Treasuries, Treasury, hub};
pub use fire::Burning;
pub use framing::{Anchor, End, Framing, beam_at, conversion, joint_at};
pub use obstacles::stops_shot;
pub use outcome::{Stats, vital_health};
pub use rays::Ray;
pub use refusal::Refusal;
pub use sandbox::{Edit, acting_seat, field, survey_map};
use scripting::{Happening, report};
pub use shots::Shot;
pub use siting::Siting;
pub use tech::{Permits, lacking, population, upgrade_terms};
use tickwright::physics::{Bodies, Truss};
use tickwright::{Rules, TICK_RATE, World};
pub use weapons::{Weapon, beams_ahead, can_fire};
pub use wind::{RATED_WIND, wind};
pub use work::{Condition, refund};

type Step<'a> = tickwright::Step<'a, Redoubt>;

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
        .state::<Truss>("truss")
        .state::<Bodies>("bodies")
        .state::<places::Places>("places")
        .resource::<sandbox::Sandbox>("sandbox")
        .resource::<Treasuries>("treasuries")
        .resource::<survey::Changed>("structure_changed")
        .resource::<outcome::Ending>("ending")
        .resource::<Permits>("permits")
        .resource::<Stats>("stats")
        .on_reload(reloading::migrate)
        .check(check)
        .on_remove::<Beam>(beams::detach)
        .on_remove::<Device>(wreckage::clear)
        .listen(damage::blast)
        .listen(rays::shine)
        .setup(setup::raise_forts);
    rules
        .stage(
            "orders",
            (commands::apply, work::advance, weapons::repeat, weapons::guard, weapons::fire),
        )
        .stage(
            "physics",
            (wind::blow, wreckage::tumble, beams::step_truss, shots::fly, shots::intercept),
        )
        .stage("damage", (fire::burn, wreckage::loosen, damage::destroy))
        .stage("outcome", (survey::run, economy::collect, outcome::judge));
    scripting::register(rules);
}

/// The nearest whole number of ticks.
fn ticks(seconds: f32) -> u32 {
    (seconds * TICK_RATE as f32).round() as u32
}

/// Refuses a world from a file or a peer in which an id leads nowhere.
fn check(world: &World) -> Result<(), String> {
    let data = world.data::<Data>();
    let truss = world.resource::<Truss>();
    let seats = world.seats().len();
    let seated = |owner: Option<tickwright::Seat>| owner.is_none_or(|seat| seat.index() < seats);
    let beams = world
        .query::<(tickwright::Entity, &Beam, &Condition)>()
        .iter()
        .filter(|(entity, beam, _)| {
            truss.link_owner(beam.link) == Some(*entity)
                && usize::from(beam.material.0) < data.materials.len()
        })
        .count();
    let faults = [
        (
            "its seats",
            data.field.map.forts.len() == seats
                && field(world).map.forts.len() == seats
                && world.resource::<Treasuries>().0.len() == seats,
        ),
        ("a beam", beams == truss.link_count() && beams == world.query::<&Beam>().iter().count()),
        ("an owner", world.query::<&Condition>().iter().all(|condition| seated(condition.owner))),
        (
            "a device",
            world
                .query::<&Device>()
                .iter()
                .all(|device| usize::from(device.kind.0) < data.devices.len()),
        ),
        (
            "a shot",
            world
                .query::<&Shot>()
                .iter()
                .all(|shot| usize::from(shot.kind.0) < data.projectiles.len()),
        ),
    ];
    faults
        .into_iter()
        .find(|(_, sound)| !sound)
        .map_or(Ok(()), |(what, _)| Err(format!("something is wrong with {what}")))
}
