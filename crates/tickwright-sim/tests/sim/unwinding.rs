//! A world whose game has panicked may be wrong, but using it is still safe.

use crate::*;
use std::cell::Cell;

thread_local!(static IS_ARMED: Cell<bool> = const { Cell::new(false) });

/// While it is armed, the next clone or drop panics.
#[derive(Serialize, Deserialize)]
struct Mine(u32);

impl Clone for Mine {
    fn clone(&self) -> Self {
        assert!(!IS_ARMED.take(), "it was cloned");
        Self(self.0)
    }
}

impl Drop for Mine {
    fn drop(&mut self) {
        assert!(!IS_ARMED.take(), "it was dropped");
    }
}

#[derive(Default)]
struct Minefield;

impl Game for Minefield {
    const NAME: &'static str = "minefield";
    type Input = ();
    type Command = ();

    fn rules(rules: &mut Rules<Self>) {
        rules.component::<Mine>("mine").component::<Health>("health").component::<Place>("place");
    }
}

#[test]
fn a_copy_that_panics_leaves_no_entity_without_its_value() {
    let mut empty = start::<Minefield>(0).1;
    let mut full = empty.clone();
    full.edit(|world| world.spawn_all((0..50).map(|number| (Mine(number),))));
    IS_ARMED.set(true);
    assert!(caught(|| empty.clone_from(&full)).is_err());
    assert_eq!(empty.query::<&Mine>().iter().count(), 0);

    empty.clone_from(&full);
    assert!(empty.query::<&Mine>().iter().map(|mine| mine.0).eq(0..50));
}

#[test]
fn a_batch_that_panics_leaves_no_value_to_a_later_entity() {
    let mut world = start::<Minefield>(0).1;
    let healths = (0..9).map(|points| {
        assert!(points < 5, "it ran out");
        (Health { points },)
    });
    assert!(caught(|| world.edit(|world| world.spawn_all(healths))).is_err());
    let entity = world.edit(|world| world.spawn((Health { points: 77 },)));
    assert_eq!(world.get::<Health>(entity).unwrap().points, 77);
}

#[test]
fn a_despawn_that_panics_never_leads_to_two_references_to_one_value() {
    let mut world = start::<Minefield>(0).1;
    let doomed = world.edit(|world| world.spawn((Mine(0), Health { points: 1 })));
    IS_ARMED.set(true);
    assert!(caught(|| world.edit(|world| world.despawn(doomed))).is_err());

    // Its index is handed out again, while its `Health` is still there.
    let successor = (Health { points: 2 }, Place(Vec2::ZERO));
    let refusal = caught(|| _ = world.edit(|world| world.spawn_all([successor])));
    world.edit(|world| {
        let mut query = world.query::<(&Health, &mut Place)>();
        assert!(query.iter().count() <= 1);
    });
    assert_eq!(refusal.unwrap_err(), "an earlier panic left this world half changed");
}
