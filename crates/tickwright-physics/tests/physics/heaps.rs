//! Many structures that collide, however they are spread, copied and shared among threads.

use crate::{earth, free_node, ground, hash, pick, xy};
use std::num::NonZeroUsize;
use tickwright_physics::{Environment, Impact, LinkId, NodeId, Spring, Terrain, Truss, VectorPath};
use tickwright_sim::{Rng, State, Vec2, pack, parallel, unpack};

/// The hash of [`fall_of_large_heaps`].
const GOLDEN_HEAPS: u64 = 4_370_920_615_549_982_191;

fn spring() -> Spring {
    Spring::new(1e6, 10.0).damped(1e3).snapping(0.99, 1.01)
}

fn colliding() -> Environment {
    let mut environment = earth(0.2);
    environment.groups_collide = true;
    environment
}

/// Level ground at a height of 0, with a wall at its left.
fn floor_and_wall() -> Terrain {
    ground(&[[-5.0, 50.0], [0.0, 50.0], [0.0, 0.0], [900.0, 0.0], [900.0, -5.0], [-5.0, -5.0]])
}

/// Adds a braced square of a metre, which is a group of its own.
fn add_crate(truss: &mut Truss, corner: Vec2, velocity: Vec2) {
    let group = 1 + truss.link_count() as u16 / 6;
    let mut nodes = Vec::new();
    for offset in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE] {
        let node = truss.add_node(corner + offset, false, None).unwrap();
        for &earlier in &nodes {
            let link = truss.add_link([earlier, node], spring(), None).unwrap();
            truss.set_group(link, group);
        }
        nodes.push(node);
    }
    for node in nodes {
        truss.push(node, velocity * truss.mass(node));
    }
}

/// Adds crates that nearly touch, and that move at random.
fn add_heap(truss: &mut Truss, left: f32, columns: u16, rows: u16) {
    let mut rng = Rng::new(7);
    for column in 0..columns {
        for row in 0..rows {
            let corner = xy(left, 0.12) + 1.25 * xy(column.into(), row.into());
            add_crate(truss, corner, xy(rng.range(-4.0..4.0), rng.range(-6.0..0.0)));
        }
    }
}

/// Steps, and removes what has snapped. Returns all that the step reported.
fn step(
    truss: &mut Truss,
    terrain: &Terrain,
    environment: &Environment,
) -> (Vec<Impact>, Vec<LinkId>) {
    truss.step(terrain, environment);
    let impacts = truss.impacts().collect();
    let snapped = truss.overstrained().to_vec();
    for &link in &snapped {
        truss.remove_link(link);
    }
    (impacts, snapped)
}

/// It is large enough for every job to be shared, and goes on from a copy at each tick.
fn fall_of_large_heaps(threads: usize, path: VectorPath) -> u64 {
    parallel::set_threads(NonZeroUsize::new(threads).unwrap());
    let mut truss = Truss::default();
    add_heap(&mut truss, 0.12, 290, 8);
    add_heap(&mut truss, 500.0, 60, 8);
    let terrain = floor_and_wall();
    let mut environment = colliding();
    environment.path = path;

    let mut spare = Truss::default();
    let mut impacts_on_links = 0;
    let mut snapped_links = 0;
    for _ in 0..8 {
        let (impacts, snapped) = step(&mut truss, &terrain, &environment);
        impacts_on_links += impacts.iter().filter(|impact| impact.link.is_some()).count();
        snapped_links += snapped.len();
        spare.copy_from(&truss);
        std::mem::swap(&mut truss, &mut spare);
    }
    assert!(impacts_on_links > 1000 && snapped_links > 10, "{impacts_on_links}, {snapped_links}");
    hash(&truss)
}

#[test]
fn large_heaps_give_the_same_bits_at_any_number_of_threads() {
    for (threads, path) in [(1, VectorPath::Best), (2, VectorPath::Portable), (4, VectorPath::Best)]
    {
        let run = std::thread::spawn(move || fall_of_large_heaps(threads, path));
        assert_eq!(run.join().unwrap(), GOLDEN_HEAPS, "with {threads} threads");
    }
}

fn change_at_random(truss: &mut Truss, rng: &mut Rng) {
    let link = pick(rng, &truss.links().collect::<Vec<_>>());
    let nodes: Vec<NodeId> = truss.nodes().collect();
    let node = pick(rng, &nodes);
    match rng.below(8) {
        0 => truss.remove_link(link),
        1 => truss.remove_node(node),
        2 => truss.set_spring(link, Spring::new(1e9, rng.range(0.0..20.0)).rope()).unwrap(),
        3 => truss.add_mass(node, rng.range(-20.0..40.0)),
        4 => truss.set_pinned(node, rng.chance(0.5)),
        5 => truss.set_group(link, rng.below(3) as u16),
        6 => _ = free_node(truss, rng.range(1.0..60.0), 7.0),
        // The two may be one node, or have all the links that they can.
        _ => _ = truss.add_link([node, pick(rng, &nodes)], spring(), None),
    }
}

#[test]
fn a_truss_that_was_changed_and_rolled_back_steps_like_one_that_was_just_decoded() {
    let mut truss = Truss::default();
    add_heap(&mut truss, 0.12, 56, 4);
    let terrain = floor_and_wall();
    let mut saves = [Truss::default(), Truss::default(), Truss::default()];
    for save in &mut saves {
        save.copy_from(&truss);
    }

    let mut rng = Rng::new(3);
    for round in 0..60 {
        let save = &mut saves[rng.below(3) as usize];
        match rng.below(4) {
            0 => truss.copy_from(save),
            1 => save.copy_from(&truss),
            _ => {}
        }
        for _ in 0..rng.below(6) {
            change_at_random(&mut truss, &mut rng);
        }

        let mut decoded: Truss = unpack(&pack(&truss)).unwrap();
        let report = step(&mut truss, &terrain, &colliding());
        assert!(report == step(&mut decoded, &terrain, &colliding()), "round {round}");
        assert_eq!(hash(&truss), hash(&decoded), "round {round}");
    }
}

#[test]
fn a_crate_that_is_far_away_makes_no_difference_to_a_tall_heap() {
    let mut alone = Truss::default();
    add_heap(&mut alone, 1.0, 2, 35);
    let mut with_far_crate = Truss::default();
    with_far_crate.copy_from(&alone);
    add_crate(&mut with_far_crate, xy(1e6, -1e6), xy(0.0, -90.0));

    let terrain = floor_and_wall();
    let mut impacts_on_links = 0;
    for _ in 0..30 {
        let (impacts, _) = step(&mut alone, &terrain, &colliding());
        assert_eq!(impacts, step(&mut with_far_crate, &terrain, &colliding()).0);
        impacts_on_links += impacts.iter().filter(|impact| impact.link.is_some()).count();
    }
    assert!(impacts_on_links > 100);
    assert!(alone.nodes().all(|node| alone.position(node) == with_far_crate.position(node)));
}
