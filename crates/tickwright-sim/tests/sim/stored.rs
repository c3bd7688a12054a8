//! Worlds that one version of a game stored, and another reads.

use crate::*;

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

/// It has only the rules that a test adds.
#[derive(Default)]
struct Blank;

impl Game for Blank {
    const NAME: &'static str = "blank";
    type Input = ();
    type Command = ();

    fn rules(_: &mut Rules<Self>) {}
}

fn old_version() -> (Arc<dyn Program>, World) {
    let program = program_with::<Blank>(|rules| {
        rules.data::<old::Data>().resource::<old::Stats>("stats").resource::<u8>("combo");
        rules.component::<old::Weapon>("weapon").component::<Health>("unused");
    });
    let program = program.with_modules(&[ModuleCode::of::<Weather>()]).unwrap();
    let content = program.load(&NoFiles, &Setup::new(MapChoice::Any, 1)).unwrap();
    let mut world = program.start(&content, 0, vec![Occupant::Bot]).unwrap();
    run(&program, &mut world, 1);
    world.edit(|world| {
        world.resource_mut::<old::Stats>().score = 3950;
        world.spawn((old::Weapon { rounds: 7, barrel: old::Barrel { heat: 3 } },));
    });
    (program, world)
}

fn load(program: &Arc<dyn Program>, saved: &World) -> Result<World, Error> {
    program.decode(&program.open(saved.content().bytes())?, &saved.encode())
}

#[test]
fn whatever_a_world_holds_that_the_game_does_not_read_is_refused_by_name() {
    let careless = program_with::<Blank>(|rules| {
        rules.data::<old::Data>().resource::<Points>("stats").component::<Gun>("gun");
    });
    let refusal = load(&careless, &old_version().1).err().unwrap().to_string();
    let named = "the module `weather`, the component `weapon`, \
        the field `score` of the resource `stats`, the resource `combo`. ";
    assert!(refusal.contains(named), "{refusal}");
}

#[test]
fn a_nested_field_and_a_field_of_the_game_data_count_too() {
    let nested = program_with::<Blank>(|rules| {
        rules.data::<old::Data>().component::<Gun>("weapon");
    });
    let refusal = load(&nested, &old_version().1).err().unwrap().to_string();
    assert!(refusal.contains("the field `barrel.heat` of the component `weapon`"), "{refusal}");

    let tideless = program_with::<Blank>(|rules| _ = rules.data::<Data>());
    let refusal = load(&tideless, &old_version().1).err().unwrap().to_string();
    assert!(refusal.contains("the field `tide` of the game `data`"), "{refusal}");
}

#[test]
fn what_is_declared_renamed_keeps_its_value_and_what_is_declared_dropped_goes() {
    let careful = program_with::<Blank>(|rules| {
        rules.data::<Data>().resource::<AliasedPoints>("stats").component::<Gun>("gun");
        rules.renamed("cannon", "gun").renamed("weapon", "cannon");
        rules.dropped_field("gun", "heat").dropped_field("data", "tide");
        rules.dropped("combo").dropped("weather");
    });
    let world = load(&careful, &old_version().1).unwrap();
    assert_eq!(world.resource::<AliasedPoints>().points, 3950);
    assert_eq!(world.query::<&Gun>().iter().map(|gun| gun.rounds).collect::<Vec<_>>(), [7]);
    assert_eq!(load(&careful, &world).unwrap().hash(), world.hash());
}

#[test]
fn a_swap_names_what_it_drops_and_the_new_code_reads_its_own_saves() {
    let (old, world) = old_version();
    let new = program_with::<Blank>(|rules| {
        rules.data::<Data>().resource::<AliasedPoints>("stats").component::<Gun>("weapon");
        rules.dropped("combo");
    });
    let (world, dropped) = migrate_lossy(&world, &*old, &*new).unwrap();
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
    let old = program_with::<Blank>(|rules| _ = rules.resource::<Diary>("diary"));
    let new = program_with::<Blank>(|rules| _ = rules.resource::<MarkedDiary>("diary"));
    let content = old.load(&NoFiles, &Setup::new(MapChoice::Any, 1)).unwrap();
    let mut world = old.start(&content, 0, vec![Occupant::Bot]).unwrap();
    world.edit(|world| world.resource_mut::<Diary>().pages = vec!["x".repeat(1000); 32_000]);
    assert_eq!(load(&new, &world).unwrap().resource::<MarkedDiary>().pages.len(), 32_000);
}
