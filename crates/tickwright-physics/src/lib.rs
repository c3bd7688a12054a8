//! Physics whose whole state is part of the world: a [`Truss`] of point masses and springs,
//! standing on [`Terrain`].

mod error;
mod terrain;
#[doc(hidden)]
pub mod towers;
mod truss;

pub use error::Error;
pub use terrain::{Terrain, TerrainHit};
pub use truss::{Environment, Impact, LinkHit, LinkId, NodeId, Spring, Truss, VectorPath};
