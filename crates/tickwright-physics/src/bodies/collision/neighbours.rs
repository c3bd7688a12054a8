//! What the bodies that are awake may meet in a tick, besides each other.

use super::resting::RestingShapes;
use crate::aabb::Aabb;
use crate::bodies::record::BodyRecord;
use crate::bodies::tuning::Tuning;
use crate::lanes::Lanes;
use crate::{LinkId, Terrain, Truss};
use tickwright_sim::{TICK_SECONDS, math};

/// Asking the truss about an area takes about as long as looking at so many links.
const LINKS_PER_QUERY: usize = 8;

/// Each list is sorted.
#[derive(Default)]
pub struct Neighbours {
    /// Indices of [`RestingShapes`].
    pub resting: Vec<u32>,
    pub links: Vec<LinkId>,
    /// Indices of the terrain's edges.
    pub edges: Vec<u32>,
    /// For each edge, whether it is in `edges`.
    is_edge_listed: Vec<bool>,
}

impl Neighbours {
    pub fn clear(&mut self, terrain: &Terrain) {
        for edge in self.edges.drain(..) {
            self.is_edge_listed[edge as usize] = false;
        }
        self.is_edge_listed.resize(terrain.edge_count(), false);
        self.resting.clear();
        self.links.clear();
    }

    /// Adds what is near a body that is awake.
    #[inline]
    pub fn add_near<L: Lanes>(
        &mut self,
        record: &BodyRecord,
        resting: &mut RestingShapes,
        truss: Option<&Truss>,
        terrain: &Terrain,
        tuning: &Tuning,
    ) {
        let centre = record.centre();
        let lookahead = tuning.lookahead_limit(record.bulk.inner_radius);
        let reach = record.bulk.outer_radius + lookahead + tuning.margin;
        let area = Aabb::of_point(centre).padded(reach);

        resting.find::<L>(area, &mut self.resting);
        if !terrain.is_far(centre, reach) {
            terrain.visit_edge_indices(area.min(), area.max(), |edge| {
                if !std::mem::replace(&mut self.is_edge_listed[edge as usize], true) {
                    self.edges.push(edge);
                }
            });
        }

        if let Some(truss) = truss {
            // A bullet is swept against these too, so they cover its path, with room to speed up.
            let speed = math::min(record.body.velocity.length(), tuning.speed_limit);
            let path = if record.body.bullet { 1.5 * TICK_SECONDS * speed } else { 0.0 };
            self.add_links_in(area.padded(path), truss, tuning);
        }
    }

    fn add_links_in(&mut self, area: Aabb, truss: &Truss, tuning: &Tuning) {
        let area = area.padded(tuning.link_radius + tuning.margin);
        self.links.extend_from_slice(&truss.solid_links(area.min(), area.max()));
    }

    /// Adds the links that may run into bodies that sleep, and those bodies' shapes.
    pub fn add_links_near_sleepers<L: Lanes>(
        &mut self,
        resting: &mut RestingShapes,
        truss: &Truss,
        tuning: &Tuning,
    ) {
        let Some(bounds) = resting.sleepers_bounds else { return };
        let known_count = self.links.len();
        if resting.sleepers.len() * LINKS_PER_QUERY < truss.link_count() {
            for &area in &resting.sleepers {
                self.add_links_in(area, truss, tuning);
            }
        } else {
            self.add_links_in(bounds, truss, tuning);
        }

        let reach = tuning.link_radius + tuning.max_lookahead + tuning.margin;
        let mut kept_count = known_count;
        for index in known_count..self.links.len() {
            let link = self.links[index];
            let [a, b] = truss.segment(link);
            let first_found = self.resting.len();
            resting.find::<L>(Aabb::of_segment(a, b).padded(reach), &mut self.resting);
            if self.resting[first_found..].iter().any(|&shape| resting.is_asleep(shape)) {
                self.links[kept_count] = link;
                kept_count += 1;
            }
        }
        self.links.truncate(kept_count);
    }

    pub fn sort(&mut self) {
        self.resting.sort_unstable();
        self.resting.dedup();
        self.links.sort_unstable();
        self.links.dedup();
        self.edges.sort_unstable();
    }
}
