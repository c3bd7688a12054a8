//! SDL's mapping strings: `GUID,NAME,a:b0,leftx:a0,dpup:h0.1,…`, one to a line.

use super::layout::{Hardware, Layout, OWN_DRIVER, Source};
use crate::Pad;
use evdev::{AbsoluteAxisCode as Axis, KeyCode as Key};
use std::ops::Range;

/// Where two parts of a GUID are, in hexadecimal digits.
const NAME_CRC: Range<usize> = 4..8;
const VERSION: Range<usize> = 24..28;
/// Marks a mapping whose `a`, `b`, `x` and `y` are Nintendo's letters, and not places.
const BY_LABELS: &str = "hint:SDL_GAMECONTROLLER_USE_BUTTON_LABELS:=1";

/// A field of a mapping whose value cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("`{name}:{}` names no button, axis or hat", .value.escape_debug())]
pub struct MappingError {
    name: String,
    value: String,
}

/// The pad's GUID as mappings have it, with no checksum of the name.
pub fn guid(hardware: &Hardware) -> String {
    let Hardware { bus, vendor, product, version, .. } = *hardware;
    let words = [bus, 0, vendor, 0, product, 0, version, 0];
    let mut bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    // With no vendor, the start of the name takes the place of all but the bus.
    if vendor == 0 {
        bytes.truncate(4);
        bytes.extend(hardware.name.bytes().take(11));
        bytes.resize(16, 0);
    }
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The fields of the last mapping for this pad, or else for another version of it.
pub fn find<'a>(mappings: &'a str, hardware: &Hardware) -> Option<&'a str> {
    let ours = guid(hardware);
    let mut other_version = None;
    for line in mappings.lines().rev() {
        let Some((theirs, rest)) = line.split_once(',') else { continue };
        let Some((_name, fields)) = rest.split_once(',') else { continue };
        let mut theirs = theirs.trim().to_ascii_lowercase();
        if theirs.len() != ours.len() || !theirs.is_ascii() || !applies(fields, hardware) {
            continue;
        }

        theirs.replace_range(NAME_CRC, "0000");
        if theirs == ours {
            return Some(fields);
        }

        let version = u16::from_str_radix(&theirs[VERSION], 16).unwrap_or(0).swap_bytes();
        theirs.replace_range(VERSION, &ours[VERSION]);
        let has_same_driver = version & OWN_DRIVER == hardware.version & OWN_DRIVER;
        if theirs == ours && has_same_driver {
            other_version.get_or_insert(fields);
        }
    }
    other_version
}

fn pairs(fields: &str) -> impl Iterator<Item = (&str, &str)> {
    let pairs = fields.split(',').filter_map(|field| field.split_once(':'));
    pairs.map(|(name, value)| (name.trim(), value.trim()))
}

/// Whether the conditions among a mapping's fields hold.
fn applies(fields: &str, hardware: &Hardware) -> bool {
    pairs(fields).all(|pair| match pair {
        ("platform", platform) => platform.eq_ignore_ascii_case("Linux"),
        ("crc", crc) => u16::from_str_radix(crc, 16) == Ok(crc16(&hardware.name)),
        _ => true,
    })
}

/// CRC-16/ARC, by which SDL tells apart pads that share their numbers.
fn crc16(name: &str) -> u16 {
    const POLYNOMIAL: u16 = 0xa001;
    let mut crc = 0;
    for byte in name.bytes() {
        crc ^= u16::from(byte);
        for _ in 0..8 {
            crc = if crc & 1 == 1 { (crc >> 1) ^ POLYNOMIAL } else { crc >> 1 };
        }
    }
    crc
}

/// Fields for parts that no action can be bound to, such as `guide`, are passed over.
pub fn parse(fields: &str, hardware: &Hardware) -> Result<Layout, MappingError> {
    let numbering = Numbering::of(hardware);
    let is_by_labels = fields.contains(BY_LABELS);
    let mut layout = Layout::default();
    for (name, value) in pairs(fields) {
        let place = if is_by_labels { place_of_label(name) } else { name };
        let Some(target) = Target::named(place) else { continue };
        let source = numbering
            .source(value)
            .map_err(|Malformed| MappingError { name: name.into(), value: value.into() })?;
        let Some(source) = source else { continue };
        match target {
            Target::Part(part) => layout.bind(source, part),
            Target::Stick(directions) => layout.bind_both_ways(source, directions),
        }
    }
    Ok(layout)
}

/// SDL's name for the place where Nintendo prints this letter.
fn place_of_label(name: &str) -> &str {
    match name {
        "a" => "b",
        "b" => "a",
        "x" => "y",
        "y" => "x",
        _ => name,
    }
}

/// What a field of a mapping binds.
enum Target {
    Part(Pad),
    /// An axis of a stick: its negative direction and its positive one.
    Stick([Pad; 2]),
}

impl Target {
    fn named(name: &str) -> Option<Self> {
        if let Some(stick) = name.strip_prefix('-') {
            let [negative, _] = stick_named(stick)?;
            Some(Self::Part(negative))
        } else if let Some(stick) = name.strip_prefix('+') {
            let [_, positive] = stick_named(stick)?;
            Some(Self::Part(positive))
        } else if let Some(directions) = stick_named(name) {
            Some(Self::Stick(directions))
        } else {
            button_named(name).map(Self::Part)
        }
    }
}

fn stick_named(name: &str) -> Option<[Pad; 2]> {
    match name {
        "leftx" => Some([Pad::MoveLeft, Pad::MoveRight]),
        "lefty" => Some([Pad::MoveUp, Pad::MoveDown]),
        "rightx" => Some([Pad::AimLeft, Pad::AimRight]),
        "righty" => Some([Pad::AimUp, Pad::AimDown]),
        _ => None,
    }
}

fn button_named(name: &str) -> Option<Pad> {
    match name {
        "a" => Some(Pad::South),
        "b" => Some(Pad::East),
        "x" => Some(Pad::West),
        "y" => Some(Pad::North),
        "leftshoulder" => Some(Pad::LeftBumper),
        "rightshoulder" => Some(Pad::RightBumper),
        "lefttrigger" => Some(Pad::LeftTrigger),
        "righttrigger" => Some(Pad::RightTrigger),
        "back" => Some(Pad::Select),
        "start" => Some(Pad::Start),
        "dpup" => Some(Pad::Up),
        "dpdown" => Some(Pad::Down),
        "dpleft" => Some(Pad::Left),
        "dpright" => Some(Pad::Right),
        _ => None,
    }
}

/// A device's keys and axes, in the order in which SDL counts them.
struct Numbering {
    buttons: Vec<Key>,
    axes: Vec<Axis>,
    /// The x axis of each. Its y axis has the next code.
    hats: Vec<u16>,
}

/// A field's value is not in the form of a button, an axis or a hat.
struct Malformed;

impl Numbering {
    fn of(hardware: &Hardware) -> Self {
        // A keyboard's keys have lower codes than buttons, but are counted after them.
        let first_button = Key::BTN_TRIGGER.0;
        let buttons =
            hardware.keys.range(first_button..).chain(hardware.keys.range(..first_button));

        let hat_codes = (Axis::ABS_HAT0X.0..=Axis::ABS_HAT3X.0).step_by(2);
        let hats: Vec<u16> = hat_codes.filter(|&x| is_digital_hat(hardware, x)).collect();
        let is_of_a_hat = |code: u16| hats.iter().any(|&x| code == x || code == x + 1);
        let axes = hardware.axes.keys().copied().filter(|&code| !is_of_a_hat(code));

        Self { buttons: buttons.copied().map(Key).collect(), axes: axes.map(Axis).collect(), hats }
    }

    /// What `b3`, `a2`, `-a1`, `a3~` or `h0.4` means. It is `None` for something that the pad lacks,
    /// which mappings often name.
    fn source(&self, mut text: &str) -> Result<Option<Source>, Malformed> {
        if text.is_empty() {
            return Ok(None);
        }

        // A sign picks one half of an axis, and `~` inverts it.
        let mut from = -1.0;
        let mut to = 1.0;
        if let Some(rest) = text.strip_prefix('+') {
            text = rest;
            from = 0.0;
        } else if let Some(rest) = text.strip_prefix('-') {
            text = rest;
            from = 0.0;
            to = -1.0;
        }
        if let Some(rest) = text.strip_suffix('~') {
            text = rest;
            std::mem::swap(&mut from, &mut to);
        }

        match text.split_at_checked(1) {
            Some(("b", digits)) => {
                let key = self.buttons.get(parse_index(digits)?);
                Ok(key.map(|&key| Source::Key(key)))
            }
            Some(("a", digits)) => {
                let axis = self.axes.get(parse_index(digits)?);
                Ok(axis.map(|&axis| Source::Axis { axis, from, to }))
            }
            Some(("h", hat)) => self.hat_source(hat),
            _ => Err(Malformed),
        }
    }

    /// What the `0.4` of `h0.4` means: a hat's number, and 1, 2, 4 or 8 for up, right, down or left.
    fn hat_source(&self, text: &str) -> Result<Option<Source>, Malformed> {
        const X: u16 = 0;
        const Y: u16 = 1;
        let (digits, direction) = text.split_once('.').ok_or(Malformed)?;
        let (offset, to) = match direction {
            "1" => (Y, -1.0),
            "2" => (X, 1.0),
            "4" => (Y, 1.0),
            "8" => (X, -1.0),
            _ => return Err(Malformed),
        };
        let hat = self.hats.get(parse_index(digits)?);
        Ok(hat.map(|code| Source::Axis { axis: Axis(code + offset), from: 0.0, to }))
    }
}

/// Whether SDL takes the axes with the code `x` and the next for a hat, and not for a stick.
fn is_digital_hat(hardware: &Hardware, x: u16) -> bool {
    let ranges: Vec<_> = hardware.axes.range(x..=x + 1).map(|(_, range)| range).collect();
    let has_three_positions = ranges.iter().all(|range| range.min == -1 && range.max == 1);
    let is_unfiltered = ranges.iter().all(|range| !range.is_filtered);
    !ranges.is_empty() && (has_three_positions || is_unfiltered)
}

fn parse_index(digits: &str) -> Result<usize, Malformed> {
    digits.parse().map_err(|_| Malformed)
}
