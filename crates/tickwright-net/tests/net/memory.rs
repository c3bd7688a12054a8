//! Measuring the most memory that some work holds at once.
#![expect(unsafe_code, reason = "a counting allocator")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    /// Bytes that this thread has allocated and not freed, since the measurement began.
    static HELD: Cell<isize> = const { Cell::new(0) };
    /// The most that those have been.
    static PEAK: Cell<isize> = const { Cell::new(0) };
}

fn count(change: isize) {
    HELD.set(HELD.get() + change);
    PEAK.set(PEAK.get().max(HELD.get()));
}

struct CountingAllocator;

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: as above.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

/// Does `work`, and panics if that held `limit_mib` MiB or more at any time.
#[track_caller]
pub fn within_memory<R>(limit_mib: isize, work: impl FnOnce() -> R) -> R {
    HELD.set(0);
    PEAK.set(0);
    let result = work();
    assert!(PEAK.get() < limit_mib << 20, "it held {} bytes", PEAK.get());
    result
}
