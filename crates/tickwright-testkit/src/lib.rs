//! Runs the games' programs, and drives their windows, for their tests.
#![expect(missing_docs, clippy::new_without_default, reason = "it is no API")]

mod allocations;
#[cfg(target_os = "linux")]
mod desktop;
mod network;
mod pinned;
mod process;
#[cfg(unix)]
mod terminal;
mod ui;

pub use allocations::{Watchful, allocations, warm_allocations};
#[cfg(target_os = "linux")]
pub use desktop::{Desktop, SIZE};
pub use network::{Client, metric};
pub use pinned::{holds, releases};
pub use process::{Ended, Folder, Running, eventually, line_count};
#[cfg(unix)]
pub use terminal::Shown;
pub use ui::{click, tap, texts};
