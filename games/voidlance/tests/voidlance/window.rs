//! The real window, by keyboard alone.

use crate::*;
use tickwright_testkit::{Desktop, eventually};

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics driver"]
fn a_player_gets_from_the_title_into_a_stage_flies_and_shoots_by_keyboard() {
    let (desktop, folder) = (Desktop::new(), folder());
    let _game = desktop.open(&folder, "--record match.replay");
    let see = |what: &str, wanted: &dyn Fn(&World) -> bool| {
        eventually(what, || {
            tickwright::testing::load::<Voidlance>(&folder.path("match.replay")).ok().filter(wanted)
        })
    };
    desktop.act("key Return sleep 2 key Return");
    see("the stage begins", &|world| world.tick().0 > 0 && world.seats().len() == 1);
    desktop.act("keydown Up keydown space");
    see("the ship climbs and charges a lance", &|world| {
        ship_of(world, FIRST).is_some_and(|(ship, at)| {
            at.y < 100.0 && world.get::<Ship>(ship).unwrap().level(world) == 3.0
        })
    });
}
