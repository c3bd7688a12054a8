//! A rigid body as a game sees it.

use super::collider::{Collider, Colliders};
use crate::Error;
use crate::range::{MAX_MAGNITUDE, check_range, check_vector};
use serde::{Deserialize, Serialize};
use tickwright_sim::{Entity, Vec2};

/// A rigid body: how to add one to [`Bodies`](super::Bodies), and how it stands afterwards.
///
/// ```
/// # use tickwright_physics::*;
/// # use tickwright_sim::Vec2;
/// // A hammer that points along the y axis, thrown to the right.
/// let handle = Collider::new(Form::Box(Vec2::ZERO, Vec2::new(2.0, 0.2)), 1.0);
/// let head = Collider::new(Form::Circle(Vec2::new(1.0, 0.0), 0.3), 4.0);
/// let hammer = Body::new(Vec2::new(5.0, 0.0), [handle, head])
///     .facing(Vec2::Y)
///     .moving(Vec2::new(8.0, 0.0), 3.0);
///
/// assert_eq!(hammer.to_world(Vec2::new(1.0, 0.0)), Vec2::new(5.0, 1.0));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Body {
    /// Where its origin is.
    pub position: Vec2,
    /// The direction of its x axis, a unit vector.
    pub facing: Vec2,
    /// How far its centre of mass moves in a second.
    pub velocity: Vec2,
    /// Radians a second, from the x axis towards the y axis.
    pub spin: f32,
    /// Whether nothing moves it.
    pub fixed: bool,
    /// Whether its whole path is checked against everything but other bullets. Any body's is
    /// against the ground and fixed bodies.
    pub bullet: bool,
    /// For the game to find its own data by.
    pub owner: Option<Entity>,
    colliders: Colliders,
}

impl Body {
    /// A body at rest, made of at least one collider.
    pub fn new(position: Vec2, colliders: impl IntoIterator<Item = Collider>) -> Self {
        Self {
            position,
            facing: Vec2::X,
            velocity: Vec2::ZERO,
            spin: 0.0,
            fixed: false,
            bullet: false,
            owner: None,
            colliders: Colliders::new(colliders),
        }
    }

    /// Turns its x axis to the unit vector `facing`.
    pub fn facing(self, facing: Vec2) -> Self {
        Self { facing, ..self }
    }

    /// Sets it moving.
    pub fn moving(self, velocity: Vec2, spin: f32) -> Self {
        Self { velocity, spin, ..self }
    }

    /// Makes it immovable.
    pub fn fixed(self) -> Self {
        Self { fixed: true, ..self }
    }

    /// Makes it a [`bullet`](field@Self::bullet).
    pub fn bullet(self) -> Self {
        Self { bullet: true, ..self }
    }

    /// Gives it an owner.
    pub fn owned_by(self, owner: Entity) -> Self {
        Self { owner: Some(owner), ..self }
    }

    /// Its solid parts.
    pub fn colliders(&self) -> &[Collider] {
        self.colliders.as_slice()
    }

    /// Where a point of its own is in the world.
    pub fn to_world(&self, local: Vec2) -> Vec2 {
        self.position + self.facing.rotate(local)
    }

    /// A vector of the world's, turned into its own axes.
    pub(super) fn to_local_axes(&self, vector: Vec2) -> Vec2 {
        let inverse_rotation = self.facing * Vec2::new(1.0, -1.0);
        inverse_rotation.rotate(vector)
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        check_vector("a body's position", self.position)?;
        check_vector("a body's velocity", self.velocity)?;
        check_range("a body's spin", self.spin, -MAX_MAGNITUDE..=MAX_MAGNITUDE)?;
        check_range("the length of a body's facing", self.facing.length(), 0.99..=1.01)?;
        check_range("a body's number of colliders", self.colliders().len() as f32, 1.0..=1000.0)?;
        for collider in self.colliders() {
            collider.check()?;
        }
        Ok(())
    }
}
