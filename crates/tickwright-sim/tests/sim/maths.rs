use tickwright_sim::{Rng, Vec2, math};

/// The first output of PCG32's reference implementation, on stream 0.
fn reference_pcg32(seed: u64) -> u32 {
    const MULTIPLIER: u64 = 6_364_136_223_846_793_005;
    let state = (seed + 1).wrapping_mul(MULTIPLIER).wrapping_add(1);
    let xor_shifted = (((state >> 18) ^ state) >> 27) as u32;
    let rotation = (state >> 59) as u32;
    xor_shifted.rotate_right(rotation)
}

#[test]
fn the_generator_is_pcg32() {
    assert_eq!(Rng::new(42).bits(), reference_pcg32(42));
}

#[test]
fn derived_numbers_have_the_right_spread() {
    let mut rng = Rng::new(1);
    let mut times_first = [0_u32; 3];
    for _ in 0..30_000 {
        let mut items = [0, 1, 2];
        rng.shuffle(&mut items);
        times_first[items[0]] += 1;
    }
    for count in times_first {
        assert!(count.abs_diff(10_000) < 300, "{times_first:?}");
    }

    let samples = 20_000;
    let sum_of_squares: f32 = (0..samples).map(|_| math::pow(rng.normal(), 2.0)).sum();
    let variance = sum_of_squares / samples as f32;
    assert!((variance - 1.0).abs() < 0.05, "{variance}");

    assert_eq!(rng.below(0), 0);
}

#[test]
fn a_sweep_stops_where_small_steps_first_touch() {
    const STEPS: u32 = 2000;
    const RADIUS: f32 = 1.0;
    /// Stands for a miss, since it is beyond the end of any path.
    const MISS: f32 = 2.0;

    let mut rng = Rng::new(2);
    let mut random_point = || Vec2::new(rng.range(-9.0..9.0), rng.range(-9.0..9.0));
    for _ in 0..500 {
        let from = random_point();
        let to = random_point();
        let a = random_point();
        let b = random_point();

        let touches =
            |&along: &f32| math::distance_to_segment(a, b, from.lerp(to, along)) <= RADIUS;
        let mut steps = (0..=STEPS).map(|step| step as f32 / STEPS as f32);
        let stepped = steps.find(touches).unwrap_or(MISS);
        let swept = math::sweep_capsule([from, to], [a, b], RADIUS).unwrap_or(MISS);
        assert!((stepped - swept).abs() < 1e-3, "{from} to {to} past {a}, {b}");
    }
}
