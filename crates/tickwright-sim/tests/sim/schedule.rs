//! The order of systems, events and despawns within a tick, and the frames that drive it.

use crate::*;

/// A game of one tick, which logs whatever happens in it.
#[derive(Default)]
struct Story;

struct Shout(&'static str);
struct Echo;

fn log(step: &Step<Story>, text: impl ToString) {
    step.resource_mut::<Log>().add(text);
}

fn act(step: &Step<Story>) {
    assert!(step.tick() < Tick(2), "the story is over");
    let hero = step.spawn((Health { points: 7 },));
    let rock = step.spawn((Place(Vec2::ZERO),));
    step.send(Shout("all"));
    step.send_to(rock, Shout("rock"));
    step.send_to(hero, Shout("hero"));
    step.despawn(hero);
}

fn log_entity_count(step: &Step<Story>) {
    log(step, step.entity_count());
}

impl Game for Story {
    const NAME: &'static str = "story";
    type Input = ();
    type Command = ();

    fn rules(rules: &mut Rules<Self>) {
        rules.component::<Place>("place");
        rules.component::<Health>("health");
        rules.resource::<Log>("log");

        rules.stage("first", (act, log_entity_count));
        rules.stage("second", (log_entity_count,));

        rules.listen(|step, Shout(text)| {
            log(step, text);
            step.send(Echo);
        });
        rules.listen(|step, Echo| log(step, "echo"));
        rules.listen_on::<Health, Shout>(|step, entity, Shout(text)| {
            log(step, format!("{text} {entity}"));
        });
        rules.on_add::<Health>(|step, entity| log(step, format!("born {entity}")));
        rules.on_remove::<Health>(|step, _, health| {
            log(step, format!("died with {}", health.points));
        });
    }
}

#[test]
fn events_arrive_in_order_and_despawns_wait_for_the_end_of_the_stage() {
    let world = Match::of::<Story>(0).world_after(1);
    assert_eq!(
        world.resource::<Log>().lines(),
        ["2", "born 0v1", "all", "hero 0v1", "echo", "died with 7", "1"]
    );
}

#[test]
fn a_panic_in_the_rules_is_an_error_that_names_the_tick() {
    let mut game = Match::of::<Story>(0);
    game.run(1);
    let error = game.program.step(&mut game.world, &Frame::default()).unwrap_err();
    assert_eq!(error.to_string(), "the game's rules failed at tick 2: the story is over");
}

/// Panics with a deferred change, an event and a despawn still to be carried out.
fn panic_half_way(world: &WorldMut) {
    let rock = world.spawn((Place(Vec2::ZERO),));
    let _places = world.query::<&Place>();
    world.insert(rock, Place(Vec2::ONE));
    world.send(Shout("stale"));
    world.despawn(rock);
    panic!("half way");
}

#[test]
fn a_copy_over_a_world_whose_tick_panicked_inherits_none_of_its_work() {
    let mut fresh = Match::of::<Story>(0);
    let mut reused = Match { program: fresh.program.clone(), world: fresh.world.clone() };
    assert!(catch_panic(|| reused.world.edit(panic_half_way)).is_err());

    reused.world.clone_from(&fresh.world);
    fresh.run(1);
    reused.run(1);
    assert_eq!(reused.world.hash(), fresh.world.hash());
}

/// A frame in which seat 1 gives a command, and changes its input if there is one.
fn frame_with(command: &str, input: Option<u8>) -> Frame {
    let mut orders = Orders::<Churn>::default();
    orders.input = input.unwrap_or_default();
    orders.command(command.into());
    let mut intent = orders.encode();
    if input.is_none() {
        intent.input = None;
    }

    let mut frame = Frame::default();
    frame.add(Seat(1), intent);
    frame
}

#[test]
fn input_is_held_until_it_changes_and_nonsense_is_dropped() {
    let setting = frame_with("set", Some(5));

    let no_such_seat = Seat(9);
    let mut nonsense = frame_with("held", None);
    nonsense.commands.push((no_such_seat, vec![0].into()));
    nonsense.inputs.push((no_such_seat, vec![1].into()));
    // These two are cut short.
    nonsense.commands.push((Seat(0), vec![200].into()));
    nonsense.inputs.push((Seat(1), vec![].into()));

    let mut leaving = frame_with("left", None);
    leaving.seats.push((Seat(1), Occupant::Empty));

    let mut game = Match::of::<Churn>(0);
    for frame in [setting, nonsense, leaving] {
        let stored = game.program.frame_to_file(&frame);
        game.step(&game.program.frame_from_file(&stored));
    }
    assert_eq!(game.world.resource::<Log>().lines(), ["1 set 5", "1 held 5", "1 left 0"]);
}
