use crate::{assert_close, ball, block, earth, floor, free_node, ground, hash, settle, xy};
use tickwright_physics::*;
use tickwright_sim::{Rng, State, Vec2, pack, unpack};

/// Two boxes that sleep on a fixed table, and one that sleeps on the floor.
struct Room {
    bodies: Bodies,
    table: BodyId,
    lower: BodyId,
    upper: BodyId,
    apart: BodyId,
}

impl Room {
    fn new() -> Self {
        let mut bodies = Bodies::default();
        let table = bodies.add(block(xy(0.0, 2.5), xy(4.0, 1.0), 1.0).fixed()).unwrap();
        let mut add_box = |x, y| bodies.add(block(xy(x, y), Vec2::ONE, 1.0)).unwrap();
        let lower = add_box(0.0, 3.5);
        let upper = add_box(0.0, 4.5);
        let apart = add_box(20.0, 0.5);

        settle(&mut bodies, 60);
        let asleep = hash(&bodies);
        settle(&mut bodies, 3);
        assert_eq!(hash(&bodies), asleep);
        Self { bodies, table, lower, upper, apart }
    }

    fn upper(&self) -> Vec2 {
        self.bodies.get(self.upper).unwrap().position
    }

    /// Where the upper box is two seconds after `disturb`, which must leave the one apart as it was.
    fn upper_after(disturb: impl Fn(&mut Self)) -> Vec2 {
        let mut room = Self::new();
        let apart = room.bodies.get(room.apart).cloned();
        disturb(&mut room);
        // A disturbance outlasts a save.
        room.bodies = unpack(&pack(&room.bodies)).unwrap();
        settle(&mut room.bodies, 120);
        assert_eq!(room.bodies.get(room.apart).cloned(), apart);
        room.upper()
    }
}

#[test]
fn bodies_that_sleep_keep_their_contacts_which_do_not_begin_again() {
    let Room { mut bodies, table, lower, upper, apart } = Room::new();
    let expected =
        [(apart, Thing::Ground), (table, Thing::Body(lower)), (lower, Thing::Body(upper))];
    for tick in 0..100 {
        if tick == 10 {
            bodies.push(upper, xy(0.0, 4.5), xy(1e-3, 0.0));
        }
        settle(&mut bodies, 1);
        assert!(bodies.contacts().iter().map(|contact| (contact.body, contact.other)).eq(expected));
        assert!(bodies.contacts().iter().all(|contact| !contact.began), "tick {tick}");
    }
}

#[test]
fn a_push_a_blow_or_a_joint_wakes_an_island() {
    let pushed = Room::upper_after(|room| room.bodies.push(room.lower, xy(0.0, 3.5), xy(4.0, 0.0)));
    assert!(pushed.distance(xy(0.0, 4.5)) > 0.03, "{pushed}");

    let shot = ball(xy(-3.0, 4.5), 0.2, 1.0).moving(xy(20.0, 0.0), 0.0);
    let struck = Room::upper_after(|room| _ = room.bodies.add(shot.clone()).unwrap());
    assert!(struck.x > 1.0, "{struck}");

    let hauled = Room::upper_after(|room| {
        let weight = room.bodies.add(ball(xy(4.0, 4.5), 0.2, 50.0)).unwrap();
        let rope = JointKind::Rope([room.upper(), xy(4.0, 4.5)], 4.0);
        room.bodies.join([room.upper, weight], rope, f32::INFINITY).unwrap();
    });
    assert!(hauled.x > 0.5, "{hauled}");
}

#[test]
fn what_loses_its_support_falls() {
    assert_close(Room::upper_after(|room| room.bodies.remove(room.lower)).y, 3.5, 0.02);
    assert_close(Room::upper_after(|room| room.bodies.remove(room.table)).y, 1.5, 0.02);
}

#[test]
fn a_fixed_body_that_is_added_across_a_sleeper_pushes_it_out() {
    let wedge = block(xy(-0.8, 4.6), xy(1.0, 0.5), 1.0).fixed();
    let moved = Room::upper_after(|room| _ = room.bodies.add(wedge.clone()).unwrap());
    assert!(moved.x > 0.18, "{moved}");
}

#[test]
fn other_ground_or_other_gravity_wakes_everything() {
    let lower_floor = ground(&[[-30.0, -1.0], [30.0, -1.0], [30.0, -5.0], [-30.0, -5.0]]);
    let mut upside_down = earth(2.0);
    upside_down.gravity = -upside_down.gravity;

    for (terrain, environment) in [(lower_floor, earth(2.0)), (floor(), upside_down)] {
        let Room { mut bodies, apart, .. } = Room::new();
        for _ in 0..60 {
            bodies.step(&terrain, &environment);
        }
        assert!((bodies.get(apart).unwrap().position.y - 0.5).abs() > 0.9);
    }
}

#[test]
fn a_falling_link_wakes_what_it_lands_on() {
    // Among few links and among many, since those are searched in different ways.
    for link_count in [1, 40] {
        let mut room = Room::new();
        let mut truss = Truss::default();
        for number in 0..link_count {
            let x = -0.3 - 10.0 * number as f32;
            let ends = [free_node(&mut truss, x, 7.0), free_node(&mut truss, x + 0.6, 7.0)];
            let link = truss.add_link(ends, Spring::new(1e4, 2.0), None).unwrap();
            truss.set_group(link, 1);
        }

        for _ in 0..90 {
            room.bodies.step_with(&mut truss, &floor(), &earth(2.0));
            truss.step(&floor(), &earth(2.0));
        }
        assert_close(truss.position(NodeId::at(0)).y, 5.1, 0.05);
    }
}

#[test]
fn nothing_sleeps_where_that_is_forbidden() {
    let mut environment = earth(2.0);
    environment.bodies_sleep = false;
    let Room { mut bodies, .. } = Room::new();
    for _ in 0..100 {
        let before = hash(&bodies);
        bodies.step(&floor(), &environment);
        assert_ne!(hash(&bodies), before);
    }
}

/// Now and then adds, removes, joins or pushes something. Most bodies sleep most of the time.
fn meddle(bodies: &mut Bodies, tick: u64) {
    let mut rng = Rng::new(tick);
    let ids: Vec<BodyId> = bodies.iter().map(|(id, _)| id).collect();
    let at = xy(rng.range(-28.0..28.0), rng.range(1.0..2.0));
    let is_clearing = tick % 600 >= 500;
    if ids.is_empty() || (!is_clearing && rng.chance(0.15)) {
        let body = block(at, xy(0.5, 0.5), 1.0);
        bodies.add(if rng.chance(0.1) { body.fixed() } else { body }).unwrap();
    } else if rng.chance(if is_clearing { 0.6 } else { 0.02 }) {
        bodies.remove(crate::pick(&mut rng, &ids));
    } else if rng.chance(0.03) {
        let ends = [crate::pick(&mut rng, &ids), crate::pick(&mut rng, &ids)];
        let rope = JointKind::Rope(ends.map(|id| bodies.get(id).unwrap().position), 60.0);
        assert_eq!(bodies.join(ends, rope, 100.0).is_ok(), ends[0] != ends[1]);
    } else if rng.chance(0.02) {
        bodies.explode(at, 2.0, 3.0);
    }
}

#[test]
fn copies_and_hashes_that_skip_what_rests_miss_no_change() {
    const KEPT: u64 = 7;
    let mut rolled_back = Bodies::default();
    let mut saves: [Bodies; KEPT as usize] = Default::default();
    // It remembers nothing but what is stored.
    let mut decoded = Bodies::default();

    for tick in 0..1300_u64 {
        let first_tick = if tick % 5 == 0 { tick.saturating_sub(KEPT - 1) } else { tick };
        if first_tick < tick {
            // A wrong prediction.
            meddle(&mut rolled_back, tick + 12_345);
            settle(&mut rolled_back, 1);
            rolled_back.copy_from(&saves[(first_tick % KEPT) as usize]);
        }
        for again in first_tick..=tick {
            saves[(again % KEPT) as usize].copy_from(&rolled_back);
            meddle(&mut rolled_back, again);
            settle(&mut rolled_back, 1);
        }

        meddle(&mut decoded, tick);
        decoded = postcard::from_bytes(&postcard::to_stdvec(&decoded).unwrap()).unwrap();
        settle(&mut decoded, 1);
        assert_eq!(hash(&rolled_back), hash(&decoded), "tick {tick}");
        assert_eq!(rolled_back.contacts(), decoded.contacts(), "tick {tick}");
    }
}
