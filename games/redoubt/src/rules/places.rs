//! Finding devices by place, so that a shot, a blast or a fire does not look at every one.

use super::{Device, Step};
use crate::data::Data;
use serde::{Deserialize, Serialize};
use tickwright::{Entity, Scratch, State, StateHasher, Tick, Vec2, math};

/// More than a device shifts by coming loose.
const SLACK: f32 = 2.0;

/// It is worked out when first needed in a tick, and so is not state.
#[derive(Default, Serialize, Deserialize)]
pub struct Places {
    #[serde(skip)]
    known_at: Option<Tick>,
    /// From left to right: the box around each device, and its turn in a query.
    #[serde(skip)]
    boxes: Vec<([Vec2; 2], u32, Entity)>,
    #[serde(skip)]
    widest: f32,
}

impl State for Places {
    fn copy_from(&mut self, _: &Self) {
        self.known_at = None;
    }

    fn hash(&self, _: &mut StateHasher) {}
}

impl Places {
    fn learn(&mut self, step: &Step) {
        self.known_at = Some(step.tick());
        self.widest = 0.0;
        self.boxes.clear();
        for (turn, (entity, device)) in (0..).zip(&mut step.query::<(Entity, &Device)>()) {
            let Some(pose) = device.pose(step) else { continue };
            let ([a, b], girth) = pose.body(step.data::<Data>().device(device.kind));
            let [low, high] = [a.min(b) - (girth + SLACK), a.max(b) + (girth + SLACK)];
            self.widest = math::max(self.widest, high.x - low.x + SLACK);
            self.boxes.push(([low, high], turn, entity));
        }
        self.boxes.sort_unstable_by(|a, b| a.0[0].x.total_cmp(&b.0[0].x));
    }
}

/// For when devices have moved, or one has been added or changed.
pub fn forget(step: &Step) {
    step.resource_mut::<Places>().known_at = None;
}

/// In the order of a query, at least the devices within `margin` of the box with these corners.
pub fn devices_around(step: &Step, [a, b]: [Vec2; 2], margin: f32) -> Scratch<(Entity, Device)> {
    let mut places = step.resource_mut::<Places>();
    let min = a.min(b) - margin;
    let max = a.max(b) + margin;
    if places.known_at != Some(step.tick()) {
        places.learn(step);
    }
    let first = places.boxes.partition_point(|([low, _], ..)| low.x < min.x - places.widest);
    let beside = places.boxes[first..].iter().take_while(|([low, _], ..)| low.x <= max.x);
    let near = beside.filter(|([low, high], ..)| min.cmple(*high).all() && low.y <= max.y);
    let mut found: Scratch<_> = near.map(|&(_, turn, entity)| (turn, entity)).collect();
    found.sort_unstable();
    found.iter().filter_map(|&(_, entity)| Some((entity, *step.get::<Device>(entity)?))).collect()
}
