//! Packing constraints into blocks of eight that share no mover.
//!
//! It is done anew in each tick, from the order of the constraints alone, so it is no part of the
//! state.

use super::movers::{Mover, STILL};
use crate::lanes::LANES;

const COLOURS: usize = u32::BITS as usize;
/// Stands for the colour of a constraint whose movers have used up all the others.
const OVERFLOW: u8 = COLOURS as u8;

/// The index of each lane's constraint. That of an unused lane is one past the last.
pub type Block = [u32; LANES];

#[derive(Default)]
pub struct Colouring {
    /// In the order in which they are solved.
    pub blocks: Vec<Block>,

    // Kept for their memory.
    colours: Vec<u8>,
    /// For each mover, a bit for each colour that it has; and later, the first block that it may join.
    marks: Vec<u32>,
}

impl Colouring {
    /// `constraints` has the two movers of each.
    pub fn pack(&mut self, constraints: &[[Mover; 2]], mover_count: usize) {
        self.blocks.clear();
        if constraints.is_empty() {
            return;
        }
        let counts = self.assign_colours(constraints, mover_count);

        let mut next_places = [0; COLOURS];
        let mut block_count = 0;
        for (next_place, count) in next_places.iter_mut().zip(counts) {
            *next_place = block_count * LANES;
            block_count += count.div_ceil(LANES);
        }
        self.blocks.resize(block_count, [constraints.len() as u32; LANES]);

        let places = self.blocks.as_flattened_mut();
        for (constraint, &colour) in (0..).zip(&self.colours) {
            if let Some(next_place) = next_places.get_mut(usize::from(colour)) {
                places[*next_place] = constraint;
                *next_place += 1;
            }
        }

        // A mover with so many contacts is large, and like the ground it should have the last word.
        if counts[usize::from(OVERFLOW)] > 0 {
            self.pack_overflow(constraints);
        }
    }

    /// Returns how many constraints have each colour.
    fn assign_colours(
        &mut self,
        constraints: &[[Mover; 2]],
        mover_count: usize,
    ) -> [usize; COLOURS + 1] {
        self.marks.clear();
        self.marks.resize(mover_count, 0);
        self.colours.resize(constraints.len(), 0);

        let mut counts = [0; COLOURS + 1];
        for (&[first, second], colour) in constraints.iter().zip(&mut self.colours) {
            let free = !(self.marks[first as usize] | self.marks[second as usize]);
            // What holds a mover to something still is solved last, and so has the last word.
            *colour = match free {
                0 => OVERFLOW,
                _ if first == STILL || second == STILL => free.ilog2() as u8,
                _ => free.trailing_zeros() as u8,
            };
            let bit = (1_u64 << *colour) as u32;
            self.marks[first as usize] |= bit;
            self.marks[second as usize] |= bit;
            self.marks[STILL as usize] = 0;
            counts[usize::from(*colour)] += 1;
        }
        counts
    }

    /// Puts each constraint that has no colour in the first new block with room, after any other of
    /// its movers.
    fn pack_overflow(&mut self, constraints: &[[Mover; 2]]) {
        let unused = constraints.len() as u32;
        let has_room = |block: &Block| block[LANES - 1] == unused;
        self.marks.fill(0);
        let mut first_with_room = self.blocks.len();
        for (constraint, &[first, second]) in (0..).zip(constraints) {
            if self.colours[constraint as usize] != OVERFLOW {
                continue;
            }
            let earliest = self.marks[first as usize].max(self.marks[second as usize]);
            let mut index = first_with_room.max(earliest as usize);
            while self.blocks.get(index).is_some_and(|block| !has_room(block)) {
                index += 1;
            }
            if earliest as usize <= first_with_room {
                first_with_room = index;
            }
            if index == self.blocks.len() {
                self.blocks.push([unused; LANES]);
            }

            let block = &mut self.blocks[index];
            block[block.partition_point(|&lane| lane != unused)] = constraint;
            self.marks[first as usize] = index as u32 + 1;
            self.marks[second as usize] = index as u32 + 1;
            self.marks[STILL as usize] = 0;
        }
    }
}
