//! The cost of a tick, as a stage grows.
