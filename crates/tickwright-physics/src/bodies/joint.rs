//! Joints between rigid bodies, as a game sees them.

use super::{Body, BodyId};
use crate::Error;
use crate::range::{MAX_MAGNITUDE, check_range, check_vector};
use serde::{Deserialize, Serialize};
use tickwright_sim::Vec2;

/// How a joint lets two bodies move. Points and directions are in the world, as the bodies stand
/// when they are joined.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum JointKind {
    /// Keeps a point of each at their present distance.
    Distance([Vec2; 2]),
    /// Keeps a point of each within this distance.
    Rope([Vec2; 2], f32),
    /// Holds them together at a point.
    Weld(Vec2),
    /// A revolute joint: lets them turn about a point.
    Hinge(Vec2),
    /// A prismatic joint: lets the second slide from a point along a direction, between the
    /// least and the most distance.
    Slider(Vec2, Vec2, [f32; 2]),
}

/// A joint between two bodies, as it stands. [`Bodies::join`](super::Bodies::join) makes one.
///
/// ```
/// # use tickwright_physics::*;
/// # use tickwright_sim::Vec2;
/// let ball = Collider::new(Form::Circle(Vec2::ZERO, 0.2), 10.0);
/// let pivot = Vec2::new(0.0, 2.0);
/// let mut bodies = Bodies::default();
/// let hook = bodies.add(Body::new(pivot, [ball.clone()]).fixed())?;
/// let weight = bodies.add(Body::new(Vec2::ZERO, [ball]))?;
/// let hinge = bodies.join([hook, weight], JointKind::Hinge(pivot), f32::INFINITY)?;
///
/// let environment = Environment::new(Vec2::new(0.0, -10.0), 0.1);
/// for _ in 0..120 {
///     bodies.step(&Terrain::default(), &environment);
/// }
///
/// // It bears the weight of 10 kg.
/// let joint = bodies.joint(hinge).unwrap();
/// assert!((joint.force - 100.0).abs() < 5.0);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Joint {
    /// What it joins.
    pub bodies: [BodyId; 2],
    /// Where it holds each, in that body's own coordinates.
    pub anchors: [Vec2; 2],
    /// The size of the force that it bore in the last step.
    pub force: f32,
    /// It breaks at a greater force.
    pub strength: f32,
    /// Its x axis in each body's own coordinates.
    pub(super) axes: [Vec2; 2],
    pub(super) freedom: Freedom,
}

/// What is left of a [`JointKind`] once its points and direction are in the joint's own fields.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Freedom {
    Distance(f32),
    Rope(f32),
    Weld,
    Hinge,
    Slider([f32; 2]),
}

impl JointKind {
    /// Where it holds each body, in the world.
    fn points(self) -> [Vec2; 2] {
        match self {
            Self::Distance(points) | Self::Rope(points, _) => points,
            Self::Weld(point) | Self::Hinge(point) | Self::Slider(point, ..) => [point; 2],
        }
    }

    /// Its x axis, in the world.
    fn axis(self) -> Vec2 {
        match self {
            Self::Slider(_, direction, _) => direction.normalize_or_zero(),
            _ => Vec2::X,
        }
    }

    fn freedom(self) -> Freedom {
        match self {
            Self::Distance([a, b]) => Freedom::Distance(a.distance(b)),
            Self::Rope(_, length) => Freedom::Rope(length),
            Self::Weld(_) => Freedom::Weld,
            Self::Hinge(_) => Freedom::Hinge,
            Self::Slider(_, _, travel) => Freedom::Slider(travel),
        }
    }
}

impl Joint {
    pub(super) fn new(
        ids: [BodyId; 2],
        [first, second]: [&Body; 2],
        kind: JointKind,
        strength: f32,
    ) -> Self {
        let [first_point, second_point] = kind.points();
        let axis = kind.axis();
        Self {
            bodies: ids,
            anchors: [
                first.to_local_axes(first_point - first.position),
                second.to_local_axes(second_point - second.position),
            ],
            force: 0.0,
            strength,
            axes: [first.to_local_axes(axis), second.to_local_axes(axis)],
            freedom: kind.freedom(),
        }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        check_range("a joint's strength", self.strength, 0.0..=f32::INFINITY)?;
        for (anchor, axis) in self.anchors.into_iter().zip(self.axes) {
            check_vector("a joint's point", anchor)?;
            check_range("a slider's direction", axis.length(), 0.98..=1.02)?;
        }
        match self.freedom {
            Freedom::Distance(length) | Freedom::Rope(length) => {
                check_range("a joint's length", length, 1e-6..=MAX_MAGNITUDE)
            }
            Freedom::Slider([min, max]) => {
                check_range("a slider's travel", min, -MAX_MAGNITUDE..=max)
            }
            Freedom::Weld | Freedom::Hinge => Ok(()),
        }
    }

    /// Whether its two bodies collide with each other.
    pub(super) fn lets_bodies_collide(&self) -> bool {
        matches!(self.freedom, Freedom::Distance(_) | Freedom::Rope(_))
    }
}
