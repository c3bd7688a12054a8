//! The people who play at this machine.

use super::Session;
use crate::client::input::Device;
use crate::client::local_players;
use tickwright_net::Phase;
use tickwright_runtime::settings::DeviceKind;
use tickwright_sim::Seat;

/// One of the people at this machine.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Player {
    /// Whose name, bindings and profile they have, from 0. Those who stay keep theirs when another
    /// leaves, so it may differ from their place in [`Session::players`].
    pub number: usize,
    /// What others see.
    pub name: String,
    /// What they play with.
    pub device: Device,
    /// Whether that is a gamepad, and they have none. The next free one is theirs.
    pub waits_for_gamepad: bool,
    /// `None` outside a match, and if they have not been given one.
    pub seat: Option<Seat>,
    /// Whether [`Session::remove_player`] would let them go now.
    pub can_leave: bool,
}

/// Someone who has a seat, and no gamepad to play with. A local match is paused meanwhile.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MissingGamepad {
    /// Their place in [`Session::players`].
    pub player: usize,
    /// If not, they have yet to have one.
    pub was_unplugged: bool,
}

/// The players at this machine. Each method takes a player's place in [`players`](Self::players).
impl Session<'_> {
    /// Everyone at this machine, in the order in which they joined. There is always one.
    pub fn players(&self) -> Vec<Player> {
        let seats = self.state.game.as_ref().map_or(&[][..], |game| &game.status().seats);
        let mut players = Vec::new();
        for (index, input) in self.state.input.couch.players.iter().enumerate() {
            players.push(Player {
                number: input.number,
                name: self.state.launcher.settings.current.name_of(input.number),
                device: input.device,
                waits_for_gamepad: input.waits_for_pad(),
                seat: seats.get(index).copied(),
                can_leave: local_players::can_leave(self.state, index),
            });
        }
        players
    }

    /// Call it in each frame of a screen on which players may come and go. One joins by West on a
    /// spare gamepad or by F2 on the keyboard, and leaves by the same.
    pub fn accept_joins(&mut self) {
        local_players::accept_join(self.state);
    }

    /// Whether there is a seat for one more.
    pub fn has_room_for_player(&self) -> bool {
        local_players::check_room(self.state).is_ok()
    }

    /// How many more could play at the keyboard: from 0 to 2.
    pub fn free_keyboard_halves(&self) -> usize {
        self.state.input.couch.free_keyboard_places()
    }

    /// Adds a player who has the next free gamepad if `device` is [`Device::Gamepad`], and otherwise
    /// as much of the keyboard as is left.
    pub fn add_player(&mut self, device: Device) {
        local_players::add(self.state, kind_of(device), None);
    }

    /// Has a player leave, unless they are the first or their match has begun.
    pub fn remove_player(&mut self, player: usize) {
        local_players::remove(self.state, player);
    }

    /// Moves one of several players to another device, which is understood as by
    /// [`add_player`](Self::add_player). The settings remember it for `--local-players`.
    pub fn change_device(&mut self, player: usize, device: Device) {
        local_players::change_device(self.state, player, kind_of(device));
    }

    /// Changes a player's name, in the settings and in a lobby.
    pub fn rename_player(&mut self, player: usize, name: &str) {
        let Some(input) = self.state.input.couch.players.get(player) else { return };
        let stored = self.state.launcher.settings.current.name_mut(input.number);
        *stored = name.into();
        if self.game().is_some_and(|game| game.status().phase == Phase::Lobby) {
            local_players::announce(self.state);
        }
    }

    /// The first player who cannot play for want of a gamepad. If the screen `Playing` does not
    /// ask, the engine says it in a corner.
    pub fn missing_gamepad(&self) -> Option<MissingGamepad> {
        self.memory.is_missing_pad_read.set(true);
        let missing = self.state.input.couch.missing_pad()?;
        Some(MissingGamepad { player: missing.player, was_unplugged: missing.was_unplugged })
    }
}

fn kind_of(device: Device) -> DeviceKind {
    if device == Device::Gamepad { DeviceKind::Gamepad } else { DeviceKind::Keyboard }
}
