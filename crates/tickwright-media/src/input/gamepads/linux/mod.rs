//! Gamepads through evdev. Drivers agree on little, so each pad needs a layout: from an SDL mapping
//! if the player has one for it, and else from what is known of the common pads.

mod common;
mod layout;
mod sdl;
#[cfg(test)]
mod tests;

use super::Report;
use evdev::{Device, EventSummary};
use layout::{Hardware, Layout};
use std::collections::HashMap;
use std::fs::DirEntry;
use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::thread::JoinHandle;
use std::time::{Duration, SystemTime};

const SCAN_INTERVAL: Duration = Duration::from_secs(1);
/// Pads are numbered from 1.
const NO_PAD: usize = 0;

/// Looks for new pads once a second, and reads each on a thread of its own.
pub fn listen(mappings: &str, reports: &Sender<Report>) {
    // Steam sets this for the pads that it knows.
    let from_environment = std::env::var("SDL_GAMECONTROLLERCONFIG").unwrap_or_default();
    let mut scanner = Scanner {
        mappings: format!("{mappings}\n{from_environment}"),
        reports: reports.clone(),
        readers: HashMap::new(),
        opened: HashMap::new(),
        pads_seen: 0,
    };
    // This report changes nothing, but fails once nobody listens.
    while reports.send(Report::Unplugged(NO_PAD)).is_ok() {
        scanner.scan();
        std::thread::sleep(SCAN_INTERVAL);
    }
}

/// Finds pads among the kernel's input devices.
struct Scanner {
    mappings: String,
    reports: Sender<Report>,
    readers: HashMap<PathBuf, JoinHandle<()>>,
    /// The time of each node when it was last opened. That is slow, so a device is tried again only
    /// when its node has changed.
    opened: HashMap<PathBuf, Option<SystemTime>>,
    pads_seen: usize,
}

impl Scanner {
    fn scan(&mut self) {
        self.readers.retain(|_, reader| !reader.is_finished());
        let Ok(nodes) = std::fs::read_dir("/dev/input") else { return };
        for node in nodes.filter_map(Result::ok) {
            if node.file_name().to_string_lossy().starts_with("event") {
                self.read_if_new_pad(&node);
            }
        }
    }

    fn read_if_new_pad(&mut self, node: &DirEntry) {
        let path = node.path();
        let modified = node.metadata().and_then(|metadata| metadata.modified()).ok();
        if self.readers.contains_key(&path) || self.opened.get(&path) == Some(&modified) {
            return;
        }
        let Ok(device) = Device::open(&path) else { return };
        self.opened.insert(path.clone(), modified);

        let hardware = Hardware::of(&device);
        if hardware.is_joystick() {
            self.pads_seen += 1;
            let reader = Reader::new(self.pads_seen, hardware, &self.mappings);
            let reports = self.reports.clone();
            self.readers.insert(path, std::thread::spawn(move || reader.run(device, &reports)));
        }
    }
}

/// Turns one pad's events into reports.
struct Reader {
    pad: usize,
    hardware: Hardware,
    layout: Layout,
    /// What to tell the player when a button is first pressed. Until then the device may be a
    /// wheel or a keyboard's lights, which nobody means to play with.
    warning: Option<String>,
}

impl Reader {
    fn new(pad: usize, hardware: Hardware, mappings: &str) -> Self {
        let name = hardware.name.escape_debug();
        let mut warning = None;
        if let Some(fields) = sdl::find(mappings, &hardware) {
            match sdl::parse(fields, &hardware) {
                Ok(layout) => return Self { pad, hardware, layout, warning },
                Err(error) => {
                    let text =
                        format!("the mapping for the gamepad \"{name}\" is not used: {error}");
                    warning = Some(text);
                }
            }
        }

        let layout = common::layout(&hardware);
        if layout.is_none() && warning.is_none() {
            warning = Some(format!(
                "the layout of the gamepad \"{name}\" is not known; add an SDL mapping for {} to \
                 gamecontrollerdb.txt in the game's home folder",
                sdl::guid(&hardware)
            ));
        }
        Self { pad, hardware, layout: layout.unwrap_or_default(), warning }
    }

    fn run(mut self, mut device: Device, reports: &Sender<Report>) {
        // A device with a warning may be no gamepad, and must not be handed to a player unasked.
        if self.warning.is_none() {
            let _ = reports.send(Report::Plugged(self.pad));
        }
        while let Ok(events) = device.fetch_events() {
            for report in events.flat_map(|event| self.translate(event.destructure())) {
                if reports.send(report).is_err() {
                    return;
                }
            }
        }
        let _ = reports.send(Report::Unplugged(self.pad));
    }

    fn translate(&mut self, event: EventSummary) -> Vec<Report> {
        let mut reports = Vec::new();
        let moves = match event {
            EventSummary::Key(_, key, value) => {
                if let Some(warning) = self.warning.take() {
                    reports.push(Report::Warning(warning));
                }
                let is_down = value != 0;
                self.layout.key(key, is_down)
            }
            EventSummary::AbsoluteAxis(_, axis, value) => match self.hardware.axes.get(&axis.0) {
                Some(range) => self.layout.axis(axis, range.position(value)),
                None => Vec::new(),
            },
            _ => Vec::new(),
        };
        for (part, value) in moves {
            reports.push(Report::Moved { pad: self.pad, part, value });
        }
        reports
    }
}
