//! The components that the `ecs` and `snapshot` suites give every ECS.

use bevy_ecs::component::Component;
use serde::{Deserialize, Serialize};
use tickwright::data::MapChoice;
use tickwright::testing::Table;
use tickwright::{Game, Rules, World};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Component)]
pub struct Position(pub [f32; 2]);

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Component)]
pub struct Velocity(pub [f32; 2]);

/// It is added and removed often, which is what bevy_ecs has sparse sets for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Component)]
#[component(storage = "SparseSet")]
pub struct Health(pub f32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Component)]
pub struct Team(pub u32);

impl Position {
    #[inline]
    pub fn advance(&mut self, velocity: &Velocity) {
        let [x, y] = self.0;
        let [dx, dy] = velocity.0;
        self.0 = [x + dx, y + dy];
    }
}

/// The components of a moving entity. They are whole numbers, so that sums of them are exact.
pub fn mover(number: usize) -> (Position, Velocity) {
    (Position([(number % 100) as f32, 0.0]), Velocity([1.0, (number % 3) as f32]))
}

/// A game that only registers the components.
#[derive(Default)]
struct ComponentsOnly;

impl Game for ComponentsOnly {
    const NAME: &str = "things";
    type Input = ();
    type Command = ();

    fn rules(rules: &mut Rules<Self>) {
        rules.component::<Position>("position").component::<Velocity>("velocity");
        rules.component::<Health>("health").component::<Team>("team");
    }
}

pub fn empty_world() -> World {
    Table::<ComponentsOnly>::new(MapChoice::Any, 1, 0).expect("it has no data").world
}
