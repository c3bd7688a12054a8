//! The solver's inner loop: the force of every link, summed into its particles.
//!
//! It indexes particles without a check. [`SpringForces::load`] and [`SpringForces::accumulate`]
//! each check once that the greatest index fits.
#![expect(unsafe_code)]

use super::blocks::{LANES, LinkBlocks};
use super::lanes::{Lanes, Pair};
use super::solver::SUBSTEP_SECONDS;
use std::mem::replace;

/// The loop is a pipeline: a block is gathered, measured, solved and scattered in four turns, so
/// that nothing waits for a square root or a division. This many empty blocks at each end fill and
/// drain it.
const PIPELINE_DEPTH: usize = 3;
/// A shorter link is divided by this in place of its length.
const MIN_LENGTH: f32 = 1e-9;

/// Every block of links, in the order of their colours, as one tick needs them.
#[derive(Default)]
pub struct SpringForces {
    blocks: Vec<SpringBlock>,
    /// Every index of a particle in `blocks` is less.
    particle_count: usize,
}

/// What the inner loop needs of a [`Block`](super::blocks::Block), and what it keeps for it.
#[derive(Default)]
#[repr(C, align(32))]
struct SpringBlock {
    particles: [[u32; LANES]; 2],
    // From the first end to the second, when the tick began.
    span_x: [f32; LANES],
    span_y: [f32; LANES],
    rest: [f32; LANES],
    floor: [f32; LANES],
    stiffness: [f32; LANES],
    damping: [f32; LANES],
    /// The stretch at the last substep.
    stretch: [f32; LANES],
}

/// For each link, the x and the y of the pair at its second end minus the pair at its first.
///
/// # Safety
/// Each of `particles` is an index of `pairs`.
#[inline(always)]
unsafe fn difference<L: Lanes>(pairs: &[Pair], particles: &[[u32; LANES]; 2]) -> [L; 2] {
    // SAFETY: the caller's promise.
    L::gather_difference(|end, lane| unsafe { *pairs.get_unchecked(particles[end][lane] as usize) })
}

/// Adds each lane's x and y to the force on its particle. A block's links share no particle but the
/// dummy, so all can be read before any is written.
///
/// # Safety
/// Each of `particles` is an index of `forces`.
#[inline(always)]
unsafe fn scatter_add<L: Lanes>(forces: &mut [Pair], particles: &[u32; LANES], x_and_y: [L; 2]) {
    let particles = particles.map(|particle| particle as usize);
    // SAFETY: the caller's promise.
    let sums = L::gather_sum(|lane| unsafe { *forces.get_unchecked(particles[lane]) }, x_and_y);
    for lane in 0..LANES {
        // SAFETY: the caller's promise.
        unsafe { *forces.get_unchecked_mut(particles[lane]) = sums[lane] };
    }
}

impl SpringForces {
    /// Finds each link's span, and the stretch that it had one substep ago.
    #[inline(always)]
    pub fn load<L: Lanes>(
        &mut self,
        links: &LinkBlocks,
        starts: &[Pair],
        displacements: &[Pair],
        velocities: &[Pair],
    ) {
        self.particle_count = starts.len().min(displacements.len()).min(velocities.len());
        assert!(links.max_particle() < self.particle_count);

        let block_count: usize = links.by_colour().map(|blocks| blocks.len()).sum();
        self.blocks.resize_with(block_count + 2 * PIPELINE_DEPTH, SpringBlock::default);
        let mut targets = self.blocks[PIPELINE_DEPTH..].iter_mut();

        let seconds = L::splat(SUBSTEP_SECONDS);
        for blocks in links.by_colour() {
            for (block, target) in blocks.iter().zip(&mut targets) {
                // SAFETY: no particle is greater than `max_particle`, which was checked above.
                let [x, y] = unsafe { difference::<L>(starts, &block.particles) };
                // SAFETY: likewise.
                let [dx, dy] = unsafe { difference::<L>(displacements, &block.particles) };
                // SAFETY: likewise.
                let [vx, vy] = unsafe { difference::<L>(velocities, &block.particles) };

                let last_x = x + (dx - vx * seconds);
                let last_y = y + (dy - vy * seconds);
                let last_length = (last_x * last_x + last_y * last_y).sqrt();
                let last_stretch = last_length - L::load(&block.rest);

                target.particles = block.particles;
                target.span_x = x.store();
                target.span_y = y.store();
                target.rest = block.rest;
                target.floor = block.floor;
                target.stiffness = block.stiffness;
                target.damping = block.damping;
                target.stretch = last_stretch.at_least(L::load(&block.floor)).store();
            }
        }
        for padding in targets {
            *padding = SpringBlock::default();
        }
    }

    /// Adds to `forces` those of the links, between particles that have moved by `displacements`.
    #[inline(always)]
    pub fn accumulate<L: Lanes>(&mut self, displacements: &[Pair], forces: &mut [Pair]) {
        assert!(displacements.len().min(forces.len()) >= self.particle_count);
        let zero = L::splat(0.0);
        let min_length = L::splat(MIN_LENGTH);

        // Each stage leaves its result in one of these, and takes out that of the turn before.
        let mut gathered = [zero; 2];
        let mut measured = [zero; 3];
        let mut solved = [zero; 3];

        let blocks = &mut self.blocks[..];
        for turn in PIPELINE_DEPTH..blocks.len() {
            // Gather the spans of this turn's block.
            let block = &blocks[turn];
            // SAFETY: see the module's comment.
            let [dx, dy] = unsafe { difference::<L>(displacements, &block.particles) };
            let x = L::load(&block.span_x) + dx;
            let y = L::load(&block.span_y) + dy;
            let [x, y] = replace(&mut gathered, [x, y]);

            // Measure the lengths of the block before.
            let length = (x * x + y * y).sqrt();
            let [x, y, length] = replace(&mut measured, [x, y, length]);

            // Solve for the tensions of the block before that.
            let block = &mut blocks[turn - 2];
            let floor = L::load(&block.floor);
            let stretch = (length - L::load(&block.rest)).at_least(floor);
            let growth = stretch - L::load(&block.stretch);
            block.stretch = stretch.store();
            let tension = L::load(&block.stiffness) * stretch + L::load(&block.damping) * growth;
            let tension_per_length = tension.at_least(floor) / length.at_least(min_length);
            let [x, y, tension_per_length] = replace(&mut solved, [x, y, tension_per_length]);

            // Scatter the forces of the oldest block to both ends of its links.
            let force_x = x * tension_per_length;
            let force_y = y * tension_per_length;
            let [first_ends, second_ends] = &blocks[turn - PIPELINE_DEPTH].particles;
            // SAFETY: see the module's comment.
            unsafe {
                scatter_add(forces, first_ends, [force_x, force_y]);
                scatter_add(forces, second_ends, [zero - force_x, zero - force_y]);
            }
        }
    }

    /// The stretches of each block, at the last substep.
    pub fn stretches(&self) -> impl Iterator<Item = &[f32; LANES]> {
        self.blocks.iter().skip(PIPELINE_DEPTH).map(|block| &block.stretch)
    }
}
