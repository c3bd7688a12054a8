//! The narrow phase and the sweep against parry's general routines.

use super::manifold::NarrowPhase;
use super::shapes::Shapes;
use super::sweep::{Movement, Moving, Outline, Sweeper};
use crate::Environment;
use crate::bodies::record::BodyRecord;
use crate::bodies::tuning::Tuning;
use crate::bodies::{Body, BodyId, Collider, Form};
use crate::lanes::{LANES, Portable};
use parry2d::math::{Pose, Rotation};
use parry2d::query::contact;
use parry2d::shape::SharedShape;
use tickwright_sim::{Rng, Vec2, math};

fn tuning() -> Tuning {
    Tuning::new(&Environment::new(Vec2::ZERO, 0.1))
}

fn random_vector(rng: &mut Rng, size: f32) -> Vec2 {
    Vec2::new(rng.range(-size..size), rng.range(-size..size))
}

/// Its centre of mass is its origin, but for a polygon's.
fn random_body(rng: &mut Rng, position: Vec2) -> BodyRecord {
    let half = random_vector(rng, 0.6);
    let form = match rng.below(4) {
        0 => Form::Circle(Vec2::ZERO, rng.range(0.2..0.6)),
        1 => Form::Box(Vec2::ZERO, 2.0 * half.abs() + 0.3),
        2 => Form::Capsule([-half, half], rng.range(0.2..0.4)),
        _ => {
            let count = 3 + rng.below(8);
            let angle = |number| std::f32::consts::TAU * number as f32 / count as f32;
            let points =
                (0..count).map(|number| Vec2::from_angle(angle(number)) * rng.range(0.5..0.8));
            Form::Polygon(points.collect())
        }
    };
    let facing = Vec2::from_angle(rng.range(-3.2..3.2));
    BodyRecord::new(Body::new(position, [Collider::new(form, 1.0)]).facing(facing)).unwrap()
}

fn shapes_of<'a>(records: impl IntoIterator<Item = &'a BodyRecord>) -> Shapes {
    let mut shapes = Shapes::default();
    for (number, record) in (0..).zip(records) {
        shapes.add_body(BodyId(number), record, 0, &tuning());
    }
    shapes
}

/// By parry, with the second body moved; negative where they overlap.
fn true_distance(first: &BodyRecord, second: &BodyRecord, movement: Movement) -> f32 {
    let place = |record: &BodyRecord, Movement { shift, turn }| {
        let shape = match &record.body.colliders()[0].form {
            &Form::Circle(_, radius) => SharedShape::ball(radius),
            &Form::Box(_, size) => SharedShape::cuboid(size.x / 2.0, size.y / 2.0),
            &Form::Capsule([a, b], _) => SharedShape::segment(a, b),
            Form::Polygon(points) => SharedShape::convex_hull(points).unwrap(),
        };
        let facing = Vec2::from_angle(turn).rotate(record.body.facing);
        let position = record.centre() + shift - facing.rotate(record.bulk.centre);
        (shape, Pose::from_parts(position, Rotation::from_cos_sin_unchecked(facing.x, facing.y)))
    };
    let (a, a_pose) = place(first, Movement::default());
    let (b, b_pose) = place(second, movement);
    // Parry only approximates the depth of two capsules, so it is given their segments.
    let rounding = |record: &BodyRecord| match record.body.colliders()[0].form {
        Form::Capsule(_, radius) => radius,
        _ => 0.0,
    };
    let between_cores = contact(&a_pose, &*a, &b_pose, &*b, f32::MAX).unwrap();
    between_cores.map_or(0.0, |found| found.dist) - rounding(first) - rounding(second)
}

#[test]
fn shapes_that_just_overlap_have_their_true_depth_and_a_normal_that_parts_them() {
    let mut rng = Rng::new(1);
    let mut narrow_phase = NarrowPhase::<Portable>::new();
    let mut overlaps = 0;
    for _ in 0..1000 {
        let positions: Vec<_> = (0..2 * LANES).map(|_| random_vector(&mut rng, 0.9)).collect();
        let records: Vec<_> = positions.into_iter().map(|at| random_body(&mut rng, at)).collect();
        let shapes = shapes_of(&records);
        let pairs = std::array::from_fn(|lane| [2 * lane as u32, 2 * lane as u32 + 1]);
        let found = narrow_phase.collide(&shapes, &pairs, &tuning());

        for (lane, [first, second]) in records.as_chunks().0.iter().enumerate() {
            let alone = narrow_phase.collide(&shapes, &[pairs[lane]; LANES], &tuning());
            assert_eq!(alone.levers[0], found.levers[lane], "the other lanes made a difference");

            let distance = true_distance(first, second, Movement::default());
            let is_touching = found.touching & (1 << lane) != 0;
            let forms = [first, second].map(|record| &record.body);
            assert!(distance < 0.03 || !is_touching, "{distance} apart: {forms:?}");
            if (-0.08..-0.02).contains(&distance) {
                overlaps += 1;
                let [first_gap, second_gap, ..] = found.surfaces[lane];
                let gap = math::min(first_gap, second_gap);
                assert!(
                    is_touching && (gap - distance).abs() < 0.01,
                    "{gap}, {distance}: {forms:?}"
                );

                let [x, y, ..] = found.axes[lane];
                let parting = Movement { shift: Vec2::new(x, y) * (0.002 - distance), turn: 0.0 };
                assert!(true_distance(first, second, parting) > 0.0, "{forms:?}");
            }
        }
    }
    assert!(overlaps > 300, "{overlaps}");
}

#[test]
fn a_sweep_stops_at_the_first_overlap_and_nowhere_else() {
    const SAMPLES: u8 = 40;
    let mut rng = Rng::new(2);
    let mut sweeper = Sweeper::default();
    let mut hits = 0;
    for _ in 0..500 {
        let obstacle = random_body(&mut rng, Vec2::ZERO);
        let start = Vec2::NEG_X * 4.0 + random_vector(&mut rng, 1.5);
        let body = random_body(&mut rng, start);
        let shapes = shapes_of([&obstacle, &body]);
        let movement = Movement { shift: Vec2::X * 8.0, turn: rng.range(-0.7..0.7) };
        let distance_at = |time: f32| {
            let part = Movement { shift: movement.shift * time, turn: movement.turn * time };
            true_distance(&obstacle, &body, part)
        };

        let still = Moving { outline: Outline::of(&shapes, 0), movement: Movement::default() };
        let moving = Moving { outline: Outline::of(&shapes, 1), movement };
        let impact = sweeper.impact(still, moving, body.bulk.inner_radius, &tuning());
        let end = impact.map_or(1.0, |impact| impact.time);
        for sample in 0..=SAMPLES {
            assert!(distance_at(end * f32::from(sample) / f32::from(SAMPLES)) > -0.01);
        }
        if impact.is_some() {
            hits += 1;
            assert!(distance_at(end) < 0.02, "it stopped {} away", distance_at(end));
        }
    }
    assert!((200..450).contains(&hits), "{hits}");
}
