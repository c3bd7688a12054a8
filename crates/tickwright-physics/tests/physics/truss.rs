use crate::{assert_close, earth, free_node, hash, pick, pinned_node, run, xy};
use tickwright_physics::towers::{TowerScene, Towers};
use tickwright_physics::{Error, LinkId, Spring, Terrain, Truss, VectorPath};
use tickwright_sim::{Rng, State, TICK_SECONDS, Vec2, math, pack, unpack};

/// The hash of a [`collapse`].
const GOLDEN_COLLAPSE: u64 = 10_307_735_536_733_011_894;

fn all_links(truss: &Truss) -> Vec<LinkId> {
    truss.links().collect()
}

/// Pushes a random link, and sometimes removes it.
fn shoot(truss: &mut Truss, rng: &mut Rng) {
    let link = pick(rng, &all_links(truss));
    let along = rng.unit();
    let impulse = xy(rng.range(-9e3..9e3), -3e3);
    truss.push_link(link, along, impulse);
    if rng.chance(0.2) {
        truss.remove_link(link);
    }
}

/// Shoots two towers down, and returns the hash of what is left.
fn collapse(path: VectorPath, mut between_ticks: impl FnMut(&mut Truss)) -> u64 {
    let TowerScene { mut truss, terrain, .. } = Towers::new(2).build();
    for link in all_links(&truss) {
        truss.set_spring(link, truss.spring(link).damped(2e3).snapping(0.97, 1.03)).unwrap();
    }
    let mut environment = earth(0.5);
    environment.path = path;

    let mut rng = Rng::new(5);
    for _ in 0..400 {
        shoot(&mut truss, &mut rng);
        truss.step(&terrain, &environment);
        for link in truss.overstrained().to_vec() {
            truss.remove_link(link);
        }
        between_ticks(&mut truss);
    }

    let nodes_on_the_ground = truss.nodes().filter(|&node| truss.position(node).y < 0.2).count();
    assert!(nodes_on_the_ground > 10, "nothing fell");
    hash(&truss)
}

#[test]
fn a_collapse_gives_the_same_bits_on_every_vector_path_and_platform() {
    assert_eq!(collapse(VectorPath::Best, |_| {}), GOLDEN_COLLAPSE);
    assert_eq!(collapse(VectorPath::Portable, |_| {}), GOLDEN_COLLAPSE);
}

#[test]
fn a_collapse_rebuilt_from_bytes_or_copied_at_every_tick_continues_identically() {
    let rebuilt = collapse(VectorPath::Best, |truss| *truss = unpack(&pack(truss)).unwrap());
    assert_eq!(rebuilt, GOLDEN_COLLAPSE);

    let mut spare = Towers::new(3).build().truss;
    let copied = collapse(VectorPath::Best, |truss| {
        spare.copy_from(truss);
        std::mem::swap(truss, &mut spare);
    });
    assert_eq!(copied, GOLDEN_COLLAPSE);
}

#[test]
fn rope_pulls_but_does_not_push() {
    let mut truss = Truss::default();
    let hook = pinned_node(&mut truss, 0.0, 0.0);
    let weight = free_node(&mut truss, 0.0, 1.0);
    truss.add_mass(weight, 10.0);
    let spring = Spring::new(1e5, 0.0).damped(500.0).rope();
    let rope = truss.add_link([hook, weight], spring, None).unwrap();

    // It falls freely while the rope is slack.
    run(&mut truss, &Terrain::default(), &earth(0.0), 12);
    assert_close(truss.position(weight).y, 0.8, 0.005);
    assert_eq!(truss.force(rope), 0.0);

    // Then it hangs.
    run(&mut truss, &Terrain::default(), &earth(1.0), 600);
    assert_close(truss.force(rope), 100.0, 0.5);
}

/// Puts a mass on an upright link from a pinned node to `height`. Returns the link's stress at
/// rest, or `None` if it snaps.
fn stress_under_load(height: f32, mass: f32) -> Option<f32> {
    let mut truss = Truss::default();
    let anchor = pinned_node(&mut truss, 0.0, 0.0);
    let weight = free_node(&mut truss, 0.0, height);
    truss.add_mass(weight, mass);
    let spring = Spring::new(1e4, 0.0).damped(3e3).snapping(0.95, 1.1);
    let link = truss.add_link([anchor, weight], spring, None).unwrap();

    for _ in 0..300 {
        truss.step(&Terrain::default(), &earth(0.0));
        if truss.overstrained() == [link] {
            return None;
        }
    }
    Some(truss.stress(link))
}

#[test]
fn a_link_snaps_past_either_limit_and_not_before() {
    let hanging = -1.0;
    assert_close(stress_under_load(hanging, 90.0).unwrap(), 0.9, 0.01);
    assert_eq!(stress_under_load(hanging, 110.0), None);

    let standing = 1.0;
    assert_close(stress_under_load(standing, 45.0).unwrap(), -0.9, 0.01);
    assert_eq!(stress_under_load(standing, 55.0), None);
}

#[test]
fn no_stiffness_damping_or_mass_makes_it_explode() {
    let extremes = [0.0, 1e-9, 1.0, 1e4, 1e9, 1e30];
    // The last is out of range for a mass.
    let masses = &extremes[..5];

    for seed in 0..40 {
        let TowerScene { mut truss, nodes, terrain, environment } = Towers::new(1).build();
        let mut rng = Rng::new(seed);
        for link in all_links(&truss) {
            let stiffness = pick(&mut rng, &extremes);
            let mass = pick(&mut rng, masses);
            let damping = pick(&mut rng, &extremes);
            truss.set_spring(link, Spring::new(stiffness, mass).damped(damping)).unwrap();
        }

        run(&mut truss, &terrain, &environment, 300);

        for node in nodes {
            let distance = truss.position(node).length();
            assert!(distance < 700.0, "seed {seed}: a node reached {distance}");
        }
    }
}

#[test]
fn a_shot_of_any_speed_hits_the_first_link_in_its_way() {
    let truss = Towers::new(3).build().truss;
    let is_past_first_tower = |link| truss.segment(link)[0].x > 5.0;

    for length in [30.0, 1e3, 1e5] {
        let path = [xy(-5.0, 7.0), xy(length, 7.0)];

        let first = truss.cast(path, 0.05, |_| true).unwrap();
        assert!(first.point.distance(xy(0.0, 7.0)) < 0.01, "{first:?}");
        assert_eq!(first.normal, Vec2::NEG_X);

        let second = truss.cast(path, 0.05, is_past_first_tower).unwrap();
        assert!(second.point.distance(xy(10.0, 7.0)) < 0.01, "{second:?}");
    }
}

#[test]
fn a_link_that_moves_across_a_slow_shot_meets_it() {
    let mut truss = Truss::default();
    let ends = [free_node(&mut truss, -1.0, 0.5), free_node(&mut truss, 1.0, 0.5)];
    let link = truss.add_link(ends, Spring::new(1e4, 2.0), None).unwrap();
    truss.push_link(link, 0.5, xy(0.0, -120.0));

    truss.step(&Terrain::default(), &earth(0.0));

    let path = [Vec2::ZERO, xy(0.01, 0.0)];
    assert_eq!(truss.cast(path, 0.05, |_| true), None);
    assert_eq!(truss.sweep(path, 0.05, |_| true).unwrap().link, link);
}

#[test]
fn nodes_and_links_that_cannot_exist_are_refused() {
    let mut truss = Truss::default();
    assert!(truss.add_node(Vec2::INFINITY, false, None).is_err());

    let hub = pinned_node(&mut truss, 0.0, 0.0);
    let spring = Spring::new(1.0, 1.0);
    assert_eq!(truss.add_link([hub, hub], spring, None), Err(Error::BadEnds));

    let other = free_node(&mut truss, -1.0, 1.0);
    let nan_spring = Spring::new(f32::NAN, 1.0);
    assert_eq!(truss.add_link([hub, other], nan_spring, None), Err(Error::OutOfRange("stiffness")));

    for x in 0..Truss::MAX_LINKS {
        let end = free_node(&mut truss, x as f32, 1.0);
        truss.add_link([hub, end], spring, None).unwrap();
    }
    assert_eq!(truss.add_link([hub, other], spring, None), Err(Error::TooManyLinks));
}

/// What became of a plank that was thrown at a beam.
struct Fall {
    rests_on_beam: bool,
    hardest_impact: f32,
}

/// Throws a plank of `group` downwards at `speed`, from 2 m above a pinned beam of group 1.
fn throw_plank(group: u16, speed: f32) -> Fall {
    let mass = 10.0;
    let spring = Spring::new(1e6, mass).damped(1e3);
    let mut truss = Truss::default();
    let beam_ends = [pinned_node(&mut truss, -3.0, 0.0), pinned_node(&mut truss, 3.0, 0.0)];
    let plank_ends = [free_node(&mut truss, -1.0, 2.0), free_node(&mut truss, 1.0, 2.0)];
    let beam = truss.add_link(beam_ends, spring, None).unwrap();
    let plank = truss.add_link(plank_ends, spring, None).unwrap();
    truss.set_group(beam, 1);
    truss.set_group(plank, group);
    truss.push_link(plank, 0.5, xy(0.0, -mass * speed));

    let mut environment = earth(0.0);
    environment.groups_collide = true;
    let mut hardest_impact = 0.0;
    for _ in 0..120 {
        truss.step(&Terrain::default(), &environment);
        for impact in truss.impacts().filter(|impact| impact.link == Some(beam)) {
            hardest_impact = math::max(hardest_impact, impact.speed);
        }
    }

    let height = truss.position(plank_ends[0]).y;
    let rests_on_beam = (height - 2.0 * environment.node_radius).abs() < 0.01;
    Fall { rests_on_beam, hardest_impact }
}

#[test]
fn a_falling_piece_lands_on_another_group_at_any_speed() {
    for speed in [0.0, 60.0] {
        let fall = throw_plank(2, speed);
        assert!(fall.rests_on_beam, "at {speed}");
        // Falling 1.8 m adds 36 to the square of its speed.
        assert_close(fall.hardest_impact, (speed * speed + 36.0).sqrt(), 0.4);
    }
}

#[test]
fn a_falling_piece_of_the_same_group_or_of_none_passes_through() {
    assert!(!throw_plank(1, 0.0).rests_on_beam);
    assert!(!throw_plank(0, 0.0).rests_on_beam);
}

/// The links within `radius` of `centre`, found by looking at every one.
fn links_near_by_brute_force(truss: &Truss, centre: Vec2, radius: f32) -> Vec<LinkId> {
    let near = truss.links().filter(|&link| {
        let [a, b] = truss.segment(link);
        math::distance_to_segment(a, b, centre) <= radius
    });
    near.collect()
}

/// The links that a sweep meets, found by looking at every one.
fn links_swept_by_brute_force(truss: &Truss, [from, to]: [Vec2; 2], radius: f32) -> Vec<LinkId> {
    let met = truss.links().filter(|&link| {
        let [a, b] = truss.ends(link);
        let start = from + (truss.velocity(a) + truss.velocity(b)) * (0.5 * TICK_SECONDS);
        math::sweep_capsule([start, to], truss.segment(link), radius).is_some()
    });
    met.collect()
}

/// The links that a sweep asks about when none of them is solid.
fn links_swept(truss: &Truss, path: [Vec2; 2], radius: f32) -> Vec<LinkId> {
    let mut met = Vec::new();
    truss.sweep(path, radius, |link| {
        met.push(link);
        false
    });
    met
}

#[test]
fn searches_find_what_looking_at_every_link_does_through_any_change() {
    let TowerScene { mut truss, nodes, terrain, .. } = Towers::new(3).build();
    let other_truss = Towers::new(4).build().truss;
    let random_point = |rng: &mut Rng| xy(rng.range(-15.0..40.0), rng.range(-5.0..65.0));

    let mut rng = Rng::new(2);
    let mut environment = earth(0.5);
    let mut hit_count = 0;
    for round in 0..600 {
        let link = pick(&mut rng, &all_links(&truss));
        let node = pick(&mut rng, &nodes[..200]);
        let from = random_point(&mut rng);
        let to = random_point(&mut rng);
        let radius = random_point(&mut rng).x.abs() / 10.0;

        match round % 5 {
            _ if round == 300 => truss.copy_from(&other_truss),
            0 => {
                // A step in which groups collide leaves boxes that the searches use.
                environment.groups_collide = rng.chance(0.5);
                truss.step(&terrain, &environment);
            }
            1 => truss.push_link(link, 0.5, (to - from) * 500.0),
            2 => truss.remove_link(link),
            _ => {
                let new = free_node(&mut truss, to.x, to.y);
                // The node may have all the links that it can.
                let _ = truss.add_link([node, new], Spring::new(1e3, 1.0), None);
            }
        }

        let near: Vec<LinkId> = truss.links_near(from, radius).map(|(link, _)| link).collect();
        assert_eq!(near, links_near_by_brute_force(&truss, from, radius), "round {round}");

        let path = [from, from.lerp(to, 0.1)];
        let swept = links_swept(&truss, path, 0.1);
        assert_eq!(swept, links_swept_by_brute_force(&truss, path, 0.1), "round {round}");
        hit_count += swept.len();
    }
    assert!(hit_count > 300);
}

#[test]
fn loads_push_as_pushes_before_the_step_do_and_last_one_tick() {
    let TowerScene { truss: mut pushed, terrain, .. } = Towers::new(2).build();
    let mut loaded = Truss::default();
    loaded.copy_from(&pushed);
    let links = all_links(&pushed);
    let [first, last] = [links[0], links[links.len() - 1]];
    let impulse = xy(900.0, 300.0);

    pushed.push_link(last, 0.25, impulse);
    pushed.step(&terrain, &earth(0.5));
    loaded.step_with_loads(&terrain, &earth(0.5), |loads| {
        loads.push_link(last, 0.25, impulse);
        loads.push_link(first, 0.5, Vec2::NAN);
    });
    assert!(loaded.velocity(loaded.ends(last)[0]).x > 0.01);
    assert_eq!(hash(&loaded), hash(&pushed));

    pushed.step(&terrain, &earth(0.5));
    loaded.step_with_loads(&terrain, &earth(0.5), |_| {});
    assert_eq!(hash(&loaded), hash(&pushed));
}
