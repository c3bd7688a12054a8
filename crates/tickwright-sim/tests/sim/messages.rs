//! What a game's programmer is told of a mistake.

use crate::*;

#[test]
fn the_worlds_random_numbers_can_be_drawn_twice_in_one_expression() {
    let seed = 5;
    let mut world = Match::of::<Churn>(seed).world;
    let mut expected = Rng::new(seed);
    world.edit(|world| {
        let at = Vec2::new(world.rng().unit(), world.rng().unit());
        assert_eq!(at, Vec2::new(expected.unit(), expected.unit()));

        let mut kept = world.rng();
        let drawn = [kept.bits(), world.rng().bits(), Rng::bits(&mut kept), kept.bits()];
        for bits in drawn {
            assert_eq!(bits, expected.bits());
        }
    });
}

#[test]
#[should_panic(expected = "an earlier `step.rng()` is still lent as a `&mut Rng`")]
fn lending_the_random_numbers_twice_says_what_to_do() {
    empty_world().edit(|world| [Rng::bits(&mut world.rng()), Rng::bits(&mut world.rng())]);
}

#[track_caller]
fn assert_panics_with<R>(advice: &str, mistake: impl FnOnce() -> R) {
    let message = catch_panic(mistake).err().expect("it should have panicked");
    assert!(message.contains(advice), "{message}");
}

#[test]
fn an_unregistered_type_is_told_the_call_that_registers_it() {
    #[derive(Serialize, Deserialize)]
    struct Rooms;

    impl GameData for Rooms {
        fn load(_: &dyn Files, _: &Setup) -> Result<Self, Error> {
            Ok(Self)
        }
    }

    let world = empty_world();
    assert_panics_with("add `rules.state::<Grid>(\"NAME\")`", || world.resource::<Grid>());
    assert_panics_with("add `rules.resource::<u8>(\"NAME\")`", || world.resource::<u8>());
    assert_panics_with("add `rules.component::<Log>(\"NAME\")`", || world.query::<&Log>());
    assert_panics_with("add `rules.data::<Rooms>()`", || world.data::<Rooms>());
}
