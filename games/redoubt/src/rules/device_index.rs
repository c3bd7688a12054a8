//! A spatial index of devices, so that a shot, a blast or a fire does not test every one.

use super::{Capsule, Device, Step};
use crate::data::Area;
use serde::{Deserialize, Serialize};
use tickwright::{Entity, Scratch, State, StateHasher, Tick, Vec2, math};

/// Added around each hitbox. It is more than a device shifts by coming loose.
const SLACK: f32 = 2.0;

/// It is built when first needed in a tick, so none of it is copied, hashed or stored.
#[derive(Default, Serialize, Deserialize)]
pub struct DeviceIndex {
    #[serde(skip)]
    built_at: Option<Tick>,
    /// Sorted by their left sides.
    #[serde(skip)]
    entries: Vec<Entry>,
    /// No entry is wider.
    #[serde(skip)]
    max_width: f32,
}

struct Entry {
    bounds: Area,
    /// Where it comes in a query of all devices.
    query_order: u32,
    entity: Entity,
}

impl State for DeviceIndex {
    fn copy_from(&mut self, _: &Self) {
        self.built_at = None;
    }

    fn hash(&self, _: &mut StateHasher) {}
}

impl DeviceIndex {
    fn rebuild(&mut self, step: &Step) {
        self.built_at = Some(step.tick());
        self.max_width = 0.0;
        self.entries.clear();

        for (query_order, (entity, device)) in (0..).zip(&mut step.query::<(Entity, &Device)>()) {
            let Some(Capsule { axis: [a, b], radius }) = device.capsule(step) else { continue };
            let bounds = Area::between(a, b).padded(Vec2::splat(radius + SLACK));
            self.max_width = math::max(self.max_width, bounds.size().x + SLACK);
            self.entries.push(Entry { bounds, query_order, entity });
        }
        self.entries.sort_unstable_by(|a, b| a.bounds.min.x.total_cmp(&b.bounds.min.x));
    }

    fn overlapping(&self, area: Area) -> impl Iterator<Item = &Entry> {
        let leftmost = area.min.x - self.max_width;
        let first = self.entries.partition_point(|entry| entry.bounds.min.x < leftmost);
        let candidates =
            self.entries[first..].iter().take_while(move |entry| entry.bounds.min.x <= area.max.x);
        candidates.filter(move |entry| {
            area.min.cmple(entry.bounds.max).all() && entry.bounds.min.y <= area.max.y
        })
    }
}

/// Call this when devices have moved, or one has been added or changed.
pub fn invalidate(step: &Step) {
    step.resource_mut::<DeviceIndex>().built_at = None;
}

/// The devices within `margin` of the box with these corners, and perhaps a few more. They come in
/// the order of a query.
pub fn devices_near(step: &Step, [a, b]: [Vec2; 2], margin: f32) -> Scratch<(Entity, Device)> {
    let mut index = step.resource_mut::<DeviceIndex>();
    if index.built_at != Some(step.tick()) {
        index.rebuild(step);
    }

    let area = Area::between(a, b).padded(Vec2::splat(margin));
    let mut found: Scratch<_> =
        index.overlapping(area).map(|entry| (entry.query_order, entry.entity)).collect();
    found.sort_unstable();

    let mut devices = Scratch::default();
    for &(_, entity) in &found {
        if let Some(device) = step.get::<Device>(entity) {
            devices.push((entity, *device));
        }
    }
    devices
}
