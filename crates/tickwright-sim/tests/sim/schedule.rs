use crate::*;

#[derive(Default)]
struct Story;
struct Shout(&'static str);
struct Echo;

fn note(step: &Step<Story>, text: impl ToString) {
    step.resource_mut::<Log>().0.push(text.to_string());
}

impl Game for Story {
    const NAME: &'static str = "story";
    type Input = ();
    type Command = ();

    fn rules(rules: &mut Rules<Self>) {
        fn act(step: &Step<Story>) {
            assert!(step.tick() < Tick(2), "the story is over");
            let [hero, rock] =
                [step.spawn((Health { points: 7 },)), step.spawn((Place(Vec2::ZERO),))];
            step.send(Shout("all"));
            step.send_to(rock, Shout("rock"));
            step.send_to(hero, Shout("hero"));
            step.despawn(hero);
        }
        fn count(step: &Step<Story>) {
            note(step, step.entity_count());
        }
        rules.component::<Place>("place").component::<Health>("health").resource::<Log>("log");
        rules.stage("first", (act, count)).stage("second", (count,));
        rules.listen(|step, Shout(text)| {
            note(step, text);
            step.send(Echo);
        });
        rules.listen(|step, Echo| note(step, "echo"));
        rules.listen_on::<Health, Shout>(|step, entity, Shout(text)| {
            note(step, format!("{text} {entity}"))
        });
        rules.on_add::<Health>(|step, entity| note(step, format!("born {entity}")));
        rules.on_remove::<Health>(|step, _, health| {
            note(step, format!("died with {}", health.points))
        });
    }
}

#[test]
fn events_arrive_in_order_and_despawns_wait_for_the_end_of_the_stage() {
    let (program, mut world) = start::<Story>(0);
    run(&program, &mut world, 1);
    assert_eq!(
        world.resource::<Log>().0,
        ["2", "born 0v1", "all", "hero 0v1", "echo", "died with 7", "1"]
    );
}

#[test]
fn a_panic_in_the_rules_is_an_error_that_names_the_tick() {
    let (program, mut world) = start::<Story>(0);
    run(&program, &mut world, 1);
    let error = program.step(&mut world, &Frame::default()).unwrap_err();
    assert_eq!(error.to_string(), "the game's rules failed at tick 2: the story is over");
}

#[test]
fn a_copy_over_a_world_whose_tick_panicked_inherits_none_of_its_work() {
    let (program, mut fresh) = start::<Story>(0);
    let mut reused = fresh.clone();
    let failed = caught(|| {
        reused.edit(|world| {
            let rock = world.spawn((Place(Vec2::ZERO),));
            let _places = world.query::<&Place>();
            world.insert(rock, Place(Vec2::ONE));
            world.send(Shout("stale"));
            world.despawn(rock);
            panic!("half way");
        })
    });
    assert!(failed.is_err());
    reused.clone_from(&fresh);
    run(&program, &mut fresh, 1);
    run(&program, &mut reused, 1);
    assert_eq!(reused.hash(), fresh.hash());
}

#[test]
fn input_is_held_until_it_changes_and_nonsense_is_dropped() {
    let (program, mut world) = start::<Churn>(0);
    let say = |text: &str, input: Option<u8>| {
        let mut orders = Orders::<Churn>::default();
        orders.input = input.unwrap_or(0);
        orders.command(text.into());
        let intent = orders.encode();
        let mut frame = Frame::default();
        frame.add(Seat(1), Intent { input: input.and(intent.input), ..intent });
        frame
    };
    let mut nonsense = say("held", None);
    nonsense.commands.extend([(Seat(9), vec![0].into()), (Seat(0), vec![200].into())]);
    nonsense.inputs.extend([(Seat(9), vec![1].into()), (Seat(1), vec![].into())]);
    let leaving = Frame { seats: vec![(Seat(1), Occupant::Empty)], ..say("left", None) };
    for frame in [say("set", Some(5)), nonsense, leaving] {
        program.step(&mut world, &program.frame_from_file(&program.frame_to_file(&frame))).unwrap();
    }
    assert_eq!(world.resource::<Log>().0, ["1 set 5", "1 held 5", "1 left 0"]);
}
