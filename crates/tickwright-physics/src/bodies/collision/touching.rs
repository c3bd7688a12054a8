//! The pairs of shapes that touch in this tick, with what is remembered of them from the last.

use super::manifold::{Manifolds, NO_POINT, NarrowPhase};
use super::shapes::{Role, Shape, Shapes};
use crate::bodies::solver::Constraints;
use crate::bodies::touch::{Leverage, ShapeKey, Touch};
use crate::bodies::tuning::Tuning;
use crate::lanes::{LANES, Lanes, Quad, set_bits};
use crate::{BodyId, Terrain, Thing};
use tickwright_sim::Vec2;

/// Impulses carry over while the cosine of the angle between the normals is greater.
const MIN_WARM_COSINE: f32 = 0.8;
/// How far the x or y of a normal that is kept may be from the true one.
const MAX_NORMAL_ERROR: f32 = 0.03;
/// A normal leans past the end of an edge if the sine of its angle with the edge's own is greater.
const MIN_LEAN: f32 = 0.05;

/// The first two lists go together, and are in the order of the touches' keys.
#[derive(Default)]
pub struct Touching {
    pub touches: Vec<Touch>,
    /// The gap at each point, the friction and the bounce.
    pub contacts: Constraints<Quad>,
    /// The things of each touch that was pressed, and is gone.
    pub parted: Vec<(Thing, BodyId)>,
    /// The bodies among them that sleep.
    pub sleepers: Vec<BodyId>,
}

impl Touching {
    /// `pairs` and `previous` are sorted.
    pub fn find<L: Lanes>(
        &mut self,
        pairs: &[[u32; 2]],
        shapes: &Shapes,
        mut previous: &[Touch],
        terrain: &Terrain,
        tuning: &Tuning,
    ) {
        self.touches.clear();
        self.contacts.clear();
        self.parted.clear();
        self.sleepers.clear();

        let mut narrow_phase = NarrowPhase::<L>::new();
        L::vectorize(
            #[inline(always)]
            || {
                for batch in pairs.chunks(LANES) {
                    let padded = match batch.as_array() {
                        Some(&whole) => whole,
                        None => std::array::from_fn(|lane| batch[lane % batch.len()]),
                    };
                    let found = narrow_phase.collide(shapes, &padded, tuning);
                    for lane in set_bits(found.touching & (u8::MAX >> (LANES - batch.len()))) {
                        let pair = padded[lane].map(|shape| shape as usize);
                        let touch = new_touch(&found, lane, pair.map(|shape| shapes.keys[shape]));
                        if !is_hidden(&touch, terrain) {
                            let shapes = pair.map(|shape| &shapes.list[shape]);
                            self.add(touch, found.surfaces[lane], shapes, &mut previous, tuning);
                        }
                    }
                }
            },
        );
        for touch in previous {
            self.note_parting(touch);
        }
    }

    #[inline(always)]
    fn add(
        &mut self,
        mut touch: Touch,
        surface: Quad,
        [other, own]: [&Shape; 2],
        previous: &mut &[Touch],
        tuning: &Tuning,
    ) {
        if other.role == Role::Asleep {
            self.sleepers.push(touch.other.body());
        }
        if own.role == Role::Asleep {
            self.sleepers.push(touch.own.body());
        }

        if let Some(last) = self.take_match(&touch, previous) {
            touch.was_pressed = last.is_pressed;
            if last.leverage.normal().dot(touch.leverage.normal()) > MIN_WARM_COSINE {
                touch.results = last.results;
            }
            let has_two_points = surface[1] < NO_POINT;
            if has_two_points && is_much_the_same(&last.leverage, &touch.leverage, tuning) {
                touch.leverage = last.leverage;
            }
        }
        self.touches.push(touch);
        self.contacts.push(surface, [other.mover, own.mover]);
    }

    /// Moves on in `previous` to the touch of the same shapes, if there is one.
    #[inline(always)]
    fn take_match<'a>(&mut self, touch: &Touch, previous: &mut &'a [Touch]) -> Option<&'a Touch> {
        while let Some((last, rest)) = previous.split_first()
            && last.key() <= touch.key()
        {
            *previous = rest;
            if last.key() == touch.key() {
                return Some(last);
            }
            self.note_parting(last);
        }
        None
    }

    #[inline]
    fn note_parting(&mut self, touch: &Touch) {
        if touch.is_pressed {
            self.parted.push(touch.things());
        }
    }
}

#[inline(always)]
fn new_touch(found: &Manifolds, lane: usize, [other, own]: [ShapeKey; 2]) -> Touch {
    let leverage = Leverage { axes: found.axes[lane], levers: found.levers[lane] };
    let point = Vec2::new(found.points[0][lane], found.points[1][lane]);
    Touch { other, own, leverage, point, ..Touch::default() }
}

/// Whether two sides that lie on each other may keep their old leverage. Soft contacts are springs,
/// and a tall stack would buckle like a column of rubber if every slight lean bore on them.
#[inline(always)]
fn is_much_the_same(old: &Leverage, new: &Leverage, tuning: &Tuning) -> bool {
    let length = tuning.max_lever_error;
    let axes_limits = [MAX_NORMAL_ERROR, MAX_NORMAL_ERROR, length, length];
    // With no early exit, these are vector comparisons.
    let mut is_close = true;
    for (place, axis_limit) in axes_limits.into_iter().enumerate() {
        is_close &= (new.axes[place] - old.axes[place]).abs() < axis_limit;
        is_close &= (new.levers[place] - old.levers[place]).abs() < length;
    }
    is_close
}

/// Whether a contact is with an end of an edge, from a side on which the next edge is in the way.
/// Such a contact would trip what slides along the ground.
#[inline(always)]
fn is_hidden(touch: &Touch, terrain: &Terrain) -> bool {
    if touch.other.thing() != Thing::Ground {
        return false;
    }
    let edge = terrain.edge(touch.other.edge());
    let normal = touch.leverage.normal();
    let [start, end] = edge.ends;
    let lean = normal.dot((end - start).normalize_or_zero());
    let onwards = if lean > 0.0 { edge.onwards[1] } else { edge.onwards[0] };
    lean.abs() > MIN_LEAN && normal.dot(onwards) > MIN_LEAN
}
