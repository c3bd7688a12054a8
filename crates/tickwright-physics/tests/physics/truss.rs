use crate::{earth, hash, node, run};
use tickwright_physics::towers::Towers;
use tickwright_physics::{Error, Spring, Terrain, Truss, VectorPath};
use tickwright_sim::{Rng, State, Vec2, math, pack, unpack};

/// One tick of towers being shot down.
fn batter(truss: &mut Truss, terrain: &Terrain, path: VectorPath, rng: &mut Rng) {
    let links: Vec<_> = truss.links().collect();
    let hit = links[rng.below(links.len() as u32) as usize];
    truss.push_link(hit, rng.unit(), Vec2::new(rng.range(-9e3..9e3), -3e3));
    if rng.chance(0.2) {
        truss.remove_link(hit);
    }
    let mut environment = earth(0.5);
    environment.path = path;
    truss.step(terrain, &environment);
    for link in truss.overstrained().to_vec() {
        truss.remove_link(link);
    }
}

fn collapse(path: VectorPath, mut between_ticks: impl FnMut(&mut Truss)) -> u64 {
    let (mut truss, _, terrain, _) = Towers::new(2).build();
    for link in truss.links().collect::<Vec<_>>() {
        truss.set_spring(link, truss.spring(link).damped(2e3).snapping(0.97, 1.03)).unwrap();
    }
    let mut rng = Rng::new(5);
    for _ in 0..400 {
        batter(&mut truss, &terrain, path, &mut rng);
        between_ticks(&mut truss);
    }
    assert!(
        truss.nodes().filter(|&node| truss.position(node).y < 0.2).count() > 10,
        "nothing fell"
    );
    hash(&truss)
}

#[test]
fn a_collapse_gives_the_same_bits_on_every_vector_path_and_platform() {
    assert_eq!(collapse(VectorPath::Best, |_| {}), GOLDEN_COLLAPSE);
    assert_eq!(collapse(VectorPath::Portable, |_| {}), GOLDEN_COLLAPSE);
}

const GOLDEN_COLLAPSE: u64 = 17_731_403_425_154_224_075;

#[test]
fn a_collapse_rebuilt_from_bytes_or_copied_at_every_tick_continues_identically() {
    assert_eq!(
        collapse(VectorPath::Best, |truss| *truss = unpack(&pack(truss)).unwrap()),
        GOLDEN_COLLAPSE
    );
    let mut spare = Towers::new(3).build().0;
    let swap = |truss: &mut Truss| {
        spare.copy_from(truss);
        std::mem::swap(truss, &mut spare);
    };
    assert_eq!(collapse(VectorPath::Best, swap), GOLDEN_COLLAPSE);
}

#[test]
fn rope_pulls_but_does_not_push() {
    let mut truss = Truss::default();
    let hook = node(&mut truss, 0.0, 0.0, true);
    let weight = node(&mut truss, 0.0, 1.0, false);
    truss.add_mass(weight, 10.0);
    let rope =
        truss.add_link([hook, weight], Spring::new(1e5, 0.0).damped(500.0).rope(), None).unwrap();

    run(&mut truss, &Terrain::default(), &earth(0.0), 12);
    assert!((truss.position(weight).y - 0.8).abs() < 0.005, "it falls freely while slack");
    assert_eq!(truss.force(rope), 0.0);

    run(&mut truss, &Terrain::default(), &earth(1.0), 600);
    assert!((truss.force(rope) - 100.0).abs() < 0.5, "then it hangs");
}

#[test]
fn a_link_snaps_past_either_limit_and_not_before() {
    for (height, load, snaps) in
        [(-1.0, 90.0, false), (-1.0, 110.0, true), (1.0, 45.0, false), (1.0, 55.0, true)]
    {
        let mut truss = Truss::default();
        let ends = [node(&mut truss, 0.0, 0.0, true), node(&mut truss, 0.0, height, false)];
        truss.add_mass(ends[1], load);
        let link = truss
            .add_link(ends, Spring::new(1e4, 0.0).damped(3e3).snapping(0.95, 1.1), None)
            .unwrap();
        let snapped = (0..300).any(|_| {
            truss.step(&Terrain::default(), &earth(0.0));
            truss.overstrained() == [link]
        });
        assert_eq!(snapped, snaps, "{load} kg at height {height}");
        assert!(snaps || (truss.stress(link) + 0.9 * height).abs() < 0.01);
    }
}

#[test]
fn no_stiffness_damping_or_mass_makes_it_explode() {
    let extremes = [0.0, 1e-9, 1.0, 1e4, 1e9, 1e30];
    for seed in 0..40 {
        let (mut truss, nodes, terrain, environment) = Towers::new(1).build();
        let mut rng = Rng::new(seed);
        for link in truss.links().collect::<Vec<_>>() {
            let mut pick = |count| extremes[rng.below(count) as usize];
            truss.set_spring(link, Spring::new(pick(6), pick(5)).damped(pick(6))).unwrap();
        }
        run(&mut truss, &terrain, &environment, 300);
        let farthest =
            nodes.iter().map(|&node| truss.position(node).length()).max_by(f32::total_cmp).unwrap();
        assert!(farthest < 700.0, "seed {seed}: a node reached {farthest}");
    }
}

#[test]
fn a_shot_of_any_speed_hits_the_first_link_in_its_way() {
    let (truss, ..) = Towers::new(3).build();
    for length in [30.0, 1e3, 1e5] {
        let path = [Vec2::new(-5.0, 7.0), Vec2::new(length, 7.0)];
        let hit = truss.cast(path, 0.05, |_| true).unwrap();
        assert!(hit.point.distance(Vec2::new(0.0, 7.0)) < 0.01 && hit.normal == Vec2::NEG_X);
        let beyond = truss.cast(path, 0.05, |link| truss.segment(link)[0].x > 5.0).unwrap();
        assert!(beyond.point.distance(Vec2::new(10.0, 7.0)) < 0.01);
    }
}

#[test]
fn a_link_that_moves_across_a_slow_shot_meets_it() {
    let mut truss = Truss::default();
    let ends = [node(&mut truss, -1.0, 0.5, false), node(&mut truss, 1.0, 0.5, false)];
    let link = truss.add_link(ends, Spring::new(1e4, 2.0), None).unwrap();
    truss.push_link(link, 0.5, Vec2::new(0.0, -120.0));
    truss.step(&Terrain::default(), &earth(0.0));
    let path = [Vec2::ZERO, Vec2::new(0.01, 0.0)];
    assert_eq!(truss.cast(path, 0.05, |_| true), None);
    assert_eq!(truss.sweep(path, 0.05, |_| true).unwrap().link, link);
}

#[test]
fn links_that_cannot_exist_are_refused() {
    let mut truss = Truss::default();
    let hub = node(&mut truss, 0.0, 0.0, true);
    let spring = Spring::new(1.0, 1.0);
    assert_eq!(truss.add_link([hub, hub], spring, None), Err(Error::BadEnds));
    let rim: Vec<_> =
        (0..=Truss::MAX_LINKS).map(|at| node(&mut truss, at as f32, 1.0, false)).collect();
    assert_eq!(
        truss.add_link([hub, rim[0]], Spring::new(f32::NAN, 1.0), None),
        Err(Error::OutOfRange("stiffness"))
    );
    let results: Vec<_> =
        rim.iter().map(|&end| truss.add_link([hub, end], spring, None).err()).collect();
    assert_eq!(results.iter().position(Option::is_some), Some(Truss::MAX_LINKS));
    assert!(truss.add_node(Vec2::INFINITY, false, None).is_err());
}

#[test]
fn a_falling_piece_lands_on_another_group_at_any_speed_and_passes_through_its_own() {
    for (group, speed, lands) in [(2, 0.0, true), (2, 60.0, true), (1, 0.0, false), (0, 0.0, false)]
    {
        let mut truss = Truss::default();
        let spring = Spring::new(1e6, 10.0).damped(1e3);
        let [shelf, plank] = [(3.0, 0.0), (1.0, 2.0)]
            .map(|(half, y)| [-half, half].map(|x| node(&mut truss, x, y, y == 0.0)));
        let [shelf, falling] =
            [shelf, plank].map(|ends| truss.add_link(ends, spring, None).unwrap());
        truss.set_group(shelf, 1);
        truss.set_group(falling, group);
        truss.push_link(falling, 0.5, Vec2::new(0.0, -10.0 * speed));
        let mut environment = earth(0.0);
        let mut hardest = 0.0;
        environment.groups_collide = true;
        for _ in 0..120 {
            truss.step(&Terrain::default(), &environment);
            hardest = truss
                .impacts()
                .filter(|impact| impact.link == Some(shelf))
                .map(|impact| impact.speed)
                .fold(hardest, math::max);
        }
        assert_eq!(
            (truss.position(plank[0]).y - 0.2).abs() < 0.01,
            lands,
            "group {group} at {speed}"
        );
        assert!(!lands || (hardest - (speed * speed + 36.0).sqrt()).abs() < 0.4, "{hardest}");
    }
}

#[test]
fn searches_find_what_looking_at_every_link_does_through_any_change() {
    let (mut truss, nodes, terrain, _) = Towers::new(3).build();
    let mut rng = Rng::new(2);
    let mut hits = 0;
    let older = Towers::new(4).build().0;
    for round in 0..600 {
        let links: Vec<_> = truss.links().collect();
        let link = links[rng.below(links.len() as u32) as usize];
        let end = nodes[rng.below(200) as usize];
        let mut point = || Vec2::new(rng.range(-15.0..40.0), rng.range(-5.0..65.0));
        let from = point();
        let to = point();
        let radius = point().x.abs() / 10.0;
        match round % 5 {
            _ if round == 300 => truss.copy_from(&older),
            0 => truss.step(&terrain, &earth(0.5)),
            1 => truss.push_link(link, 0.5, (to - from) * 500.0),
            2 => truss.remove_link(link),
            _ => {
                let new = node(&mut truss, to.x, to.y, false);
                _ = truss.add_link([end, new], Spring::new(1e3, 1.0), None);
            }
        }
        let gap =
            |link| math::distance_to_segment(truss.segment(link)[0], truss.segment(link)[1], from);
        let near = truss.links().filter(|&link| gap(link) <= radius);
        assert!(near.eq(truss.links_near(from, radius).map(|(link, _)| link)), "round {round}");
        let path = [from, from.lerp(to, 0.1)];
        let is_met = |&link: &_| {
            let [a, b] = truss.ends(link).map(|end| truss.velocity(end));
            let start = from + (a + b) * (0.5 * tickwright_sim::TICK_SECONDS);
            math::sweep_capsule([start, path[1]], truss.segment(link), 0.1).is_some()
        };
        let mut met = Vec::new();
        truss.sweep(path, 0.1, |link| {
            met.push(link);
            false
        });
        assert_eq!(met, truss.links().filter(is_met).collect::<Vec<_>>(), "round {round}");
        hits += met.len();
    }
    assert!(hits > 300);
}
