//! Joints between rigid bodies, and the force that each bears.

use super::body::pose;
use super::{Body, BodyId};
use crate::Error;
use crate::range::{HUGE, moderate, within};
use rapier2d::prelude::{self as rapier, JointAxesMask as Axes, JointAxis as Axis};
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

/// A joint as it stands.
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

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Freedom {
    Distance(f32),
    Rope(f32),
    Weld,
    Hinge,
    Slider([f32; 2]),
}

impl Joint {
    pub(super) fn new(
        ids: [BodyId; 2],
        bodies: [&Body; 2],
        kind: JointKind,
        strength: f32,
    ) -> Self {
        let (points, axis, freedom) = match kind {
            JointKind::Distance([a, b]) => ([a, b], Vec2::X, Freedom::Distance(a.distance(b))),
            JointKind::Rope(points, length) => (points, Vec2::X, Freedom::Rope(length)),
            JointKind::Weld(at) => ([at; 2], Vec2::X, Freedom::Weld),
            JointKind::Hinge(at) => ([at; 2], Vec2::X, Freedom::Hinge),
            JointKind::Slider(at, along, travel) => {
                ([at; 2], along.normalize_or_zero(), Freedom::Slider(travel))
            }
        };
        let local = |end: usize, vector| (bodies[end].facing * Vec2::new(1.0, -1.0)).rotate(vector);
        Self {
            bodies: ids,
            anchors: [0, 1].map(|end| local(end, points[end] - bodies[end].position)),
            force: 0.0,
            strength,
            axes: [0, 1].map(|end| local(end, axis)),
            freedom,
        }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        within("a joint's strength", self.strength, 0.0..=f32::INFINITY)?;
        for (anchor, axis) in self.anchors.into_iter().zip(self.axes) {
            moderate("a joint's point", anchor)?;
            within("a slider's direction", axis.length(), 0.98..=1.02)?;
        }
        match self.freedom {
            Freedom::Distance(length) | Freedom::Rope(length) => {
                within("a joint's length", length, 1e-6..=HUGE)
            }
            Freedom::Slider([least, most]) => within("a slider's travel", least, -HUGE..=most),
            Freedom::Weld | Freedom::Hinge => Ok(()),
        }
    }

    pub(super) fn build(&self) -> rapier::GenericJoint {
        /// Per unit of mass. Rapier's limits on a distance only pull, so a spring does the pushing.
        const ROD_STIFFNESS: f32 = 1e8;
        let locking = rapier::GenericJointBuilder::new;
        let apart = || locking(Axes::empty()).coupled_axes(Axes::LIN_AXES);
        let builder = match self.freedom {
            Freedom::Distance(length) => apart()
                .motor_position(Axis::LinX, length, ROD_STIFFNESS, 0.0)
                .motor_model(Axis::LinX, rapier::MotorModel::AccelerationBased),
            Freedom::Rope(length) => apart().limits(Axis::LinX, [0.0, length]),
            Freedom::Weld => locking(Axes::LOCKED_FIXED_AXES),
            Freedom::Hinge => locking(Axes::LOCKED_REVOLUTE_AXES),
            Freedom::Slider(travel) => {
                locking(Axes::LOCKED_PRISMATIC_AXES).limits(Axis::LinX, travel)
            }
        };
        let [first, second] = [0, 1].map(|end| pose(self.anchors[end], self.axes[end]));
        let at_a_distance = matches!(self.freedom, Freedom::Distance(_) | Freedom::Rope(_));
        builder.local_frame1(first).local_frame2(second).contacts_enabled(at_a_distance).build()
    }

    /// The size of the momentum that `solved` passed on in Rapier's last substep.
    ///
    /// Rapier makes each of a joint's rows orthogonal to the locked ones before it, and keeps the
    /// impulses along the rows that result. Doing the same here turns them back into a vector.
    pub(super) fn impulse(
        &self,
        solved: &rapier::ImpulseJoint,
        ends: [&rapier::RigidBody; 2],
    ) -> f32 {
        let locked = solved.impulses;
        let limit = solved.data.limits[0].impulse;
        let along = ends[0].rotation().transform_vector(self.axes[0]);
        let at = ends[1].position().transform_point(self.anchors[1]);
        // A row is a direction, and then its leverage on each body.
        let row = |direction: Vec2| {
            let [first, second] = ends.map(|end| (at - end.center_of_mass()).perp_dot(direction));
            [direction.x, direction.y, first, second]
        };
        let turning = [0.0, 0.0, 1.0, 1.0];
        let x = row(along);
        let y = row(along.perp());
        let mut rows = match self.freedom {
            Freedom::Distance(_) => return solved.data.motors[0].impulse.abs(),
            Freedom::Rope(_) => return limit.abs(),
            Freedom::Weld => [(turning, locked.z), (x, locked.x), (y, locked.y)],
            Freedom::Hinge => [([0.0; 4], 0.0), (x, locked.x), (y, locked.y)],
            Freedom::Slider(_) => [(turning, locked.z), (y, locked.y), (x, limit)],
        };
        let [first, second] = ends.map(rapier::RigidBody::mass_properties);
        let lightness = first.effective_inv_mass.x + second.effective_inv_mass.x;
        let weights = [
            lightness,
            lightness,
            first.effective_world_inv_inertia,
            second.effective_world_inv_inertia,
        ];
        let dot =
            |a: [f32; 4], b: [f32; 4]| (0..4).map(|at| a[at] * weights[at] * b[at]).sum::<f32>();
        for earlier in 0..rows.len() {
            let (base, _) = rows[earlier];
            for (later, _) in rows[earlier + 1..].iter_mut().filter(|_| dot(base, base) > 0.0) {
                let share = dot(*later, base) / dot(base, base);
                *later = std::array::from_fn(|at| later[at] - base[at] * share);
            }
        }
        rows.iter().map(|(row, impulse)| Vec2::new(row[0], row[1]) * impulse).sum::<Vec2>().length()
    }
}
