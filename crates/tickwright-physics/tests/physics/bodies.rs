use crate::{
    assert_close, ball, block, earth, floor, free_node, hash, pick, pinned_node, settle, xy,
};
use tickwright_physics::*;
use tickwright_sim::{Rng, State, Value, Vec2, pack, unpack};

/// The hash of a [`pile`]'s bodies, in every build profile and on every platform.
const GOLDEN_PILE: u64 = 4_186_532_627_939_029_393;

#[test]
fn bodies_that_cannot_exist_are_refused() {
    let line = Collider::new(Form::Polygon(vec![Vec2::ZERO, Vec2::X, 2.0 * Vec2::X]), 1.0);
    let invalid_bodies = [
        ball(Vec2::NAN, 1.0, 1.0),
        ball(Vec2::ZERO, 0.0, 1.0),
        ball(Vec2::ZERO, 1.0, 0.0),
        Body::new(Vec2::ZERO, []),
        Body::new(Vec2::ZERO, [line]),
    ];

    let mut bodies = Bodies::default();
    for body in invalid_bodies {
        assert!(matches!(bodies.add(body), Err(Error::OutOfRange(_))));
    }
}

#[test]
fn a_landing_is_reported_once_with_its_speed() {
    let mut bodies = Bodies::default();
    let body = bodies.add(ball(xy(3.0, 5.5), 0.5, 2.0)).unwrap();

    let mut new_contacts = Vec::new();
    for _ in 0..200 {
        bodies.step(&floor(), &earth(0.0));
        new_contacts.extend(bodies.contacts().iter().filter(|contact| contact.began).copied());
    }

    let [landing] = new_contacts[..] else { panic!("{new_contacts:?}") };
    assert_eq!(landing.body, body);
    assert_eq!(landing.other, Thing::Ground);
    assert_close(landing.speed, 10.0, 0.3);
    assert!(landing.normal.y > 0.99, "{landing:?}");
    assert!(landing.point.distance(xy(3.0, 0.0)) < 0.2, "{landing:?}");
}

#[test]
fn a_bullet_meets_a_thin_loose_plate_that_it_would_cross_in_a_tick() {
    for offset in 0..10 {
        let mut bodies = Bodies::default();
        let plate = bodies.add(block(xy(0.0, 10.0), xy(0.05, 4.0), 50.0)).unwrap();
        let start = xy(-10.0 - 0.15 * offset as f32, 10.0);
        let shot = bodies.add(ball(start, 0.03, 0.1).moving(xy(95.0, 0.0), 0.0).bullet()).unwrap();

        for _ in 0..20 {
            bodies.step(&floor(), &earth(0.0));
        }

        let plate = bodies.get(plate).unwrap();
        let shot = bodies.get(shot).unwrap();
        assert!(shot.position.x < plate.position.x, "the shot from {start} went through");
        assert!(plate.velocity.x > 0.15, "the shot from {start} did not push the plate");
    }
}

#[test]
fn an_explosion_throws_what_is_near_harder_and_spares_what_is_not() {
    let mut bodies = Bodies::default();
    let near = bodies.add(ball(xy(-1.5, 9.0), 0.5, 2.0)).unwrap();
    let far = bodies.add(ball(xy(3.5, 9.0), 0.5, 2.0)).unwrap();
    let beyond = bodies.add(ball(xy(6.0, 9.0), 0.5, 2.0)).unwrap();

    bodies.explode(xy(0.0, 9.0), 4.0, 8.0);

    assert_eq!(bodies.get(near).unwrap().velocity.x, -3.0);
    assert_eq!(bodies.get(far).unwrap().velocity.x, 1.0);
    assert_eq!(bodies.get(beyond).unwrap().velocity.x, 0.0);
}

/// A bridge, which is a damped deck on springy legs at a height of 2, and bodies to drop on it.
struct Bridge {
    truss: Truss,
    deck: LinkId,
    bodies: Bodies,
    terrain: Terrain,
}

impl Bridge {
    fn new(deck_group: u16) -> Self {
        let mut truss = Truss::default();
        let left_foot = pinned_node(&mut truss, -2.0, 0.0);
        let left = free_node(&mut truss, -1.0, 2.0);
        let right = free_node(&mut truss, 1.0, 2.0);
        let right_foot = pinned_node(&mut truss, 2.0, 0.0);

        let spring = Spring::new(2e4, 20.0).damped(3e2);
        let deck = truss.add_link([left, right], spring, None).unwrap();
        for leg in [[left_foot, left], [right, right_foot], [left_foot, right], [left, right_foot]]
        {
            truss.add_link(leg, spring, None).unwrap();
        }
        truss.set_group(deck, deck_group);
        Self { truss, deck, bodies: Bodies::default(), terrain: floor() }
    }

    fn run(&mut self, environment: &Environment, ticks: u32) {
        for _ in 0..ticks {
            self.bodies.step_with(&mut self.truss, &self.terrain, environment);
            self.truss.step(&self.terrain, environment);
        }
    }

    /// The weight that the legs hold up.
    fn load(&self) -> f32 {
        let mut load = 0.0;
        for leg in self.truss.links().filter(|&link| link != self.deck) {
            let [a, b] = self.truss.segment(leg);
            load -= self.truss.force(leg) * (b - a).normalize().y.abs();
        }
        load
    }
}

/// What became of a box that was dropped on a [`Bridge`].
struct Landing {
    height: f32,
    added_load: f32,
}

/// Drops a box that weighs 300 N and is half a metre across.
fn drop_box(mut bridge: Bridge, height: f32) -> Landing {
    bridge.run(&earth(0.5), 200);
    let own_load = bridge.load();

    let body = bridge.bodies.add(block(xy(0.0, height), xy(0.5, 0.5), 30.0)).unwrap();
    bridge.run(&earth(0.5), 300);
    Landing {
        height: bridge.bodies.get(body).unwrap().position.y,
        added_load: bridge.load() - own_load,
    }
}

#[test]
fn a_body_rests_on_a_link_and_loads_it() {
    let landing = drop_box(Bridge::new(1), 3.0);
    assert_close(landing.height, 2.35, 0.05);
    assert_close(landing.added_load, 300.0, 30.0);
}

#[test]
fn a_body_falls_through_a_link_that_has_no_group() {
    let landing = drop_box(Bridge::new(0), 3.0);
    assert_close(landing.height, 0.25, 0.05);
    assert_close(landing.added_load, 0.0, 30.0);
}

#[test]
fn a_body_falls_through_a_link_that_it_was_added_across() {
    let landing = drop_box(Bridge::new(1), 2.1);
    assert_close(landing.height, 0.25, 0.05);
    assert_close(landing.added_load, 0.0, 30.0);
}

#[test]
fn a_body_and_a_loose_link_share_their_momentum() {
    let mut truss = Truss::default();
    let lower = free_node(&mut truss, 0.0, -1.0);
    let upper = free_node(&mut truss, 0.0, 1.0);
    let link = truss.add_link([lower, upper], Spring::new(2e5, 10.0), None).unwrap();
    truss.set_group(link, 1);

    // The ball strikes the link above its middle.
    let mass = 5.0;
    let speed = 6.0;
    let mut bodies = Bodies::default();
    let body = bodies.add(ball(xy(-2.0, 0.5), 0.2, mass).moving(xy(speed, 0.0), 0.0)).unwrap();
    let weightless = Environment::new(Vec2::ZERO, 0.1);
    for _ in 0..40 {
        bodies.step_with(&mut truss, &Terrain::default(), &weightless);
        truss.step(&Terrain::default(), &weightless);
    }

    let lower_momentum = truss.velocity(lower).x * truss.mass(lower);
    let upper_momentum = truss.velocity(upper).x * truss.mass(upper);
    let ball_momentum = bodies.get(body).unwrap().velocity.x * mass;
    assert!(upper_momentum > 10.0);
    assert!(upper_momentum > lower_momentum);
    assert_close(lower_momentum + upper_momentum + ball_momentum, mass * speed, 0.1);
}

#[test]
fn rays_and_areas_find_ground_links_and_bodies() {
    let Bridge { truss, deck, mut bodies, terrain } = Bridge::new(1);
    let deck = Thing::Link(deck);
    let body = Thing::Body(bodies.add(ball(xy(0.0, 5.0), 1.0, 1.0)).unwrap());
    let space = Space::new(&terrain).with_truss(&truss).with_bodies(&bodies);

    let assert_hits_top = |hit: Option<Hit>, thing: Thing, height: f32| {
        let hit = hit.unwrap();
        assert_eq!(hit.thing, thing);
        assert_eq!(hit.point.round(), xy(0.0, height), "{thing:?}");
        assert_eq!(hit.normal.round(), Vec2::Y, "{thing:?}");
    };
    let downwards = [xy(0.0, 9.0), xy(0.0, -1.0)];
    assert_hits_top(space.cast(downwards, |_| true), body, 6.0);
    assert_hits_top(space.cast(downwards, |thing| thing != body), deck, 2.0);
    assert_hits_top(space.cast(downwards, |thing| thing == Thing::Ground), Thing::Ground, 0.0);

    assert!(space.can_see(xy(-5.0, 3.0), xy(5.0, 3.0), |_| true));
    assert!(!space.can_see(xy(-5.0, 5.0), xy(5.0, 5.0), |_| true));

    let near: Vec<_> = space.near(xy(0.0, 3.0), 1.1).collect();
    assert_eq!(near, [(deck, xy(0.0, 2.0)), (body, xy(0.0, 4.0))]);
}

/// Throws the next body of a pile downwards. Now and then it is joined to the one before.
fn throw_body(bodies: &mut Bodies, tick: u32, rng: &mut Rng) {
    let form = match bodies.iter().count() % 4 {
        0 => Form::Circle(Vec2::ZERO, 0.3),
        1 => Form::Box(Vec2::ZERO, xy(0.7, 0.4)),
        2 => Form::Capsule([xy(-0.3, 0.0), xy(0.3, 0.0)], 0.2),
        _ => Form::Polygon(vec![xy(-0.4, 0.0), xy(0.4, 0.0), xy(0.0, 0.6)]),
    };
    let previous = bodies.iter().last().map(|(id, _)| id);
    let position = xy(rng.range(-1.5..1.5), 7.0);
    let body = Body::new(position, [Collider::new(form, 4.0)]).moving(Vec2::NEG_Y * 8.0, 1.0);
    let new = bodies.add(body).unwrap();

    if tick.is_multiple_of(30)
        && let Some(previous) = previous
    {
        let kind = if tick.is_multiple_of(60) {
            JointKind::Rope([position, bodies.get(previous).unwrap().position], 1.5)
        } else {
            JointKind::Hinge(position)
        };
        bodies.join([new, previous], kind, 3000.0).unwrap();
    }
}

/// Bodies of every form rain on a bridge, some on ropes, and are blown about and removed.
fn pile(between_ticks: impl FnMut(&mut Bodies)) -> Bridge {
    pile_on(VectorPath::Best, between_ticks)
}

fn pile_on(path: VectorPath, mut between_ticks: impl FnMut(&mut Bodies)) -> Bridge {
    let mut environment = earth(0.3);
    environment.path = path;
    let mut bridge = Bridge::new(1);
    let mut rng = Rng::new(3);
    let mut contact_count = 0;
    for tick in 0..700_u32 {
        if tick < 300 && tick.is_multiple_of(6) {
            throw_body(&mut bridge.bodies, tick, &mut rng);
        } else if tick.is_multiple_of(97) {
            let ids: Vec<BodyId> = bridge.bodies.iter().map(|(id, _)| id).collect();
            bridge.bodies.remove(pick(&mut rng, &ids));
            bridge.bodies.explode(xy(rng.range(-3.0..3.0), 0.0), 2.0, 20.0);
        }
        bridge.run(&environment, 1);
        contact_count += bridge.bodies.contacts().len();
        between_ticks(&mut bridge.bodies);
    }

    assert!(contact_count > 10_000, "{contact_count}");
    for (id, body) in bridge.bodies.iter() {
        assert!(body.position.y > -0.1, "{id:?} fell through the floor");
    }
    bridge
}

#[test]
fn a_pile_restored_from_bytes_or_from_a_copy_at_every_tick_goes_on_identically() {
    let plain = pile(|_| {});
    assert_eq!(hash(&plain.bodies), GOLDEN_PILE);

    let restored = pile(|bodies| *bodies = unpack(&pack(bodies)).unwrap());
    assert_eq!(hash(&restored.bodies), hash(&plain.bodies));
    assert_eq!(hash(&restored.truss), hash(&plain.truss));

    let mut spare = Bodies::default();
    let copied = pile(|bodies| {
        spare.copy_from(bodies);
        std::mem::swap(bodies, &mut spare);
    });
    assert_eq!(hash(&copied.bodies), hash(&plain.bodies));
    assert_eq!(hash(&copied.truss), hash(&plain.truss));
}

#[test]
fn a_pile_is_the_same_on_each_vector_path() {
    assert_eq!(hash(&pile_on(VectorPath::Portable, |_| {}).bodies), GOLDEN_PILE);
}

/// Of stored bodies, the name of the layout of what the solver remembers, and then its bytes.
fn solver_memory(stored: &mut Value) -> &mut [Value] {
    let (_, exact) = &mut stored.as_map_mut().unwrap()[1];
    exact.as_array_mut().unwrap()
}

#[test]
fn without_what_its_solver_remembered_a_pile_stays_put_and_no_contact_begins_again() {
    let mut bodies = pile(|_| {}).bodies;
    settle(&mut bodies, 400);
    let mut stored = Value::serialized(&bodies).unwrap();

    solver_memory(&mut stored)[1].as_bytes_mut().unwrap().truncate(500);
    let error = unpack::<Bodies>(&pack(&stored)).err().unwrap();
    assert_eq!(error.to_string(), "what the solver remembers of the bodies is damaged");

    // Under the name of another layout, the bytes are not read at all.
    solver_memory(&mut stored)[0] = "rapier 0.36.1, 1".into();
    let mut rebuilt: Bodies = unpack(&pack(&stored)).unwrap();
    assert!(rebuilt.iter().eq(bodies.iter()) && rebuilt.joints().eq(bodies.joints()));

    settle(&mut rebuilt, 1);
    let touched = |new: &&Contact| {
        bodies.contacts().iter().any(|old| (old.body, old.other) == (new.body, new.other))
    };
    let lasting: Vec<_> = rebuilt.contacts().iter().filter(touched).collect();
    assert!(lasting.len() > 30 && lasting.iter().all(|contact| !contact.began));

    settle(&mut rebuilt, 60);
    for (id, body) in rebuilt.iter() {
        let moved = body.position.distance(bodies.get(id).unwrap().position);
        assert!(moved < 0.1, "{id:?} moved by {moved}");
    }
}

#[test]
fn a_damaged_memory_is_refused_or_else_is_stepped_and_stored_again() {
    let mut bodies = pile(|_| {}).bodies;
    settle(&mut bodies, 400);
    bodies.explode(xy(3.0, 0.0), 1.0, 5.0);
    settle(&mut bodies, 1);
    let stored = Value::serialized(&bodies).unwrap();

    let mut rng = Rng::new(1);
    let mut accepted = 0;
    for _ in 0..300 {
        let mut damaged = stored.clone();
        let bytes = solver_memory(&mut damaged)[1].as_bytes_mut().unwrap();
        // The bodies' activities come first.
        let end = pick(&mut rng, &[100, bytes.len() as u32]);
        bytes[rng.below(end) as usize] ^= 1 << rng.below(8);

        if let Ok(mut bodies) = damaged.deserialized::<Bodies>() {
            accepted += 1;
            settle(&mut bodies, 9);
            assert!(!bodies.contacts().is_empty());
            unpack::<Bodies>(&pack(&bodies)).unwrap();
        }
    }
    assert!((50..290).contains(&accepted), "{accepted}");
}
