//! Everything that takes part in one tick: the bodies that are awake, and what is near them.

use super::candidates::Candidates;
use super::neighbours::Neighbours;
use super::resting::RestingShapes;
use super::shapes::Shapes;
use super::touching::Touching;
use crate::bodies::rod::Rod;
use crate::bodies::solver::Movers;
use crate::bodies::tuning::Tuning;
use crate::bodies::{Bodies, BodyId};
use crate::lanes::Lanes;
use crate::{Terrain, Truss};

#[derive(Default)]
pub struct Scene {
    pub resting: RestingShapes,
    neighbours: Neighbours,
    /// The bodies that are awake, in their order, and then `rods`.
    pub movers: Movers,
    pub rods: Vec<Rod>,
    /// In the order of their keys.
    pub shapes: Shapes,
    /// For each body that is awake, the index of its first shape.
    pub first_shapes: Vec<u32>,
    pub candidates: Candidates,
    pub touching: Touching,
}

impl Scene {
    /// Finds what touches, with the bodies as they stand.
    pub fn collide<L: Lanes>(
        &mut self,
        bodies: &Bodies,
        truss: Option<&Truss>,
        terrain: &Terrain,
        tuning: &Tuning,
    ) {
        self.resting.update::<L>(bodies, tuning);
        self.find_neighbours::<L>(bodies, truss, terrain, tuning);
        self.load_bodies(bodies, tuning);
        self.load_links(truss, tuning);
        for &edge in &self.neighbours.edges {
            self.shapes.add_edge(terrain, edge, tuning);
        }

        self.candidates.find::<L>(&self.shapes, bodies);
        let pairs = &self.candidates.pairs;
        self.touching.find::<L>(pairs, &self.shapes, &bodies.touches, terrain, tuning);
    }

    fn find_neighbours<L: Lanes>(
        &mut self,
        bodies: &Bodies,
        truss: Option<&Truss>,
        terrain: &Terrain,
        tuning: &Tuning,
    ) {
        self.neighbours.clear(terrain);
        for &slot in &bodies.awake_bodies {
            let record = &bodies.bodies[slot];
            self.neighbours.add_near::<L>(record, &mut self.resting, truss, terrain, tuning);
        }
        if let Some(truss) = truss {
            self.neighbours.add_links_near_sleepers::<L>(&mut self.resting, truss, tuning);
        }
        self.neighbours.sort();
    }

    /// Adds the bodies that are awake and their neighbours at rest, oldest first.
    fn load_bodies(&mut self, bodies: &Bodies, tuning: &Tuning) {
        self.movers.clear();
        self.shapes.clear();
        self.first_shapes.clear();

        let resting = self.neighbours.resting.iter().map(|&shape| {
            (self.resting.slots[shape as usize], self.resting.shapes.keys[shape as usize])
        });
        let mut resting = resting.peekable();
        for &slot in &bodies.awake_bodies {
            while let Some((older, key)) = resting.next_if(|&(other, _)| other < slot) {
                self.shapes.add_resting(key, &bodies.bodies[older], tuning);
            }
            let record = &bodies.bodies[slot];
            let mover = self.movers.add_body(record, tuning);
            self.first_shapes.push(self.shapes.list.len() as u32);
            self.shapes.add_body(BodyId(bodies.bodies.key(slot)), record, mover, tuning);
        }
        for (slot, key) in resting {
            self.shapes.add_resting(key, &bodies.bodies[slot], tuning);
        }
    }

    fn load_links(&mut self, truss: Option<&Truss>, tuning: &Tuning) {
        self.rods.clear();
        let Some(truss) = truss else { return };
        for &link in &self.neighbours.links {
            let rod = Rod::new(truss, link);
            let mover = self.movers.add_rod(&rod);
            self.shapes.add_link(&rod, mover, tuning);
            self.rods.push(rod);
        }
    }
}
