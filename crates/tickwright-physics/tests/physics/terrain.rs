use crate::{GRAVITY, assert_close, earth, free_node, ground, run, xy};
use tickwright_physics::{Error, Terrain, Truss};
use tickwright_sim::{Rng, Vec2, math};

/// How far a node slides in two seconds, on ground that falls by `slope` for each metre.
fn slide_in_two_seconds(slope: f32) -> f32 {
    let terrain =
        ground(&[[-50.0, 50.0 * slope], [50.0, -50.0 * slope], [50.0, -200.0], [-50.0, -200.0]]);
    let environment = earth(0.0);
    let start = xy(slope, 1.0).normalize() * environment.node_radius;
    let mut truss = Truss::default();
    let stone = free_node(&mut truss, start.x, start.y);

    run(&mut truss, &terrain, &environment, 120);
    truss.position(stone).distance(start)
}

#[test]
fn friction_holds_on_a_gentle_slope_and_gives_the_textbook_slide_on_a_steep_one() {
    assert!(slide_in_two_seconds(0.5) < 1e-3);

    let friction = 0.6;
    let acceleration = GRAVITY * (1.0 - friction) / 2.0_f32.sqrt();
    let expected_slide = 2.0 * acceleration;
    assert_close(slide_in_two_seconds(1.0) / expected_slide, 1.0, 0.02);
}

#[test]
fn nodes_thrown_at_thin_and_jagged_ground_stay_above_it() {
    let terrain = ground(&[
        [-300.0, 300.0],
        [-8.0, 3.0],
        [-4.0, 0.0],
        [0.0, 2.0],
        [3.0, -1.0],
        [300.0, 300.0],
        [300.0, 299.0],
        [3.0, -1.5],
        [0.0, 1.5],
        [-4.0, -0.5],
        [-8.0, 2.5],
        [-300.0, 299.0],
    ]);
    let mut truss = Truss::default();
    let mut rng = Rng::new(1);
    for _ in 0..300 {
        let stone = free_node(&mut truss, rng.range(-8.0..8.0), rng.range(8.0..12.0));
        truss.add_mass(stone, 1.0);
        truss.push(stone, xy(rng.range(-20.0..20.0), rng.range(-60.0..0.0)));
    }

    run(&mut truss, &terrain, &earth(0.1), 900);

    for stone in truss.nodes() {
        let position = truss.position(stone);
        let ground_below = terrain.cast(position, position - Vec2::Y);
        assert!(ground_below.is_some(), "{stone:?} ended at {position}");
    }
}

#[test]
fn casts_agree_with_trying_every_edge_whichever_way_the_outline_winds() {
    let mut rng = Rng::new(2);
    let anticlockwise: Vec<Vec2> = (0..200)
        .map(|step| Vec2::from_angle(step as f32 * 0.0314) * rng.range(40.0..100.0))
        .collect();
    let clockwise: Vec<Vec2> = anticlockwise.iter().rev().copied().collect();

    for outline in [anticlockwise, clockwise] {
        let terrain = Terrain::new([&outline[..]]).unwrap();
        assert!(terrain.contains(Vec2::ZERO));
        assert!(!terrain.contains(Vec2::splat(90.0)));

        for _ in 0..500 {
            let from = Vec2::from_angle(rng.range(0.0..7.0)) * 120.0;
            let to = xy(rng.range(-120.0..120.0), rng.range(-120.0..120.0));
            let crossings =
                terrain.edges().filter_map(|(ends, _)| math::crossing([from, to], ends));
            let expected = crossings.reduce(math::min);
            assert_eq!(terrain.cast(from, to).map(|hit| hit.fraction), expected, "{from} to {to}");
        }
    }
}

#[test]
fn outlines_that_enclose_nothing_or_are_not_finite_are_refused() {
    let error_for = |outline: &[Vec2]| Terrain::new([outline]).unwrap_err();

    assert_eq!(error_for(&[Vec2::ZERO, Vec2::X, Vec2::X * 2.0]), Error::FlatOutline(0));
    assert_eq!(error_for(&[]), Error::FlatOutline(0));
    assert!(matches!(error_for(&[Vec2::ZERO, Vec2::X, Vec2::NAN]), Error::OutOfRange(_)));
}
