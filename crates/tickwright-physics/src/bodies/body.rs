//! A rigid body in our own terms, which is how it is stored and hashed.

use crate::Error;
use crate::range::{HUGE, moderate, within};
use rapier2d::prelude as rapier;
use serde::{Deserialize, Serialize, Serializer};
use std::sync::Arc;
use tickwright_sim::{Entity, Vec2};

/// The outline of a [`Collider`], around its body's origin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Form {
    /// With its centre and its radius.
    Circle(Vec2, f32),
    /// With its centre and its size.
    Box(Vec2, Vec2),
    /// Everything within a radius of a line.
    Capsule([Vec2; 2], f32),
    /// The convex hull of up to 64 points.
    Polygon(Vec<Vec2>),
}

/// A solid part of a [`Body`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Collider {
    /// Its outline.
    pub form: Form,
    /// Its mass, spread evenly.
    pub mass: f32,
    /// Its coefficient of friction.
    pub friction: f32,
    /// The share of its speed that it keeps in a bounce.
    pub bounce: f32,
}

impl Collider {
    /// With a friction of 0.6 and no bounce.
    pub fn new(form: Form, mass: f32) -> Self {
        Self { form, mass, friction: 0.6, bounce: 0.0 }
    }

    /// Sets the friction and the bounce. Two things that touch use the means of theirs.
    pub fn surface(self, friction: f32, bounce: f32) -> Self {
        Self { friction, bounce, ..self }
    }

    pub(super) fn build(&self) -> Result<rapier::ColliderBuilder, Error> {
        use rapier::ColliderBuilder as Builder;
        const SIZES: std::ops::RangeInclusive<f32> = 1e-4..=1e6;
        let near = |point: &Vec2| within("a collider's point", point.length(), 0.0..=1e6);
        within("a collider's mass", self.mass, 1e-6..=1e12)?;
        within("friction", self.friction, 0.0..=1e4)?;
        within("bounce", self.bounce, 0.0..=1.0)?;
        let builder = match &self.form {
            Form::Circle(centre, radius) => {
                near(centre).and(within("a circle's radius", *radius, SIZES))?;
                Builder::ball(*radius).translation(*centre)
            }
            Form::Box(centre, size) => {
                near(centre)?;
                size.to_array().iter().try_for_each(|&side| within("a box's size", side, SIZES))?;
                Builder::cuboid(size.x / 2.0, size.y / 2.0).translation(*centre)
            }
            Form::Capsule([a, b], radius) => {
                near(a).and(near(b)).and(within("a capsule's radius", *radius, SIZES))?;
                Builder::capsule_from_endpoints(*a, *b, *radius)
            }
            Form::Polygon(points) => {
                points.iter().try_for_each(near)?;
                let has_area = |[b, c]: &[Vec2; 2]| (b - points[0]).perp_dot(c - points[0]) != 0.0;
                let sound = points.len() <= 64 && points.array_windows().any(has_area);
                let hull = sound.then(|| Builder::convex_hull(points)).flatten();
                hull.ok_or(Error::OutOfRange("a polygon's area or number of points"))?
            }
        };
        Ok(builder.mass(self.mass).friction(self.friction).restitution(self.bounce))
    }
}

/// A rigid body: how to add one to [`Bodies`](super::Bodies), and how it stands afterwards.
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

/// One plain collider needs no memory of its own. Copies of a body share anything more.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "Vec<Collider>")]
enum Colliders {
    One([Collider; 1]),
    Shared(Arc<[Collider]>),
}

impl Colliders {
    fn new(mut all: impl Iterator<Item = Collider>) -> Self {
        match (all.next(), all.next()) {
            (Some(only), None) if !matches!(only.form, Form::Polygon(_)) => Self::One([only]),
            (first, second) => Self::Shared(first.into_iter().chain(second).chain(all).collect()),
        }
    }

    fn all(&self) -> &[Collider] {
        match self {
            Self::One(only) => only,
            Self::Shared(all) => all,
        }
    }
}

impl From<Vec<Collider>> for Colliders {
    fn from(all: Vec<Collider>) -> Self {
        Self::new(all.into_iter())
    }
}

impl Serialize for Colliders {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.all().serialize(serializer)
    }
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
            colliders: Colliders::new(colliders.into_iter().fuse()),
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
        self.colliders.all()
    }

    /// Where a point of its own is in the world.
    pub fn to_world(&self, local: Vec2) -> Vec2 {
        self.position + self.facing.rotate(local)
    }

    pub(super) fn pose(&self) -> rapier::Pose {
        pose(self.position, self.facing)
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        moderate("a body's position", self.position)?;
        moderate("a body's velocity", self.velocity)?;
        within("a body's spin", self.spin, -HUGE..=HUGE)?;
        within("the length of a body's facing", self.facing.length(), 0.99..=1.01)?;
        within("a body's number of colliders", self.colliders().len() as f32, 1.0..=1000.0)?;
        self.colliders().iter().try_for_each(|collider| collider.build().map(drop))
    }
}

pub(super) fn pose(position: Vec2, facing: Vec2) -> rapier::Pose {
    rapier::Pose::from_parts(position, rapier::Rotation::from_cos_sin_unchecked(facing.x, facing.y))
}
