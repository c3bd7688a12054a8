//! Joints between rigid bodies, and the force that each bears.

use super::body::pose;
use super::{Body, BodyId};
use crate::Error;
use crate::range::{MAX_MAGNITUDE, check_range, check_vector};
use rapier2d::prelude::{self as rapier, JointAxesMask as Axes, JointAxis as Axis};
use serde::{Deserialize, Serialize};
use tickwright_sim::Vec2;

/// The stiffness of a distance joint, per unit of mass. Rapier's limits on a distance only pull, so
/// a spring does the pushing.
const ROD_STIFFNESS: f32 = 1e8;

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
    axes: [Vec2; 2],
    freedom: Freedom,
}

/// What is left of a [`JointKind`] once its points and direction are in the joint's own fields.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Freedom {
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

    /// Describes it to Rapier.
    pub(super) fn build(&self) -> rapier::GenericJoint {
        use rapier::GenericJointBuilder as Builder;
        let builder = match self.freedom {
            Freedom::Distance(length) => Builder::new(Axes::empty())
                .coupled_axes(Axes::LIN_AXES)
                .motor_position(Axis::LinX, length, ROD_STIFFNESS, 0.0)
                .motor_model(Axis::LinX, rapier::MotorModel::AccelerationBased),
            Freedom::Rope(length) => Builder::new(Axes::empty())
                .coupled_axes(Axes::LIN_AXES)
                .limits(Axis::LinX, [0.0, length]),
            Freedom::Weld => Builder::new(Axes::LOCKED_FIXED_AXES),
            Freedom::Hinge => Builder::new(Axes::LOCKED_REVOLUTE_AXES),
            Freedom::Slider(travel) => {
                Builder::new(Axes::LOCKED_PRISMATIC_AXES).limits(Axis::LinX, travel)
            }
        };

        let bodies_collide = matches!(self.freedom, Freedom::Distance(_) | Freedom::Rope(_));
        builder
            .local_frame1(pose(self.anchors[0], self.axes[0]))
            .local_frame2(pose(self.anchors[1], self.axes[1]))
            .contacts_enabled(bodies_collide)
            .build()
    }

    /// The size of the momentum that `solved` passed on in Rapier's last substep.
    ///
    /// Rapier makes each of a joint's rows orthogonal to the locked ones before it, and keeps the
    /// impulses along the rows that result. Doing the same here turns them back into a vector.
    pub(super) fn impulse(
        &self,
        solved: &rapier::ImpulseJoint,
        bodies: [&rapier::RigidBody; 2],
    ) -> f32 {
        let locked = solved.impulses;
        let limit = solved.data.limits[0].impulse;
        let x_axis = bodies[0].rotation().transform_vector(self.axes[0]);
        let y_axis = x_axis.perp();
        let anchor = bodies[1].position().transform_point(self.anchors[1]);
        let linear = |direction, impulse| Row::linear(bodies, anchor, direction, impulse);

        let mut rows = match self.freedom {
            Freedom::Distance(_) => return solved.data.motors[0].impulse.abs(),
            Freedom::Rope(_) => return limit.abs(),
            Freedom::Weld => {
                [Row::angular(locked.z), linear(x_axis, locked.x), linear(y_axis, locked.y)]
            }
            Freedom::Hinge => [Row::UNUSED, linear(x_axis, locked.x), linear(y_axis, locked.y)],
            Freedom::Slider(_) => {
                [Row::angular(locked.z), linear(y_axis, locked.y), linear(x_axis, limit)]
            }
        };
        orthogonalise(&mut rows, bodies);
        rows.iter().map(Row::linear_impulse).sum::<Vec2>().length()
    }
}

/// One of the constraints that make up a joint.
struct Row {
    /// The x and y of its direction, and then its leverage on each body.
    jacobian: [f32; 4],
    impulse: f32,
}

impl Row {
    const UNUSED: Self = Self { jacobian: [0.0; 4], impulse: 0.0 };

    /// One that keeps the bodies from turning against each other.
    fn angular(impulse: f32) -> Self {
        Self { jacobian: [0.0, 0.0, 1.0, 1.0], impulse }
    }

    /// One that keeps them from parting along `direction` at `anchor`.
    fn linear(
        bodies: [&rapier::RigidBody; 2],
        anchor: Vec2,
        direction: Vec2,
        impulse: f32,
    ) -> Self {
        let leverage = bodies.map(|body| (anchor - body.center_of_mass()).perp_dot(direction));
        Self { jacobian: [direction.x, direction.y, leverage[0], leverage[1]], impulse }
    }

    fn linear_impulse(&self) -> Vec2 {
        Vec2::new(self.jacobian[0], self.jacobian[1]) * self.impulse
    }
}

/// Gram–Schmidt, with a dot product that is weighted by the bodies' inverse masses and inertias.
fn orthogonalise(rows: &mut [Row], bodies: [&rapier::RigidBody; 2]) {
    let first = bodies[0].mass_properties();
    let second = bodies[1].mass_properties();
    let inverse_mass = first.effective_inv_mass.x + second.effective_inv_mass.x;
    let weights = [
        inverse_mass,
        inverse_mass,
        first.effective_world_inv_inertia,
        second.effective_world_inv_inertia,
    ];
    let dot = |a: [f32; 4], b: [f32; 4]| (0..4).map(|i| a[i] * weights[i] * b[i]).sum::<f32>();

    for earlier in 0..rows.len() {
        let base = rows[earlier].jacobian;
        let length_squared = dot(base, base);
        if length_squared > 0.0 {
            for later in &mut rows[earlier + 1..] {
                let share = dot(later.jacobian, base) / length_squared;
                for (element, base_element) in later.jacobian.iter_mut().zip(base) {
                    *element -= base_element * share;
                }
            }
        }
    }
}
