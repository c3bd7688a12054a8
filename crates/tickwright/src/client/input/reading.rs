//! What each player is doing in one frame, and what their controls are called.

use super::cursors::MOUSE_BUTTONS;
use super::device::Device;
use super::{Input, bindings, key_cursor};
use tickwright_media::{Bindings, Control};
use tickwright_runtime::Launcher;
use tickwright_sim::Actions;

/// Each action, and what to call the button for it.
pub type Labels = Vec<(&'static str, String)>;

/// The devices, read once.
pub struct Reading {
    /// The engine's actions, from anyone's device. A lone player's own are among them.
    pub engine: Actions,
    /// Each seated player's while several play, and otherwise one for all devices.
    pub players: Vec<Actions>,
    pub number: u64,
}

impl Input {
    /// `used` is the number of the last reading that a tick has used.
    pub fn read(&mut self, used: u64) -> Reading {
        // Whoever has the mouse reads the window's devices, with the engine's actions among theirs.
        let mouse_player = self.couch.mouse_player();
        let part = mouse_player.and_then(|player| player.part.as_ref());
        self.devices.set_area(part.map(|part| part.area));
        let bindings = mouse_player.map_or(&self.bindings, |player| &player.bindings);
        let (engine, number) = self.devices.read(bindings, used);

        let mut players = Vec::new();
        for player in &mut self.couch.players {
            player.devices.set_area(player.part.as_ref().map(|part| part.area));
            let (own, _) = player.devices.read(&player.bindings, used);
            players.push(if player.device.has_mouse() { engine.clone() } else { own });
        }
        if self.couch.is_in_use() {
            players.truncate(self.couch.seated);
        } else {
            players = vec![engine.clone()];
        }
        Reading { engine, players, number }
    }

    /// Works out each player's bindings, if anything that they follow from has changed.
    pub fn update_player_bindings(&mut self, launcher: &Launcher) {
        if !std::mem::take(&mut self.couch.needs_bindings) {
            return;
        }
        for player in &mut self.couch.players {
            player.bindings =
                bindings::of_player(launcher, &self.bindings, player.number, player.device);
        }
    }

    /// A lone player's labels: those of their buttons on the screen, or else of their first controls.
    pub fn labels(&self) -> Labels {
        self.labels_on(Device::All, &self.bindings)
    }

    /// The labels of each player in a [`Reading`].
    pub fn labels_of_players(&self) -> Vec<Labels> {
        if !self.couch.is_in_use() {
            return vec![self.labels()];
        }
        let seated = &self.couch.players[..self.couch.seated];
        seated.iter().map(|player| self.labels_on(player.device, &player.bindings)).collect()
    }

    fn labels_on(&self, device: Device, bindings: &Bindings) -> Labels {
        let mut labels = Vec::new();
        for (action, _) in bindings.iter() {
            if device.has_mouse()
                && let Some(label) = self.touch_label(action)
            {
                labels.push((action, label.to_string()));
            } else if let Some(&first) = controls_on(device, bindings, action).first() {
                labels.push((action, self.key_labels.of(first)));
            }
        }
        labels
    }
}

/// What holds `action` on `device`, with the keys or the parts of a gamepad that stand in for the mouse.
pub fn controls_on(device: Device, bindings: &Bindings, action: &str) -> Vec<Control> {
    let bound = bindings.controls(action);
    let mut controls: Vec<Control> = bound.iter().copied().filter(|&it| device.has(it)).collect();
    if device == Device::Gamepad {
        for (part, button) in MOUSE_BUTTONS {
            if bound.contains(&Control::Mouse(button)) && !bindings.has(Control::Pad(part)) {
                controls.push(Control::Pad(part));
            }
        }
    } else if device == Device::RightKeys {
        for key in bound.iter().copied().filter_map(key_cursor::key_for) {
            if key_cursor::serves_cursor(key, bindings) {
                controls.push(Control::Key(key));
            }
        }
    }
    controls
}
