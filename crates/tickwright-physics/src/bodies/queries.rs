//! Finding bodies by where they are.

use super::record::BodyRecord;
use super::{Bodies, BodyId};
use crate::{Hit, Thing};
use tickwright_sim::{Vec2, math};

/// A bounding circle is this much wider than its body, for rounding and an inexact `facing`.
const CIRCLE_SLACK: f32 = 1.05;

impl Bodies {
    /// The bodies within `radius` of `centre`, each with its closest point.
    pub(crate) fn near(&self, centre: Vec2, radius: f32) -> impl Iterator<Item = (BodyId, Vec2)> {
        self.bodies.iter().filter_map(move |(id, record)| {
            if record.centre().distance(centre) > radius + record.bounding_radius() {
                return None;
            }
            let closest = record.closest_point(centre)?;
            (closest.distance(centre) <= radius).then_some((BodyId(id), closest))
        })
    }

    /// Where the path meets each collider of each body.
    pub(crate) fn ray_hits(&self, path: [Vec2; 2]) -> impl Iterator<Item = Hit> {
        let [from, to] = path;
        let passed = self.bodies.iter().filter(move |(_, record)| {
            math::distance_to_segment(from, to, record.centre()) <= record.bounding_radius()
        });
        passed.flat_map(move |(id, record)| {
            let body = &record.body;
            let start = body.to_local_axes(from - body.position);
            let travel = body.to_local_axes(to - from);
            record.parts().filter_map(move |part| {
                let (fraction, normal) = part.cast(start, travel)?;
                let normal = body.facing.rotate(normal);
                Some(Hit::on_path(path, Thing::Body(BodyId(id)), fraction, normal))
            })
        })
    }
}

impl BodyRecord {
    fn bounding_radius(&self) -> f32 {
        CIRCLE_SLACK * self.bulk.outer_radius
    }

    /// Its closest point to `target`, which is `target` itself inside it.
    fn closest_point(&self, target: Vec2) -> Option<Vec2> {
        let local = self.body.to_local_axes(target - self.body.position);
        let points = self.parts().map(|part| part.closest_point(local));
        let closest = points.min_by(|a, b| a.distance(local).total_cmp(&b.distance(local)))?;
        Some(if closest == local { target } else { self.body.to_world(closest) })
    }
}
