//! Runs the games' programs, and drives their windows, for their tests.
#![expect(missing_docs, clippy::new_without_default, reason = "it is no API")]

mod allocations;
mod client;
mod couch;
#[cfg(target_os = "linux")]
mod desktop;
mod folder;
mod golden;
mod metrics;
#[cfg(target_os = "linux")]
mod namespace;
mod process;
#[cfg(unix)]
mod terminal;
mod ui;
mod wait;

pub use allocations::{TrackingAllocator, allocations, warm_allocations};
pub use client::Client;
pub use couch::finish_two_and_two;
#[cfg(target_os = "linux")]
pub use desktop::{Desktop, SCREEN_SIZE};
pub use folder::{Folder, line_count};
pub use golden::{json_contains, releases};
pub use metrics::{http_get, metric};
#[cfg(target_os = "linux")]
pub use namespace::{LAN_ADDRESSES, Namespace};
pub use process::{Ended, Running, pass_on, relay_command};
#[cfg(unix)]
pub use terminal::TerminalOutput;
pub use ui::{click, tap, texts};
pub use wait::{eventually, wait_until};
