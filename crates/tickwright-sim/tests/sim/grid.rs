use tickwright_sim::*;

/// Sensible sizes of cell, and some that are not.
const CELL_SIZES: [f32; 7] = [64.0, 64.0, 64.0, 7.0, 0.0, f32::NAN, 1e9];
/// Centres and sizes are multiples of this, so that some boxes end exactly where cells do.
const SPACING: f32 = 16.0;

struct Names;

impl LayerNames for Names {
    const NAMES: &[&str] = &["a", "b", "c"];
}

struct Collider {
    entity: Entity,
    centre: Vec2,
    size: Vec2,
    layers: Layers<Names>,
    mask: Layers<Names>,
}

impl Collider {
    /// One within `reach` of the origin.
    fn random(rng: &mut Rng, index: u32, reach: f32) -> Self {
        let layers = random_layers(rng);
        let mask = random_layers(rng);

        let anywhere = Vec2::new(rng.range(-reach..reach), rng.range(-reach..reach));
        let centre = (anywhere / SPACING).round() * SPACING;

        // A few are vast, or not numbers.
        let usual_size = Vec2::new(rng.below(9) as f32, rng.below(9) as f32) * SPACING;
        let size = match rng.below(60) {
            0 => usual_size * 100.0,
            1 => usual_size * 1e30,
            2 => Vec2::NAN,
            _ => usual_size,
        };
        Self { entity: Entity::from((index, 1)), centre, size, layers, mask }
    }

    fn meets(&self, other: &Self) -> bool {
        let layers_meet = self.layers.meets(other.mask) || self.mask.meets(other.layers);
        let distance = (self.centre - other.centre).abs();
        layers_meet && distance.cmplt((self.size + other.size) / 2.0).all()
    }
}

fn random_layers(rng: &mut Rng) -> Layers<Names> {
    let mut layers = Layers::default();
    for name in Names::NAMES {
        if rng.chance(0.4) {
            layers = layers.and(Layers::named(name));
        }
    }
    layers
}

fn pairs_by_brute_force(colliders: &[Collider]) -> Vec<[Entity; 2]> {
    let mut pairs = Vec::new();
    for (index, first) in colliders.iter().enumerate() {
        for second in &colliders[index + 1..] {
            if first.meets(second) {
                pairs.push([first.entity, second.entity]);
            }
        }
    }
    pairs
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
        let colliders: Vec<Collider> =
            (0..count).map(|index| Collider::random(&mut rng, index, reach)).collect();

        for &Collider { entity, centre, size, layers, mask } in &colliders {
            grid.insert(entity, centre, size, layers, mask);
        }
        grid.pairs(CELL_SIZES[seed as usize % CELL_SIZES.len()], &mut pairs);

        assert_eq!(pairs, pairs_by_brute_force(&colliders), "seed {seed}");
        total += pairs.len();
    }
    assert!(total > 10_000);
}
