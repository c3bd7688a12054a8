//! How well rigid bodies stack, slide, bounce and stop.

use crate::{assert_close, block, earth, floor, ground, pick, xy};
use tickwright_physics::*;
use tickwright_sim::{Rng, Vec2, pack, unpack};

fn run(bodies: &mut Bodies, terrain: &Terrain, ticks: u32) {
    let mut environment = earth(0.0);
    environment.bodies_sleep = false;
    for _ in 0..ticks {
        bodies.step(terrain, &environment);
    }
}

/// Runs on the floor for ten seconds, and returns the furthest that any body has moved sideways.
fn drift_of(start: &[Body]) -> f32 {
    let mut bodies = Bodies::default();
    for body in start {
        bodies.add(body.clone()).unwrap();
    }
    run(&mut bodies, &floor(), 600);

    let mut drift = 0.0;
    for ((_, body), first) in bodies.iter().zip(start) {
        assert!(body.velocity.length() < 0.02, "{body:?} has not come to rest");
        assert_close(body.position.y, first.position.y, 0.25);
        drift = tickwright_sim::math::max(drift, (body.position.x - first.position.x).abs());
    }
    drift
}

#[test]
fn a_column_of_thirty_boxes_and_a_pyramid_stand() {
    let column = (0..30_u8).map(|row| xy(0.02 * f32::from(row % 2), f32::from(row) + 0.5));
    let column: Vec<_> = column.map(|at| block(at, Vec2::ONE, 1.0)).collect();
    assert!(drift_of(&column) < 0.05);

    let mut pyramid = Vec::new();
    for row in (0..20_u8).map(f32::from) {
        for place in (0..20_u8).map(f32::from).filter(|&place| place >= row) {
            pyramid.push(block(xy(place - row / 2.0, row + 0.5), Vec2::ONE, 1.0));
        }
    }
    assert!(drift_of(&pyramid) < 0.02);
}

#[test]
fn a_plank_bears_more_boxes_than_there_are_colours() {
    let mut start = vec![block(xy(0.0, 0.5), xy(50.0, 1.0), 100.0)];
    start.extend(
        (0..80_u8).map(|place| block(xy(0.6 * f32::from(place) - 24.0, 1.25), xy(0.5, 0.5), 1.0)),
    );
    assert!(drift_of(&start) < 0.005);
}

#[test]
fn friction_holds_a_box_on_a_gentle_slope_and_slows_it_on_a_steep_one() {
    // The coefficient is 0.6, so it slides where the slope is steeper than that.
    for (slope, acceleration) in [(0.5, 0.0), (0.75, 10.0 * (0.6 - 0.6 * 0.8))] {
        let hill = ground(&[[-40.0, -40.0 * slope], [40.0, 40.0 * slope], [40.0, -50.0]]);
        let uphill = xy(1.0, slope).normalize();
        let mut bodies = Bodies::default();
        let body =
            bodies.add(block(uphill.perp() * 0.25, xy(1.0, 0.5), 3.0).facing(uphill)).unwrap();

        run(&mut bodies, &hill, 120);

        let slid = -bodies.get(body).unwrap().position.dot(uphill);
        assert_close(slid, acceleration * 2.0, 0.01 + 0.03 * acceleration);
    }
}

#[test]
fn a_box_slides_over_the_seams_between_edges_and_between_tiles() {
    let mut outline: Vec<_> = (0..=60_u8).map(|x| [f32::from(x), 0.0]).collect();
    outline.push([30.0, -5.0]);
    let tiles = (0..60_u8).map(|x| block(xy(f32::from(x) + 0.5, -0.5), Vec2::ONE, 1.0).fixed());

    for speed in [6.0, 11.3, 25.0] {
        for (terrain, tiles) in
            [(ground(&outline), vec![]), (Terrain::default(), tiles.clone().collect())]
        {
            let mut bodies = Bodies::default();
            for tile in tiles {
                bodies.add(tile).unwrap();
            }
            // With the ground's 0.6, its friction is 0.3.
            let slippery =
                Collider::new(Form::Box(Vec2::ZERO, xy(1.0, 0.6)), 1.0).surface(0.0, 0.0);
            let sled = bodies.add(Body::new(xy(1.0, 0.3), [slippery]).moving(xy(speed, 0.0), 0.0));

            run(&mut bodies, &terrain, 90);

            let sled = bodies.get(sled.unwrap()).unwrap();
            assert_close(sled.velocity.x, speed - 4.5, 0.1);
            assert_close(sled.position.x, 1.0 + 1.5 * (speed - 2.25), 0.1);
        }
    }
}

#[test]
fn a_bounce_keeps_its_share_of_the_speed_and_a_level_box_stays_level() {
    for form in [Form::Circle(Vec2::ZERO, 0.5), Form::Box(Vec2::ZERO, Vec2::ONE)] {
        for height in [1.5, 5.5, 5.57, 30.5] {
            // With the ground's 0, it keeps half.
            let bouncy = Collider::new(form.clone(), 1.0).surface(0.6, 1.0);
            let mut bodies = Bodies::default();
            let id = bodies.add(Body::new(xy(0.0, height), [bouncy])).unwrap();
            while bodies.contacts().is_empty() {
                run(&mut bodies, &floor(), 1);
            }

            let landing_speed = (20.0 * (height - 0.5)).sqrt();
            assert_close(bodies.contacts()[0].speed, landing_speed, 0.25);
            assert_close(bodies.get(id).unwrap().velocity.y, landing_speed / 2.0, 0.15);
            assert_close(bodies.get(id).unwrap().spin, 0.0, 0.01);
        }
    }
}

#[test]
fn what_just_clears_a_corner_is_not_touched() {
    let weightless = Environment::new(Vec2::ZERO, 0.1);
    let heading = xy(1.0, -1.0).normalize();
    // The corner is at the origin, and each form reaches this far towards it.
    for (form, reach) in
        [(Form::Circle(Vec2::ZERO, 0.5), 0.5), (Form::Box(Vec2::ZERO, Vec2::ONE), 0.71)]
    {
        for head_start in (0..20_u8).map(|step| 3.0 + 0.03 * f32::from(step)) {
            let mut bodies = Bodies::default();
            bodies.add(block(xy(-2.0, -2.0), xy(4.0, 4.0), 1.0).fixed()).unwrap();
            let start = heading.perp() * (reach + 0.05) - heading * head_start;
            let body = Body::new(start, [Collider::new(form.clone(), 1.0)]);
            let id = bodies.add(body.moving(heading * 30.0, 0.0)).unwrap();

            for _ in 0..12 {
                bodies.step(&Terrain::default(), &weightless);
            }

            let body = bodies.get(id).unwrap();
            assert_eq!(body.velocity, heading * 30.0, "{form:?} from {head_start}");
            assert_close(body.position.distance(start), 6.0, 1e-3);
        }
    }
}

fn random_form(rng: &mut Rng, size: f32) -> Form {
    match rng.below(4) {
        0 => Form::Circle(Vec2::ZERO, size),
        1 => Form::Box(Vec2::ZERO, xy(6.0, 1.0) * size),
        2 => Form::Capsule([xy(-2.0, 0.0) * size, xy(2.0, 0.0) * size], size / 2.0),
        _ => Form::Polygon([xy(-1.0, -1.0), xy(2.0, 0.0), xy(0.0, 1.0)].map(|at| at * size).into()),
    }
}

#[test]
fn nothing_fast_gets_through_thin_ground_or_a_thin_fixed_wall() {
    for seed in 0..4 {
        rattle_in_thin_walls(seed);
    }
}

fn rattle_in_thin_walls(seed: u64) {
    // The floor and the ceiling are ground, and the sides are bodies.
    let slab = |y: f32| [xy(-9.0, y), xy(9.0, y), xy(9.0, y + 0.02), xy(-9.0, y + 0.02)];
    let terrain = Terrain::new([&slab(-5.02)[..], &slab(5.0)[..]]).unwrap();
    let mut bodies = Bodies::default();
    for x in [-5.01, 5.01] {
        bodies.add(block(xy(x, 0.0), xy(0.02, 12.0), 1.0).fixed()).unwrap();
    }

    let mut rng = Rng::new(seed);
    for number in 0..64_u8 {
        let size = pick(&mut rng, &[0.02, 0.05, 0.15]);
        let collider = Collider::new(random_form(&mut rng, size), 1.0).surface(0.3, 0.9);
        let velocity = Vec2::from_angle(rng.range(0.0..6.3)) * 99.0;
        let at = xy(f32::from(number % 8), f32::from(number / 8)) - 3.5;
        let body = Body::new(at, [collider]).moving(velocity, rng.range(-40.0..40.0));
        bodies.add(if number % 2 == 0 { body.bullet() } else { body }).unwrap();
    }

    for tick in 0..600 {
        if tick % 60 == 59 {
            bodies.explode(xy(rng.range(-4.0..4.0), -4.0), 12.0, 90.0);
        }
        run(&mut bodies, &terrain, 1);
        for (_, body) in bodies.iter().filter(|(_, body)| !body.fixed) {
            assert!(body.position.abs().max_element() < 5.02, "seed {seed}, tick {tick}: {body:?}");
        }
    }
}

#[test]
fn the_most_extreme_bodies_and_joints_leave_a_state_that_can_be_stored() {
    for seed in 0..60 {
        let mut rng = Rng::new(seed);
        let mut bodies = Bodies::default();
        let mut ids = Vec::new();
        for _ in 0..8 {
            let size = pick(&mut rng, &[1e-3, 1.0, 1e5]);
            let collider =
                Collider::new(random_form(&mut rng, size), pick(&mut rng, &[1e-6, 1.0, 1e12]));
            let collider = collider.surface(pick(&mut rng, &[0.0, 1e4]), 1.0);
            let mut vector =
                || xy(pick(&mut rng, &[0.0, 0.5, -1e15]), pick(&mut rng, &[0.0, 1e15]));
            let body = Body::new(vector(), [collider]).moving(vector(), vector().x);
            let kinds = [
                JointKind::Weld(vector() / 4.0),
                JointKind::Hinge(vector() / 4.0),
                JointKind::Slider(vector() / 4.0, Vec2::X, [-1e15, f32::INFINITY]),
                JointKind::Rope([vector() / 4.0, Vec2::ZERO], 1e-6),
            ];
            ids.push(bodies.add(if rng.chance(0.5) { body.bullet() } else { body }).unwrap());
            // Some are refused.
            _ = bodies.join([ids[0], pick(&mut rng, &ids)], pick(&mut rng, &kinds), f32::INFINITY);
        }

        let mut environment = earth(0.0);
        environment.speed_limit = pick(&mut rng, &[100.0, f32::INFINITY]);
        for tick in 0..20 {
            bodies.step(&floor(), &environment);
            if let Err(error) = unpack::<Bodies>(&pack(&bodies)) {
                panic!("seed {seed}, tick {tick}: {error}");
            }
        }
    }
}
