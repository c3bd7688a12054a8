use crate::*;

#[test]
fn a_copy_and_a_decoded_world_continue_exactly_like_the_original() {
    let (program, mut world) = start::<Churn>(3);
    let mut reused = start::<Churn>(4).1;
    for _ in 0..20 {
        run(&program, &mut reused, 7);
        reused.clone_from(&world);
        let mut decoded = program.decode(world.content(), &world.encode()).unwrap();
        for each in [&mut world, &mut reused, &mut decoded] {
            run(&program, each, 13);
        }
        let order = |world: &World| {
            world.query::<(Entity, &Health)>().iter().map(|(e, _)| e).collect::<Vec<_>>()
        };
        for other in [&reused, &decoded] {
            assert_eq!((other.hash(), order(other)), (world.hash(), order(&world)));
        }
    }
}

#[test]
fn the_hash_is_the_same_on_every_platform_and_depends_on_the_seed() {
    let hash = |seed| {
        let (program, mut world) = start::<Churn>(seed);
        run(&program, &mut world, 100);
        world.hash()
    };
    assert_eq!(hash(1), 2_049_659_599_436_633_110);
    assert_ne!(hash(1), hash(2));
}

#[test]
fn one_changed_bit_changes_the_hash_and_the_diff_names_it() {
    let mut left = start::<Churn>(0).1;
    let entity = left.edit(|world| world.spawn((Place(Vec2::new(0.0, 1.0)),)));
    let mut right = left.clone();
    assert_eq!(diff(&left.encode(), &right.encode()).unwrap(), []);

    right.edit(|world| world.get_mut::<Place>(entity).unwrap().0.y = 1.0_f32.next_up());
    assert_ne!(left.hash(), right.hash());
    right.edit(|world| {
        (
            world.resource_mut::<Log>().0.push("hi".into()),
            world.insert(entity, Health { points: 2 }),
        )
    });

    let lines: Vec<_> =
        diff(&left.encode(), &right.encode()).unwrap().iter().map(ToString::to_string).collect();
    let expected = [
        "entity 0v1: health: (absent) vs {points: 2}",
        "entity 0v1: place[1]: 1.0 vs 1.0000001",
        "resource log[0]: (absent) vs hi",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn a_nan_is_found_by_name() {
    let mut world = start::<Churn>(0).1;
    assert_eq!(find_nan(&world.encode()).unwrap(), None);
    world.edit(|world| world.spawn((Place(Vec2::new(f32::NAN, 0.0)),)));
    assert_eq!(find_nan(&world.encode()).unwrap().unwrap(), "entity 0v1: place[0]");
}

#[test]
fn every_truncation_and_bit_flip_of_a_world_is_refused() {
    let (program, mut world) = start::<Churn>(0);
    run(&program, &mut world, 30);
    let bytes = world.encode();
    for at in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[at] ^= 1 << (at % 8);
        for damaged in [&bytes[..at], &flipped] {
            let error = program.decode(world.content(), damaged).err().unwrap();
            assert!(error.to_string().starts_with("damaged world: "), "{error}");
        }
    }
}

#[test]
fn a_small_world_that_expands_without_end_is_refused() {
    let (program, world) = start::<Churn>(0);
    let bomb = pack(&Payload::from(vec![0; 257 << 20]));
    let error = program.decode(world.content(), &bomb).err().unwrap();
    assert_eq!(error.to_string(), "damaged world: it expands to more than 256 MiB");
}
