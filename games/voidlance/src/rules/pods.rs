//! The pod, which docks at a ship's nose or tail and can be launched and recalled.

use super::ships::Trigger;
use super::{FIELD, Place, Step, ship_of};
use serde::{Deserialize, Serialize};
use tickwright::{Cue, Entity, Seat, TICK_SECONDS, Vec2};

/// From a ship's middle to a docked pod's.
pub const REACH: f32 = 50.0;
const LAUNCH_SPEED: f32 = 900.0;
const RECALL_SPEED: f32 = 520.0;
/// How fast a loose pod follows its ship up and down.
const TRACKING: f32 = 130.0;
/// Where a launched pod stops: behind, and ahead.
const POSTS: [f32; 2] = [60.0, FIELD.x - 260.0];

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

pub fn follow(step: &Step) {
    for (entity, pod) in &mut step.query::<(Entity, &mut Pod)>() {
        let Some((ship, at)) = ship_of(step, pod.seat) else {
            step.despawn(entity);
            continue;
        };
        let (Some(mut place), Some(mut trigger)) =
            (step.get_mut::<Place>(entity), step.get_mut::<Trigger>(ship))
        else {
            continue;
        };
        let held = step.input(pod.seat).pod;
        let pressed = !std::mem::replace(&mut trigger.pod_was_held, held) && held;
        let (station, cue) = match pod.station {
            Station::Nose if pressed => (Station::Ahead, Some("pod_launch")),
            Station::Tail if pressed => (Station::Behind, Some("pod_launch")),
            Station::Ahead | Station::Behind if pressed => (Station::Recalled, None),
            Station::Recalled if place.at.distance(at) <= REACH => {
                (if place.at.x >= at.x { Station::Nose } else { Station::Tail }, Some("pod_dock"))
            }
            same => (same, None),
        };
        pod.station = station;
        cue.into_iter().for_each(|name| step.cue(Cue::new(name, place.at).source(entity)));
        place.at = match station {
            Station::Nose => at + Vec2::X * REACH,
            Station::Tail => at - Vec2::X * REACH,
            Station::Recalled => place.at.move_towards(at, RECALL_SPEED * TICK_SECONDS),
            Station::Ahead | Station::Behind => {
                let post = Vec2::new(POSTS[usize::from(station == Station::Ahead)], at.y);
                let most = Vec2::new(LAUNCH_SPEED, TRACKING) * TICK_SECONDS;
                place.at + (post - place.at).clamp(-most, most)
            }
        };
    }
}
