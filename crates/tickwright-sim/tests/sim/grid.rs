use tickwright_sim::*;

struct Names;

impl LayerNames for Names {
    const NAMES: &[&str] = &["a", "b", "c"];
}

#[test]
fn the_grid_finds_what_brute_force_does_in_the_same_order() {
    let mut grid = Grid::default();
    let mut pairs = Vec::new();
    let mut total = 0;
    for seed in 0..300 {
        let mut rng = Rng::new(seed);
        let reach = rng.range(50.0..3000.0);
        let count = rng.below(200);
        let random = |index| {
            let layers = [(); 2].map(|()| {
                Names::NAMES
                    .iter()
                    .filter(|_| rng.chance(0.4))
                    .fold(Layers::<Names>::default(), |all, name| all.and(Layers::named(name)))
            });
            // Some lie exactly on the lines between cells, and a few are vast or not numbers.
            let centre = (Vec2::new(rng.range(-reach..reach), rng.range(-reach..reach)) / 16.0)
                .round()
                * 16.0;
            let size = Vec2::new(rng.below(9) as f32, rng.below(9) as f32) * 16.0;
            let size = [size * 100.0, size * 1e30, Vec2::NAN]
                .get(rng.below(60) as usize)
                .copied()
                .unwrap_or(size);
            (Entity::from((index, 1)), centre, size, layers)
        };
        let boxes: Vec<_> = (0..count).map(random).collect();
        boxes.iter().for_each(|&(entity, centre, size, [layers, mask])| {
            grid.insert(entity, centre, size, layers, mask)
        });
        grid.pairs([64.0, 64.0, 64.0, 7.0, 0.0, f32::NAN, 1e9][seed as usize % 7], &mut pairs);
        let all = boxes
            .iter()
            .enumerate()
            .flat_map(|(at, a)| boxes[at + 1..].iter().map(move |b| (a, b)));
        let meeting = all.filter(|(a, b)| {
            (a.3[0].meets(b.3[1]) || a.3[1].meets(b.3[0]))
                && (a.1 - b.1).abs().cmplt((a.2 + b.2) / 2.0).all()
        });
        assert_eq!(pairs, meeting.map(|(a, b)| [a.0, b.0]).collect::<Vec<_>>(), "seed {seed}");
        total += pairs.len();
    }
    assert!(total > 10_000);
}
