//! Going on to another map within one match.

use crate::{Content, Entity, Payload, Tick, World, WorldMut};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Which of its maps a match is on.
///
/// ```
/// # use tickwright_sim::{fixture::*, *};
/// #[derive(Clone, Default, Serialize, Deserialize)]
/// struct Purse {
///     coins: u32,
/// }
///
/// fn rules(rules: &mut Rules<MyGame>) {
///     rules.resource::<Purse>("purse");
///     rules.carry_resource::<Purse>();
///     rules.system(|step| {
///         if step.level().number == 0 && step.resource::<Purse>().coins >= 10 {
///             step.next_level("cave");
///         }
///     });
/// }
/// # let mut game = Match::with_rules(rules);
/// # game.world.edit(|world| world.resource_mut::<Purse>().coins = 10);
/// # game.run(1);
/// # assert_eq!(game.world.requested_level().as_deref(), Some("cave"));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Level {
    /// How many levels came before it.
    pub number: u32,
    /// What [`next_level`](WorldMut::next_level) was given; `None` in the first level.
    pub map: Option<Arc<str>>,
    /// The tick in which it was set up.
    pub began: Tick,
    /// The map that the rules have asked for, until a frame brings it.
    pub(crate) next: Option<Arc<str>>,
}

impl Level {
    /// Such a level is neither hashed nor stored.
    pub(crate) fn is_first_and_only(&self) -> bool {
        *self == Self::default()
    }
}

/// What a frame holds of the level that begins in its tick.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LevelChange {
    /// The map's name.
    pub map: String,
    /// The game data that was loaded for it.
    pub content: Payload,
}

/// What outlasts a level.
#[derive(Default)]
pub(crate) struct Carried {
    /// By their numbers in the schema.
    pub resources: Vec<usize>,
    /// An entity is carried if any of these says so.
    pub entities: Vec<fn(&World, Entity) -> bool>,
}

impl WorldMut<'_> {
    /// Has the next tick begin a level on this map. The host loads its game data, everything that is
    /// not [carried](crate::Rules::carry_resource) goes, and the setup runs again. The first call in
    /// a tick decides, and [`finish`](Self::finish) overrides it.
    pub fn next_level(&self, map: &str) {
        self.level.borrow_mut().next.get_or_insert_with(|| map.into());
    }
}

impl World {
    /// The level that is being played.
    pub fn level(&self) -> Level {
        self.level.borrow().clone()
    }

    /// The map that the next frame has to bring.
    #[doc(hidden)]
    pub fn requested_level(&self) -> Option<Arc<str>> {
        self.level.borrow().next.clone()
    }

    /// Tells a partial world its level, which is in no snapshot.
    #[doc(hidden)]
    pub fn set_level(&mut self, level: Level) {
        *self.level.get_mut() = Level { next: None, ..level };
    }

    /// Leaves only what is carried, on other game data. The entities that go are despawned, so
    /// their ids name nothing in the new level, but no observer hears of it.
    pub(crate) fn clear_for_level(&mut self, map: &str, content: Content, carried: &Carried) {
        self.edit(|world| {
            for entity in world.living() {
                if !carried.entities.iter().any(|is_carried| is_carried(world, entity)) {
                    world.despawn(entity);
                }
            }
        });
        self.events.clear();

        for (number, resource) in self.resources.iter_mut().enumerate() {
            if !carried.resources.contains(&number) {
                *resource = resource.blank();
            }
        }

        self.content = content;
        let level = self.level.get_mut();
        let number = level.number.saturating_add(1);
        *level = Level { number, map: Some(map.into()), began: self.tick, next: None };
    }
}
