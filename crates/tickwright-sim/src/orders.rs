use crate::{Game, Intent, Payload, Plain};

/// What a person or a bot wants of the next tick.
///
/// ```
/// # use tickwright_sim::{fixture::*, *};
/// # #[derive(Default)]
/// # struct Race;
/// # impl Game for Race {
/// #     const NAME: &str = "race";
/// #     type Input = f32;
/// #     type Command = Command;
/// #     fn rules(_: &mut Rules<Self>) {}
/// # }
/// # #[derive(Clone, Serialize, Deserialize)]
/// # enum Command { Honk }
/// // This game's `Input` is the position of the wheel.
/// fn control(actions: &Actions, orders: &mut Orders<Race>) {
///     orders.input = actions.axis("left", "right");
///     if actions.pressed("honk") {
///         orders.command(Command::Honk);
///     }
/// }
///
/// # let mut actions = Actions::default();
/// # actions.set("left", 1.0, false, false);
/// // While the player holds "left":
/// let mut orders = Orders::default();
/// control(&actions, &mut orders);
/// assert_eq!(orders.input, -1.0);
/// ```
pub struct Orders<G: Game> {
    /// What is held down. It starts as the default each time.
    pub input: G::Input,
    commands: Vec<G::Command>,
    pub(crate) maps: Vec<MapToSave>,
}

/// What [`Orders::save_map`] was given.
#[derive(Clone, Debug)]
pub struct MapToSave {
    /// The file's name, without a folder or an extension.
    pub name: String,
    /// The file's contents.
    pub json: Vec<u8>,
}

impl<G: Game> Orders<G> {
    /// Adds a one-shot order.
    pub fn command(&mut self, command: G::Command) {
        self.commands.push(command);
    }

    /// From [`Game::hud`]: writes `maps/NAME.json` in the player's home folder, where the menus
    /// find it, and tells them how that went. A map that was there is kept as a `.bak`.
    pub fn save_map(&mut self, name: &str, json: Vec<u8>) {
        self.maps.push(MapToSave { name: name.into(), json });
    }

    /// The orders as they are sent.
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
