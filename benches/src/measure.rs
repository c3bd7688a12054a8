//! Measuring time and memory.

use std::time::Instant;

pub const PAGE_BYTES: usize = 4096;

pub fn ms_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1e3
}

pub fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// This process's resident memory. It is known only on Linux.
pub fn resident_bytes() -> Option<usize> {
    let fields = std::fs::read_to_string("/proc/self/statm").ok()?;
    let pages: usize = fields.split(' ').nth(1)?.parse().ok()?;
    Some(pages * PAGE_BYTES)
}
