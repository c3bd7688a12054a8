//! Each pad is described as its kernel driver presents it.

use super::layout::{AxisRange, Hardware};
use super::{Reader, Report, sdl};
use crate::Pad::{self, *};
use evdev::{AbsoluteAxisCode as Axis, EventType, InputEvent, KeyCode as Key};
use std::collections::BTreeMap;

const USB: u16 = 3;
const BLUETOOTH: u16 = 5;
const HAT: [Axis; 2] = [Axis::ABS_HAT0X, Axis::ABS_HAT0Y];
const SIX_AXES: [Axis; 6] =
    [Axis::ABS_X, Axis::ABS_Y, Axis::ABS_Z, Axis::ABS_RX, Axis::ABS_RY, Axis::ABS_RZ];
const FOUR_AXES: [Axis; 4] = [Axis::ABS_X, Axis::ABS_Y, Axis::ABS_Z, Axis::ABS_RZ];

/// A pad with this bus, vendor, product and version. It has a hat, and its other axes go from 0 to 1000.
fn pad(id: [u16; 4], keys: impl IntoIterator<Item = u16>, other_axes: &[Axis]) -> Hardware {
    let mut axes = BTreeMap::new();
    for Axis(code) in HAT {
        axes.insert(code, AxisRange { min: -1, max: 1, is_filtered: false });
    }
    for &Axis(code) in other_axes {
        axes.insert(code, AxisRange { min: 0, max: 1000, is_filtered: true });
    }

    let [bus, vendor, product, version] = id;
    let keys = keys.into_iter().collect();
    Hardware { name: "123456789".into(), bus, vendor, product, version, keys, axes }
}

fn named_keys() -> impl Iterator<Item = u16> {
    (Key::BTN_SOUTH.0..=Key::BTN_THUMBR.0).filter(|&key| key != Key::BTN_C.0 && key != Key::BTN_Z.0)
}

fn unknown_pad() -> Hardware {
    let keys = (Key::BTN_TRIGGER.0..).take(12).chain([Key::KEY_BACK.0]);
    pad([USB, 0x1234, 0xabcd, 0x0110], keys, &FOUR_AXES)
}

impl Reader {
    fn feed(&mut self, kind: EventType, code: u16, value: i32) -> Vec<Report> {
        self.translate(InputEvent::new(kind.0, code, value).destructure())
    }

    fn press(&mut self, key: Key) -> Vec<Pad> {
        let reports = self.feed(EventType::KEY, key.0, 1);
        pushed(reports).into_iter().map(|(part, _)| part).collect()
    }

    fn push(&mut self, axis: Axis, value: i32) -> Vec<(Pad, f32)> {
        pushed(self.feed(EventType::ABSOLUTE, axis.0, value))
    }
}

fn pushed(reports: Vec<Report>) -> Vec<(Pad, f32)> {
    let pushed = |report| match report {
        Report::Moved { part, value, .. } if value > 0.0 => Some((part, value)),
        _ => None,
    };
    reports.into_iter().filter_map(pushed).collect()
}

#[test]
fn a_bluetooth_xbox_pad_has_its_right_stick_on_z_and_its_triggers_on_the_pedals() {
    let axes = [&FOUR_AXES[..], &[Axis::ABS_GAS, Axis::ABS_BRAKE]].concat();
    let keys = Key::BTN_SOUTH.0..=Key::BTN_THUMBR.0;
    let mut xbox = Reader::new(1, pad([BLUETOOTH, 0x045e, 0x0b13, 0x0509], keys, &axes), "");
    assert_eq!(xbox.push(Axis::ABS_Z, 500), [], "at rest");
    assert_eq!(xbox.push(Axis::ABS_Z, 0), [(AimLeft, 1.0)]);
    assert_eq!(xbox.push(Axis::ABS_RZ, 750), [(AimDown, 0.5)]);
    assert_eq!(xbox.push(Axis::ABS_BRAKE, 250), [(LeftTrigger, 0.25)]);
    assert_eq!(xbox.push(Axis::ABS_GAS, 1000), [(RightTrigger, 1.0)]);
    assert_eq!(xbox.press(Key::KEY_BACK), [Select]);
}

#[test]
fn the_left_face_button_is_west_whichever_code_its_driver_gives_it() {
    for (id, left, top) in [
        ([USB, 0x045e, 0x028e, 0x0114], Key::BTN_NORTH, Key::BTN_WEST),
        ([USB, 0x054c, 0x0ce6, 0x8111], Key::BTN_WEST, Key::BTN_NORTH),
        ([BLUETOOTH, 0x057e, 0x2009, 0x8001], Key::BTN_WEST, Key::BTN_NORTH),
    ] {
        let mut pad = Reader::new(1, pad(id, named_keys(), &SIX_AXES), "");
        assert_eq!(pad.press(left), [West], "{id:x?}");
        assert_eq!(pad.press(top), [North], "{id:x?}");
        assert_eq!(pad.push(Axis::ABS_RY, 0), [(AimUp, 1.0)]);
        assert_eq!(pad.push(Axis::ABS_RZ, 500), [(RightTrigger, 0.5)]);
        assert_eq!(pad.push(Axis::ABS_HAT0X, -1), [(Left, 1.0)]);
    }
}

#[test]
fn pads_that_only_number_their_buttons_work() {
    let keys = (Key::BTN_TRIGGER.0..).take(12);
    let logitech = pad([USB, 0x046d, 0xc216, 0x0111], keys, &FOUR_AXES);
    assert!(logitech.is_joystick());
    let mut logitech = Reader::new(1, logitech, "");
    assert_eq!(logitech.press(Key::BTN_THUMB), [South]);
    assert_eq!(logitech.press(Key::BTN_BASE4), [Start]);
    assert_eq!(logitech.push(Axis::ABS_RZ, 0), [(AimUp, 1.0)]);

    let keys = (Key::BTN_SOUTH.0..).take(14);
    let mut sony = Reader::new(1, pad([USB, 0x054c, 0x09cc, 0x0111], keys, &SIX_AXES), "");
    assert_eq!(sony.press(Key::BTN_EAST), [South]);
    assert_eq!(sony.push(Axis::ABS_RZ, 1000), [(AimDown, 1.0)]);
    assert_eq!(sony.push(Axis::ABS_RX, 0), [], "a trigger at rest");
}

#[test]
fn an_unknown_pad_is_named_once_with_its_guid_when_it_is_first_pressed() {
    let mut pad = Reader::new(1, unknown_pad(), "");
    assert!(pad.feed(EventType::ABSOLUTE, Axis::ABS_Z.0, 0).is_empty());
    let reports = pad.feed(EventType::KEY, Key::BTN_TRIGGER.0, 1);
    let [Report::Warning(text)] = &reports[..] else { panic!("{reports:?}") };
    assert!(text.contains("0300000034120000cdab000010010000"), "{text}");
    assert!(pad.feed(EventType::KEY, Key::BTN_TRIGGER.0, 0).is_empty());
}

#[test]
fn a_mapping_binds_buttons_hats_and_whole_half_and_inverted_axes() {
    let mapping = "# Mine\r\n0300000034120000CDAB000010010000,Odd pad, a:b2,back:b12,guide:b3,b:b99,\
                   dpdown:h0.4,leftx:a1~,lefttrigger:-a2,righttrigger:+a2,-righty:b0,rightx:a3,\
                   platform:Linux,\r\n";
    let mut pad = Reader::new(1, unknown_pad(), mapping);
    assert_eq!(pad.press(Key::BTN_THUMB2), [South]);
    assert_eq!(pad.press(Key::KEY_BACK), [Select], "keyboard keys are counted last");
    assert_eq!(pad.press(Key::BTN_TRIGGER), [AimUp]);
    assert_eq!(pad.press(Key::BTN_TOP), []);
    assert_eq!(pad.push(Axis::ABS_HAT0Y, 1), [(Down, 1.0)]);
    assert_eq!(pad.push(Axis::ABS_Y, 0), [(MoveRight, 1.0)]);
    assert_eq!(pad.push(Axis::ABS_Z, 250), [(LeftTrigger, 0.5)]);
    assert_eq!(pad.push(Axis::ABS_Z, 1000), [(RightTrigger, 1.0)]);
    assert_eq!(pad.push(Axis::ABS_RZ, 1000), [(AimRight, 1.0)]);
}

#[test]
fn the_mapping_that_fits_best_is_chosen() {
    let line = |version: &str, fields: &str| {
        format!("0300000034120000cdab0000{version}0000,Pad,{fields}\n")
    };
    let chosen = |lines: &[String]| sdl::find(&lines.concat(), &unknown_pad()).map(String::from);
    let exact = line("1001", "a:b0");
    assert_eq!(chosen(&[exact.clone(), line("1101", "a:b1")]).unwrap(), "a:b0");
    assert_eq!(chosen(&[exact, line("1001", "a:b1")]).unwrap(), "a:b1");
    assert_eq!(chosen(&[line("1101", "a:b1")]).unwrap(), "a:b1");
    // This is the standard check value of CRC-16/ARC, for the name that the pad has.
    assert!(chosen(&[line("1001", "crc:bb3d,a:b1")]).is_some());
    for other in [line("1081", "a:b1"), line("1001", "platform:Windows"), line("1001", "crc:1")] {
        assert_eq!(chosen(&[other]), None);
    }
}

#[test]
fn a_malformed_mapping_is_named_and_the_usual_layout_serves() {
    let xbox = pad([USB, 0x045e, 0x028e, 0x0114], named_keys(), &SIX_AXES);
    let mapping = format!("{},Pad,a:é1", sdl::guid(&xbox));
    let reports = Reader::new(1, xbox, &mapping).feed(EventType::KEY, Key::BTN_SOUTH.0, 1);
    let [Report::Warning(text), Report::Moved { pad: 1, part: South, value: 1.0 }] = &reports[..]
    else {
        panic!("{reports:?}");
    };
    assert!(text.contains("`a:é1`"), "{text}");
}
