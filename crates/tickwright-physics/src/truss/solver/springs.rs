//! The solver's inner loops: the force of every link, and the sum of those on every particle.
//!
//! A *block* has one link from each of the eight particles of a row, so the first ends are read
//! and summed as whole vectors. Only the second ends are gathered, and nothing is scattered. A
//! particle's sum is over the links that begin at it and then those that end at it, each in the
//! order of their ids. Unused lanes add 0, so no result depends on the layout.
//!
//! A *layer* is the first block of every row, or the second, and so on. Rows with more blocks come
//! first, so a layer has no gaps.
//!
//! The loops index without a check. The methods that store an index check it once,
//! and the loops check that they are given as many rows as that was against.
#![expect(unsafe_code)]

use super::SUBSTEP_SECONDS;
use super::pairs::{Gather, Row};
use super::particles::Particles;
use crate::lanes::{LANE_OF_PAIR, LANES, Lanes, Mask};
use crate::truss::graph::LinkDetails;
use crate::truss::{LinkId, Truss};
use std::mem::replace;
use tickwright_sim::math;

/// The first loop is a pipeline: a block is gathered, measured and solved in three turns, so that
/// little waits for a square root. This many empty blocks at each end fill and drain it.
const PIPELINE_DEPTH: usize = 2;
/// A shorter link is divided by this in place of its length.
const MIN_LENGTH: f32 = 1e-9;

// Symplectic Euler with step h is stable while h²K + 2hC < 4M. A link adds at most twice its k and
// c to a node's row of K and C, so by Gershgorin's theorem it is enough that h²k + 2hc stays under
// twice the node's mass per link. Stiffness gets 1.2 of that 2, and damping 0.6.
const STIFFNESS_SHARE: f32 = 1.2;
const DAMPING_SHARE: f32 = 0.3;
/// Stands in for the 0 of a link between two pinned nodes.
const MIN_LINKS_PER_MASS: f32 = 1e-12;
const SUBSTEP_SQUARED: f32 = SUBSTEP_SECONDS * SUBSTEP_SECONDS;

/// A link's stiffness as the solver has it. `links_per_mass` is that of the end where it is greater.
pub fn stable_stiffness(stiffness: f32, links_per_mass: f32) -> f32 {
    let unit_stiffness = 1.0 / (math::max(links_per_mass, MIN_LINKS_PER_MASS) * SUBSTEP_SQUARED);
    math::min(stiffness, STIFFNESS_SHARE * unit_stiffness)
}

/// What each substep needs of eight links, in the order of lanes.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
struct Block {
    // From the first end to the second, when the tick began.
    span_x: [f32; LANES],
    span_y: [f32; LANES],
    rest: [f32; LANES],
    /// The least stretch and force: 0 for rope, otherwise no limit.
    floor: [f32; LANES],
    // These two are lowered to what is stable.
    stiffness: [f32; LANES],
    /// Force for each unit of stretch gained in one substep.
    damping: [f32; LANES],
    /// The stretch at the last substep.
    stretch: [f32; LANES],
}

/// What a tick needs of the same links only once, in the order of lanes.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct BlockDetails {
    stiffness: [f32; LANES],
    damping: [f32; LANES],
    // The stretches past which it snaps.
    min_stretch: [f32; LANES],
    max_stretch: [f32; LANES],
}

impl BlockDetails {
    const UNUSED: Self = Self {
        stiffness: [0.0; LANES],
        damping: [0.0; LANES],
        min_stretch: [f32::NEG_INFINITY; LANES],
        max_stretch: [f32::INFINITY; LANES],
    };
}

/// The particles at the ends of a block's links.
#[derive(Clone, Copy, Default)]
struct Ends {
    /// The row of the first ends.
    row: u32,
    seconds: Gather,
}

impl Ends {
    /// For each link, the x and the y of the pair at its second end minus that at its first.
    ///
    /// # Safety
    /// `pairs` has all the ends.
    #[inline(always)]
    unsafe fn difference<L: Lanes>(&self, pairs: &[Row]) -> [L; 2] {
        // SAFETY: the caller's promise.
        let first = unsafe { pairs.get_unchecked(self.row as usize) }.load::<L>();
        // SAFETY: the caller's promise.
        let second = unsafe { self.seconds.read_unchecked::<L>(pairs) };
        L::unzip([second[0] - first[0], second[1] - first[1]])
    }
}

/// How many vectors of forces are summed for a row of particles.
#[derive(Clone, Copy)]
struct RowCounts {
    blocks: u8,
    pulls: u8,
}

/// The links of a part. A link's *slot* is eight times the index of its block, plus the place of
/// its first end in its row.
#[derive(Default)]
pub struct Springs {
    // These four have an item for each block.
    blocks: Vec<Block>,
    details: Vec<BlockDetails>,
    ends: Vec<Ends>,
    /// The forces on its first ends.
    forces: Vec<Row>,
    /// The link that was put in each slot, which may since have been removed.
    links: Vec<Option<LinkId>>,
    /// For each row in turn, the slots of the links that end at its particles. The force in slot 0
    /// is always 0.
    pulls: Vec<Gather>,
    row_counts: Vec<RowCounts>,
    /// The first block of each layer.
    layer_starts: [usize; Truss::MAX_LINKS],
    /// How many rows of particles there are.
    row_count: usize,
    /// Whether the blocks' stiffness and damping follow from `details` as they are now.
    is_limited: bool,
    /// Whether a rope may have been put in a slot.
    has_ropes: bool,
}

impl Springs {
    /// Begins anew. Each row is then added, and [`finish`](Self::finish) follows.
    pub fn reset(&mut self, row_count: usize) {
        assert!(row_count > 0, "unused lanes point to the first particle");
        self.row_count = row_count;
        self.has_ropes = false;
        self.pulls.clear();
        self.row_counts.clear();
    }

    /// Adds the next row, with room for this many links to begin and to end at each particle. It has
    /// no more blocks than the last. Returns the index of its first pull.
    pub fn add_row(&mut self, blocks: u8, pulls: u8) -> usize {
        assert!(self.row_counts.len() < self.row_count);
        assert!(self.row_counts.last().is_none_or(|last| last.blocks >= blocks));
        self.row_counts.push(RowCounts { blocks, pulls });

        let first_pull = self.pulls.len();
        self.pulls.resize(first_pull + usize::from(pulls), Gather::default());
        first_pull
    }

    /// Ends the rows. Their slots can then be filled.
    pub fn finish(&mut self) {
        self.ends.clear();
        self.ends.resize(PIPELINE_DEPTH, Ends::default());
        for (layer, start) in (0..).zip(&mut self.layer_starts) {
            *start = self.ends.len();
            let row_count = self.row_counts.partition_point(|counts| counts.blocks > layer);
            self.ends.extend((0..row_count as u32).map(|row| Ends { row, ..Ends::default() }));
        }
        self.ends.resize(self.ends.len() + PIPELINE_DEPTH, Ends::default());

        self.blocks.clear();
        self.blocks.resize(self.ends.len(), Block::default());
        self.is_limited = false;
        self.details.clear();
        self.details.resize(self.blocks.len(), BlockDetails::UNUSED);
        self.forces.clear();
        self.forces.resize(self.blocks.len(), Row::default());
        self.links.clear();
        self.links.resize(self.blocks.len() * LANES, None);
    }

    /// The slot for a particle's link in this layer.
    pub fn slot(&self, particle: usize, layer: usize) -> usize {
        self.layer_starts[layer] * LANES + particle
    }

    /// Puts a link in a slot.
    pub fn place(&mut self, slot: usize, link: LinkId, second_end: usize) {
        assert!(second_end < self.row_count * LANES);
        self.links[slot] = Some(link);
        self.ends[slot / LANES].seconds.set_index(slot % LANES, second_end);
    }

    /// Has a particle take the force of the link in `slot`, which ends at it.
    pub fn set_pull(&mut self, pull: usize, particle: usize, slot: usize) {
        assert!(slot < self.forces.len() * LANES);
        self.pulls[pull].set_index(particle % LANES, slot);
    }

    /// The particles at the ends of a link, if this is its slot.
    pub fn ends(&self, slot: usize, link: LinkId) -> Option<[usize; 2]> {
        if *self.links.get(slot)? != Some(link) {
            return None;
        }
        let first = self.ends[slot / LANES].row as usize * LANES + slot % LANES;
        let second = self.ends[slot / LANES].seconds.index(slot % LANES);
        Some([first, second])
    }

    pub fn set_spring(&mut self, slot: usize, link: LinkDetails) {
        let LinkDetails { rest, spring, .. } = link;
        self.is_limited = false;
        self.has_ropes |= spring.rope;
        let lane = LANE_OF_PAIR[slot % LANES];
        let block = &mut self.blocks[slot / LANES];
        block.rest[lane] = rest;
        block.floor[lane] = if spring.rope { 0.0 } else { f32::NEG_INFINITY };

        let details = &mut self.details[slot / LANES];
        details.stiffness[lane] = spring.stiffness;
        details.damping[lane] = spring.damping / SUBSTEP_SECONDS;
        details.min_stretch[lane] = rest * (spring.shortest - 1.0);
        details.max_stretch[lane] = rest * (spring.longest - 1.0);
    }

    /// Makes a slot exert no force and never snap.
    pub fn clear_spring(&mut self, slot: usize) {
        self.is_limited = false;
        let lane = LANE_OF_PAIR[slot % LANES];
        let details = &mut self.details[slot / LANES];
        details.stiffness[lane] = 0.0;
        details.damping[lane] = 0.0;
        details.min_stretch[lane] = f32::NEG_INFINITY;
        details.max_stretch[lane] = f32::INFINITY;
    }

    /// Finds each link's span, and the stretch that it had one substep ago.
    #[inline(always)]
    pub fn measure<L: Lanes>(&mut self, particles: &Particles) {
        let starts = &particles.starts[..self.row_count];
        let earlier = &particles.earlier_displacements[..self.row_count];

        for (block, ends) in self.blocks.iter_mut().zip(&self.ends) {
            // SAFETY: see the module's comment.
            let [x, y] = unsafe { ends.difference::<L>(starts) };
            // SAFETY: see the module's comment.
            let [dx, dy] = unsafe { ends.difference::<L>(earlier) };
            let last_x = x + dx;
            let last_y = y + dy;
            let last_stretch = (last_x * last_x + last_y * last_y).sqrt() - L::load(&block.rest);
            block.span_x = x.store();
            block.span_y = y.store();
            block.stretch = last_stretch.at_least(L::load(&block.floor)).store();
        }
    }

    /// Lowers each link's stiffness and damping to what is stable, unless nothing has changed.
    #[inline(always)]
    pub fn limit_stiffness<L: Lanes>(&mut self, particles: &Particles, masses_changed: bool) {
        if replace(&mut self.is_limited, true) && !masses_changed {
            return;
        }
        let links_per_mass = &particles.links_per_mass[..self.row_count];

        for ((block, details), ends) in self.blocks.iter_mut().zip(&self.details).zip(&self.ends) {
            let [at_first, _] = L::unzip(links_per_mass[ends.row as usize].load());
            // SAFETY: see the module's comment.
            let at_second = unsafe { ends.seconds.read_unchecked::<L>(links_per_mass) };
            let [at_second, _] = L::unzip(at_second);
            let greater = at_first.at_least(at_second).at_least(L::splat(MIN_LINKS_PER_MASS));
            let unit_stiffness = L::splat(1.0) / (greater * L::splat(SUBSTEP_SQUARED));
            let max_stiffness = L::splat(STIFFNESS_SHARE) * unit_stiffness;
            let max_damping = L::splat(DAMPING_SHARE) * unit_stiffness;
            block.stiffness = L::load(&details.stiffness).at_most(max_stiffness).store();
            block.damping = L::load(&details.damping).at_most(max_damping).store();
        }
    }

    /// Works out the links' forces, between particles that have moved by `displacements`.
    #[inline(always)]
    pub fn solve<L: Lanes>(&mut self, displacements: &[Row]) -> RowForces<'_> {
        // Each call becomes a loop of its own.
        if self.has_ropes {
            self.find_forces::<L>(displacements, true);
        } else {
            self.find_forces::<L>(displacements, false);
        }
        RowForces {
            forces: &self.forces,
            layer_starts: &self.layer_starts,
            next_row: 0,
            pulls: &self.pulls,
            row_counts: &self.row_counts,
        }
    }

    #[inline(always)]
    fn find_forces<L: Lanes>(&mut self, displacements: &[Row], has_ropes: bool) {
        let displacements = &displacements[..self.row_count];
        let blocks = &mut self.blocks[..];
        let ends = &self.ends[..blocks.len()];
        let forces = &mut self.forces[..blocks.len()];
        let zero = L::splat(0.0);
        let min_length = L::splat(MIN_LENGTH);

        // Each stage leaves its result in one of these, and takes out that of the turn before.
        let mut gathered = [zero; 2];
        let mut measured = [zero; 3];

        for turn in PIPELINE_DEPTH..blocks.len() {
            // Gather the spans of this turn's block.
            let block = &blocks[turn];
            // SAFETY: see the module's comment.
            let [dx, dy] = unsafe { ends[turn].difference::<L>(displacements) };
            let x = L::load(&block.span_x) + dx;
            let y = L::load(&block.span_y) + dy;
            let [x, y] = replace(&mut gathered, [x, y]);

            // Measure the lengths of the block before.
            let length = (x * x + y * y).sqrt();
            let [x, y, length] = replace(&mut measured, [x, y, length]);

            // Solve for the forces of the block before that.
            let block = &mut blocks[turn - PIPELINE_DEPTH];
            let floor = L::load(&block.floor);
            let mut stretch = length - L::load(&block.rest);
            if has_ropes {
                stretch = stretch.at_least(floor);
            }
            let growth = stretch - L::load(&block.stretch);
            block.stretch = stretch.store();
            let mut tension =
                L::load(&block.stiffness) * stretch + L::load(&block.damping) * growth;
            if has_ropes {
                tension = tension.at_least(floor);
            }
            let tension_per_length = tension / length.at_least(min_length);
            let force = L::zip([x * tension_per_length, y * tension_per_length]);
            forces[turn - PIPELINE_DEPTH] = Row::of(force);
        }
    }

    /// Lists the links that were past a limit at the last substep.
    #[inline(always)]
    pub fn find_overstrained<L: Lanes>(&self, overstrained: &mut Vec<LinkId>) {
        for (index, (block, details)) in self.blocks.iter().zip(&self.details).enumerate() {
            let stretch = L::load(&block.stretch);
            let too_short = stretch.is_less(L::load(&details.min_stretch));
            let too_long = L::load(&details.max_stretch).is_less(stretch);
            let past_a_limit = (too_short | too_long).bits();
            if past_a_limit == 0 {
                continue;
            }
            for (place, lane) in LANE_OF_PAIR.into_iter().enumerate() {
                if past_a_limit & (1 << lane) != 0 {
                    overstrained.extend(self.links[index * LANES + place]);
                }
            }
        }
    }
}

/// Gives the forces on each row of particles in turn.
pub struct RowForces<'a> {
    forces: &'a [Row],
    layer_starts: &'a [usize],
    row_counts: &'a [RowCounts],
    next_row: usize,
    /// Those of the rows that are left.
    pulls: &'a [Gather],
}

impl RowForces<'_> {
    /// It is 0 after the last row.
    #[inline(always)]
    pub fn next_row<L: Lanes>(&mut self) -> [L; 2] {
        let row = self.next_row;
        self.next_row += 1;
        let mut sum = [L::splat(0.0); 2];
        let Some(counts) = self.row_counts.get(row) else { return sum };

        for layer_start in &self.layer_starts[..counts.blocks.into()] {
            let force = self.forces[layer_start + row].load::<L>();
            sum = [sum[0] + force[0], sum[1] + force[1]];
        }
        for pull in self.pulls.split_off(..counts.pulls.into()).expect("they were added") {
            // SAFETY: see the module's comment.
            let force = unsafe { pull.read_unchecked::<L>(self.forces) };
            sum = [sum[0] - force[0], sum[1] - force[1]];
        }
        sum
    }
}
