//! How exactly a sleep ends.

/// By default Windows ends a wait on a multiple of 15.6 ms, which is nearly a whole tick.
#[cfg(windows)]
#[expect(unsafe_code, reason = "the standard library does not offer it")]
pub fn raise_timer_resolution() {
    // SAFETY: this is its signature in `timeapi.h`, and it refuses a period that it cannot keep.
    #[link(name = "winmm")]
    unsafe extern "system" {
        safe fn timeBeginPeriod(milliseconds: u32) -> u32;
    }
    timeBeginPeriod(1);
}

#[cfg(not(windows))]
pub fn raise_timer_resolution() {}
