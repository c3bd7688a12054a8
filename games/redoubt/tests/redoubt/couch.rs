//! The real window with its screen split between a mouse and a gamepad.

use crate::window::wait_for_world;
use crate::*;
use redoubt::view::show_forts;
use tickwright::View;
use tickwright_testkit::{Desktop, SCREEN_SIZE, eventually};

const PAD: usize = 1;
/// The gamepad's player, among those at the machine.
const SECOND: usize = 1;
const HALF: Vec2 = Vec2::new(478.0, SCREEN_SIZE.y);
const RIGHT_HALF_CORNER: Vec2 = Vec2::new(SCREEN_SIZE.x - HALF.x, 0.0);

/// Where the right half shows exactly this text.
fn find_on_the_right(desktop: &Desktop, text: &str) -> Vec2 {
    eventually(&format!("the right half shows {text:?}"), || {
        let readout = desktop.readout();
        let shown = readout["texts"].as_array()?.iter().rfind(|shown| shown["text"] == text)?;
        let place = Vec2::new(shown["x"].as_f64()? as f32, shown["y"].as_f64()? as f32);
        (place.x > RIGHT_HALF_CORNER.x).then_some(place)
    })
}

fn has_fired(world: &World, seat: Seat) -> bool {
    let mut weapons = world.query::<(&Weapon, &Condition)>();
    weapons
        .iter()
        .any(|(weapon, condition)| condition.owner == Some(seat) && weapon.ordered.is_some())
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics driver"]
fn a_mouse_and_a_gamepad_each_build_arm_and_fire_in_their_own_half() {
    let desktop = Desktop::new();
    let folder = folder();
    desktop.pad(PAD, "plugged");
    let _game =
        desktop.open(&folder, "play --local-players 2 --variant unlimited --record match.replay");

    // Each camera goes to its player's fort, and has stopped a second later.
    desktop.xdotool("key q");
    desktop.tap_pad(PAD, "PadLeft");
    let world = wait_for_world(&folder, "the cameras settle", |world| world.tick() > Tick(120));
    let pixel_for = |seat, point| {
        let camera = show_forts(&View::new(&world, HALF), |owner| owner == seat).unwrap();
        camera.to_pixel(point, HALF)
    };
    let left = |point| pixel_for(LEFT, point);
    let right = |point| RIGHT_HALF_CORNER + pixel_for(RIGHT, point);
    let point = |pixel| desktop.point_with_pad(PAD, SECOND, pixel);

    // The gamepad's player chooses by the toolbar, and the other by keys.
    desktop.keys("F4 3");
    desktop.click(left(LEFT_ROOF));
    for label in ["Weapons", "Fire mortar"] {
        point(find_on_the_right(&desktop, label));
        desktop.tap_pad(PAD, "PadSouth");
    }
    point(right(RIGHT_ROOF));
    desktop.keep_screenshot("redoubt-split-placing");
    desktop.tap_pad(PAD, "PadSouth");

    // While those are built, both go back to wood and lay a beam.
    desktop.keys("F1 1");
    desktop.drag(left(at(-1400, -200)), left(at(-1400, -300)));
    desktop.tap_pad(PAD, "PadEast");
    point(right(at(1400, -200)));
    desktop.hold_pad(PAD, "PadRightTrigger", || point(right(at(1400, -300))));
    wait_for_world(&folder, "each has a beam and a mortar", |world| {
        let has_mortar = |seat| {
            devices(world, seat, "mortar").iter().any(|&it| can_fire(world, seat, it).is_ok())
        };
        joint_at(world, LEFT, at(-1400, -300), 15.0).is_some()
            && joint_at(world, RIGHT, at(1400, -300), 25.0).is_some()
            && has_mortar(LEFT)
            && has_mortar(RIGHT)
    });

    point(right(RIGHT_ROOF));
    desktop.hold_pad(PAD, "PadRightTrigger", || {
        point(right(RIGHT_ROOF) + at(-50, -110));
        desktop.keep_screenshot("redoubt-split-aiming");
    });
    let world = wait_for_world(&folder, "the gamepad fires", |world| has_fired(world, RIGHT));
    assert!(!has_fired(&world, LEFT));
    desktop.drag(left(LEFT_ROOF), left(LEFT_ROOF) + at(50, -110));
    wait_for_world(&folder, "the mouse fires", |world| has_fired(world, LEFT));

    desktop.tap_pad(PAD, "PadLeftTrigger");
    desktop.pad(PAD, "unplugged");
    desktop.wait_for_text("Player 2's gamepad is unplugged");
    desktop.keep_screenshot("redoubt-split-unplugged");
}
