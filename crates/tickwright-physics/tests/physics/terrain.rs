use crate::{earth, ground, node, run};
use tickwright_physics::{Error, Terrain, Truss};
use tickwright_sim::{Rng, Vec2, math};

fn slide_in_two_seconds(slope: f32) -> f32 {
    let terrain =
        ground(&[[-50.0, 50.0 * slope], [50.0, -50.0 * slope], [50.0, -200.0], [-50.0, -200.0]]);
    let mut truss = Truss::default();
    let start = Vec2::new(slope, 1.0).normalize() * 0.1;
    let stone = node(&mut truss, start.x, start.y, false);
    run(&mut truss, &terrain, &earth(0.0), 120);
    truss.position(stone).distance(start)
}

#[test]
fn friction_holds_on_a_gentle_slope_and_gives_the_textbook_slide_on_a_steep_one() {
    assert!(slide_in_two_seconds(0.5) < 1e-3);
    let acceleration = 10.0 * (1.0 - 0.6) / 2.0_f32.sqrt();
    assert!((slide_in_two_seconds(1.0) / (2.0 * acceleration) - 1.0).abs() < 0.02);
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
        let stone = node(&mut truss, rng.range(-8.0..8.0), rng.range(8.0..12.0), false);
        truss.add_mass(stone, 1.0);
        truss.push(stone, Vec2::new(rng.range(-20.0..20.0), rng.range(-60.0..0.0)));
    }
    run(&mut truss, &terrain, &earth(0.1), 900);
    for stone in truss.nodes() {
        let at = truss.position(stone);
        assert!(terrain.cast(at, at - Vec2::Y).is_some(), "{stone:?} ended at {at}");
    }
}

#[test]
fn casts_agree_with_trying_every_edge_whichever_way_the_outline_winds() {
    let mut rng = Rng::new(2);
    let mut outline: Vec<Vec2> = (0..200)
        .map(|step| Vec2::from_angle(step as f32 * 0.0314) * rng.range(40.0..100.0))
        .collect();
    for _ in 0..2 {
        let terrain = Terrain::new([&outline[..]]).unwrap();
        assert!(terrain.contains(Vec2::ZERO) && !terrain.contains(Vec2::splat(90.0)));
        for _ in 0..500 {
            let from = Vec2::from_angle(rng.range(0.0..7.0)) * 120.0;
            let to = Vec2::new(rng.range(-120.0..120.0), rng.range(-120.0..120.0));
            let expected = terrain
                .edges()
                .filter_map(|(ends, _)| math::crossing([from, to], ends))
                .reduce(math::min);
            assert_eq!(terrain.cast(from, to).map(|hit| hit.fraction), expected, "{from} to {to}");
        }
        outline.reverse();
    }
}

#[test]
fn outlines_that_enclose_nothing_or_are_not_finite_are_refused() {
    let line = [Vec2::ZERO, Vec2::X, Vec2::X * 2.0];
    assert_eq!(Terrain::new([&line[..]]).unwrap_err(), Error::FlatOutline(0));
    assert_eq!(Terrain::new([&[][..]]).unwrap_err(), Error::FlatOutline(0));
    assert!(matches!(
        Terrain::new([&[Vec2::ZERO, Vec2::X, Vec2::NAN][..]]),
        Err(Error::OutOfRange(_))
    ));
}
