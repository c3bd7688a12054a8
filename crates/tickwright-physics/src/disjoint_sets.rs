//! A union-find.

use tickwright_sim::Scratch;

/// Sets of the numbers from 0 up, each of which goes by its least.
#[derive(Default)]
pub struct DisjointSets {
    /// For each number, a lesser one of the same set, or else itself.
    parents: Scratch<u32>,
}

impl DisjointSets {
    /// Begins anew, with this many numbers that are each alone.
    pub fn reset(&mut self, count: usize) {
        self.parents.clear();
        self.parents.extend(0..count as u32);
    }

    /// The least number in the same set.
    #[inline]
    pub fn find(&mut self, number: u32) -> u32 {
        let parents = &mut self.parents[..];
        let mut least = parents[number as usize];
        while parents[least as usize] != least {
            // Halving the path keeps later searches short.
            let grandparent = parents[parents[least as usize] as usize];
            parents[least as usize] = grandparent;
            least = grandparent;
        }
        parents[number as usize] = least;
        least
    }

    #[inline]
    pub fn join(&mut self, first: u32, second: u32) {
        let first = self.find(first);
        let second = self.find(second);
        self.parents[first.max(second) as usize] = first.min(second);
    }
}
