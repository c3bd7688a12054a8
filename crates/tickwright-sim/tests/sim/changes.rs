//! What has not changed is neither copied nor hashed again, and what has always is.

use crate::*;
use std::cell::Cell;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};

thread_local! {
    static CLONES: Cell<u32> = const { Cell::new(0) };
    static HASHES: Cell<u32> = const { Cell::new(0) };
}

/// Counts how often it is cloned and serialised.
#[derive(Default, Deserialize)]
struct Counted(u32);

impl Clone for Counted {
    fn clone(&self) -> Self {
        CLONES.set(CLONES.get() + 1);
        Self(self.0)
    }
}

impl Serialize for Counted {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        HASHES.set(HASHES.get() + 1);
        serializer.serialize_newtype_struct("Counted", &self.0)
    }
}

#[test]
fn a_type_that_nothing_has_changed_is_not_copied_or_hashed_again() {
    let game = Match::with_rules(|rules| {
        rules.component::<Counted>("counted").component::<Health>("health");
        rules.resource::<Counted>("counted");
    });
    let mut world = game.world;
    let still = world.edit(|world| world.spawn((Counted(1),)));
    let mut copy = world.clone();
    world.hash();
    CLONES.set(0);
    HASHES.set(0);

    let passing = world.edit(|world| world.spawn((Health { points: 1 },)));
    world.edit(|world| world.despawn(passing));
    assert_eq!(world.query::<&Counted>().iter().count(), 1);
    copy.clone_from(&world);
    world.clone_from(&copy);
    world.hash();
    assert_eq!([CLONES.get(), HASHES.get()], [0, 0]);

    world.edit(|world| world.get_mut::<Counted>(still).unwrap().0 = 2);
    copy.clone_from(&world);
    world.hash();
    assert_eq!([CLONES.get(), HASHES.get()], [1, 1]);
}

/// Changes the world in one of the ways that there are.
fn change_at_random(world: &WorldMut, rng: &mut Rng) {
    let points = rng.below(1000);
    let first = world.query::<(Entity, &Place)>().iter().map(|(entity, _)| entity).next();
    let Some(entity) = first else {
        world.spawn((Place(Vec2::ZERO), Health { points }));
        return;
    };
    match rng.below(8) {
        0 => drop(world.spawn_all([(Place(Vec2::ONE), Health { points })])),
        1 => world.despawn(entity),
        2 => world.insert(entity, Health { points }),
        3 => world.remove::<Health>(entity),
        4 => world.get_mut::<Place>(entity).unwrap().0.x += 1.0,
        5 => world.resource_mut::<Log>().add(points),
        6 => {
            for health in &mut world.query::<&mut Health>() {
                health.points = points;
            }
        }
        _ => {
            // The insert is deferred, and a hash is taken before it is carried out.
            let _borrowed = world.query::<&Health>();
            world.insert(entity, Health { points });
            world.hash();
        }
    }
}

#[test]
fn copies_and_hashes_are_exact_through_any_changes() {
    let game = Match::of::<Churn>(0);
    let mut worlds = [game.world.clone(), game.world.clone(), game.world.clone()];
    let mut rng = Rng::new(1);
    for round in 0..400 {
        worlds.swap(0, rng.below(3) as usize);
        let [world, other, _] = &mut worlds;
        if rng.chance(0.5) {
            world.edit(|world| change_at_random(world, &mut rng));
        } else {
            world.clone_from(other);
            assert!(world.encode() == other.encode(), "round {round}");
        }

        if rng.chance(0.5) {
            let decoded = game.program.decode(world.content(), &world.encode()).unwrap();
            assert_eq!(world.hash(), decoded.hash(), "round {round}");
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Counter(AtomicU32);

impl Clone for Counter {
    fn clone(&self) -> Self {
        Self(self.0.load(Ordering::Relaxed).into())
    }
}

/// Serde does not show what this holds.
#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
struct Locked(Mutex<u32>);

impl Clone for Locked {
    fn clone(&self) -> Self {
        Self(Mutex::new(*self.0.lock().unwrap()))
    }
}

#[test]
fn a_change_through_a_shared_borrow_is_copied_and_hashed() {
    let game = Match::with_rules(|rules| {
        rules.component::<Counter>("counter").resource::<Locked>("locked");
    });
    let mut world = game.world;
    let entity = world.edit(|world| world.spawn((Counter(0.into()),)));
    let mut copy = world.clone();

    let first_hash = world.hash();
    world.get::<Counter>(entity).unwrap().0.store(1, Ordering::Relaxed);
    let second_hash = world.hash();
    *world.resource::<Locked>().0.lock().unwrap() = 1;
    assert_ne!(second_hash, first_hash);
    assert_ne!(world.hash(), second_hash);

    copy.clone_from(&world);
    assert!(copy.encode() == world.encode());
}
