//! What the tests use to set up a match, play it and look at the result.

pub mod orders;
pub mod peers;
pub mod processes;
pub mod queries;
pub mod scenes;
