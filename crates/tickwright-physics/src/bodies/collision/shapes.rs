//! Colliders, links and edges in one form: a convex polygon that may be rounded.
//!
//! A circle, a capsule and an edge are boxes with no width or no height. Their four normals let the
//! narrow phase treat them like any other polygon.

use crate::aabb::Aabb;
use crate::bodies::Form;
use crate::bodies::geometry::Part;
use crate::bodies::record::{Activity, BodyRecord};
use crate::bodies::rod::Rod;
use crate::bodies::solver::{Mover, STILL};
use crate::bodies::touch::ShapeKey;
use crate::bodies::tuning::Tuning;
use crate::lanes::Quad;
use crate::{BodyId, Terrain};
use tickwright_sim::{TICK_SECONDS, Vec2};

/// What a shape is part of.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Awake,
    /// An awake one.
    Bullet,
    Asleep,
    Fixed,
    Link,
    Ground,
}

impl Role {
    #[inline]
    fn of(record: &BodyRecord) -> Self {
        match record.activity {
            Activity::Awake { .. } if record.body.bullet => Self::Bullet,
            Activity::Awake { .. } => Self::Awake,
            Activity::Asleep { .. } => Self::Asleep,
            Activity::Fixed => Self::Fixed,
        }
    }

    #[inline]
    pub fn is_awake(self) -> bool {
        matches!(self, Self::Awake | Self::Bullet)
    }
}

/// A point, from its shape's origin, and the normal of the side that leads anticlockwise from it.
pub type Corner = Quad;

#[inline]
pub fn corner(point: Vec2, normal: Vec2) -> Corner {
    [point.x, point.y, normal.x, normal.y]
}

#[inline]
pub fn point_of(corner: &Corner) -> Vec2 {
    Vec2::new(corner[0], corner[1])
}

#[inline]
pub fn normal_of(corner: &Corner) -> Vec2 {
    Vec2::new(corner[2], corner[3])
}

/// The corners of a box around `centre`, whose x axis is `facing`. The first comes again at the end.
#[inline]
pub fn box_corners(centre: Vec2, facing: Vec2, half_size: Vec2) -> [Corner; 5] {
    let right = facing * half_size.x;
    let up = facing.perp() * half_size.y;
    let first = corner(centre + (right - up), facing);
    [
        first,
        corner(centre + (right + up), facing.perp()),
        corner(centre - (right - up), -facing),
        corner(centre - (right + up), -facing.perp()),
        first,
    ]
}

fn segment_corners(a: Vec2, b: Vec2) -> [Corner; 5] {
    let along = (b - a).normalize_or(Vec2::X);
    let first = corner(b, along);
    [first, corner(b, along.perp()), corner(a, -along), corner(a, -along.perp()), first]
}

#[derive(Clone, Copy)]
pub struct Shape {
    /// The x and y of its origin, which is its mover's centre of mass; and how far it is rounded.
    pub placement: Quad,
    /// The x and y of the movement that is allowed for in the coming tick; its friction; its bounce.
    pub surface: Quad,
    pub first_corner: u32,
    /// Not counting the repeat of the first.
    pub corner_count: u32,
    pub mover: Mover,
    pub role: Role,
}

impl Shape {
    #[inline]
    pub fn origin(&self) -> Vec2 {
        Vec2::new(self.placement[0], self.placement[1])
    }

    #[inline]
    pub fn radius(&self) -> f32 {
        self.placement[2]
    }
}

/// What the shapes of one thing have in common.
#[derive(Clone, Copy)]
struct Owner {
    origin: Vec2,
    lookahead: Vec2,
    mover: Mover,
    role: Role,
}

/// Shapes as they stand at the start of a tick. The first three lists go together.
#[derive(Default)]
pub struct Shapes {
    pub list: Vec<Shape>,
    pub keys: Vec<ShapeKey>,
    /// Two shapes can only touch in this tick if these do.
    pub boxes: Vec<Aabb>,
    pub corners: Vec<Corner>,
}

impl Shapes {
    pub fn clear(&mut self) {
        self.list.clear();
        self.keys.clear();
        self.boxes.clear();
        self.corners.clear();
    }

    /// With the first again at the end.
    #[inline]
    pub fn corners_of(&self, shape: &Shape) -> &[Corner] {
        &self.corners[shape.first_corner as usize..][..=shape.corner_count as usize]
    }

    /// Adds all the colliders of a body that is awake.
    #[inline]
    pub fn add_body(&mut self, id: BodyId, record: &BodyRecord, mover: Mover, tuning: &Tuning) {
        let limit = tuning.lookahead_limit(record.bulk.inner_radius);
        let lookahead = (record.body.velocity * TICK_SECONDS).clamp_length_max(limit);
        let owner = Owner { origin: record.centre(), lookahead, mover, role: Role::of(record) };
        for (number, part) in record.parts().enumerate() {
            self.add_part(ShapeKey::of_part(id, number), record, part, owner, tuning);
        }
    }

    /// Adds one collider of a body that is fixed or asleep.
    pub fn add_resting(&mut self, key: ShapeKey, record: &BodyRecord, tuning: &Tuning) {
        let role = Role::of(record);
        let owner = Owner { origin: record.centre(), lookahead: Vec2::ZERO, mover: STILL, role };
        self.add_part(key, record, record.part(key.part()), owner, tuning);
    }

    #[inline(always)]
    fn add_part(
        &mut self,
        key: ShapeKey,
        record: &BodyRecord,
        part: Part,
        owner: Owner,
        tuning: &Tuning,
    ) {
        let facing = record.unit_facing();
        let place = |local: Vec2| facing.rotate(local - record.bulk.centre);
        let first_corner = self.corners.len();
        let radius = match part.collider.form {
            Form::Box(centre, size) => {
                self.corners.extend(box_corners(place(centre), facing, size / 2.0));
                0.0
            }
            Form::Circle(centre, radius) => {
                self.corners.extend(box_corners(place(centre), Vec2::X, Vec2::ZERO));
                radius
            }
            Form::Capsule([a, b], radius) => {
                self.corners.extend(segment_corners(place(a), place(b)));
                radius
            }
            Form::Polygon(_) => {
                let hull = part.hull();
                for (&point, &normal) in hull.points().iter().zip(hull.normals()) {
                    self.corners.push(corner(place(point), facing.rotate(normal)));
                }
                self.corners.push(self.corners[first_corner]);
                0.0
            }
        };
        let material = [part.collider.friction, part.collider.bounce];
        self.finish(key, first_corner, radius, material, owner, tuning);
    }

    pub fn add_link(&mut self, rod: &Rod, mover: Mover, tuning: &Tuning) {
        let first_corner = self.corners.len();
        self.corners.extend(segment_corners(rod.arms[0], rod.arms[1]));
        let lookahead = (rod.velocity * TICK_SECONDS).clamp_length_max(tuning.max_lookahead);
        let owner = Owner { origin: rod.centre, lookahead, mover, role: Role::Link };
        let key = ShapeKey::of_link(rod.link);
        self.finish(key, first_corner, tuning.link_radius, [tuning.friction, 0.0], owner, tuning);
    }

    pub fn add_edge(&mut self, terrain: &Terrain, index: u32, tuning: &Tuning) {
        let first_corner = self.corners.len();
        let [a, b] = terrain.edge(index).ends;
        self.corners.extend(segment_corners(a, b));
        let owner =
            Owner { origin: Vec2::ZERO, lookahead: Vec2::ZERO, mover: STILL, role: Role::Ground };
        let key = ShapeKey::of_edge(index);
        self.finish(key, first_corner, 0.0, [tuning.friction, 0.0], owner, tuning);
    }

    /// Adds the shape whose corners have just been listed.
    #[inline(always)]
    fn finish(
        &mut self,
        key: ShapeKey,
        first_corner: usize,
        radius: f32,
        [friction, bounce]: [f32; 2],
        Owner { origin, lookahead, mover, role }: Owner,
        tuning: &Tuning,
    ) {
        let corners = &self.corners[first_corner + 1..];
        let points = corners.iter().map(|corner| Aabb::of_point(point_of(corner)));
        let bounds = points.fold(Aabb::EMPTY, Aabb::union).padded(radius + tuning.margin / 2.0);
        self.boxes.push(bounds.swept(lookahead).moved(origin));
        self.keys.push(key);
        self.list.push(Shape {
            placement: [origin.x, origin.y, radius, 0.0],
            surface: [lookahead.x, lookahead.y, friction, bounce],
            first_corner: first_corner as u32,
            corner_count: corners.len() as u32,
            mover,
            role,
        });
    }
}
