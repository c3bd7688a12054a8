//! A world whose game has panicked may be wrong, but using it is still safe.

use crate::*;
use std::cell::Cell;

thread_local!(static IS_ARMED: Cell<bool> = const { Cell::new(false) });

/// Once [`IS_ARMED`] is set, the next clone or drop of one of these panics.
#[derive(Serialize, Deserialize)]
struct Fragile {
    number: u32,
}

impl Clone for Fragile {
    fn clone(&self) -> Self {
        assert!(!IS_ARMED.take(), "it was cloned");
        Self { number: self.number }
    }
}

impl Drop for Fragile {
    fn drop(&mut self) {
        assert!(!IS_ARMED.take(), "it was dropped");
    }
}

fn fragile_world() -> World {
    let game = Match::with_rules(|rules| {
        rules.component::<Fragile>("fragile");
        rules.component::<Health>("health");
        rules.component::<Place>("place");
    });
    game.world
}

#[test]
fn a_copy_that_panics_leaves_no_entity_without_its_value() {
    let mut copy = fragile_world();
    let mut original = copy.clone();
    original.edit(|world| world.spawn_all((0..50).map(|number| (Fragile { number },))));

    IS_ARMED.set(true);
    assert!(catch_panic(|| copy.clone_from(&original)).is_err());
    assert_eq!(copy.query::<&Fragile>().iter().count(), 0);

    copy.clone_from(&original);
    assert!(copy.query::<&Fragile>().iter().map(|fragile| fragile.number).eq(0..50));
}

#[test]
fn a_batch_that_panics_leaves_no_value_to_a_later_entity() {
    let mut world = fragile_world();
    let healths = (0..9).map(|points| {
        assert!(points < 5, "it ran out");
        (Health { points },)
    });
    assert!(catch_panic(|| world.edit(|world| world.spawn_all(healths))).is_err());

    let entity = world.edit(|world| world.spawn((Health { points: 77 },)));
    assert_eq!(world.get::<Health>(entity).unwrap().points, 77);
}

#[test]
fn a_despawn_that_panics_never_leads_to_two_references_to_one_value() {
    let mut world = fragile_world();
    let entity = world.edit(|world| world.spawn((Fragile { number: 0 }, Health { points: 1 })));
    IS_ARMED.set(true);
    assert!(catch_panic(|| world.edit(|world| world.despawn(entity))).is_err());

    // Its index is allocated again, while its `Health` is still there.
    let successor = (Health { points: 2 }, Place(Vec2::ZERO));
    let spawned = catch_panic(|| world.edit(|world| world.spawn_all([successor])));
    world.edit(|world| {
        let mut query = world.query::<(&Health, &mut Place)>();
        assert!(query.iter().count() <= 1);
    });
    assert_eq!(spawned.unwrap_err(), "an earlier panic left this world half changed");
}
