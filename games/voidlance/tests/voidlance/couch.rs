//! The real window, with two at one keyboard.

use crate::*;
use tickwright::testing::load;
use tickwright_testkit::{Desktop, eventually};

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics driver"]
fn two_at_one_keyboard_each_fly_and_charge_their_own_ship() {
    let desktop = Desktop::new();
    let folder = folder();
    let _game = desktop.open(&folder, "play --players 2 --local-players 2 --record match.replay");

    desktop.xdotool("keydown w keydown Down keydown period");
    eventually("they part, and only the second charges a lance", || {
        let world = load::<Voidlance>(&folder.path("match.replay")).ok()?;
        let first = ship_of(&world, FIRST)?;
        let second = ship_of(&world, Seat(1))?;
        let have_parted = first.at.y < 200.0 && second.at.y > FIELD.y - 200.0;
        let is_charging = second.ship.level(&world) > 0.0 && first.ship.level(&world) == 0.0;
        (have_parted && is_charging).then_some(())
    });
    desktop.keep_screenshot("voidlance-two-at-one-keyboard");
}
