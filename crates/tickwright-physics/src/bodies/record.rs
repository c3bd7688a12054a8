//! All that is kept of a body or a joint.

use super::collider::convex_hull;
use super::collision::Movement;
use super::digest::{digest, digest_of_fields};
use super::geometry::Part;
use super::solver::{Mover, Movers};
use super::table::{Row, Slot, Table};
use super::tuning::{SPIN_LIMIT, Tuning};
use super::{Body, BodyId, Form, Joint};
use crate::Error;
use crate::lanes::small_rotation;
use crate::range::{flush_to_zero, is_bounded};
use parry2d::shape::ConvexPolygon;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use tickwright_sim::{TICK_SECONDS, Vec2, math};

/// No moment of inertia is less, for each unit of mass. A sliver's can round to 0.
const MIN_INERTIA: f32 = 1e-10;

/// Whether a body is stepped.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Activity {
    Awake {
        /// For how long it has hardly moved.
        still_ticks: u8,
    },
    Asleep {
        /// The oldest of the bodies that fell asleep with it, and that will wake with it.
        island: BodyId,
    },
    Fixed,
}

impl Activity {
    pub const JUST_WOKEN: Self = Self::Awake { still_ticks: 0 };

    pub fn of_new(body: &Body) -> Self {
        if body.fixed { Self::Fixed } else { Self::JUST_WOKEN }
    }

    pub fn is_awake(self) -> bool {
        matches!(self, Self::Awake { .. })
    }

    pub fn island(self) -> Option<BodyId> {
        match self {
            Self::Asleep { island } => Some(island),
            Self::Awake { .. } | Self::Fixed => None,
        }
    }
}

/// What follows from a body's colliders.
#[derive(Clone, Copy)]
pub struct Bulk {
    /// The centre of mass, in the body's own coordinates.
    pub centre: Vec2,
    pub inverse_mass: f32,
    pub inverse_inertia: f32,
    /// How far it reaches from its centre of mass.
    pub outer_radius: f32,
    /// Half the thickness of its thinnest collider.
    pub inner_radius: f32,
}

#[derive(Clone)]
pub struct BodyRecord {
    pub body: Body,
    pub activity: Activity,
    pub bulk: Bulk,
    pub joint_count: u32,
    /// If any collider is a polygon, an entry for each.
    hulls: Option<Arc<[Option<ConvexPolygon>]>>,
    /// The hash of the fields of `body` that never change.
    definition_digest: u64,
}

impl BodyRecord {
    pub fn new(body: Body) -> Result<Self, Error> {
        body.check()?;
        let hulls = hulls_of(&body)?;
        let definition = (body.fixed, body.bullet, body.owner, body.colliders());
        Ok(Self {
            activity: Activity::of_new(&body),
            bulk: bulk_of(parts_of(&body, hulls.as_deref())),
            joint_count: 0,
            definition_digest: digest_of_fields(&definition),
            hulls,
            body,
        })
    }

    /// Takes on what its mover has done, unless those numbers have run wild.
    #[inline]
    pub fn store(&mut self, movers: &Movers, mover: Mover, tuning: &Tuning) {
        let movement = movers.movement(mover);
        let Movement { shift, turn } = movement;
        let (velocity, spin) = movers.motion(mover);
        let old_facing = self.unit_facing();
        let facing = small_rotation(turn).rotate(old_facing);
        let position =
            self.body.position + (shift - (facing - old_facing).rotate(self.bulk.centre));
        if ![position, facing, velocity, Vec2::splat(spin)].into_iter().all(is_bounded) {
            return;
        }

        self.body.position = position;
        self.body.facing = facing.map(flush_to_zero);
        self.body.velocity = velocity.clamp_length_max(tuning.speed_limit).map(flush_to_zero);
        self.body.spin = flush_to_zero(spin.clamp(-SPIN_LIMIT, SPIN_LIMIT));

        // Being pushed out of an overlap is movement too, though it leaves no speed.
        let speed = velocity.length() + spin.abs() * self.bulk.outer_radius;
        let travel = movement.travel(self.bulk.outer_radius);
        let is_still = math::max(speed, 0.5 * travel / TICK_SECONDS) < tuning.still_speed;
        if let Activity::Awake { still_ticks } = &mut self.activity {
            *still_ticks = if is_still { still_ticks.saturating_add(1) } else { 0 };
        }
    }

    #[inline]
    pub fn parts(&self) -> impl Iterator<Item = Part<'_>> + Clone {
        parts_of(&self.body, self.hulls.as_deref())
    }

    pub fn part(&self, number: usize) -> Part<'_> {
        part_of(&self.body, self.hulls.as_deref(), number)
    }

    /// Where its centre of mass is in the world.
    #[inline]
    pub fn centre(&self) -> Vec2 {
        self.body.to_world(self.bulk.centre)
    }

    /// Its `facing`, whose length is nearly 1, with that made 1 by a step of Newton's method.
    #[inline]
    pub fn unit_facing(&self) -> Vec2 {
        self.body.facing * (1.5 - 0.5 * self.body.facing.length_squared())
    }
}

#[inline]
fn part_of<'a>(
    body: &'a Body,
    hulls: Option<&'a [Option<ConvexPolygon>]>,
    number: usize,
) -> Part<'a> {
    let hull = hulls.and_then(|hulls| hulls[number].as_ref());
    Part { collider: &body.colliders()[number], hull }
}

#[inline]
fn parts_of<'a>(
    body: &'a Body,
    hulls: Option<&'a [Option<ConvexPolygon>]>,
) -> impl Iterator<Item = Part<'a>> + Clone {
    (0..body.colliders().len()).map(move |number| part_of(body, hulls, number))
}

fn hulls_of(body: &Body) -> Result<Option<Arc<[Option<ConvexPolygon>]>>, Error> {
    let forms = body.colliders().iter().map(|collider| &collider.form);
    if !forms.clone().any(|form| matches!(form, Form::Polygon(_))) {
        return Ok(None);
    }

    let mut hulls = Vec::new();
    for form in forms {
        hulls.push(match form {
            Form::Polygon(points) => Some(convex_hull(points)?),
            _ => None,
        });
    }
    Ok(Some(hulls.into()))
}

fn bulk_of<'a>(parts: impl Iterator<Item = Part<'a>> + Clone) -> Bulk {
    let mass: f32 = parts.clone().map(|part| part.collider.mass).sum();
    let mut centre = Vec2::ZERO;
    for part in parts.clone() {
        centre += part.spread().centroid * (part.collider.mass / mass);
    }

    let mut inertia = 0.0;
    let mut outer_radius = 0.0;
    let mut inner_radius = f32::MAX;
    for part in parts {
        let spread = part.spread();
        inertia += part.collider.mass * (spread.inertia + spread.centroid.distance_squared(centre));
        outer_radius = math::max(outer_radius, part.reach_from(centre));
        inner_radius = math::min(inner_radius, spread.inner_radius);
    }

    let inverse_inertia = 1.0 / math::max(MIN_INERTIA * mass, inertia);
    Bulk { centre, inverse_mass: 1.0 / mass, inverse_inertia, outer_radius, inner_radius }
}

impl Row for BodyRecord {
    fn digest(&self, id: u64) -> u64 {
        let [kind, detail] = match self.activity {
            Activity::Awake { still_ticks } => [0, still_ticks.into()],
            Activity::Asleep { island } => [1, island.0],
            Activity::Fixed => [2, 0],
        };
        let Body { position, facing, velocity, spin, .. } = self.body;
        digest(
            &[id, self.definition_digest, kind, detail],
            &[position.x, position.y, facing.x, facing.y, velocity.x, velocity.y, spin],
        )
    }
}

#[derive(Clone)]
pub struct JointRecord {
    pub joint: Joint,
    /// Those of its two bodies.
    pub slots: [Slot; 2],
    /// What it passed on in the last substep: the angular impulse, and the linear one across and
    /// along its axis. The next step starts from them.
    pub impulses: [f32; 3],
    /// The hash of `joint` when it bore no force.
    definition_digest: u64,
}

impl JointRecord {
    pub fn new(joint: Joint, slots: [Slot; 2]) -> Result<Self, Error> {
        joint.check()?;
        let definition_digest = digest_of_fields(&Joint { force: 0.0, ..joint });
        Ok(Self { joint, slots, impulses: [0.0; 3], definition_digest })
    }

    pub fn is_awake(&self, bodies: &Table<BodyRecord>) -> bool {
        self.slots.iter().any(|&slot| bodies[slot].activity.is_awake())
    }
}

impl Row for JointRecord {
    fn digest(&self, id: u64) -> u64 {
        let [angular, across, along] = self.impulses;
        digest(&[id, self.definition_digest], &[self.joint.force, angular, across, along])
    }
}
