//! Copying, hashing, encoding and comparing worlds.

use crate::*;

fn query_order(world: &World) -> Vec<Entity> {
    world.query::<(Entity, &Health)>().iter().map(|(entity, _)| entity).collect()
}

#[test]
fn a_copy_and_a_decoded_world_continue_exactly_like_the_original() {
    let mut original = Match::of::<Churn>(3);
    let mut reused = Match::of::<Churn>(4);
    for _ in 0..20 {
        reused.run(7);
        reused.world.clone_from(&original.world);

        let program = original.program.clone();
        let world = program.decode(original.world.content(), &original.world.encode()).unwrap();
        let mut decoded = Match { program, world };

        original.run(13);
        for copy in [&mut reused, &mut decoded] {
            copy.run(13);
            assert_eq!(copy.world.hash(), original.world.hash());
            assert_eq!(query_order(&copy.world), query_order(&original.world));
        }
    }
}

#[test]
fn the_hash_is_the_same_on_every_platform_and_depends_on_the_seed() {
    let hash = |seed| Match::of::<Churn>(seed).world_after(100).hash();
    assert_eq!(hash(1), 13_819_678_660_945_953_442);
    assert_ne!(hash(1), hash(2));
}

#[test]
fn one_changed_bit_changes_the_hash_and_the_diff_names_it() {
    let mut left = empty_world();
    let entity = left.edit(|world| world.spawn((Place(Vec2::new(0.0, 1.0)),)));
    let mut right = left.clone();
    assert_eq!(diff(&left.encode(), &right.encode()).unwrap(), []);

    right.edit(|world| world.insert(entity, Place(Vec2::new(0.0, 1.0_f32.next_up()))));
    assert_ne!(left.hash(), right.hash());

    right.edit(|world| {
        world.resource_mut::<Log>().add("hi");
        world.insert(entity, Health { points: 2 });
    });
    let differences = diff(&left.encode(), &right.encode()).unwrap();
    let lines: Vec<String> = differences.iter().map(ToString::to_string).collect();
    let expected = [
        "entity 0v1: health: (absent) vs {points: 2}",
        "entity 0v1: place[1]: 1.0 vs 1.0000001",
        "resource log[0]: (absent) vs hi",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn a_nan_is_found_by_name() {
    let mut world = empty_world();
    assert_eq!(find_nan(&world.encode()).unwrap(), None);

    world.edit(|world| world.spawn((Place(Vec2::new(f32::NAN, 0.0)),)));
    assert_eq!(find_nan(&world.encode()).unwrap().unwrap(), "entity 0v1: place[0]");
}

fn decode_error(game: &Match, bytes: &[u8]) -> String {
    game.program.decode(game.world.content(), bytes).err().unwrap().to_string()
}

#[test]
fn every_truncation_and_bit_flip_of_a_world_is_refused() {
    let mut game = Match::of::<Churn>(0);
    game.run(30);
    let bytes = game.world.encode();
    for offset in 0..bytes.len() {
        let truncated = &bytes[..offset];
        let mut flipped = bytes.clone();
        flipped[offset] ^= 1 << (offset % 8);

        for damaged in [truncated, &flipped] {
            let error = decode_error(&game, damaged);
            assert!(error.starts_with("damaged world: "), "{error}");
        }
    }
}

#[test]
fn a_small_world_that_expands_without_end_is_refused() {
    let bomb = pack(&Payload::from(vec![0; 257 << 20]));
    let error = decode_error(&Match::of::<Churn>(0), &bomb);
    assert_eq!(error, "damaged world: it expands to more than 256 MiB");
}

#[test]
fn game_data_keeps_the_keys_that_released_files_have() {
    let stored: Value = unpack(empty_world().content().bytes()).unwrap();
    let entries = stored.as_map().unwrap();
    let keys: Vec<&str> = entries.iter().filter_map(|(key, _)| key.as_text()).collect();
    assert_eq!(keys, ["game", "luggage"]);
}
