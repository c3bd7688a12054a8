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
use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::thread::JoinHandle;
use std::time::{Duration, SystemTime};

/// Looks for new pads once a second, and reads each on a thread of its own.
pub fn listen(mappings: &str, reports: &Sender<Report>) {
    // Steam sets this for the pads that it knows.
    let from_environment = std::env::var("SDL_GAMECONTROLLERCONFIG").unwrap_or_default();
    let mappings = format!("{mappings}\n{from_environment}");
    let mut readers: HashMap<PathBuf, JoinHandle<()>> = HashMap::new();
    // Opening a device is slow, so one is tried again only when its node has changed.
    let mut tried: HashMap<PathBuf, Option<SystemTime>> = HashMap::new();
    let mut plugged = 0;
    // No pad has this number, so the report changes nothing; it fails once nobody listens.
    while reports.send(Report::Unplugged(0)).is_ok() {
        readers.retain(|_, reader| !reader.is_finished());
        for entry in std::fs::read_dir("/dev/input").into_iter().flatten().flatten() {
            let path = entry.path();
            let made = entry.metadata().and_then(|node| node.modified()).ok();
            if !entry.file_name().to_string_lossy().starts_with("event")
                || readers.contains_key(&path)
                || tried.get(&path) == Some(&made)
            {
                continue;
            }
            let Ok(device) = Device::open(&path) else { continue };
            tried.insert(path.clone(), made);
            let hardware = Hardware::of(&device);
            if hardware.is_joystick() {
                plugged += 1;
                let reader = Reader::new(plugged, hardware, &mappings);
                let reports = reports.clone();
                readers.insert(path, std::thread::spawn(move || reader.run(device, &reports)));
            }
        }
        std::thread::sleep(Duration::from_secs(1));
    }
}

/// Turns one pad's events into reports.
struct Reader {
    pad: usize,
    hardware: Hardware,
    layout: Layout,
    /// What to tell the player when a button is first pressed. Until then the device may be a
    /// wheel or a keyboard's lights, which nobody means to play with.
    complaint: Option<String>,
}

impl Reader {
    fn new(pad: usize, hardware: Hardware, mappings: &str) -> Self {
        let name = hardware.name.escape_debug();
        let mut complaint = None;
        let mapped = sdl::find(mappings, &hardware).and_then(|fields| {
            let describe =
                |why| format!("the mapping for the gamepad \"{name}\" is not used: {why}");
            sdl::parse(fields, &hardware).map_err(|why| complaint = Some(describe(why))).ok()
        });
        let layout = mapped.or_else(|| common::layout(&hardware)).unwrap_or_else(|| {
            complaint.get_or_insert(format!(
                "the layout of the gamepad \"{name}\" is not known; add an SDL mapping for {} to \
                 gamecontrollerdb.txt in the game's home folder",
                sdl::guid(&hardware)
            ));
            Layout::default()
        });
        Self { pad, hardware, layout, complaint }
    }

    fn run(mut self, mut device: Device, reports: &Sender<Report>) {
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
                reports.extend(self.complaint.take().map(Report::Complaint));
                self.layout.key(key, value != 0)
            }
            EventSummary::AbsoluteAxis(_, axis, value) => match self.hardware.axes.get(&axis.0) {
                Some(range) => self.layout.axis(axis, range.position(value)),
                None => Vec::new(),
            },
            _ => Vec::new(),
        };
        reports.extend(moves.into_iter().map(|(part, value)| Report::Moved(self.pad, part, value)));
        reports
    }
}
