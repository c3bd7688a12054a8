//! Links laid out for the solver: by colour, in blocks of eight that share no node.

use super::solver::SUBSTEP_SECONDS;
use super::{Link, LinkId, Truss};
use tickwright_sim::math;

pub const LANES: usize = 8;
/// Greedy colouring needs no more than this for two nodes of `MAX_LINKS` links each.
pub const COLOURS: usize = 2 * Truss::MAX_LINKS - 1;

/// Where a link sits among those of its colour. It has no effect on any result.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Slot(u32);

impl Slot {
    fn block(self) -> usize {
        self.0 as usize / LANES
    }

    fn lane(self) -> usize {
        self.0 as usize % LANES
    }
}

/// Eight links, an array for each field. An unused lane joins the solver's dummy particle to
/// itself with no stiffness.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub struct Block {
    /// The particles at the first ends, and those at the second.
    pub particles: [[u32; LANES]; 2],
    pub rest: [f32; LANES],
    pub stiffness: [f32; LANES],
    /// Force for each unit of stretch gained in one substep.
    pub damping: [f32; LANES],
    /// The least stretch and force: 0 for rope, otherwise no limit.
    pub floor: [f32; LANES],
    // The stretches past which it snaps.
    pub min_stretch: [f32; LANES],
    pub max_stretch: [f32; LANES],
    pub links: [LinkId; LANES],
}

impl Block {
    fn copy_lane(&mut self, to: usize, source: &Block, from: usize) {
        self.particles[0][to] = source.particles[0][from];
        self.particles[1][to] = source.particles[1][from];
        self.rest[to] = source.rest[from];
        self.stiffness[to] = source.stiffness[from];
        self.damping[to] = source.damping[from];
        self.floor[to] = source.floor[from];
        self.min_stretch[to] = source.min_stretch[from];
        self.max_stretch[to] = source.max_stretch[from];
        self.links[to] = source.links[from];
    }

    fn clear_lane(&mut self, lane: usize) {
        self.copy_lane(lane, &Self::default(), lane);
    }
}

/// Every link of a truss, in blocks.
#[derive(Default)]
pub struct LinkBlocks {
    /// The blocks of each colour. Only the last has unused lanes.
    blocks: [Vec<Block>; COLOURS],
    /// How many links have each colour.
    link_counts: [u32; COLOURS],
    max_particle: u32,
}

impl LinkBlocks {
    /// The blocks of each colour in turn.
    pub fn by_colour(&self) -> impl Iterator<Item = &[Block]> {
        self.blocks.iter().map(Vec::as_slice).filter(|blocks| !blocks.is_empty())
    }

    /// No block has a greater index of a particle. The solver's memory safety rests on that.
    pub fn max_particle(&self) -> usize {
        self.max_particle as usize
    }

    /// Gives the link a slot. [`set_spring`](Self::set_spring) must follow.
    pub fn add(&mut self, id: LinkId, link: &Link) -> Slot {
        let colour = usize::from(link.colour);
        let slot = Slot(self.link_counts[colour]);
        self.link_counts[colour] += 1;
        self.blocks[colour].resize_with(slot.block() + 1, Block::default);

        let block = &mut self.blocks[colour][slot.block()];
        block.links[slot.lane()] = id;
        block.rest[slot.lane()] = link.rest;
        for (end, node) in link.ends.into_iter().enumerate() {
            let particle = node.particle() as u32;
            block.particles[end][slot.lane()] = particle;
            self.max_particle = self.max_particle.max(particle);
        }
        slot
    }

    /// Frees a slot by moving the last link of that colour into it. Returns that link, unless it
    /// was the one removed.
    pub fn swap_remove(&mut self, colour: u8, slot: Slot) -> Option<LinkId> {
        let link_count = &mut self.link_counts[usize::from(colour)];
        let blocks = &mut self.blocks[usize::from(colour)];
        *link_count -= 1;

        let last = Slot(*link_count);
        let last_block = blocks[last.block()];
        blocks[slot.block()].copy_lane(slot.lane(), &last_block, last.lane());
        blocks[last.block()].clear_lane(last.lane());
        blocks.truncate((*link_count as usize).div_ceil(LANES));

        if slot == last { None } else { Some(last_block.links[last.lane()]) }
    }

    /// Sets a link's spring, lowered to what is stable. `links_per_mass` is that of the end where
    /// it is greater.
    ///
    /// Symplectic Euler with step h is stable while h²K + 2hC < 4M. A link adds at most twice
    /// its k and c to a node's row of K and C, so by Gershgorin's theorem it is enough that
    /// h²k + 2hc stays under twice the node's mass per link. Stiffness gets 1.2 of that 2 and
    /// damping 0.6.
    pub fn set_spring(&mut self, link: &Link, links_per_mass: f32) {
        let h = SUBSTEP_SECONDS;
        // It is 0 for a link between two pinned nodes.
        let links_per_mass = math::max(links_per_mass, 1e-12);
        let unit_stiffness = 1.0 / (links_per_mass * h * h);

        let block = &mut self.blocks[usize::from(link.colour)][link.slot.block()];
        let lane = link.slot.lane();
        let spring = link.spring;
        block.stiffness[lane] = math::min(spring.stiffness, 1.2 * unit_stiffness);
        block.damping[lane] = math::min(spring.damping / h, 0.3 * unit_stiffness);
        block.floor[lane] = if spring.rope { 0.0 } else { f32::NEG_INFINITY };
        block.min_stretch[lane] = link.rest * (spring.shortest - 1.0);
        block.max_stretch[lane] = link.rest * (spring.longest - 1.0);
    }

    /// A link's stiffness as the solver has it, which may be less than its spring's.
    pub fn stiffness(&self, link: &Link) -> f32 {
        let block = &self.blocks[usize::from(link.colour)][link.slot.block()];
        block.stiffness[link.slot.lane()]
    }

    pub fn copy_from(&mut self, other: &Self) {
        for (ours, theirs) in self.blocks.iter_mut().zip(&other.blocks) {
            ours.clone_from(theirs);
        }
        self.link_counts = other.link_counts;
        self.max_particle = other.max_particle;
    }
}
