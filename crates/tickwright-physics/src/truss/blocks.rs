//! Links laid out for the solver: by colour, in blocks of eight that share no node.

use super::solver::SUBSTEP;
use super::{Link, LinkId};
use tickwright_sim::math;

pub const LANES: usize = 8;
/// Greedy colouring needs no more than this for two nodes of `MAX_LINKS` links each.
pub const COLOURS: usize = 2 * super::Truss::MAX_LINKS - 1;

/// Where a link sits among those of its colour. It has no effect on any result.
#[derive(Clone, Copy, Debug, Default)]
pub struct Place(u32);

impl Place {
    fn split(self) -> (usize, usize) {
        (self.0 as usize / LANES, self.0 as usize % LANES)
    }
}

/// Eight links, an array for each field. An unused lane joins the solver's spare body 0 to
/// itself with no stiffness.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub struct Block {
    /// Node ids plus one.
    pub bodies: [[u32; LANES]; 2],
    pub rest: [f32; LANES],
    pub stiffness: [f32; LANES],
    /// Force for each unit of stretch gained in one substep.
    pub damping: [f32; LANES],
    /// The least stretch and force: 0 for rope, otherwise no limit.
    pub floor: [f32; LANES],
    /// The stretches past which it snaps.
    pub limits: [[f32; LANES]; 2],
    pub links: [LinkId; LANES],
}

impl Block {
    fn copy_lane(&mut self, to: usize, source: &Block, from: usize) {
        for side in 0..2 {
            self.bodies[side][to] = source.bodies[side][from];
            self.limits[side][to] = source.limits[side][from];
        }
        self.rest[to] = source.rest[from];
        self.stiffness[to] = source.stiffness[from];
        self.damping[to] = source.damping[from];
        self.floor[to] = source.floor[from];
        self.links[to] = source.links[from];
    }
}

#[derive(Default)]
pub struct Colours {
    blocks: [Vec<Block>; COLOURS],
    counts: [u32; COLOURS],
    last_body: u32,
}

impl Colours {
    /// The blocks of each colour in turn.
    pub fn each(&self) -> impl Iterator<Item = &[Block]> {
        self.blocks.iter().map(Vec::as_slice).filter(|blocks| !blocks.is_empty())
    }

    /// No block has a greater one. The solver's memory safety rests on that.
    pub fn last_body(&self) -> usize {
        self.last_body as usize
    }

    /// Gives the link a lane, which must then be [`tune`](Self::tune)d.
    pub fn add(&mut self, id: LinkId, link: &Link) -> Place {
        let colour = usize::from(link.colour);
        let place = Place(self.counts[colour]);
        self.counts[colour] += 1;
        let (block, lane) = place.split();
        self.blocks[colour].resize_with(block + 1, Block::default);
        let block = &mut self.blocks[colour][block];
        block.links[lane] = id;
        block.rest[lane] = link.rest;
        for side in 0..2 {
            block.bodies[side][lane] = link.ends[side].0 + 1;
            self.last_body = self.last_body.max(block.bodies[side][lane]);
        }
        place
    }

    /// Frees a lane, and returns the link that was moved into it, if one was.
    pub fn remove(&mut self, colour: u8, place: Place) -> Option<LinkId> {
        let count = &mut self.counts[usize::from(colour)];
        let blocks = &mut self.blocks[usize::from(colour)];
        *count -= 1;
        let (block, lane) = place.split();
        let (last_block, last_lane) = Place(*count).split();
        let last = blocks[last_block];
        blocks[block].copy_lane(lane, &last, last_lane);
        blocks[last_block].copy_lane(last_lane, &Block::default(), 0);
        blocks.truncate((*count as usize).div_ceil(LANES));
        (place.0 != *count).then_some(last.links[last_lane])
    }

    /// Sets a link's spring, lowered to what is stable. `lightness` is links over mass at the
    /// end where that is greater.
    ///
    /// Symplectic Euler with step h is stable while h²K + 2hC < 4M. A link adds at most twice
    /// its k and c to a node's row of K and C, so by Gershgorin's theorem it is enough that
    /// h²k + 2hc stays under twice the node's mass per link. Stiffness gets 1.2 of that 2 and
    /// damping 0.6.
    pub fn tune(&mut self, link: &Link, lightness: f32) {
        let (block, lane) = link.place.split();
        let block = &mut self.blocks[usize::from(link.colour)][block];
        let spring = link.spring;
        let most = 1.0 / (math::max(lightness, 1e-12) * SUBSTEP * SUBSTEP);
        block.stiffness[lane] = math::min(spring.stiffness, 1.2 * most);
        block.damping[lane] = math::min(spring.damping / SUBSTEP, 0.3 * most);
        block.floor[lane] = if spring.rope { 0.0 } else { f32::NEG_INFINITY };
        block.limits[0][lane] = link.rest * (spring.shortest - 1.0);
        block.limits[1][lane] = link.rest * (spring.longest - 1.0);
    }

    pub fn stiffness(&self, link: &Link) -> f32 {
        let (block, lane) = link.place.split();
        self.blocks[usize::from(link.colour)][block].stiffness[lane]
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.blocks
            .iter_mut()
            .zip(&other.blocks)
            .for_each(|(ours, theirs)| ours.clone_from(theirs));
        self.counts = other.counts;
        self.last_body = other.last_body;
    }
}
