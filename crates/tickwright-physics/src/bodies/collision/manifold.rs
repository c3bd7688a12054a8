//! The narrow phase: where two shapes touch, for eight pairs at a time.
//!
//! Of all the sides of both shapes, the *reference* is the one that the other shape is furthest in
//! front of. The other's side that faces it most squarely is *incident*. That is clipped to the
//! length of the reference, and its two ends are the points of contact. Where two corners are
//! closer than any corner and side, they make the only point.
//!
//! A lane's result does not depend on what the other lanes hold.

use super::shapes::{Corner, Shape, Shapes};
use crate::bodies::tuning::Tuning;
use crate::lanes::{LANES, Lanes, Mask, Quad, Vector};
use tickwright_sim::Scratch;

/// The gap at the second point where there is only one.
pub const NO_POINT: f32 = 1e12;
/// In slops: how much better the second shape's side must be to become the reference. Otherwise the
/// two would take turns in a stack.
const REFERENCE_HANDICAP: f32 = 0.1;
/// In slops: two points that are closer are one.
const MIN_WIDTH: f32 = 0.1;
/// In slops: sharp shapes whose sides overlap by less only graze, and do not touch. So a box slides
/// over the seam between two tiles.
const MAX_GRAZE: f32 = 2.0;

/// The result for eight pairs.
pub struct Manifolds {
    /// A bit for each pair that may touch in this tick.
    pub touching: u8,
    /// Those of each one's [`Leverage`](crate::bodies::touch::Leverage).
    pub axes: [Quad; LANES],
    pub levers: [Quad; LANES],
    /// The gap at each point, the friction and the bounce.
    pub surfaces: [Quad; LANES],
    /// Where on the first shape they are closest, in the world.
    pub points: [[f32; LANES]; 2],
}

/// One shape in each lane.
struct Polygons<'a, L> {
    shapes: [&'a Shape; LANES],
    corners: &'a [Corner],
    /// The most corners that any has.
    corner_count: u32,
    origin: Vector<L>,
    radius: L,
    lookahead: Vector<L>,
    friction: L,
    bounce: L,
}

/// A corner in each lane.
#[derive(Clone, Copy)]
struct Corners<L> {
    point: Vector<L>,
    normal: Vector<L>,
}

impl<L: Lanes> Corners<L> {
    #[inline(always)]
    fn load<'a>(offset: Vector<L>, corner_of_lane: impl Fn(usize) -> &'a Corner) -> Self {
        let [x, y, normal_x, normal_y] = L::from_quads(corner_of_lane);
        Self { point: Vector::new(x, y) + offset, normal: Vector::new(normal_x, normal_y) }
    }
}

/// A side in each lane, which leads anticlockwise.
#[derive(Clone, Copy)]
struct Side<L> {
    start: Vector<L>,
    end: Vector<L>,
    normal: Vector<L>,
}

impl<L: Lanes> Side<L> {
    #[inline(always)]
    fn between(start: Corners<L>, end: Corners<L>) -> Self {
        Self { start: start.point, end: end.point, normal: start.normal }
    }

    #[inline(always)]
    fn select(mask: L::Mask, if_true: Self, if_false: Self) -> Self {
        Self {
            start: Vector::select(mask, if_true.start, if_false.start),
            end: Vector::select(mask, if_true.end, if_false.end),
            normal: Vector::select(mask, if_true.normal, if_false.normal),
        }
    }
}

impl<'a, L: Lanes> Polygons<'a, L> {
    #[inline(always)]
    fn load(all: &'a Shapes, index_of_lane: impl Fn(usize) -> u32) -> Self {
        let mut shapes = [&all.list[index_of_lane(0) as usize]; LANES];
        let mut corner_count = 0;
        for (lane, shape) in shapes.iter_mut().enumerate() {
            *shape = &all.list[index_of_lane(lane) as usize];
            corner_count = corner_count.max(shape.corner_count);
        }

        let [x, y, radius, _] = L::from_quads(|lane| &shapes[lane].placement);
        let [ahead_x, ahead_y, friction, bounce] = L::from_quads(|lane| &shapes[lane].surface);
        Self {
            shapes,
            corners: &all.corners,
            corner_count,
            origin: Vector::new(x, y),
            radius,
            lookahead: Vector::new(ahead_x, ahead_y),
            friction,
            bounce,
        }
    }

    /// Lists all the corners, moved by `offset`. A shape with fewer than others repeats its first.
    #[inline(always)]
    fn list_corners(&self, offset: Vector<L>, list: &mut Vec<Corners<L>>) {
        list.clear();
        for number in 0..self.corner_count {
            list.push(Corners::load(offset, |lane| {
                let shape = self.shapes[lane];
                &self.corners[(shape.first_corner + number.min(shape.corner_count)) as usize]
            }));
        }
    }

    /// The same where none has more than four.
    #[inline(always)]
    fn four_corners(&self, offset: Vector<L>) -> [Corners<L>; 4] {
        let mut lists = [&[[0.0; 4]; 4]; LANES];
        for (list, shape) in lists.iter_mut().zip(self.shapes) {
            let corners = &self.corners[shape.first_corner as usize..];
            *list = corners.first_chunk().expect("even a triangle lists four");
        }
        [
            Corners::load(offset, |lane| &lists[lane][0]),
            Corners::load(offset, |lane| &lists[lane][1]),
            Corners::load(offset, |lane| &lists[lane][2]),
            Corners::load(offset, |lane| &lists[lane][3]),
        ]
    }
}

/// Keeps its memory from one batch of pairs to the next.
pub struct NarrowPhase<L: 'static> {
    first: Scratch<Corners<L>>,
    second: Scratch<Corners<L>>,
}

impl<L: Lanes> NarrowPhase<L> {
    pub fn new() -> Self {
        Self { first: Scratch::default(), second: Scratch::default() }
    }

    #[inline(always)]
    pub fn collide(
        &mut self,
        shapes: &Shapes,
        pairs: &[[u32; 2]; LANES],
        tuning: &Tuning,
    ) -> Manifolds {
        let first = Polygons::<L>::load(shapes, |lane| pairs[lane][0]);
        let second = Polygons::<L>::load(shapes, |lane| pairs[lane][1]);

        // Points are measured from the second's origin, since the first may be a long edge.
        let zero = L::splat(0.0);
        let offset = first.origin - second.origin;
        let no_offset = Vector::new(zero, zero);
        let facing = if first.corner_count <= 4 && second.corner_count <= 4 {
            // The usual case, for which the compiler unrolls the loops.
            Facing::find(&first.four_corners(offset), &second.four_corners(no_offset), tuning)
        } else {
            first.list_corners(offset, &mut self.first);
            second.list_corners(no_offset, &mut self.second);
            Facing::find(&self.first, &self.second, tuning)
        };

        let is_rounded = (first.radius + second.radius).is_greater(zero);
        let points = facing.clip(is_rounded, tuning);
        describe(&first, &second, facing.is_second_reference, &points, tuning)
    }
}

/// The sides of two shapes that face each other.
struct Facing<L: Lanes> {
    reference: Side<L>,
    incident: Side<L>,
    is_second_reference: L::Mask,
}

/// The side of `own` that `other` is furthest in front of, and how far that is.
#[inline(always)]
fn most_separating_side<L: Lanes>(own: &[Corners<L>], other: &[Corners<L>]) -> (Side<L>, L) {
    let mut best = Side::between(own[0], own[1]);
    let mut best_separation = L::splat(f32::NEG_INFINITY);
    for number in 0..own.len() {
        let side = Side::between(own[number], own[(number + 1) % own.len()]);
        let mut lowest = side.normal.dot(other[0].point);
        for corner in &other[1..] {
            lowest = lowest.at_most(side.normal.dot(corner.point));
        }
        let separation = lowest - side.normal.dot(side.start);
        best = Side::select(separation.is_greater(best_separation), side, best);
        best_separation = separation.at_least(best_separation);
    }
    (best, best_separation)
}

/// The side whose normal is most nearly opposite to `direction`.
#[inline(always)]
fn most_opposed_side<L: Lanes>(corners: &[Corners<L>], direction: Vector<L>) -> Side<L> {
    let mut best = Side::between(corners[0], corners[1]);
    let mut least_cosine = best.normal.dot(direction);
    for number in 1..corners.len() {
        let side = Side::between(corners[number], corners[(number + 1) % corners.len()]);
        let cosine = side.normal.dot(direction);
        best = Side::select(cosine.is_less(least_cosine), side, best);
        least_cosine = cosine.at_most(least_cosine);
    }
    best
}

/// Where an incident shape meets a reference, leaving out their rounding.
struct Points<L: Lanes> {
    /// Out of the reference.
    normal: Vector<L>,
    /// On the incident shape, in the order in which the reference's side runs.
    places: [Vector<L>; 2],
    /// How far each is from the reference.
    heights: [L; 2],
    /// How far the incident shape can slide backwards and forwards before it is off the reference.
    room: [L; 2],
    /// Whether the two are the same.
    is_single: L::Mask,
    /// Whether they do not count.
    is_graze: L::Mask,
}

impl<L: Lanes> Facing<L> {
    #[inline(always)]
    fn find(first: &[Corners<L>], second: &[Corners<L>], tuning: &Tuning) -> Self {
        let (first_side, first_separation) = most_separating_side(first, second);
        let (second_side, second_separation) = most_separating_side(second, first);
        let handicap = L::splat(REFERENCE_HANDICAP * tuning.slop);
        let is_second_reference = second_separation.is_greater(first_separation + handicap);

        let reference = Side::select(is_second_reference, second_side, first_side);
        let incident = Side::select(
            is_second_reference,
            most_opposed_side(first, reference.normal),
            most_opposed_side(second, reference.normal),
        );
        Self { reference, incident, is_second_reference }
    }

    #[inline(always)]
    fn clip(&self, is_rounded: L::Mask, tuning: &Tuning) -> Points<L> {
        let Self { reference, incident, .. } = self;
        let zero = L::splat(0.0);
        let normal = reference.normal;
        let tangent = normal.perp();
        let length = tangent.dot(reference.end - reference.start);

        // The incident side's ends, as x along the reference and y above it. It runs backwards.
        let left = incident.end - reference.start;
        let left = Vector::new(tangent.dot(left), normal.dot(left));
        let right = incident.start - reference.start;
        let right = Vector::new(tangent.dot(right), normal.dot(right));
        let span = right - left;

        let slope = span.y * span.x.inverse_or_zero();
        let from = left.x.at_least(zero).at_most(length);
        let to = right.x.at_least(zero).at_most(length);
        let from = Vector::new(from, left.y + slope * (from - left.x));
        let to = Vector::new(to, right.y - slope * (right.x - to));
        let width = to.x - from.x;
        let is_narrow = width.is_less(L::splat(MIN_WIDTH * tuning.slop));
        let lower = Vector::select(to.y.is_less(from.y), to, from);

        // The incident corner that may be closest to a corner of the reference.
        let is_all_left = right.x.is_less(zero);
        let is_all_right = left.x.is_greater(length);
        let is_right = is_all_left | (!is_all_right & right.y.is_less(left.y));
        let corner = Vector::select(is_right, right, left);
        let onwards = Vector::select(is_right, -span, span);
        let beyond = corner.x - corner.x.at_least(zero).at_most(length);
        let apart = Vector::new(beyond, corner.y.at_least(zero));
        let leads_away = beyond.abs().is_greater(zero)
            & corner.y.is_greater(zero)
            & zero.is_at_most(apart.dot(onwards));
        let distance = apart.length();
        let is_at_corners = (is_all_left | is_all_right | leads_away) & distance.is_greater(zero);

        let max_graze =
            (length.at_most(span.x) * L::splat(0.25)).at_most(L::splat(MAX_GRAZE * tuning.slop));
        let is_graze = !is_rounded & (is_at_corners | width.is_less(max_graze));

        let is_single = is_at_corners | is_narrow;
        let only = Vector::select(is_at_corners, corner, lower);
        let only_height = is_at_corners.select(distance, lower.y);
        let first = Vector::select(is_single, only, from);
        let second = Vector::select(is_single, only, to);
        let direction = (tangent * apart.x + normal * apart.y) * distance.inverse_or_zero();
        Points {
            normal: Vector::select(is_at_corners, direction, normal),
            places: [
                reference.start + tangent * first.x + normal * first.y,
                reference.start + tangent * second.x + normal * second.y,
            ],
            heights: [is_single.select(only_height, from.y), is_single.select(only_height, to.y)],
            room: [
                is_at_corners.select(zero, right.x),
                is_at_corners.select(zero, length - left.x),
            ],
            is_single,
            is_graze,
        }
    }
}

impl<L: Lanes> Points<L> {
    /// Whether the shapes are within the margin, or will be if the first gains `approach` on the
    /// second. `normal` leads from the first to the second.
    #[inline(always)]
    fn may_meet(
        &self,
        gap: L,
        radii: L,
        normal: Vector<L>,
        approach: Vector<L>,
        tuning: &Tuning,
    ) -> L::Mask {
        let margin = L::splat(tuning.margin);
        let closing = normal.dot(approach);

        // Unless they are still side by side when the gap has closed, they miss each other. Rounded
        // ones stay within the margin for a little longer.
        let slide_times_closing = approach.perp_dot(normal) * gap;
        let rounding = (L::splat(2.0) * radii * margin).sqrt();
        let stays_on = slide_times_closing.is_at_most((self.room[1] + rounding) * closing)
            & (-slide_times_closing).is_at_most((self.room[0] + rounding) * closing);
        gap.is_less(margin) | (gap.is_less(margin + closing) & stays_on)
    }
}

/// Turns points into the terms of the first and the second shape.
#[inline(always)]
fn describe<L: Lanes>(
    first: &Polygons<L>,
    second: &Polygons<L>,
    is_flipped: L::Mask,
    points: &Points<L>,
    tuning: &Tuning,
) -> Manifolds {
    let zero = L::splat(0.0);
    let half = L::splat(0.5);
    let offset = first.origin - second.origin;
    let normal = Vector::select(is_flipped, -points.normal, points.normal);

    // The points keep their order along the tangent, so that their impulses carry over.
    let [left, right] = points.places;
    let places = [Vector::select(is_flipped, right, left), Vector::select(is_flipped, left, right)];
    let [left, right] = points.heights;
    let heights = [is_flipped.select(right, left), is_flipped.select(left, right)];
    let radii = first.radius + second.radius;
    let gaps =
        [heights[0] - radii, points.is_single.select(L::splat(NO_POINT), heights[1] - radii)];

    // Friction acts on each shape's own surface, at the closer point.
    let is_second_closer = heights[1].is_less(heights[0]);
    let closest = Vector::select(is_second_closer, places[1], places[0]);
    let height = is_second_closer.select(heights[1], heights[0]);
    let on_first = closest + normal * (first.radius - is_flipped.select(zero, height));
    let on_second = closest - normal * (second.radius - is_flipped.keep(height));

    let approach = first.lookahead - second.lookahead;
    let is_close = points.may_meet(height - radii, radii, normal, approach, tuning);
    let point = on_first + second.origin;
    Manifolds {
        touching: (is_close & !points.is_graze).bits(),
        axes: L::to_quads([
            normal.x,
            normal.y,
            normal.dot(on_first - offset),
            normal.dot(on_second),
        ]),
        levers: L::to_quads([
            (places[0] - offset).perp_dot(normal),
            places[0].perp_dot(normal),
            (places[1] - offset).perp_dot(normal),
            places[1].perp_dot(normal),
        ]),
        surfaces: L::to_quads([
            gaps[0],
            gaps[1],
            (first.friction + second.friction) * half,
            (first.bounce + second.bounce) * half,
        ]),
        points: [point.x.store(), point.y.store()],
    }
}
