//! The layouts of the common pads.

use super::layout::{Hardware, Layout, Source};
use super::sdl;
use crate::Pad;
use evdev::{AbsoluteAxisCode as Axis, KeyCode as Key};

const DRAGONRISE: u16 = 0x0079;
const LOGITECH: u16 = 0x046d;
const MICROSOFT: u16 = 0x045e;
const NINTENDO: u16 = 0x057e;
const SONY: u16 = 0x054c;

const LEFT_STICK_AND_HAT: &str = "leftx:a0,lefty:a1,dpup:h0.1,dpright:h0.2,dpdown:h0.4,dpleft:h0.8";
/// What follows the four face buttons on most pads that only number theirs.
const USUAL_BUTTONS: &str = "leftshoulder:b4,rightshoulder:b5,lefttrigger:b6,righttrigger:b7,\
                        back:b8,start:b9";

/// `None` if there is no telling. A wrong guess would take a throttle at rest for a pushed stick.
pub fn layout(hardware: &Hardware) -> Option<Layout> {
    if let Some(mapping) = built_in_mapping(hardware) {
        sdl::parse(&mapping, hardware).ok()
    } else if hardware.has_key(Key::BTN_SOUTH) {
        Some(by_names(hardware))
    } else {
        None
    }
}

/// The SDL mapping of a pad that the generic driver serves. That deals out key codes in order, so
/// their names mean nothing.
fn built_in_mapping(hardware: &Hardware) -> Option<String> {
    let [face_buttons, other_buttons, right_stick] = match (hardware.vendor, hardware.product) {
        // Dual Action, RumblePad 2, and the F310 and F710 with their switch at D.
        (LOGITECH, 0xc216 | 0xc218 | 0xc219) => {
            ["x:b0,a:b1,b:b2,y:b3", USUAL_BUTTONS, "rightx:a2,righty:a3"]
        }
        // The chip in many unbranded pads. Some have a spare axis before the right stick.
        (DRAGONRISE, 0x0006) if hardware.axes.len() >= 7 => {
            ["y:b0,b:b1,a:b2,x:b3", USUAL_BUTTONS, "rightx:a3,righty:a4"]
        }
        (DRAGONRISE, 0x0006) => ["y:b0,b:b1,a:b2,x:b3", USUAL_BUTTONS, "rightx:a2,righty:a3"],
        // DualShock 4 and DualSense.
        (SONY, 0x05c4 | 0x09cc | 0x0ba0 | 0x0ce6 | 0x0df2) if !hardware.has_own_driver() => {
            ["x:b0,a:b1,b:b2,y:b3", USUAL_BUTTONS, "rightx:a2,righty:a5"]
        }
        // Switch Pro.
        (NINTENDO, 0x2009) if !hardware.has_own_driver() => {
            ["a:b0,b:b1,x:b2,y:b3", USUAL_BUTTONS, "rightx:a2,righty:a3"]
        }
        // Xbox One S by Bluetooth, with its first firmware.
        (MICROSOFT, 0x02e0) => [
            "a:b0,b:b1,x:b2,y:b3",
            "leftshoulder:b4,rightshoulder:b5,back:b6,start:b7,lefttrigger:a2,righttrigger:a5",
            "rightx:a3,righty:a4",
        ],
        _ => return None,
    };
    Some([face_buttons, other_buttons, right_stick, LEFT_STICK_AND_HAT].join(","))
}

/// For a pad whose keys and axes are named for what they are.
fn by_names(hardware: &Hardware) -> Layout {
    let mut layout = Layout::default();
    bind_buttons(&mut layout, hardware);
    bind_d_pad(&mut layout, hardware);
    bind_sticks_and_triggers(&mut layout, hardware);
    layout
}

fn bind_buttons(layout: &mut Layout, hardware: &Hardware) {
    // `BTN_X` is the same code as `BTN_NORTH`, and `BTN_Y` as `BTN_WEST`. Sony's and Nintendo's
    // drivers mean the places. The others mean an Xbox pad's letters, where X is on the left.
    let [west, north] = match hardware.vendor {
        SONY | NINTENDO => [Key::BTN_WEST, Key::BTN_NORTH],
        _ => [Key::BTN_NORTH, Key::BTN_WEST],
    };
    for (key, part) in [
        (Key::BTN_SOUTH, Pad::South),
        (Key::BTN_EAST, Pad::East),
        (west, Pad::West),
        (north, Pad::North),
        (Key::BTN_TL, Pad::LeftBumper),
        (Key::BTN_TR, Pad::RightBumper),
        (Key::BTN_SELECT, Pad::Select),
        (Key::KEY_BACK, Pad::Select),
        (Key::BTN_START, Pad::Start),
    ] {
        layout.bind(Source::Key(key), part);
    }
}

fn bind_sticks_and_triggers(layout: &mut Layout, hardware: &Hardware) {
    // Android's convention, which most Bluetooth pads follow, has the right stick on Z and RZ.
    let z_axes = [Axis::ABS_Z, Axis::ABS_RZ];
    let pedals = [Axis::ABS_BRAKE, Axis::ABS_GAS];
    let r_axes = [Axis::ABS_RX, Axis::ABS_RY];
    let is_android =
        hardware.has_axes(z_axes) && (hardware.has_axes(pedals) || !hardware.has_axes(r_axes));
    let right_stick = if is_android { z_axes } else { r_axes };
    let [right_x, right_y] = right_stick;
    for (axis, directions) in [
        (Axis::ABS_X, [Pad::MoveLeft, Pad::MoveRight]),
        (Axis::ABS_Y, [Pad::MoveUp, Pad::MoveDown]),
        (right_x, [Pad::AimLeft, Pad::AimRight]),
        (right_y, [Pad::AimUp, Pad::AimDown]),
    ] {
        layout.bind_both_ways(Source::whole(axis), directions);
    }

    let analogue_triggers = [[Axis::ABS_HAT2Y, Axis::ABS_HAT2X], pedals, z_axes]
        .into_iter()
        .find(|&axes| hardware.has_axes(axes) && axes != right_stick);
    let [left, right] = match analogue_triggers {
        Some(axes) => axes.map(Source::whole),
        None => [Key::BTN_TL2, Key::BTN_TR2].map(Source::Key),
    };
    layout.bind(left, Pad::LeftTrigger);
    layout.bind(right, Pad::RightTrigger);
}

fn bind_d_pad(layout: &mut Layout, hardware: &Hardware) {
    // Keys come first, since Valve's pads have a touch pad on the hat's axes.
    let keys = if hardware.has_key(Key::BTN_DPAD_UP) {
        [Key::BTN_DPAD_LEFT, Key::BTN_DPAD_RIGHT, Key::BTN_DPAD_UP, Key::BTN_DPAD_DOWN]
    } else if hardware.has_axes([Axis::ABS_HAT0X, Axis::ABS_HAT0Y]) {
        layout.bind_both_ways(Source::whole(Axis::ABS_HAT0X), [Pad::Left, Pad::Right]);
        layout.bind_both_ways(Source::whole(Axis::ABS_HAT0Y), [Pad::Up, Pad::Down]);
        return;
    } else {
        // As xpad has them for some pads.
        [0, 1, 2, 3].map(|offset| Key(Key::BTN_TRIGGER_HAPPY1.0 + offset))
    };
    for (key, part) in keys.into_iter().zip([Pad::Left, Pad::Right, Pad::Up, Pad::Down]) {
        layout.bind(Source::Key(key), part);
    }
}
