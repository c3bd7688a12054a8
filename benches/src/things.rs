//! The components that the ECS suites give every contender.

use serde::{Deserialize, Serialize};
use tickwright::data::MapChoice;
use tickwright::{Game, Rules, World};

macro_rules! components {
    ($($(#[$bevy:meta])* $name:ident($inner:ty);)*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, bevy_ecs::component::Component)]
        $(#[$bevy])*
        pub struct $name(pub $inner);
    )*};
}

components! {
    Position([f32; 2]);
    Velocity([f32; 2]);
    #[component(storage = "SparseSet")]
    Health(f32);
    Team(u32);
}

impl Position {
    #[inline]
    pub fn advance(&mut self, velocity: &Velocity) {
        self.0 = [self.0[0] + velocity.0[0], self.0[1] + velocity.0[1]];
    }
}

pub fn mover(number: usize) -> (Position, Velocity) {
    (Position([(number % 100) as f32, 0.0]), Velocity([1.0, (number % 3) as f32]))
}

#[derive(Default)]
struct Things;

impl Game for Things {
    const NAME: &str = "things";
    type Input = ();
    type Command = ();

    fn rules(rules: &mut Rules<Self>) {
        rules.component::<Position>("position").component::<Velocity>("velocity");
        rules.component::<Health>("health").component::<Team>("team");
    }
}

pub fn empty_world() -> World {
    tickwright::testing::Table::<Things>::new(MapChoice::Any, 1, 0).expect("it has no data").world
}
