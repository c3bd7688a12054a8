//! Eight joints at a time, of any kinds.
//!
//! Every joint has up to three constraints, which are solved together: on the angle between its
//! bodies, on their offset across an axis, and on that along the axis. The last has a range.

use super::ends::{Ends, Levers, Push};
use super::movers::{Mover, Movers};
use super::storable;
use crate::bodies::joint::Freedom;
use crate::bodies::record::{BodyRecord, JointRecord};
use crate::bodies::tuning::{JOINT_SOFTNESS, SUBSTEP_SECONDS, Softness};
use crate::lanes::{LANES, Lanes, Mask, Quad, Vector};
use crate::range::MAX_MAGNITUDE;
use tickwright_sim::{TICK_SECONDS, Vec2};

// Each kind has the constraints of the one before, and something more.
/// Its axis leads from one anchor to the other, and it holds only along that.
const TETHER: f32 = 0.0;
/// It also holds across its axis, which is the world's x.
const HINGE: f32 = 1.0;
/// It also holds the angle.
const WELD: f32 = 2.0;
/// Its axis turns with the first body.
const SLIDER: f32 = 3.0;

/// A joint as the tick begins, in the world's axes.
#[derive(Clone, Copy, Default)]
pub struct JointInput {
    /// From each body's centre of mass to its anchor.
    arms: Quad,
    /// From the first anchor to the second, and the axis.
    directions: Quad,
    /// The least and the greatest offset along the axis, the error in the angle, and the kind.
    limits: Quad,
    /// Those of its [`JointRecord`].
    impulses: Quad,
}

impl JointInput {
    #[inline]
    pub fn new(record: &JointRecord, [first, second]: [&BodyRecord; 2]) -> Self {
        let joint = &record.joint;
        let facings = [first.unit_facing(), second.unit_facing()];
        let first_arm = facings[0].rotate(joint.anchors[0] - first.bulk.centre);
        let second_arm = facings[1].rotate(joint.anchors[1] - second.bulk.centre);
        let offset = (second.body.position - first.body.position)
            + (facings[1].rotate(joint.anchors[1]) - facings[0].rotate(joint.anchors[0]));
        let first_axis = facings[0].rotate(joint.axes[0]);
        let sine_of_error = first_axis.perp_dot(facings[1].rotate(joint.axes[1]));

        let (kind, axis, [min, max]) = match joint.freedom {
            Freedom::Distance(length) => (TETHER, Vec2::X, [length; 2]),
            Freedom::Rope(length) => (TETHER, Vec2::X, [-MAX_MAGNITUDE, length]),
            Freedom::Hinge => (HINGE, Vec2::X, [0.0; 2]),
            Freedom::Weld => (WELD, Vec2::X, [0.0; 2]),
            Freedom::Slider(travel) => (SLIDER, first_axis.normalize(), travel),
        };
        let [angular, across, along] = record.impulses;
        Self {
            arms: [first_arm.x, first_arm.y, second_arm.x, second_arm.y],
            directions: [offset.x, offset.y, axis.x, axis.y],
            limits: [min, max, sine_of_error, kind],
            impulses: [angular, across, along, 0.0],
        }
    }
}

/// One number for each constraint of a joint.
#[derive(Clone, Copy)]
struct Rows<L> {
    angle: L,
    across: L,
    along: L,
}

/// What eight joints are in a tick, whatever their bodies do in it.
#[derive(Clone, Copy)]
struct Definition<L> {
    ends: Ends<L>,
    arms: [Vector<L>; 2],
    offset: Vector<L>,
    axis: Vector<L>,
    min: L,
    max: L,
    angle_error: L,
    kind: L,
}

/// Their constraints as the bodies stand in a substep.
#[derive(Clone, Copy)]
struct Aim<L> {
    axis: Vector<L>,
    across_levers: Levers<L>,
    along_levers: Levers<L>,
    positions: Rows<L>,
    // The factors L D Lᵀ of the matrix that takes impulses to speeds: the inverse of D, which is 0
    // for a constraint that the joint does not have, and what is below the diagonal of L.
    masses: Rows<L>,
    across_by_angle: L,
    along_by_angle: L,
    along_by_across: L,
}

#[derive(Clone, Copy)]
pub struct JointBlock<L> {
    definition: Definition<L>,
    aim: Aim<L>,
    impulses: Rows<L>,
    /// The sum over the substeps of the size of the linear impulse.
    total_impulse: L,
}

impl<L: Lanes> Definition<L> {
    #[inline(always)]
    fn is_at_least(&self, kind: f32) -> L::Mask {
        L::splat(kind).is_at_most(self.kind)
    }

    #[inline(always)]
    fn aim(&self, movements: &[Quad]) -> Aim<L> {
        let zero = L::splat(0.0);
        let ends = &self.ends;
        let [first, second] = ends.gather(movements);
        let first_rotation = Vector::small_rotation(first.angular);
        let first_arm = first_rotation.rotate(self.arms[0]);
        let second_arm = Vector::small_rotation(second.angular).rotate(self.arms[1]);
        let swing = (second_arm - self.arms[1]) - (first_arm - self.arms[0]);
        let offset = self.offset + (second.linear - first.linear) + swing;

        let is_slider = self.is_at_least(SLIDER);
        let length = offset.length();
        let follows_offset = !self.is_at_least(HINGE) & length.is_greater(zero);
        let axis = Vector::select(is_slider, first_rotation.rotate(self.axis), self.axis);
        let axis = Vector::select(follows_offset, offset * length.inverse_or_zero(), axis);
        // A slider pushes its first body where the second's anchor has got to.
        let first_arm = Vector::select(is_slider, first_arm + offset, first_arm);
        let across = Levers(first_arm.dot(axis), second_arm.dot(axis));
        let along = Levers(first_arm.perp_dot(axis), second_arm.perp_dot(axis));
        let angle = Levers(L::splat(1.0), L::splat(1.0));

        let angle_mobility = angle.coupling(angle, ends);
        let angle_mass = self.is_at_least(WELD).keep(angle_mobility.inverse_or_zero());
        let across_with_angle = across.coupling(angle, ends);
        let along_with_angle = along.coupling(angle, ends);
        let across_by_angle = across_with_angle * angle_mass;
        let along_by_angle = along_with_angle * angle_mass;

        // What is left of turning cannot be negative, though rounding could make it so.
        let inverse_mass = ends.inverse_mass();
        let turning = across.coupling(across, ends) - across_by_angle * across_with_angle;
        let across_mobility = inverse_mass + turning.at_least(zero);
        let across_mass = self.is_at_least(HINGE).keep(across_mobility.inverse_or_zero());
        let along_with_across = along.coupling(across, ends) - across_by_angle * along_with_angle;
        let along_by_across = along_with_across * across_mass;
        let turning = along.coupling(along, ends)
            - along_by_angle * along_with_angle
            - along_by_across * along_with_across;
        let along_mass = (inverse_mass + turning.at_least(zero)).inverse_or_zero();

        Aim {
            axis,
            across_levers: across,
            along_levers: along,
            positions: Rows {
                angle: self.angle_error + (second.angular - first.angular),
                across: axis.perp_dot(offset),
                along: axis.dot(offset),
            },
            masses: Rows { angle: angle_mass, across: across_mass, along: along_mass },
            across_by_angle,
            along_by_angle,
            along_by_across,
        }
    }
}

impl<L: Lanes> JointBlock<L> {
    #[inline(always)]
    pub fn new<'a>(
        input_of_lane: impl Fn(usize) -> &'a JointInput,
        movers_of_lane: impl Fn(usize) -> [Mover; 2],
        movers: &Movers,
    ) -> Self {
        let arms = L::from_quads(|lane| &input_of_lane(lane).arms);
        let directions = L::from_quads(|lane| &input_of_lane(lane).directions);
        let [min, max, angle_error, kind] = L::from_quads(|lane| &input_of_lane(lane).limits);
        let [angle, across, along, _] = L::from_quads(|lane| &input_of_lane(lane).impulses);
        let definition = Definition {
            ends: Ends::new(movers, movers_of_lane),
            arms: [Vector::new(arms[0], arms[1]), Vector::new(arms[2], arms[3])],
            offset: Vector::new(directions[0], directions[1]),
            axis: Vector::new(directions[2], directions[3]),
            min,
            max,
            angle_error,
            kind,
        };
        Self {
            aim: definition.aim(&movers.movements),
            definition,
            impulses: Rows { angle, across, along },
            total_impulse: L::splat(0.0),
        }
    }

    #[inline(always)]
    fn push_of(&self, Rows { angle, across, along }: Rows<L>) -> Push<L> {
        let Aim { axis, across_levers, along_levers, .. } = self.aim;
        let turning = Levers(angle, angle) + across_levers * across + along_levers * along;
        Push { linear: Vector::new(along, across).rotate(axis), turning }
    }

    /// Applies the last substep's impulses again.
    #[inline(always)]
    pub fn warm_start(&self, velocities: &mut [Quad]) {
        let ends = &self.definition.ends;
        ends.apply(ends.gather(velocities), self.push_of(self.impulses), velocities);
    }

    /// Brings the constraints up to date.
    #[inline(always)]
    pub fn measure(&mut self, movements: &[Quad]) {
        self.aim = self.definition.aim(movements);
    }

    /// Solves them so that they also undo their errors.
    #[inline(always)]
    pub fn correct(&mut self, velocities: &mut [Quad]) {
        self.solve(JOINT_SOFTNESS, velocities);
    }

    /// Solves them for their speeds alone, which ends the substep.
    #[inline(always)]
    pub fn relax(&mut self, velocities: &mut [Quad]) {
        self.solve(Softness { rate: 0.0, share: 1.0 }, velocities);
        let linear = Vector::new(self.impulses.along, self.impulses.across);
        self.total_impulse = self.total_impulse + linear.length();
    }

    #[inline(always)]
    fn solve(&mut self, softness: Softness, velocities: &mut [Quad]) {
        let zero = L::splat(0.0);
        let rate = L::splat(softness.rate);
        let share = L::splat(softness.share);
        let aim = &self.aim;
        let [first, second] = self.definition.ends.gather(velocities);
        let linear = second.linear - first.linear;

        // The errors in the speeds, each without what mending those before it will mend.
        let angle = second.angular - first.angular + rate * aim.positions.angle;
        let across = aim.axis.perp_dot(linear) + aim.across_levers.relative(first, second);
        let across = across + rate * aim.positions.across - aim.across_by_angle * angle;
        let along = aim.axis.dot(linear) + aim.along_levers.relative(first, second);
        let along = along - aim.along_by_angle * angle - aim.along_by_across * across;

        // The room that is left in the range may be used up, but no more.
        let Definition { min, max, .. } = self.definition;
        let has_range = min.is_less(max);
        let per_substep = L::splat(1.0 / SUBSTEP_SECONDS);
        let above_min = aim.positions.along - min;
        let above_max = aim.positions.along - max;
        let min_bias =
            above_min * (has_range & above_min.is_greater(zero)).select(per_substep, rate);
        let max_bias = above_max * (has_range & above_max.is_less(zero)).select(per_substep, rate);
        let old = self.impulses;
        let pushing = (old.along - aim.masses.along * (along + min_bias)).at_least(zero);
        let pulling = (old.along - aim.masses.along * (along + max_bias)).at_most(zero);

        let along_change = pushing + pulling - old.along;
        let across_change = -(aim.masses.across * across) - aim.along_by_across * along_change;
        let angle_change = -(aim.masses.angle * angle)
            - aim.across_by_angle * across_change
            - aim.along_by_angle * along_change;
        let new = Rows {
            angle: share * (old.angle + angle_change),
            across: share * (old.across + across_change),
            along: share * (pushing + pulling),
        };

        self.impulses = new;
        let change = Rows {
            angle: new.angle - old.angle,
            across: new.across - old.across,
            along: new.along - old.along,
        };
        self.definition.ends.apply([first, second], self.push_of(change), velocities);
    }

    /// Each one's three impulses, and its mean force.
    #[inline(always)]
    pub fn results(&self) -> [Quad; LANES] {
        let force = self.total_impulse * L::splat(1.0 / TICK_SECONDS);
        let Rows { angle, across, along } = self.impulses;
        let force = force.at_most(L::splat(MAX_MAGNITUDE));
        L::to_quads([storable(angle), storable(across), storable(along), force])
    }
}
