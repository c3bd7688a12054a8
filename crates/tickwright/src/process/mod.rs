//! What there is one of in a process: its signals, its log, its progress bar and its timer.

#[cfg_attr(target_family = "wasm", path = "page_log.rs")]
pub mod log;
mod log_format;
#[cfg(not(target_family = "wasm"))]
mod progress;
pub mod shutdown;
#[cfg(not(target_family = "wasm"))]
pub mod signals;
#[cfg(not(target_family = "wasm"))]
mod spool;
#[cfg(not(target_family = "wasm"))]
mod timer;

#[cfg(not(target_family = "wasm"))]
pub use {progress::Progress, spool::Spool, timer::raise_timer_resolution};
