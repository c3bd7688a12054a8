use crate::{Game, Intent, Payload, Plain};

/// What a person or a bot wants of the next tick.
pub struct Orders<G: Game> {
    /// What is held down. It starts as the default each time.
    pub input: G::Input,
    commands: Vec<G::Command>,
    pub(crate) maps: Vec<(String, Vec<u8>)>,
}

impl<G: Game> Orders<G> {
    /// Adds a one-shot order.
    pub fn command(&mut self, command: G::Command) {
        self.commands.push(command);
    }

    /// From [`Game::hud`]: writes `maps/NAME.json` in the player's home folder, where the menus
    /// find it, and tells them how that went. A map that was there is kept as a `.bak`.
    pub fn save_map(&mut self, name: &str, json: Vec<u8>) {
        self.maps.push((name.into(), json));
    }

    /// The orders as they travel.
    #[doc(hidden)]
    pub fn encode(&self) -> Intent {
        Intent {
            input: Some(encode(&self.input)),
            commands: self.commands.iter().map(encode).collect(),
        }
    }
}

pub(crate) fn encode(value: &impl Plain) -> Payload {
    postcard::to_stdvec(value).expect("inputs and commands have a known length").into()
}

impl<G: Game> Default for Orders<G> {
    fn default() -> Self {
        Self { input: G::Input::default(), commands: Vec::new(), maps: Vec::new() }
    }
}
