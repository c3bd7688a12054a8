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

/// As mappings have it, with no checksum of the name.
pub fn guid(hardware: &Hardware) -> String {
    let Hardware { bus, vendor, product, version, .. } = *hardware;
    let words = [bus, 0, vendor, 0, product, 0, version, 0];
    let mut bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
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
        if theirs == ours && (version ^ hardware.version) & OWN_DRIVER == 0 {
            other_version.get_or_insert(fields);
        }
    }
    other_version
}

fn pairs(fields: &str) -> impl Iterator<Item = (&str, &str)> {
    let pairs = fields.split(',').filter_map(|field| field.split_once(':'));
    pairs.map(|(name, value)| (name.trim(), value.trim()))
}

fn applies(fields: &str, hardware: &Hardware) -> bool {
    pairs(fields).all(|pair| match pair {
        ("platform", platform) => platform.eq_ignore_ascii_case("Linux"),
        ("crc", crc) => u16::from_str_radix(crc, 16) == Ok(crc16(&hardware.name)),
        _ => true,
    })
}

/// CRC-16/ARC, by which SDL tells apart pads that share their numbers.
fn crc16(name: &str) -> u16 {
    let mut crc = 0;
    for byte in name.bytes() {
        crc ^= u16::from(byte);
        for _ in 0..8 {
            crc = if crc & 1 == 1 { (crc >> 1) ^ 0xa001 } else { crc >> 1 };
        }
    }
    crc
}

/// Fields for parts that no action can be bound to, such as `guide`, are passed over.
pub fn parse(fields: &str, hardware: &Hardware) -> Result<Layout, String> {
    let numbering = Numbering::of(hardware);
    let by_labels = fields.contains(BY_LABELS);
    let mut layout = Layout::default();
    for (name, value) in pairs(fields) {
        let Some(target) = target(name, by_labels) else { continue };
        let source = numbering.source(value).map_err(|Malformed| {
            format!("`{name}:{}` names no button, axis or hat", value.escape_debug())
        })?;
        match (source, target) {
            (None, _) => {}
            (Some(source), Target::Part(part)) => layout.bind(source, part),
            (Some(source), Target::Stick(directions)) => layout.bind_both_ways(source, directions),
        }
    }
    Ok(layout)
}

enum Target {
    Part(Pad),
    Stick([Pad; 2]),
}

fn target(name: &str, by_labels: bool) -> Option<Target> {
    let stick = |name: &str| match name {
        "leftx" => Some([Pad::MoveLeft, Pad::MoveRight]),
        "lefty" => Some([Pad::MoveUp, Pad::MoveDown]),
        "rightx" => Some([Pad::AimLeft, Pad::AimRight]),
        "righty" => Some([Pad::AimUp, Pad::AimDown]),
        _ => None,
    };
    Some(Target::Part(match (name, by_labels) {
        ("a", false) | ("b", true) => Pad::South,
        ("b", false) | ("a", true) => Pad::East,
        ("x", false) | ("y", true) => Pad::West,
        ("y", false) | ("x", true) => Pad::North,
        ("leftshoulder", _) => Pad::LeftBumper,
        ("rightshoulder", _) => Pad::RightBumper,
        ("lefttrigger", _) => Pad::LeftTrigger,
        ("righttrigger", _) => Pad::RightTrigger,
        ("back", _) => Pad::Select,
        ("start", _) => Pad::Start,
        ("dpup", _) => Pad::Up,
        ("dpdown", _) => Pad::Down,
        ("dpleft", _) => Pad::Left,
        ("dpright", _) => Pad::Right,
        _ => match name.split_at_checked(1)? {
            ("-", axis) => stick(axis)?[0],
            ("+", axis) => stick(axis)?[1],
            _ => return stick(name).map(Target::Stick),
        },
    }))
}

/// A device's keys and axes, in the order in which SDL counts them.
struct Numbering {
    buttons: Vec<Key>,
    axes: Vec<Axis>,
    /// The x axis of each. Its y axis has the next code.
    hats: Vec<u16>,
}

impl Numbering {
    fn of(hardware: &Hardware) -> Self {
        let first = Key::BTN_TRIGGER.0;
        let buttons = hardware.keys.range(first..).chain(hardware.keys.range(..first));
        let is_digital_hat = |&x: &u16| {
            let pair = || hardware.axes.range(x..=x + 1).map(|(_, range)| range);
            pair().next().is_some()
                && (pair().all(|range| range.least == -1 && range.most == 1)
                    || pair().all(|range| !range.is_filtered))
        };
        let hats: Vec<u16> =
            (Axis::ABS_HAT0X.0..=Axis::ABS_HAT3X.0).step_by(2).filter(is_digital_hat).collect();
        let axes = hardware.axes.keys().filter(|&code| !hats.contains(&(code & !1)));
        Self {
            buttons: buttons.copied().map(Key).collect(),
            axes: axes.copied().map(Axis).collect(),
            hats,
        }
    }

    /// What `b3`, `a2`, `-a1`, `a3~` or `h0.4` means. Mappings often name things that a pad lacks.
    fn source(&self, text: &str) -> Result<Option<Source>, Malformed> {
        if text.is_empty() {
            return Ok(None);
        }
        let (text, [from, to]) = match text.split_at_checked(1) {
            Some(("+", rest)) => (rest, [0.0, 1.0]),
            Some(("-", rest)) => (rest, [0.0, -1.0]),
            _ => (text, [-1.0, 1.0]),
        };
        let (text, [from, to]) = match text.strip_suffix('~') {
            Some(rest) => (rest, [to, from]),
            None => (text, [from, to]),
        };
        let number = |digits: &str| digits.parse::<usize>().map_err(|_| Malformed);
        Ok(match text.split_at_checked(1).ok_or(Malformed)? {
            ("b", digits) => self.buttons.get(number(digits)?).copied().map(Source::Key),
            ("a", digits) => {
                self.axes.get(number(digits)?).map(|&axis| Source::Axis { axis, from, to })
            }
            ("h", rest) => {
                let (digits, direction) = rest.split_once('.').ok_or(Malformed)?;
                let (offset, to) = match direction {
                    "1" => (1, -1.0),
                    "2" => (0, 1.0),
                    "4" => (1, 1.0),
                    "8" => (0, -1.0),
                    _ => return Err(Malformed),
                };
                let hat = self.hats.get(number(digits)?);
                hat.map(|x| Source::Axis { axis: Axis(x + offset), from: 0.0, to })
            }
            _ => return Err(Malformed),
        })
    }
}

struct Malformed;
