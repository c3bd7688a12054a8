//! The solver's inner loops: the force of every link, and the sum of those on every particle.
//!
//! A *block* has one link from each of the eight particles of a row, so the first ends are read
//! and summed as whole vectors. Only the second ends are gathered, and nothing is scattered. A
//! particle's sum is over the links that begin at it and then those that end at it, each in the
//! order of their ids. Unused lanes add 0, so no result depends on the layout.
//!
//! The loops index without a check. The methods that store an index check it once,
//! and the loops check that they are given as many rows as that was against.
#![expect(unsafe_code)]

use super::SUBSTEP_SECONDS;
use super::pairs::{Row, gather_unchecked, sequence_unchecked};
use super::particles::Particles;
use crate::lanes::{LANE_OF_PAIR, LANES, Lanes, Mask};
use crate::truss::LinkId;
use crate::truss::graph::LinkDetails;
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

/// What each substep needs of eight links. All but the first list are in the order of lanes.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
struct Block {
    second_ends: [u32; LANES],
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

/// Where the ends of a block's links are.
#[derive(Clone, Copy)]
struct Ends {
    /// The row of the first ones.
    row: u32,
    /// Whether the second ones follow each other too, as they often do in a regular structure. They
    /// are then read at once.
    are_in_sequence: bool,
}

/// How many vectors of forces are summed for a row of particles.
#[derive(Clone, Copy)]
struct RowCounts {
    blocks: u8,
    pulls: u8,
}

/// The indices of a row's first block and of its first pulls.
#[derive(Clone, Copy)]
pub struct RowStart {
    pub block: usize,
    pub pull: usize,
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
    pulls: Vec<[u32; LANES]>,
    row_counts: Vec<RowCounts>,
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
        self.blocks.clear();
        self.ends.clear();
        self.pulls.clear();
        self.row_counts.clear();
        self.add_blocks(0, PIPELINE_DEPTH);
    }

    /// Adds the next row, with room for this many links to begin and to end at each particle.
    pub fn add_row(&mut self, blocks: u8, pulls: u8) -> RowStart {
        let start = RowStart { block: self.blocks.len(), pull: self.pulls.len() };
        let row = self.row_counts.len();
        assert!(row < self.row_count);
        self.row_counts.push(RowCounts { blocks, pulls });
        self.add_blocks(row, blocks.into());
        self.pulls.resize(self.pulls.len() + usize::from(pulls), [0; LANES]);
        start
    }

    fn add_blocks(&mut self, row: usize, count: usize) {
        self.blocks.resize(self.blocks.len() + count, Block::default());
        self.ends.resize(self.blocks.len(), Ends { row: row as u32, are_in_sequence: false });
    }

    /// Ends the rows. Their slots can then be filled.
    pub fn finish(&mut self) {
        self.add_blocks(0, PIPELINE_DEPTH);
        self.is_limited = false;
        self.details.clear();
        self.details.resize(self.blocks.len(), BlockDetails::UNUSED);
        self.forces.clear();
        self.forces.resize(self.blocks.len(), Row::default());
        self.links.clear();
        self.links.resize(self.blocks.len() * LANES, None);
    }

    /// Puts a link in a slot.
    pub fn place(&mut self, slot: usize, link: LinkId, second_end: usize) {
        assert!(second_end < self.row_count * LANES);
        self.links[slot] = Some(link);
        let second_ends = &mut self.blocks[slot / LANES].second_ends;
        second_ends[slot % LANES] = second_end as u32;
        self.ends[slot / LANES].are_in_sequence = second_ends.is_sorted_by(|&a, &b| a + 1 == b);
    }

    /// Has a particle take the force of the link in `slot`, which ends at it.
    pub fn set_pull(&mut self, pull: usize, particle: usize, slot: usize) {
        assert!(slot < self.forces.len() * LANES);
        self.pulls[pull][particle % LANES] = slot as u32;
    }

    /// The particles at the ends of a link, if this is its slot.
    pub fn ends(&self, slot: usize, link: LinkId) -> Option<[usize; 2]> {
        if *self.links.get(slot)? != Some(link) {
            return None;
        }
        let first = self.ends[slot / LANES].row as usize * LANES + slot % LANES;
        let second = self.blocks[slot / LANES].second_ends[slot % LANES] as usize;
        Some([first, second])
    }

    pub fn set_spring(&mut self, slot: usize, link: &LinkDetails) {
        let LinkDetails { rest, spring, .. } = *link;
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

        for (block, &ends) in self.blocks.iter_mut().zip(&self.ends) {
            // SAFETY: see the module's comment.
            let [x, y] = unsafe { difference::<L>(starts, ends, &block.second_ends) };
            // SAFETY: see the module's comment.
            let [dx, dy] = unsafe { difference::<L>(earlier, ends, &block.second_ends) };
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
            let at_second = unsafe { gather_unchecked::<L>(links_per_mass, &block.second_ends) };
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
            all_forces: &self.forces,
            forces: &self.forces[PIPELINE_DEPTH..],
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
            let [dx, dy] =
                unsafe { difference::<L>(displacements, ends[turn], &block.second_ends) };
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

/// For each link of a block, the x and the y of the pair at its second end minus that at its first.
///
/// # Safety
/// `pairs` has the row of `ends`, and each of `second_ends`.
#[inline(always)]
unsafe fn difference<L: Lanes>(pairs: &[Row], ends: Ends, second_ends: &[u32; LANES]) -> [L; 2] {
    // SAFETY: the caller's promise.
    let first = unsafe { pairs.get_unchecked(ends.row as usize) }.load::<L>();
    let second = if ends.are_in_sequence {
        // SAFETY: the caller's promise.
        unsafe { sequence_unchecked::<L>(pairs, second_ends[0]) }
    } else {
        // SAFETY: the caller's promise.
        unsafe { gather_unchecked::<L>(pairs, second_ends) }
    };
    L::unzip([second[0] - first[0], second[1] - first[1]])
}

/// Gives the forces on each row of particles in turn.
pub struct RowForces<'a> {
    all_forces: &'a [Row],
    // What is left of these three lists.
    forces: &'a [Row],
    pulls: &'a [[u32; LANES]],
    row_counts: &'a [RowCounts],
}

impl RowForces<'_> {
    /// It is 0 after the last row.
    #[inline(always)]
    pub fn next_row<L: Lanes>(&mut self) -> [L; 2] {
        let mut sum = [L::splat(0.0); 2];
        let Some(counts) = self.row_counts.split_off_first() else { return sum };
        let forces = self.forces.split_off(..counts.blocks.into()).expect("they were added");
        let pulls = self.pulls.split_off(..counts.pulls.into()).expect("they were added");

        for force in forces {
            let force = force.load::<L>();
            sum = [sum[0] + force[0], sum[1] + force[1]];
        }
        for slots in pulls {
            // SAFETY: see the module's comment.
            let force = unsafe { gather_unchecked::<L>(self.all_forces, slots) };
            sum = [sum[0] - force[0], sum[1] - force[1]];
        }
        sum
    }
}
