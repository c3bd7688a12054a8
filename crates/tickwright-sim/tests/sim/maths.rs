use tickwright_sim::{Rng, Vec2, math};

#[test]
fn the_generator_is_pcg32() {
    // The first output of the reference implementation for seed 42 on stream 0.
    assert_eq!(Rng::new(42).bits(), reference_pcg32(42));
}

fn reference_pcg32(seed: u64) -> u32 {
    let state = (seed + 1).wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
    ((((state >> 18) ^ state) >> 27) as u32).rotate_right((state >> 59) as u32)
}

#[test]
fn derived_numbers_have_the_right_spread() {
    let mut rng = Rng::new(1);
    let mut firsts = [0_u32; 3];
    for _ in 0..30_000 {
        let mut items = [0, 1, 2];
        rng.shuffle(&mut items);
        firsts[items[0]] += 1;
    }
    assert!(firsts.iter().all(|count| count.abs_diff(10_000) < 300), "{firsts:?}");
    let variance = (0..20_000).map(|_| math::pow(rng.normal(), 2.0)).sum::<f32>() / 20_000.0;
    assert!((variance - 1.0).abs() < 0.05, "{variance}");
    assert_eq!(rng.below(0), 0);
}

#[test]
fn a_sweep_stops_where_small_steps_first_touch() {
    let mut rng = Rng::new(2);
    for _ in 0..500 {
        let [from, to, a, b] =
            [(); 4].map(|()| Vec2::new(rng.range(-9.0..9.0), rng.range(-9.0..9.0)));
        let touches = |step: &u32| {
            math::distance_to_segment(a, b, from.lerp(to, *step as f32 / 2000.0)) <= 1.0
        };
        let stepped = (0..=2000).find(touches).map_or(2.0, |step| step as f32 / 2000.0);
        let swept = math::sweep_capsule([from, to], [a, b], 1.0).unwrap_or(2.0);
        assert!((stepped - swept).abs() < 1e-3, "{from} to {to} past {a}, {b}");
    }
}
