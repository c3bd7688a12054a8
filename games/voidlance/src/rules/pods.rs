//! The pod, which docks at a ship's nose or tail and can be launched and recalled.

use super::guns::FiredBy;
use super::ships::Trigger;
use super::spawning::spawn_for_seat;
use super::{FIELD, Place, Step, hull, ship_of};
use serde::{Deserialize, Serialize};
use tickwright::{Cue, Entity, Seat, TICK_SECONDS, Vec2, World};

/// From a ship's middle to a docked pod's.
const DOCK_DISTANCE: f32 = 50.0;
const LAUNCH_SPEED: f32 = 900.0;
const RECALL_SPEED: f32 = 520.0;
/// How fast a launched pod follows its ship up and down.
const TRACKING_SPEED: f32 = 130.0;
/// Where a launched pod stops.
const BEHIND_X: f32 = 60.0;
const AHEAD_X: f32 = FIELD.x - 260.0;

/// Where a pod is, or is going, in relation to its ship.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Station {
    Nose,
    Tail,
    Ahead,
    Behind,
    /// On its way back. It docks at the end that it comes to.
    Recalled,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Pod {
    pub seat: Seat,
    pub station: Station,
}

pub fn has_pod(world: &World, seat: Seat) -> bool {
    world.query::<&Pod>().iter().any(|pod| pod.seat == seat)
}

/// Spawns a pod at the nose of `seat`'s ship, if its hull has one.
pub fn attach_new(step: &Step, seat: Seat, ship_at: Vec2) {
    let Some(blueprint) = hull(step, seat).pod else { return };
    let nose = ship_at + Vec2::X * DOCK_DISTANCE;
    let entity = spawn_for_seat(step, seat, blueprint, nose);
    step.insert(entity, Pod { seat, station: Station::Nose });
    step.insert(entity, FiredBy(seat));
    step.cue(Cue::new("pod_dock", nose).source(entity));
}

/// Launches, recalls and moves each pod. One whose ship is lost is removed.
pub fn follow(step: &Step) {
    for (entity, pod) in &mut step.query::<(Entity, &mut Pod)>() {
        let Some(ship) = ship_of(step, pod.seat) else {
            step.despawn(entity);
            continue;
        };
        let Some(mut place) = step.get_mut::<Place>(entity) else { continue };
        let Some(mut trigger) = step.get_mut::<Trigger>(ship.entity) else { continue };

        let is_held = step.input(pod.seat).pod;
        let is_pressed = is_held && !trigger.pod_was_held;
        trigger.pod_was_held = is_held;

        let cue = |name: &str| step.cue(Cue::new(name, place.at).source(entity));
        match pod.station {
            Station::Nose if is_pressed => {
                pod.station = Station::Ahead;
                cue("pod_launch");
            }
            Station::Tail if is_pressed => {
                pod.station = Station::Behind;
                cue("pod_launch");
            }
            Station::Ahead | Station::Behind if is_pressed => pod.station = Station::Recalled,
            Station::Recalled if place.at.distance(ship.at) <= DOCK_DISTANCE => {
                pod.station = if place.at.x >= ship.at.x { Station::Nose } else { Station::Tail };
                cue("pod_dock");
            }
            _ => {}
        }
        place.at = next_place(pod.station, place.at, ship.at);
    }
}

fn next_place(station: Station, pod_at: Vec2, ship_at: Vec2) -> Vec2 {
    match station {
        Station::Nose => ship_at + Vec2::X * DOCK_DISTANCE,
        Station::Tail => ship_at - Vec2::X * DOCK_DISTANCE,
        Station::Recalled => pod_at.move_towards(ship_at, RECALL_SPEED * TICK_SECONDS),
        Station::Ahead => move_launched(pod_at, Vec2::new(AHEAD_X, ship_at.y)),
        Station::Behind => move_launched(pod_at, Vec2::new(BEHIND_X, ship_at.y)),
    }
}

fn move_launched(from: Vec2, to: Vec2) -> Vec2 {
    let max_move = Vec2::new(LAUNCH_SPEED, TRACKING_SPEED) * TICK_SECONDS;
    from + (to - from).clamp(-max_move, max_move)
}
