//! The simulation. It knows behaviours, never the name of an enemy, and nothing of net modes.

mod bosses;
mod crew;
mod guns;
mod hits;
mod motion;
mod pickups;
mod pods;
mod scripting;
mod ships;
mod spawning;
mod stages;
mod targets;

use crate::Voidlance;
use crate::data::{Data, components::*};
pub use crew::{Crew, Pilot, Stats};
pub use pods::{Pod, Station, has_pod};
pub use ships::{FlyingShip, Ship, Stick, hull, ship_of};
pub use spawning::{Flipped, Heading, Place, spawn, spawn_shot};
pub use stages::{Act, Progress, stage};
use tickwright::data::Blueprint;
use tickwright::replication::Priority;
use tickwright::{Entity, Grid, Rules, Seat, Vec2, World};

/// The size of the field. Everything's place is on it, and the stage scrolls through.
pub const FIELD: Vec2 = Vec2::new(1280.0, 720.0);
/// What places are rounded to in a snapshot.
const GRAIN: f32 = 0.25;
/// What headings are rounded to in a snapshot, in radians.
const HEADING_GRAIN: f32 = std::f32::consts::TAU / 65536.0;

type Step<'a> = tickwright::Step<'a, Voidlance>;

pub fn register(rules: &mut Rules<Voidlance>) {
    register_replicated_state(rules);
    register_other_state(rules);
    register_systems(rules);
    scripting::register(rules);
}

/// A snapshot client looks everything else up in an entity's blueprint.
fn register_replicated_state(rules: &mut Rules<Voidlance>) {
    rules
        .replicated::<Place>("place", &[("at", GRAIN)])
        .replicated::<Blueprint>("blueprint", &[])
        .replicated::<Heading>("heading", &[("angle", HEADING_GRAIN)])
        .replicated::<Flipped>("flipped", &[])
        .replicated::<Ship>("ship", &[("charge", 1.0), ("safe", 1.0)])
        .replicated::<Pod>("pod", &[])
        .replicated_for_prediction::<Velocity>("velocity")
        .replicated_for_prediction::<ships::Trigger>("trigger")
        .replicated_resource::<Progress>("progress", &[("clock", 1.0)])
        .replicated_resource::<Crew>("crew", &[])
        .replicated_resource::<Stats>("stats", &[])
        .priority(nearest_first);
}

fn register_other_state(rules: &mut Rules<Voidlance>) {
    rules
        .data::<Data>()
        .component::<Sprite>("sprite")
        .component::<Collider>("collider")
        .component::<Health>("health")
        .component::<Death>("death")
        .component::<Harm>("harm")
        .component::<Scrolls>("scrolls")
        .component::<WaveMotion>("wave_motion")
        .component::<Gravity>("gravity")
        .component::<Dive>("dive")
        .component::<Hover>("hover")
        .component::<Homing>("homing")
        .component::<Guns>("guns")
        .component::<Parts>("parts")
        .component::<WeakPoint>("weak_point")
        .component::<Shutter>("shutter")
        .component::<Cargo>("cargo")
        .component::<Pickup>("pickup")
        .component::<Hull>("hull")
        .component::<spawning::Born>("born")
        .component::<spawning::Attached>("attached")
        .component::<guns::FiredBy>("fired_by")
        .resource::<stages::Dice>("dice")
        .state::<Grid>("grid");
}

fn register_systems(rules: &mut Rules<Voidlance>) {
    rules.setup(crew::set_up).setup(stages::begin);
    rules
        .stage("orders", (stages::advance, crew::return_to_flight))
        .predicted_system(ships::steer)
        .predicted_system(pods::follow)
        .predicted_system(ships::shoot)
        .system(ships::launch_missiles);
    rules
        .stage("motion", (motion::steer, motion::drift))
        .predicted_system(motion::fly)
        .system(bosses::carry_parts)
        .system(guns::fire);
    rules.stage("contact", (hits::resolve_all,));
    rules.stage("outcome", (bosses::update_meter, crew::check_defeat));
}

/// When a snapshot is full, what is nearest the player's ship goes first.
fn nearest_first(world: &World, seat: Option<Seat>, priority: &mut Priority) {
    let centre = match seat.and_then(|seat| ship_of(world, seat)) {
        Some(ship) => ship.at,
        None => FIELD / 2.0,
    };
    for (entity, place, collider) in &mut world.query::<(Entity, &Place, Option<&Collider>)>() {
        let size = collider.map(Collider::size).unwrap_or_default();
        let gap = (place.at - centre).abs() - size / 2.0;
        priority.distance(entity, gap.max(Vec2::ZERO).length());
    }
}
