//! The real window, by keyboard alone.

use crate::*;
use tickwright_testkit::{Desktop, eventually};

/// Waits until `condition` holds for the last world of the replay that is being recorded.
#[track_caller]
fn wait_for_world(replay: &Path, what: &str, condition: impl Fn(&World) -> bool) {
    eventually(what, || tickwright::testing::load::<Voidlance>(replay).ok().filter(&condition));
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics driver"]
fn a_player_gets_from_the_title_into_a_stage_flies_and_shoots_by_keyboard() {
    let desktop = Desktop::new();
    let folder = folder();
    let _game = desktop.open(&folder, "--record match.replay");
    let replay = folder.path("match.replay");

    desktop.keys("Return Return");
    wait_for_world(&replay, "the stage begins", |world| {
        world.tick().0 > 0 && world.seats().len() == 1
    });

    desktop.xdotool("keydown Up keydown space");
    wait_for_world(&replay, "the ship climbs and charges a lance", |world| {
        let Some(flying) = ship_of(world, FIRST) else { return false };
        flying.at.y < 100.0 && flying.ship.level(world) == Ship::FULL_LEVEL
    });
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics driver"]
fn fire_that_is_held_as_the_match_ends_leaves_the_results_up() {
    let desktop = Desktop::new();
    let folder = folder();
    let mut game = desktop.open(&folder, "play --console --players 1");
    desktop.xdotool("keydown space");
    desktop.settle();

    let ship = eventually("the ship flies", || {
        // An entity's id has a `v` between its index and its generation.
        let answer = game.ask("entities ship");
        let id = answer.split([' ', ':']).next().filter(|id| id.contains('v'))?;
        Some(id.to_string())
    });
    game.tell(&format!("set crew.0.lives 0\nkill {ship}"));
    desktop.wait_for_text("Main menu");

    // More than two seconds' worth. The results ignore every key for the first one.
    let rendered_frames = || desktop.readout()["picture"].as_u64().unwrap();
    let enough = rendered_frames() + 150;
    eventually("the key has been repeated", || (rendered_frames() > enough).then_some(()));
    assert!(desktop.find("Game over").is_some());

    desktop.xdotool("keyup space");
    desktop.keys("Right Right space");
    desktop.wait_for_text("Host a match");
}
