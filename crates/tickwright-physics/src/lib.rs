//! Physics whose whole state is part of the world: a [`Truss`] of point masses and springs, and
//! rigid [`Bodies`], on [`Terrain`].
//!
//! Games use it as `tickwright::physics`, and only what that re-exports and documents is a stable
//! interface.

mod aabb;
mod bodies;
mod disjoint_sets;
mod environment;
mod error;
mod lanes;
mod range;
mod space;
mod terrain;
#[doc(hidden)]
pub mod towers;
mod truss;

pub use bodies::{Bodies, Body, BodyId, Collider, Contact, Form, Joint, JointId, JointKind};
pub use environment::{Environment, VectorPath};
pub use error::Error;
pub use space::{Hit, Space, Thing};
pub use terrain::{Terrain, TerrainHit};
pub use truss::{Impact, LinkHit, LinkId, Loads, NodeId, Spring, Truss};
