//! Whether this program or library takes its memory from the system's heap.
//!
//! Each library has a global allocator of its own, and a world holds memory from all of them. Rust
//! cannot be asked which it is, so it is tried: only if it is the system's does the system's hand
//! out the very blocks that it has freed.
#![expect(unsafe_code, reason = "it calls allocators directly")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::collections::BTreeSet;
use std::sync::LazyLock;

/// Allocators treat small and large blocks differently.
const SIZES: [usize; 3] = [16, 200, 3000];
const BLOCKS: usize = 256;
/// Another thread may take the blocks first.
const TRIES: usize = 3;
/// The system may first hand out other gaps, of which a heap that has been in use has many.
const SEARCHED_BYTES: usize = 64 << 20;
const SEARCHED_BLOCKS: usize = 1 << 20;

pub(super) fn uses_system_allocator() -> bool {
    static ANSWER: LazyLock<bool> = LazyLock::new(|| shares_system_heap(&Global));
    *ANSWER
}

/// The `#[global_allocator]`, whichever it is.
struct Global;

// SAFETY: it passes each call on.
unsafe impl GlobalAlloc for Global {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise, passed on.
        unsafe { std::alloc::alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise, passed on.
        unsafe { std::alloc::dealloc(block, layout) }
    }
}

struct Block<'a> {
    allocator: &'a dyn GlobalAlloc,
    layout: Layout,
    start: *mut u8,
}

impl<'a> Block<'a> {
    fn new(allocator: &'a dyn GlobalAlloc, size: usize) -> Self {
        let layout = Layout::from_size_align(size.max(1), 8).expect("the sizes are small");
        // SAFETY: the size is not zero.
        let start = std::hint::black_box(unsafe { allocator.alloc(layout) });
        if start.is_null() {
            std::alloc::handle_alloc_error(layout);
        }
        Self { allocator, layout, start }
    }
}

impl Drop for Block<'_> {
    fn drop(&mut self) {
        // SAFETY: it came from this allocator, with this layout.
        unsafe { self.allocator.dealloc(self.start, self.layout) }
    }
}

fn shares_system_heap(allocator: &dyn GlobalAlloc) -> bool {
    SIZES.into_iter().all(|size| (0..TRIES).any(|_| system_reuses_blocks(allocator, size)))
}

fn system_reuses_blocks(allocator: &dyn GlobalAlloc, size: usize) -> bool {
    let mut kept = Vec::with_capacity(BLOCKS);
    let mut freed = Vec::with_capacity(BLOCKS);
    let limit = SEARCHED_BLOCKS.min(SEARCHED_BYTES / size);
    let mut taken = Vec::with_capacity(limit);
    // Every other block stays, so that no page is given back and no two gaps merge.
    for _ in 0..BLOCKS {
        kept.push(Block::new(allocator, size));
        freed.push(Block::new(allocator, size));
    }
    let gaps: BTreeSet<usize> = freed.iter().map(|block| block.start.addr()).collect();
    freed.clear();
    let mut reused = 0;
    while reused <= BLOCKS / 2 && taken.len() < limit {
        let block = Block::new(&System, size);
        if gaps.contains(&block.start.addr()) {
            reused += 1;
        }
        taken.push(block);
    }
    reused > BLOCKS / 2
}

#[cfg(test)]
mod tests {
    use super::*;

    /// It keeps a header before each block, as allocators that track memory do.
    struct WithHeader;

    const HEADER: usize = 16;

    fn widened(layout: Layout) -> Layout {
        Layout::from_size_align(layout.size() + HEADER, HEADER).unwrap()
    }

    // SAFETY: each block lies within one of the system's, and the test asks for no greater alignment.
    unsafe impl GlobalAlloc for WithHeader {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            // SAFETY: the size is not zero.
            unsafe { System.alloc(widened(layout)).wrapping_add(HEADER) }
        }

        unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
            // SAFETY: that is where the system's block begins.
            unsafe { System.dealloc(block.sub(HEADER), widened(layout)) }
        }
    }

    /// It keeps what is freed for itself, as allocators with heaps of their own do.
    struct NeverFreeing;

    // SAFETY: its blocks are the system's.
    unsafe impl GlobalAlloc for NeverFreeing {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            // SAFETY: the caller's promise, passed on.
            unsafe { System.alloc(layout) }
        }

        unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
    }

    #[test]
    fn the_systems_allocator_is_told_from_others() {
        assert!(shares_system_heap(&Global));
        assert!(!shares_system_heap(&WithHeader));
        assert!(!shares_system_heap(&NeverFreeing));
    }

    #[test]
    fn a_heap_that_is_full_of_gaps_is_still_the_systems() {
        let mut blocks = Vec::new();
        for size in SIZES {
            blocks.extend((0..20_000).map(|_| Some(Block::new(&System, size))));
        }
        for block in blocks.iter_mut().step_by(2) {
            *block = None;
        }
        assert!(shares_system_heap(&Global));
    }
}
