//! What is drawn.

use crate::*;
use std::collections::BTreeSet;
use tickwright::{Actions, Canvas, Game, Name, Shape, View};
use voidlance::data::components::Death;

/// Whether `game` draws any text for someone who has no seat.
fn draws_text(game: &mut Voidlance, world: &World) -> bool {
    let mut canvas = Canvas::new(FIELD);
    game.draw(&View::new(world, FIELD), &mut canvas);
    canvas.items().iter().any(|item| matches!(item.shape, Shape::Text { .. }))
}

fn sprite_names() -> BTreeSet<Name> {
    let mut names = BTreeSet::new();
    for (path, _) in Voidlance::files() {
        if let Some(file) = path.strip_prefix("assets/textures/")
            && let Some((name, _)) = file.split_once('.')
        {
            names.insert(Name::from(name));
        }
    }
    names
}

#[test]
fn the_hud_is_for_a_match_that_someone_watches_once_it_has_begun() {
    let mut table = modded(1, &[CALM]).unwrap();
    let mut watched = Voidlance::default();
    watched.control(&View::new(&table.world, FIELD), &Actions::default(), &mut Orders::default());
    assert!(!draws_text(&mut watched, &table.world));

    table.run(1);
    assert!(draws_text(&mut watched, &table.world));
    let mut behind_the_menus = Voidlance::default();
    assert!(!draws_text(&mut behind_the_menus, &table.world));
}

#[test]
fn every_sprite_that_a_whole_game_draws_exists_and_it_meets_at_least_eight_kinds_of_enemy() {
    let sprites = sprite_names();
    let mut table = Table::new(MapChoice::Any, 4, 2).unwrap();
    add_bots(&mut table, 2);

    let mut enemy_kinds = BTreeSet::new();
    while table.world.outcome().is_none() {
        table.run(37);
        for item in table.draw(&mut Voidlance::default(), FIRST).items() {
            if let Shape::Sprite { name, .. } | Shape::Sprites { name, .. } = item.shape {
                assert!(sprites.contains(&name), "at tick {}", table.world.tick());
            }
        }
        if table.world.resource::<Progress>().act == Act::Flight {
            for (_, &blueprint) in &mut table.world.query::<(&Death, &Blueprint)>() {
                enemy_kinds.insert(blueprint);
            }
        }
    }
    assert!(enemy_kinds.len() >= 8, "{}", enemy_kinds.len());
    assert_eq!(stats(&table.world).stages_cleared, 3);
}

#[test]
fn two_at_one_screen_are_each_told_their_own_keys() {
    let mut table = modded(3, &[CALM]).unwrap();
    table.run(1);
    let labels = [["Space", "X"], ["Period", "Comma"]]
        .map(|[fire, pod]| vec![("fire", fire.to_string()), ("pod", pod.to_string())]);
    let mut view = View::new(&table.world, FIELD);
    view.seat = Some(FIRST);
    view.local_seats = &[FIRST, Seat(2)];
    view.labels = &labels[0];
    view.local_labels = &labels;

    let mut canvas = Canvas::new(FIELD);
    Voidlance::default().draw(&view, &mut canvas);
    let told: Vec<_> = canvas.texts().iter().filter_map(|text| text.split_once(":  ")).collect();
    assert_eq!(told[0].1, "[ Space ] shoots,  [ X ] for the pod");
    assert_eq!(told[1].1, "[ Period ] shoots,  [ Comma ] for the pod");
    assert!(!canvas.texts().iter().any(|text| text == "You"));
}

#[test]
fn the_figures_account_for_every_ship_that_was_lost() {
    let mut table = Table::new(MapChoice::Any, 2, 2).unwrap();
    table.run(6000);
    let lost_by = |seat| {
        let figures = Voidlance::figures(&table.world, seat);
        figures.iter().find(|figure| figure.label == "Ships lost").unwrap().value as u64
    };
    assert!(lost_by(FIRST) > 0);
    assert_eq!(lost_by(FIRST) + lost_by(Seat(1)), stats(&table.world).deaths);
}
