//! What there is one of in a process: its signals, its log, its progress bar and its timer.

pub mod log;
mod progress;
pub mod shutdown;
pub mod signals;
mod spool;
mod timer;

pub use progress::Progress;
pub use spool::Spool;
pub use timer::raise_timer_resolution;
