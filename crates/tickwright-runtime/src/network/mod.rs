//! How a match's packets reach its peers.

pub mod address;
mod fallbacks;
mod link;
mod pipe;

pub(crate) use fallbacks::Fallbacks;
pub(crate) use link::Link;
pub use link::{ByteCounts, FakeConditions};
pub use pipe::{Network, Pipe};
