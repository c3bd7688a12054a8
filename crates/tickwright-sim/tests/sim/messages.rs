//! What a game's programmer is told of a mistake.

use crate::*;

#[test]
fn the_worlds_random_numbers_can_be_drawn_twice_in_one_expression() {
    let mut world = start::<Churn>(5).1;
    let mut expected = Rng::new(5);
    world.edit(|world| {
        let at = Vec2::new(world.rng().unit(), world.rng().unit());
        assert_eq!(at, Vec2::new(expected.unit(), expected.unit()));

        let mut kept = world.rng();
        let drawn = [kept.bits(), world.rng().bits(), Rng::bits(&mut kept), kept.bits()];
        assert_eq!(drawn, [(); 4].map(|()| expected.bits()));
    });
}

#[test]
#[should_panic(expected = "an earlier `step.rng()` is still lent as a `&mut Rng`")]
fn lending_the_random_numbers_twice_says_what_to_do() {
    start::<Churn>(0).1.edit(|world| [Rng::bits(&mut world.rng()), Rng::bits(&mut world.rng())]);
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
    let world = start::<Churn>(0).1;
    let panics = [
        (caught(|| _ = world.resource::<Grid>()), "add `rules.state::<Grid>(\"NAME\")`"),
        (caught(|| _ = world.resource::<u8>()), "add `rules.resource::<u8>(\"NAME\")`"),
        (caught(|| _ = world.query::<&Log>()), "add `rules.component::<Log>(\"NAME\")`"),
        (caught(|| _ = world.data::<Rooms>()), "add `rules.data::<Rooms>()`"),
    ];
    for (panic, advice) in panics {
        let message = panic.unwrap_err();
        assert!(message.contains(advice), "{message}");
    }
}
