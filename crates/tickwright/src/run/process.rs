//! What is set once for the whole process: interrupts, and the timer.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Makes Ctrl-C and SIGTERM end matches in good order. A later one ends the process at once.
pub fn catch_interrupts() {
    let mut first: Option<Instant> = None;
    let handler = move || {
        interrupt();
        // `timeout` and some shells send two at once.
        if first.get_or_insert_with(Instant::now).elapsed() > Duration::from_millis(500) {
            std::process::exit(130);
        }
    };
    if let Err(why) = ctrlc::set_handler(handler) {
        tracing::warn!("an interrupt will not end the match in good order: {why}");
    }
}

pub fn interrupt() {
    INTERRUPTED.store(true, Ordering::Relaxed);
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// By default Windows ends a wait on a multiple of 15.6 ms, which is nearly a whole tick.
#[cfg(windows)]
#[expect(unsafe_code, reason = "the standard library does not offer it")]
pub fn sharpen_timer() {
    // SAFETY: this is its signature in `timeapi.h`, and it refuses a period that it cannot keep.
    #[link(name = "winmm")]
    unsafe extern "system" {
        safe fn timeBeginPeriod(milliseconds: u32) -> u32;
    }
    timeBeginPeriod(1);
}

#[cfg(not(windows))]
pub fn sharpen_timer() {}
