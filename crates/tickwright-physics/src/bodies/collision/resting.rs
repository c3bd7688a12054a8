//! Finding the shapes of bodies that are fixed or asleep.

use super::shapes::{Role, Shapes};
use super::tree::Tree;
use crate::aabb::Aabb;
use crate::bodies::record::BodyRecord;
use crate::bodies::table::{Slot, Table};
use crate::bodies::touch::ShapeKey;
use crate::bodies::tuning::Tuning;
use crate::bodies::{Bodies, BodyId};
use crate::lanes::Lanes;
use tickwright_sim::{Revision, Scratch};

/// It follows from the bodies, and is made again only when those at rest have changed.
#[derive(Default)]
pub struct RestingShapes {
    /// The [`Bodies::resting_revision`] that it was made for.
    revision: Option<Revision>,
    pub shapes: Shapes,
    /// That of each shape's body.
    pub slots: Vec<Slot>,
    /// The box of each shape that sleeps.
    pub sleepers: Vec<Aabb>,
    /// The box around those.
    pub sleepers_bounds: Option<Aabb>,
    tree: Tree,
}

impl RestingShapes {
    pub fn update<L: Lanes>(&mut self, bodies: &Bodies, tuning: &Tuning) {
        if self.revision == bodies.resting_revision {
            return;
        }
        self.revision = bodies.resting_revision;
        self.list_shapes(&bodies.bodies, tuning);
        self.tree.update::<L>(&self.shapes.keys, &self.shapes.boxes);

        self.sleepers.clear();
        for (shape, &bounds) in self.shapes.list.iter().zip(&self.shapes.boxes) {
            if shape.role == Role::Asleep {
                self.sleepers.push(bounds);
            }
        }
        self.sleepers_bounds = self.sleepers.iter().copied().reduce(Aabb::union);
    }

    fn list_shapes(&mut self, bodies: &Table<BodyRecord>, tuning: &Tuning) {
        self.shapes.clear();
        self.slots.clear();
        for slot in bodies.slots().filter(|&slot| !bodies[slot].activity.is_awake()) {
            let record = &bodies[slot];
            for part in 0..record.body.colliders().len() {
                let key = ShapeKey::of_part(BodyId(bodies.key(slot)), part);
                self.shapes.add_resting(key, record, tuning);
                self.slots.push(slot);
            }
        }
    }

    /// Adds to `found` the index of each shape whose box touches `area`.
    #[inline]
    pub fn find<L: Lanes>(&mut self, area: Aabb, found: &mut Vec<u32>) {
        if !self.slots.is_empty() {
            self.tree.find::<L>(area, found);
        }
    }

    /// The bodies that sleep where a fixed one has been added since the last step.
    pub fn sleepers_near_new_fixed<L: Lanes>(
        &mut self,
        bodies: &Bodies,
        tuning: &Tuning,
    ) -> Scratch<Slot> {
        self.update::<L>(bodies, tuning);
        let first_new_slot = bodies.bodies.first_from(bodies.counters.first_new_id);
        let first_new = self.slots.partition_point(|&slot| slot < first_new_slot);

        let mut found = Scratch::<u32>::default();
        if !self.sleepers.is_empty() {
            for index in first_new..self.slots.len() {
                self.tree.find::<L>(self.shapes.boxes[index], &mut found);
            }
        }
        let sleepers = found.iter().filter(|&&shape| self.is_asleep(shape));
        sleepers.map(|&shape| self.slots[shape as usize]).collect()
    }

    pub fn is_asleep(&self, shape: u32) -> bool {
        self.shapes.list[shape as usize].role == Role::Asleep
    }
}
