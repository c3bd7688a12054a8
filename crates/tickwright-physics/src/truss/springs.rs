//! The solver's inner loop: the force of every link, summed into its bodies.
//!
//! It reaches bodies by number without a check. [`Springs::load`] and [`Springs::pull`] each
//! check once that the greatest number fits.
#![expect(unsafe_code)]

use super::blocks::{Colours, LANES};
use super::lanes::{Lanes, Pair};
use super::solver::SUBSTEP;
use std::mem::replace;

/// A block is fetched, measured, solved and summed in four turns of one loop, so that nothing waits
/// for a square root or a division. This many empty blocks at each end fill and drain that.
const DEPTH: usize = 3;

/// Every block of links, in the order of their colours, as one tick needs them.
#[derive(Default)]
pub struct Springs {
    blocks: Vec<Eight>,
    /// Every number of a body is less.
    bodies: usize,
}

#[derive(Default)]
#[repr(C, align(32))]
struct Eight {
    bodies: [[u32; LANES]; 2],
    /// From first end to second when the tick began.
    span: [[f32; LANES]; 2],
    rest: [f32; LANES],
    floor: [f32; LANES],
    stiffness: [f32; LANES],
    damping: [f32; LANES],
    stretch: [f32; LANES],
}

/// x and y of each link's second end less its first.
///
/// # Safety
/// Each of `bodies` is an index of `pairs`.
#[inline(always)]
unsafe fn across<L: Lanes>(pairs: &[Pair], bodies: &[[u32; LANES]; 2]) -> [L; 2] {
    // SAFETY: the caller's promise.
    L::across(|side, lane| unsafe { *pairs.get_unchecked(bodies[side][lane] as usize) })
}

impl Springs {
    /// Finds each link's span, and the stretch that it had one substep ago.
    #[inline(always)]
    pub fn load<L: Lanes>(&mut self, colours: &Colours, [starts, moved, velocities]: [&[Pair]; 3]) {
        self.bodies = starts.len().min(moved.len()).min(velocities.len());
        assert!(colours.last_body() < self.bodies);
        self.blocks
            .resize_with(colours.each().map(<[_]>::len).sum::<usize>() + 2 * DEPTH, Eight::default);
        let mut slots = self.blocks[DEPTH..].iter_mut();
        let substep = L::load(&[SUBSTEP; LANES]);
        for blocks in colours.each() {
            for (block, slot) in blocks.iter().zip(&mut slots) {
                let bodies = &block.bodies;
                // SAFETY: none is greater than the last.
                let ([x, y], [dx, dy], [vx, vy]) = unsafe {
                    (
                        across::<L>(starts, bodies),
                        across::<L>(moved, bodies),
                        across::<L>(velocities, bodies),
                    )
                };
                let was_x = x + (dx - vx * substep);
                let was_y = y + (dy - vy * substep);
                let stretch = (was_x * was_x + was_y * was_y).sqrt() - L::load(&block.rest);
                slot.bodies = *bodies;
                slot.span = [x.store(), y.store()];
                slot.rest = block.rest;
                slot.floor = block.floor;
                slot.stiffness = block.stiffness;
                slot.damping = block.damping;
                slot.stretch = stretch.at_least(L::load(&block.floor)).store();
            }
        }
        slots.for_each(|slot| *slot = Eight::default());
    }

    /// Adds to `forces` those of bodies that have `moved` so far.
    #[inline(always)]
    pub fn pull<L: Lanes>(&mut self, moved: &[Pair], forces: &mut [Pair]) {
        assert!(moved.len().min(forces.len()) >= self.bodies);
        let zero = L::load(&[0.0; LANES]);
        let tiny = L::load(&[1e-9; LANES]);
        let mut fetched = [zero; 2];
        let mut measured = [zero; 3];
        let mut solved = [zero; 3];
        let blocks = &mut self.blocks[..];
        for at in DEPTH..blocks.len() {
            // SAFETY: see the module's comment.
            let [dx, dy] = unsafe { across::<L>(moved, &blocks[at].bodies) };
            let x = L::load(&blocks[at].span[0]) + dx;
            let y = L::load(&blocks[at].span[1]) + dy;
            let [x, y] = replace(&mut fetched, [x, y]);
            let [x, y, length] = replace(&mut measured, [x, y, (x * x + y * y).sqrt()]);

            let block = &mut blocks[at - 2];
            let floor = L::load(&block.floor);
            let stretch = (length - L::load(&block.rest)).at_least(floor);
            let gained = stretch - L::load(&replace(&mut block.stretch, stretch.store()));
            let pull = L::load(&block.stiffness) * stretch + L::load(&block.damping) * gained;
            let pull = pull.at_least(floor) / length.at_least(tiny);
            let [x, y, pull] = replace(&mut solved, [x, y, pull]);
            let [x, y] = [x * pull, y * pull];

            // A block's links share no body, so each side is read whole before it is written.
            for (side, pull) in blocks[at - DEPTH].bodies.iter().zip([[x, y], [zero - x, zero - y]])
            {
                let bodies = side.map(|body| body as usize);
                // SAFETY: see the module's comment.
                let sums = L::add_to(|lane| unsafe { *forces.get_unchecked(bodies[lane]) }, pull);
                for lane in 0..LANES {
                    // SAFETY: see the module's comment.
                    unsafe { *forces.get_unchecked_mut(bodies[lane]) = sums[lane] };
                }
            }
        }
    }

    /// Those of each block, at the last substep.
    pub fn stretches(&self) -> impl Iterator<Item = &[f32; LANES]> {
        self.blocks.iter().skip(DEPTH).map(|block| &block.stretch)
    }
}
