//! The solid parts of a rigid body.

use crate::Error;
use crate::range::check_range;
use parry2d::shape::ConvexPolygon;
use serde::{Deserialize, Serialize, Serializer};
use std::ops::RangeInclusive;
use std::sync::Arc;
use tickwright_sim::Vec2;

/// What a radius or the side of a box may be.
const SIZES: RangeInclusive<f32> = 1e-4..=1e6;
const MAX_POLYGON_POINTS: usize = 64;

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

/// A solid part of a [`Body`](crate::Body).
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

    /// Checks all but whether a polygon has a hull, which [`convex_hull`] finds out.
    pub(super) fn check(&self) -> Result<(), Error> {
        check_range("a collider's mass", self.mass, 1e-6..=1e12)?;
        check_range("friction", self.friction, 0.0..=1e4)?;
        check_range("bounce", self.bounce, 0.0..=1.0)?;
        self.form.check()
    }
}

impl Form {
    fn check(&self) -> Result<(), Error> {
        match *self {
            Self::Circle(centre, radius) => {
                check_point(centre)?;
                check_range("a circle's radius", radius, SIZES)
            }
            Self::Box(centre, size) => {
                check_point(centre)?;
                check_range("a box's size", size.x, SIZES)?;
                check_range("a box's size", size.y, SIZES)
            }
            Self::Capsule([a, b], radius) => {
                check_point(a)?;
                check_point(b)?;
                check_range("a capsule's radius", radius, SIZES)
            }
            Self::Polygon(ref points) => points.iter().copied().try_for_each(check_point),
        }
    }
}

/// The hull of a polygon's points, which have been checked.
pub(super) fn convex_hull(points: &[Vec2]) -> Result<ConvexPolygon, Error> {
    if points.len() <= MAX_POLYGON_POINTS
        && has_area(points)
        && let Some(hull) = ConvexPolygon::from_convex_hull(points)
        // That has dropped corners that are nearly straight, but kept the normals beside them.
        && let Some(hull) = ConvexPolygon::from_convex_polyline_unmodified(hull.points().to_vec())
    {
        return Ok(hull);
    }
    Err(Error::OutOfRange("a polygon's area or number of points"))
}

fn check_point(point: Vec2) -> Result<(), Error> {
    check_range("a collider's point", point.length(), 0.0..=1e6)
}

/// Whether any two neighbouring points make a triangle with the first.
fn has_area(points: &[Vec2]) -> bool {
    points.array_windows().any(|[b, c]| (b - points[0]).perp_dot(c - points[0]) != 0.0)
}

/// A body's colliders. One that is not a polygon needs no memory of its own, and copies of a body
/// share anything more.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "Vec<Collider>")]
pub(super) enum Colliders {
    One([Collider; 1]),
    Shared(Arc<[Collider]>),
}

impl Colliders {
    pub fn new(colliders: impl IntoIterator<Item = Collider>) -> Self {
        let mut rest = colliders.into_iter().peekable();
        let Some(first) = rest.next() else { return Self::Shared(Arc::new([])) };
        if rest.peek().is_none() && !matches!(first.form, Form::Polygon(_)) {
            return Self::One([first]);
        }
        Self::Shared(std::iter::once(first).chain(rest).collect())
    }

    pub fn as_slice(&self) -> &[Collider] {
        match self {
            Self::One(only) => only,
            Self::Shared(all) => all,
        }
    }
}

impl From<Vec<Collider>> for Colliders {
    fn from(colliders: Vec<Collider>) -> Self {
        Self::new(colliders)
    }
}

impl Serialize for Colliders {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.as_slice().serialize(serializer)
    }
}
