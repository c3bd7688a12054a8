use crate::ecs::library_id;
use std::num::NonZeroU64;
use std::sync::atomic::{AtomicU64, Ordering};

/// Names one state of a value, so that a copy can skip what it has already. None is given out
/// twice. It is not state itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Revision {
    number: NonZeroU64,
    /// Each library that is loaded has a counter of its own.
    library: usize,
}

impl Revision {
    /// One that nothing has yet.
    pub fn unique() -> Self {
        static COUNTER: AtomicU64 = AtomicU64::new(0);
        let count = COUNTER.fetch_add(1, Ordering::Relaxed);
        Self { number: NonZeroU64::MIN.saturating_add(count), library: library_id() }
    }
}
