//! The real window, by keyboard alone.

use crate::*;
use tickwright_testkit::{Desktop, eventually};

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics driver"]
fn a_player_gets_from_the_title_into_a_stage_flies_and_shoots_by_keyboard() {
    let desktop = Desktop::new();
    let folder = folder();
    let _game = desktop.open(&folder, "--record match.replay");
    let see = |what: &str, wanted: &dyn Fn(&World) -> bool| {
        eventually(what, || {
            tickwright::testing::load::<Voidlance>(&folder.path("match.replay")).ok().filter(wanted)
        })
    };
    desktop.keys("Return Return");
    see("the stage begins", &|world| world.tick().0 > 0 && world.seats().len() == 1);
    desktop.act("keydown Up keydown space");
    see("the ship climbs and charges a lance", &|world| {
        ship_of(world, FIRST).is_some_and(|(ship, at)| {
            at.y < 100.0 && world.get::<Ship>(ship).unwrap().level(world) == 3.0
        })
    });
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics driver"]
fn fire_that_is_held_as_the_match_ends_leaves_the_results_up() {
    let desktop = Desktop::new();
    let folder = folder();
    let mut game = desktop.open(&folder, "play --console --players 1");
    desktop.act("keydown space");
    desktop.settle();
    let ship = eventually("the ship flies", || {
        let answer = game.ask("entities ship");
        let id = answer.split([' ', ':']).next().filter(|id| id.contains('v'))?;
        Some(id.to_string())
    });
    game.tell(&format!("set crew.0.lives 0\nkill {ship}"));
    desktop.see("Main menu");
    // More than two seconds' worth. The results ignore every key for the first 1.2.
    let picture = || desktop.readout()["picture"].as_u64().unwrap();
    let last = picture() + 150;
    eventually("the key has been repeated", || (picture() > last).then_some(()));
    assert!(desktop.find("Game over").is_some());

    desktop.act("keyup space");
    desktop.keys("space");
    desktop.see("Host a match");
}
