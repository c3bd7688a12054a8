//! Each player's controls.

use super::Session;
use crate::client::input::{Device, Rebinding, controls_on, engine_actions};
use crate::client::rebinding;

/// An action, and what one player holds it with.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Binding {
    /// Its name among the game's `ACTIONS`, or the engine's.
    pub action: &'static str,
    /// What to call each of its keys and buttons.
    pub controls: Vec<String>,
    /// Whether the next press is to become its control.
    pub awaits_control: bool,
}

/// Bindings. Each method takes a player's place in [`players`](Self::players).
impl Session<'_> {
    /// The game's actions, as this player has them on their device. The engine's own are everyone's,
    /// and are listed for the first player.
    pub fn bindings(&self, player: usize) -> Vec<Binding> {
        let input = &self.state.input;
        let Some(own) = input.couch.players.get(player) else { return Vec::new() };

        let mut list = Vec::new();
        for (action, _) in own.bindings.iter() {
            let is_shared = engine_actions::is_engine_action(action);
            if is_shared && player > 0 {
                continue;
            }
            let device = if is_shared { Device::All } else { own.device };
            let controls = controls_on(device, &own.bindings, action);
            list.push(Binding {
                action,
                controls: controls.into_iter().map(|it| input.key_labels.of(it)).collect(),
                awaits_control: input.rebinding == Some(Rebinding { player, action }),
            });
        }
        list
    }

    /// Has the next press on that player's kind of device become the control for `action`. Escape
    /// cancels that, and so does leaving the screen.
    pub fn rebind(&mut self, player: usize, action: &str) {
        if let Some(binding) = self.bindings(player).iter().find(|it| it.action == action) {
            rebinding::begin(self.state, Rebinding { player, action: binding.action });
        }
    }

    /// Gives a player the default controls of their device again.
    pub fn reset_bindings(&mut self, player: usize) {
        rebinding::reset(self.state, player);
    }
}
