//! Finding what touches.

mod candidates;
mod continuous;
mod manifold;
mod neighbours;
mod resting;
mod scene;
mod shapes;
mod sweep;
#[cfg(test)]
mod tests;
mod touching;
mod tree;

pub use continuous::{Continuous, FastBody};
pub use scene::Scene;
pub use sweep::Movement;
