//! Who plays at this machine, and which device is whose.

use super::device::Device;
use super::player::PlayerInput;
use tickwright_media::Devices;
use tickwright_runtime::settings::{DeviceKind, Settings};

/// How many players one keyboard serves.
const KEYBOARD_PLACES: usize = 2;

/// A device that a press can come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// With it the mouse and the touch screen.
    Keyboard,
    Pad(usize),
}

/// What a press of the button for joining asks for.
#[derive(Clone, Copy)]
pub enum JoinPress {
    Join(Source),
    /// By the player at this place.
    Leave(usize),
}

/// A player who cannot play for want of a gamepad.
#[derive(Clone, Copy)]
pub struct MissingPad {
    /// Their place among the players.
    pub player: usize,
    /// If not, they have yet to have one.
    pub was_unplugged: bool,
}

pub struct Couch {
    /// There is always one.
    pub players: Vec<PlayerInput>,
    /// How many of them, from the first, have a seat in the match.
    pub seated: usize,
    /// What was last played or chosen with. A lone player keeps it when another joins.
    last_used: Source,
    /// Whether that was a gamepad which has been unplugged, with no other device taken up since.
    has_lost_last_used: bool,
    /// Whether the players' bindings have yet to follow a change.
    pub needs_bindings: bool,
}

impl Couch {
    /// Seats the people with these `numbers`. Unless the settings say otherwise, the first has the
    /// keyboard, the second shares it in a game that needs no mouse, and the rest have gamepads.
    pub fn new(
        numbers: &[usize],
        settings: &Settings,
        needs_mouse: bool,
        devices: &Devices,
    ) -> Self {
        let mut couch = Self {
            players: Vec::new(),
            seated: 0,
            last_used: Source::Keyboard,
            has_lost_last_used: false,
            needs_bindings: true,
        };
        let usual_keyboard_places = if needs_mouse { 1 } else { KEYBOARD_PLACES };
        for &number in numbers {
            let wish = settings.player(number).and_then(|player| player.device);
            let has_keys = match wish {
                Some(DeviceKind::Keyboard) => couch.has_room_at_keyboard(),
                Some(DeviceKind::Gamepad) => false,
                None => couch.keyboard_players() < usual_keyboard_places,
            };
            let device = if has_keys { Device::Keyboard } else { Device::Gamepad };
            let mut player = PlayerInput::new(number, device, devices);
            player.is_settled = has_keys && wish.is_some();
            couch.players.push(player);
        }
        if couch.players.is_empty() {
            couch.players.push(PlayerInput::new(0, Device::All, devices));
        }
        couch.share_out_keyboard();
        couch
    }

    /// Whether several play, each with their own device. If not, all devices act as one.
    pub fn is_in_use(&self) -> bool {
        self.seated > 1
    }

    pub fn numbers(&self) -> Vec<usize> {
        self.players.iter().map(|player| player.number).collect()
    }

    pub fn has_room_at_keyboard(&self) -> bool {
        self.keyboard_players() < KEYBOARD_PLACES
    }

    /// A lone player who is on a gamepad will keep only that.
    pub fn free_keyboard_places(&self) -> usize {
        if self.players.len() == 1 && self.last_used != Source::Keyboard {
            return KEYBOARD_PLACES;
        }
        KEYBOARD_PLACES - self.keyboard_players()
    }

    fn keyboard_players(&self) -> usize {
        self.players.iter().filter(|player| player.device.has_keys()).count()
    }

    /// Gives a lone player everything, and two at the keyboard half of it each.
    fn share_out_keyboard(&mut self) {
        let shares: &[Device] = if self.players.len() == 1 {
            self.players[0].switch_to(Device::All, None);
            &[]
        } else if self.has_room_at_keyboard() {
            &[Device::Keyboard]
        } else {
            &[Device::LeftKeys, Device::RightKeys]
        };
        let at_keyboard = self.players.iter_mut().filter(|player| player.device.has_keys());
        for (player, &device) in at_keyboard.zip(shares) {
            player.switch_to(device, None);
        }
        self.seated = self.seated.min(self.players.len());
        self.needs_bindings = true;
    }

    /// The place of the player whose gamepad this is.
    pub(super) fn owner_of(&self, pad: usize) -> Option<usize> {
        self.players.iter().position(|player| player.pad == Some(pad))
    }

    /// The player who has the mouse, while several play.
    pub(super) fn mouse_player(&self) -> Option<&PlayerInput> {
        if !self.is_in_use() {
            return None;
        }
        self.players.iter().find(|player| player.device.has_mouse())
    }

    /// Notes that something was played or chosen with `source`.
    pub(super) fn note_use(&mut self, source: Source) {
        self.last_used = source;
        self.has_lost_last_used = false;
    }
}

/// Joining and leaving.
impl Couch {
    /// `None` on the first player's own gamepad.
    pub(super) fn meaning_of_join_press(&self, source: Source) -> Option<JoinPress> {
        let owner = match source {
            Source::Keyboard => {
                self.players.iter().position(|player| player.device == Device::RightKeys)
            }
            Source::Pad(_) if self.players.len() == 1 && self.last_used == source => Some(0),
            Source::Pad(pad) => self.owner_of(pad),
        };
        match owner {
            None => Some(JoinPress::Join(source)),
            Some(0) => None,
            Some(player) => Some(JoinPress::Leave(player)),
        }
    }

    /// Whether nobody plays with `source`.
    pub(super) fn is_free(&self, source: Source) -> bool {
        match source {
            Source::Keyboard => self.keyboard_players() == 0,
            Source::Pad(pad) => self.owner_of(pad).is_none(),
        }
    }

    /// Adds a player, with the lowest number that is free. One with a gamepad but no `pad` waits.
    pub fn add(&mut self, kind: DeviceKind, pad: Option<usize>, devices: &Devices) {
        if let [lone] = &mut self.players[..] {
            match self.last_used {
                Source::Pad(own) if !self.has_lost_last_used => {
                    lone.switch_to(Device::Gamepad, Some(own));
                }
                _ => lone.switch_to(Device::Keyboard, None),
            }
            lone.is_settled = true;
        }

        let taken = self.numbers();
        let number = (0..taken.len()).find(|number| !taken.contains(number)).unwrap_or(taken.len());
        let has_keys = kind == DeviceKind::Keyboard && self.has_room_at_keyboard();
        let device = if has_keys { Device::Keyboard } else { Device::Gamepad };
        let mut player = PlayerInput::new(number, device, devices);
        player.pad = pad;
        player.is_settled = true;
        self.players.push(player);
        self.share_out_keyboard();
    }

    /// The first player stays.
    pub fn remove(&mut self, player: usize) {
        if (1..self.players.len()).contains(&player) {
            self.players.remove(player);
            // Whatever the leaver has chosen with is spare again.
            self.note_use(self.players[0].pad.map_or(Source::Keyboard, Source::Pad));
            self.share_out_keyboard();
        }
    }

    /// Has one of several players change to the keyboard, or wait for a gamepad.
    pub fn change_device(&mut self, player: usize, kind: DeviceKind) {
        let has_room = self.has_room_at_keyboard();
        let Some(player) = self.players.get_mut(player) else { return };
        match kind {
            DeviceKind::Keyboard if !player.device.has_keys() && has_room => {
                player.switch_to(Device::Keyboard, None);
            }
            DeviceKind::Gamepad if player.device.has_keys() => {
                player.switch_to(Device::Gamepad, None);
            }
            _ => return,
        }
        player.is_settled = true;
        self.share_out_keyboard();
    }
}

/// Gamepads that come and go.
impl Couch {
    /// The first player who has a seat and no gamepad to play with.
    pub fn missing_pad(&self) -> Option<MissingPad> {
        if !self.is_in_use() {
            let is_missing = self.seated == 1 && self.has_lost_last_used;
            return is_missing.then_some(MissingPad { player: 0, was_unplugged: true });
        }
        let player = self.players[..self.seated].iter().position(PlayerInput::waits_for_pad)?;
        Some(MissingPad { player, was_unplugged: self.players[player].has_lost_pad })
    }

    /// A new gamepad goes to whoever waits for one, or was given half a keyboard for want of one.
    pub(super) fn plug(&mut self, pad: usize) {
        if self.has_lost_last_used {
            self.note_use(Source::Pad(pad));
        }
        let makes_do =
            |player: &PlayerInput| player.device == Device::RightKeys && !player.is_settled;
        let taker = self.first_waiting().or_else(|| self.players.iter().position(makes_do));
        if let Some(player) = taker
            && self.owner_of(pad).is_none()
        {
            self.give_pad(player, pad);
            // It may not be the one in their hands.
            self.players[player].is_settled = false;
        }
    }

    pub(super) fn unplug(&mut self, pad: usize) {
        if self.last_used == Source::Pad(pad) {
            self.has_lost_last_used = true;
        }
        if let Some(owner) = self.owner_of(pad) {
            let player = &mut self.players[owner];
            player.switch_to(Device::Gamepad, None);
            player.has_lost_pad = true;
        }
    }

    /// A gamepad has been pressed. If it is free it goes to whoever waits for one, or else, unless
    /// it `asks_to_join`, to the last whose device is only a guess. Returns whether anyone took it.
    pub(super) fn offer_pad(&mut self, pad: usize, asks_to_join: bool) -> bool {
        if let Some(owner) = self.owner_of(pad) {
            self.players[owner].is_settled = true;
            return false;
        }
        let mut taker = self.first_waiting();
        if taker.is_none() && !asks_to_join && self.players.len() > 1 {
            taker = self.players.iter().rposition(|player| !player.is_settled);
        }
        let Some(player) = taker else { return false };
        self.give_pad(player, pad);
        self.players[player].is_settled = true;
        true
    }

    /// One who has lost a gamepad comes before one who has had none.
    fn first_waiting(&self) -> Option<usize> {
        let lost = self.players.iter().position(|player| player.has_lost_pad);
        lost.or_else(|| self.players.iter().position(PlayerInput::waits_for_pad))
    }

    fn give_pad(&mut self, player: usize, pad: usize) {
        let had_keys = self.players[player].device.has_keys();
        self.players[player].switch_to(Device::Gamepad, Some(pad));
        if had_keys {
            self.share_out_keyboard();
        }
    }
}
