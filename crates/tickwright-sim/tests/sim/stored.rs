//! Worlds that one version of a game stored, and another reads.

use crate::*;
use std::sync::Arc;
use tickwright_sim::fixture::MyGame;

mod old {
    use super::*;

    #[derive(Clone, Serialize, Deserialize)]
    pub struct Weapon {
        pub rounds: u8,
        pub barrel: Barrel,
    }

    #[derive(Clone, Serialize, Deserialize)]
    pub struct Barrel {
        pub heat: u8,
    }

    #[derive(Clone, Default, Serialize, Deserialize)]
    pub struct Stats {
        pub score: u32,
    }

    #[derive(Serialize, Deserialize)]
    pub struct Data {
        pub gravity: f32,
        pub tide: f32,
    }

    impl GameData for Data {
        fn load(_: &dyn Files, _: &Setup) -> Result<Self, Error> {
            Ok(Self { gravity: 9.0, tide: 2.0 })
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Gun {
    rounds: u8,
    barrel: Barrel,
}

#[derive(Clone, Serialize, Deserialize)]
struct Barrel {}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Points {
    points: u32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct AliasedPoints {
    #[serde(alias = "score")]
    points: u32,
}

#[derive(Serialize, Deserialize)]
struct Data {
    gravity: f32,
}

impl GameData for Data {
    fn load(_: &dyn Files, _: &Setup) -> Result<Self, Error> {
        Ok(Self { gravity: 9.0 })
    }
}

struct Weather;

impl Module for Weather {
    const NAME: &str = "weather";
}

/// A match of the old version, with a module, a score and a weapon.
fn old_match() -> Match {
    let program = program_with::<MyGame>(|rules| {
        rules.data::<old::Data>();
        rules.resource::<old::Stats>("stats");
        rules.resource::<u8>("combo");
        rules.component::<old::Weapon>("weapon");
        rules.component::<Health>("unused");
    });
    let program = program.with_modules(&[ModuleCode::of::<Weather>()]).unwrap();

    let mut game = Match::new(program, 0);
    game.run(1);
    game.world.edit(|world| {
        world.resource_mut::<old::Stats>().score = 3950;
        world.spawn((old::Weapon { rounds: 7, barrel: old::Barrel { heat: 3 } },));
    });
    game
}

/// Stores `saved`, and has `program` read it.
fn load(program: &Arc<dyn Program>, saved: &World) -> Result<World, Error> {
    let content = program.open(saved.content().bytes())?;
    program.decode(&content, &saved.encode())
}

/// Why a version with these rules refuses a world of the old one.
fn refusal_by(rules: fn(&mut Rules<MyGame>)) -> String {
    load(&program_with(rules), &old_match().world).err().unwrap().to_string()
}

#[test]
fn whatever_a_world_holds_that_the_game_does_not_read_is_refused_by_name() {
    let refusal = refusal_by(|rules| {
        rules.data::<old::Data>();
        rules.resource::<Points>("stats");
        rules.component::<Gun>("gun");
    });
    let named = "the module `weather`, the component `weapon`, \
        the field `score` of the resource `stats`, the resource `combo`. ";
    assert!(refusal.contains(named), "{refusal}");
}

#[test]
fn a_nested_field_and_a_field_of_the_game_data_count_too() {
    let refusal = refusal_by(|rules| {
        rules.data::<old::Data>();
        rules.component::<Gun>("weapon");
    });
    assert!(refusal.contains("the field `barrel.heat` of the component `weapon`"), "{refusal}");

    let refusal = refusal_by(|rules| {
        rules.data::<Data>();
    });
    assert!(refusal.contains("the field `tide` of the game `data`"), "{refusal}");
}

#[test]
fn what_is_declared_renamed_keeps_its_value_and_what_is_declared_dropped_goes() {
    let new = program_with::<MyGame>(|rules| {
        rules.data::<Data>();
        rules.resource::<AliasedPoints>("stats");
        rules.component::<Gun>("gun");
        rules.renamed("cannon", "gun").renamed("weapon", "cannon");
        rules.dropped_field("gun", "heat").dropped_field("data", "tide");
        rules.dropped("combo").dropped("weather");
    });

    let world = load(&new, &old_match().world).unwrap();
    assert_eq!(world.resource::<AliasedPoints>().points, 3950);
    let rounds: Vec<u8> = world.query::<&Gun>().iter().map(|gun| gun.rounds).collect();
    assert_eq!(rounds, [7]);
    assert_eq!(load(&new, &world).unwrap().hash(), world.hash());
}

#[test]
fn a_swap_names_what_it_drops_and_the_new_code_reads_its_own_saves() {
    let old = old_match();
    let new = program_with::<MyGame>(|rules| {
        rules.data::<Data>();
        rules.resource::<AliasedPoints>("stats");
        rules.component::<Gun>("weapon");
        rules.dropped("combo");
    });

    let (world, dropped) = migrate_lossy(&old.world, &*old.program, &*new).unwrap();
    assert_eq!(
        Unread::list(&dropped),
        "the module `weather`, the field `barrel.heat` of the component `weapon`, \
        the field `tide` of the game `data`"
    );
    assert_eq!(world.resource::<AliasedPoints>().points, 3950);
    assert_eq!(load(&new, &world).unwrap().hash(), world.hash());
}

#[test]
fn a_large_resource_takes_a_new_field() {
    #[derive(Clone, Default, Serialize, Deserialize)]
    struct Diary {
        pages: Vec<String>,
    }

    #[derive(Clone, Default, Serialize, Deserialize)]
    struct MarkedDiary {
        pages: Vec<String>,
        mark: u32,
    }

    let page_count = 32_000;
    let mut old = Match::with_rules(|rules| {
        rules.resource::<Diary>("diary");
    });
    let pages = vec!["x".repeat(1000); page_count];
    old.world.edit(|world| world.resource_mut::<Diary>().pages = pages);

    let new = program_with::<MyGame>(|rules| {
        rules.resource::<MarkedDiary>("diary");
    });
    let world = load(&new, &old.world).unwrap();
    assert_eq!(world.resource::<MarkedDiary>().pages.len(), page_count);
}
