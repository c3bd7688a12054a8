use crate::{earth, ground, hash, node};
use tickwright_physics::*;
use tickwright_sim::{Rng, State, Value, Vec2, pack, unpack};

fn at(x: f32, y: f32) -> Vec2 {
    Vec2::new(x, y)
}

fn block(place: Vec2, size: Vec2, mass: f32) -> Body {
    Body::new(place, [Collider::new(Form::Box(Vec2::ZERO, size), mass)])
}

fn ball(place: Vec2, radius: f32, mass: f32) -> Body {
    Body::new(place, [Collider::new(Form::Circle(Vec2::ZERO, radius), mass)])
}

fn floor() -> Terrain {
    ground(&[[-30.0, 0.0], [30.0, 0.0], [30.0, -5.0], [-30.0, -5.0]])
}

fn settle(bodies: &mut Bodies, ticks: u32) {
    (0..ticks).for_each(|_| bodies.step(&floor(), &earth(2.0)));
}

/// A slanted plank that weighs 100 N, held at its upper end, where its rows are not orthogonal.
fn hung(kind: impl Fn(Vec2) -> JointKind, strength: f32) -> (Bodies, [BodyId; 2], JointId) {
    let mut bodies = Bodies::default();
    let top = at(0.0, 10.0);
    let slant = at(0.6, -0.8);
    let post =
        bodies.add(ball(top + at(0.0, 2.0), 0.05, 1.0).fixed().facing(at(0.8, 0.6))).unwrap();
    let plank = bodies.add(block(top + slant, at(2.0, 0.2), 10.0).facing(slant)).unwrap();
    let joint = bodies.join([post, plank], kind(top), strength).unwrap();
    (bodies, [post, plank], joint)
}

const KINDS: [fn(Vec2) -> JointKind; 6] = [
    JointKind::Hinge,
    JointKind::Weld,
    |top| JointKind::Slider(top, Vec2::new(1.0, -1.0), [0.0, 0.2]),
    |top| JointKind::Rope([top + Vec2::Y, top], 1.2),
    |top| JointKind::Distance([top + Vec2::Y, top]),
    |top| JointKind::Slider(top, Vec2::X, [-1.0, 1.0]),
];

#[test]
fn each_kind_of_joint_reports_the_weight_that_it_bears_and_breaks_under_it() {
    for (number, kind) in KINDS.into_iter().enumerate() {
        let (mut bodies, _, joint) = hung(kind, f32::INFINITY);
        settle(&mut bodies, 600);
        let force = bodies.joint(joint).unwrap().force;
        assert!((force - 100.0).abs() < 1.0, "kind {number} bears {force}");

        let (mut bodies, [_, plank], joint) = hung(kind, 90.0);
        let mut broken = Vec::new();
        for _ in 0..600 {
            settle(&mut bodies, 1);
            broken.extend(bodies.broken().iter().map(|(id, _)| *id));
        }
        assert_eq!((broken, bodies.joints().count()), (vec![joint], 0), "kind {number}");
        assert!(bodies.get(plank).unwrap().position.y < 1.1);
    }
}

#[test]
fn a_distance_joint_pushes_and_a_rope_does_not() {
    let ends = [at(0.0, 5.0), at(0.0, 7.0)];
    for (kind, height) in [(JointKind::Distance(ends), 7.0), (JointKind::Rope(ends, 2.0), 5.2)] {
        let mut bodies = Bodies::default();
        let pair = [ball(ends[0], 0.1, 1.0).fixed(), ball(ends[1], 0.1, 1.0)]
            .map(|it| bodies.add(it).unwrap());
        bodies.join(pair, kind, f32::INFINITY).unwrap();
        settle(&mut bodies, 90);
        assert!((bodies.get(pair[1]).unwrap().position.y - height).abs() < 0.02, "{kind:?}");
    }
}

#[test]
fn joints_go_with_their_body_and_nonsense_is_refused() {
    let (mut bodies, [post, plank], joint) = hung(JointKind::Weld, 1e9);
    bodies.remove(post);
    settle(&mut bodies, 10);
    assert!(bodies.joint(joint).is_none() && bodies.get(plank).unwrap().velocity.y < -1.0);
    assert_eq!(bodies.join([post, plank], JointKind::Weld(Vec2::ZERO), 1.0), Err(Error::BadBodies));
    let line = Collider::new(Form::Polygon(vec![Vec2::ZERO, Vec2::X, 2.0 * Vec2::X]), 1.0);
    for wrong in [
        ball(Vec2::NAN, 1.0, 1.0),
        ball(Vec2::ZERO, 0.0, 1.0),
        ball(Vec2::ZERO, 1.0, 0.0),
        Body::new(Vec2::ZERO, []),
        Body::new(Vec2::ZERO, [line]),
    ] {
        assert!(matches!(bodies.add(wrong), Err(Error::OutOfRange(_))));
    }
}

#[test]
fn a_landing_is_reported_once_with_its_speed() {
    let mut bodies = Bodies::default();
    let mut began = Vec::new();
    let body = bodies.add(ball(at(3.0, 5.5), 0.5, 2.0)).unwrap();
    for _ in 0..200 {
        bodies.step(&floor(), &earth(0.0));
        began.extend(bodies.contacts().iter().filter(|contact| contact.began).copied());
    }
    let [landing] = began[..] else { panic!("{began:?}") };
    assert_eq!((landing.body, landing.other), (body, Thing::Ground));
    assert!((landing.speed - 10.0).abs() < 0.3 && landing.normal.y > 0.99, "{landing:?}");
    assert!(landing.point.distance(at(3.0, 0.0)) < 0.2);
}

#[test]
fn a_bullet_meets_a_thin_loose_plate_that_it_would_cross_in_a_tick() {
    for offset in 0..10 {
        let mut bodies = Bodies::default();
        let plate = bodies.add(block(at(0.0, 10.0), at(0.05, 4.0), 50.0)).unwrap();
        let start = at(-10.0 - 0.15 * offset as f32, 10.0);
        let shot = bodies.add(ball(start, 0.03, 0.1).moving(at(95.0, 0.0), 0.0).bullet()).unwrap();
        (0..20).for_each(|_| bodies.step(&floor(), &earth(0.0)));
        let [plate, shot] = [plate, shot].map(|id| bodies.get(id).unwrap());
        assert!(shot.position.x < plate.position.x && plate.velocity.x > 0.15);
    }
}

#[test]
fn an_explosion_throws_what_is_near_harder_and_spares_what_is_not() {
    let mut bodies = Bodies::default();
    let ids = [-1.5, 3.5, 6.0].map(|x| bodies.add(ball(at(x, 9.0), 0.5, 2.0)).unwrap());
    bodies.explode(at(0.0, 9.0), 4.0, 8.0);
    assert_eq!(ids.map(|id| bodies.get(id).unwrap().velocity.x), [-3.0, 1.0, 0.0]);
}

/// A damped beam between two springy posts, at a height of 2.
fn bridge(group: u16) -> (Truss, LinkId) {
    let mut truss = Truss::default();
    let [a, b, c, d] = [(-2.0, 0.0), (-1.0, 2.0), (1.0, 2.0), (2.0, 0.0)]
        .map(|(x, y)| node(&mut truss, x, y, y == 0.0));
    let links = [[b, c], [a, b], [c, d], [a, c], [b, d]]
        .map(|ends| truss.add_link(ends, Spring::new(2e4, 20.0).damped(3e2), None).unwrap());
    truss.set_group(links[0], group);
    (truss, links[0])
}

fn run_both(
    bodies: &mut Bodies,
    truss: &mut Truss,
    terrain: &Terrain,
    environment: &Environment,
    ticks: u32,
) {
    for _ in 0..ticks {
        bodies.step_with(truss, terrain, environment);
        truss.step(terrain, environment);
    }
}

#[test]
fn a_body_rests_on_a_link_and_loads_it_unless_the_link_has_no_group_or_began_inside_it() {
    let lean = |truss: &Truss| {
        truss
            .links()
            .skip(1)
            .map(|link| {
                let [a, b] = truss.segment(link);
                -truss.force(link) * (b - a).normalize().y.abs()
            })
            .sum::<f32>()
    };
    for (group, from, height, load) in
        [(1, 3.0, 2.35, 300.0), (0, 3.0, 0.25, 0.0), (1, 2.1, 0.25, 0.0)]
    {
        let (mut truss, _) = bridge(group);
        let mut bodies = Bodies::default();
        run_both(&mut bodies, &mut truss, &floor(), &earth(0.5), 200);
        let empty = lean(&truss);
        let body = bodies.add(block(at(0.0, from), at(0.5, 0.5), 30.0)).unwrap();
        run_both(&mut bodies, &mut truss, &floor(), &earth(0.5), 300);
        let rest = bodies.get(body).unwrap().position.y;
        let borne = lean(&truss) - empty;
        assert!((rest - height).abs() < 0.05 && (borne - load).abs() < 30.0, "{rest} and {borne}");
    }
}

#[test]
fn a_body_and_a_loose_link_share_their_momentum() {
    let mut truss = Truss::default();
    let mut bodies = Bodies::default();
    let ends = [-1.0, 1.0].map(|y| node(&mut truss, 0.0, y, false));
    let link = truss.add_link(ends, Spring::new(2e5, 10.0), None).unwrap();
    truss.set_group(link, 1);
    let body = bodies.add(ball(at(-2.0, 0.5), 0.2, 5.0).moving(at(6.0, 0.0), 0.0)).unwrap();
    run_both(&mut bodies, &mut truss, &Terrain::default(), &Environment::new(Vec2::ZERO, 0.1), 40);
    let [low, high] = ends.map(|end| truss.velocity(end).x * truss.mass(end));
    assert!(high > 10.0 && high > low);
    assert!((low + high + 5.0 * bodies.get(body).unwrap().velocity.x - 30.0).abs() < 0.1);
}

#[test]
fn rays_and_areas_find_ground_links_and_bodies() {
    let (truss, deck) = bridge(1);
    let mut bodies = Bodies::default();
    let terrain = floor();
    let body = bodies.add(ball(at(0.0, 5.0), 1.0, 1.0)).unwrap();
    let space = Space::new(&terrain).with_truss(&truss).with_bodies(&bodies);
    let down = [at(0.0, 9.0), at(0.0, -1.0)];
    let first = |solid: &dyn Fn(Thing) -> bool| {
        space.cast(down, solid).map(|hit| (hit.thing, hit.point.round(), hit.normal.round()))
    };
    assert_eq!(first(&|_| true), Some((Thing::Body(body), at(0.0, 6.0), Vec2::Y)));
    assert_eq!(
        first(&|it| it != Thing::Body(body)),
        Some((Thing::Link(deck), at(0.0, 2.0), Vec2::Y))
    );
    assert_eq!(first(&|it| it == Thing::Ground), Some((Thing::Ground, Vec2::ZERO, Vec2::Y)));
    assert!(
        space.can_see(at(-5.0, 3.0), at(5.0, 3.0), |_| true)
            && !space.can_see(at(-5.0, 5.0), at(5.0, 5.0), |_| true)
    );
    let near: Vec<_> = space.near(at(0.0, 3.0), 1.1).collect();
    assert_eq!(near, [(Thing::Link(deck), at(0.0, 2.0)), (Thing::Body(body), at(0.0, 4.0))]);
}

/// Bodies of every form rain on a bridge, some on ropes, and are blown about and removed.
fn pile(mut between_ticks: impl FnMut(&mut Bodies)) -> (Bodies, u64) {
    let (mut truss, _) = bridge(1);
    let mut bodies = Bodies::default();
    let mut rng = Rng::new(3);
    let terrain = floor();
    let forms = [
        Form::Circle(Vec2::ZERO, 0.3),
        Form::Box(Vec2::ZERO, at(0.7, 0.4)),
        Form::Capsule([at(-0.3, 0.0), at(0.3, 0.0)], 0.2),
        Form::Polygon(vec![at(-0.4, 0.0), at(0.4, 0.0), at(0.0, 0.6)]),
    ];
    let mut contacts = 0;
    for tick in 0..700 {
        let ids: Vec<BodyId> = bodies.iter().map(|(id, _)| id).collect();
        if tick < 300 && tick % 6 == 0 {
            let place = at(rng.range(-1.5..1.5), 7.0);
            let form = forms[ids.len() % 4].clone();
            let new = bodies
                .add(Body::new(place, [Collider::new(form, 4.0)]).moving(Vec2::NEG_Y * 8.0, 1.0))
                .unwrap();
            if let Some(&last) = ids.last().filter(|_| tick % 30 == 0) {
                let ends = [place, bodies.get(last).unwrap().position];
                let kind = if tick % 60 == 0 {
                    JointKind::Rope(ends, 1.5)
                } else {
                    JointKind::Hinge(place)
                };
                bodies.join([new, last], kind, 3000.0).unwrap();
            }
        } else if tick % 97 == 0 {
            bodies.remove(ids[rng.below(ids.len() as u32) as usize]);
            bodies.explode(at(rng.range(-3.0..3.0), 0.0), 2.0, 20.0);
        }
        run_both(&mut bodies, &mut truss, &terrain, &earth(0.3), 1);
        contacts += bodies.contacts().len();
        between_ticks(&mut bodies);
    }
    assert!(
        contacts > 10_000 && bodies.iter().all(|(_, body)| body.position.y > -0.1),
        "{contacts}"
    );
    (bodies, hash(&truss))
}

#[test]
fn a_pile_restored_from_bytes_or_from_a_copy_at_every_tick_goes_on_identically() {
    let hashes = |(bodies, truss): (Bodies, u64)| (hash(&bodies), truss);
    let plain = hashes(pile(|_| {}));
    let mut spare = Bodies::default();
    assert_eq!(hashes(pile(|bodies| *bodies = unpack(&pack(bodies)).unwrap())), plain);
    let copied = pile(|bodies| {
        spare.copy_from(bodies);
        std::mem::swap(bodies, &mut spare);
    });
    assert_eq!(hashes(copied), plain);
    // In every build profile and on every platform.
    assert_eq!(plain.0, 1_645_225_589_107_073_561);
}

#[test]
fn without_its_own_version_of_rapier_a_pile_is_built_anew_and_stays_put() {
    let (mut bodies, _) = pile(|_| {});
    settle(&mut bodies, 400);
    let stored = |layout: Option<&str>, length: usize| {
        let mut value = Value::serialized(&bodies).unwrap();
        let exact = value.as_map_mut().unwrap()[1].1.as_array_mut().unwrap();
        layout.into_iter().for_each(|layout| exact[0] = layout.into());
        exact[1].as_bytes_mut().unwrap().truncate(length);
        unpack::<Bodies>(&pack(&value))
    };
    assert_eq!(stored(None, 500).err().unwrap(), "Rapier's state is damaged");
    let mut rebuilt = stored(Some("rapier 9"), 500).unwrap();
    assert_eq!(hash(&rebuilt), hash(&bodies));
    settle(&mut rebuilt, 60);
    assert!(
        rebuilt.iter().zip(bodies.iter()).all(|(a, b)| a.1.position.distance(b.1.position) < 0.1)
    );
}
