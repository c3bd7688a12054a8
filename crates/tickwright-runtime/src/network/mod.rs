//! How a match's packets reach its peers.

pub mod address;
mod code_keeper;
mod fallbacks;
mod link;
mod pipe;
mod router;

pub(crate) use fallbacks::Fallbacks;
pub(crate) use link::Link;
pub use link::{ByteCounts, FakeConditions};
pub use pipe::{Network, Pipe};
pub(crate) use router::Router;
