//! The broad phase of collision detection.

mod boxes;
mod buckets;
mod search;

use crate::{Entity, Layers, State, StateHasher, Vec2};
use boxes::{Entry, Sides};
use search::Search;
use serde::{Deserialize, Serialize};

/// A uniform grid that finds overlapping boxes, in time that grows with their number.
///
/// It keeps nothing from tick to tick but its memory. Register it with
/// `rules.state::<Grid>("grid")` to reuse that.
///
/// ```
/// # use tickwright_sim::{fixture::*, *};
/// # struct Teams;
/// # impl LayerNames for Teams { const NAMES: &[&str] = &["ship", "shot"]; }
/// # let ship = Entity::from((0, 1));
/// # let near_shot = Entity::from((1, 1));
/// # let far_shot = Entity::from((2, 1));
/// let ships = Layers::<Teams>::named("ship");
/// let shots = Layers::named("shot");
///
/// let mut grid = Grid::default();
/// grid.insert(ship, Vec2::ZERO, Vec2::splat(30.0), ships, shots);
/// grid.insert(near_shot, Vec2::new(10.0, 0.0), Vec2::ONE, shots, ships);
/// grid.insert(far_shot, Vec2::new(90.0, 0.0), Vec2::ONE, shots, ships);
///
/// let mut pairs = Vec::new();
/// grid.pairs(64.0, &mut pairs);
/// assert_eq!(pairs, [[ship, near_shot]]);
/// ```
#[derive(Default, Serialize, Deserialize)]
pub struct Grid {
    #[serde(skip)]
    search: Search,
}

impl Grid {
    /// Adds a box for the next [`pairs`](Self::pairs). Two boxes meet if the `mask` of either has
    /// one of the other's `layers`.
    #[inline]
    pub fn insert<N>(
        &mut self,
        entity: Entity,
        centre: Vec2,
        size: Vec2,
        layers: Layers<N>,
        mask: Layers<N>,
    ) {
        let min = centre - size.abs() / 2.0;
        let max = centre + size.abs() / 2.0;
        // False for a box with a NaN in it, which is left out.
        if min.cmple(max).all() {
            let sides = Sides { left: min.x, top: min.y, right: max.x, bottom: max.y };
            self.search.boxes.push(Entry { entity, sides, layers: layers.bits, mask: mask.bits });
        }
    }

    /// Replaces `pairs` with each two boxes that overlap, once, in the order in which they were
    /// inserted, and empties the grid. `cell` is best about the size of a usual box, or twice that.
    pub fn pairs(&mut self, cell: f32, pairs: &mut Vec<[Entity; 2]>) {
        self.search.run(cell, pairs);
    }
}

impl State for Grid {
    fn copy_from(&mut self, _: &Self) {
        self.search.boxes.clear();
    }

    fn hash(&self, _: &mut StateHasher) {}
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::LayerNames;
    use std::cell::Cell;

    thread_local!(static WORK: Cell<u64> = const { Cell::new(0) });

    pub(super) fn count_work() {
        WORK.set(WORK.get() + 1);
    }

    struct Teams;

    impl LayerNames for Teams {
        const NAMES: &[&str] = &["ship", "drone", "shot"];
    }

    /// Drones and their shots, all in one place, which meet only the one ship there.
    fn work_for_a_heap(count: u32) -> u64 {
        let ship = Layers::<Teams>::named("ship");
        let drone = Layers::named("drone");
        let shot = Layers::named("shot");

        let mut grid = Grid::default();
        grid.insert(Entity::from((0, 1)), Vec2::ZERO, Vec2::ONE, ship, drone.and(shot));
        for index in 1..=count {
            let layer = if index % 2 == 0 { drone } else { shot };
            let size = Vec2::splat(if index % 3 == 0 { 900.0 } else { 30.0 });
            grid.insert(Entity::from((index, 1)), Vec2::ZERO, size, layer, Layers::default());
        }

        let mut pairs = Vec::new();
        WORK.set(0);
        grid.pairs(64.0, &mut pairs);
        assert_eq!(pairs.len(), count as usize);
        WORK.get()
    }

    #[test]
    fn a_heap_of_boxes_that_cannot_meet_costs_in_proportion() {
        let few = work_for_a_heap(1500);
        let many = work_for_a_heap(6000);
        assert!(many < 5 * few, "{few} for a quarter of {many}");
    }
}
