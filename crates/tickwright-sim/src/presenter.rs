#[cfg(feature = "hud")]
use crate::Tuning;
use crate::{
    Actions, Canvas, Game, Intent, MapToSave, Orders, Payload, Soundscape, View, catch_panic,
};

/// What the player asked for through a game's HUD.
#[derive(Clone, Debug, Default)]
pub struct HudOutput {
    /// One-shot orders, encoded.
    pub commands: Vec<Payload>,
    /// Maps to write to the player's home folder.
    pub maps: Vec<MapToSave>,
}

/// The methods of a [`Game`] that face the local player, with its types erased. Once one of them
/// has panicked, none does anything.
pub trait Presenter {
    /// [`Game::control`].
    fn control(&mut self, view: &View, actions: &Actions) -> Intent;
    /// [`Game::draw`].
    fn draw(&mut self, view: &View, canvas: &mut Canvas);
    /// [`Game::draw_hitboxes`].
    fn draw_hitboxes(&mut self, view: &View, canvas: &mut Canvas);
    /// [`Game::sound`].
    fn sound(&mut self, view: &View, soundscape: &mut Soundscape);
    /// [`Game::hud`].
    #[cfg(feature = "hud")]
    fn hud(&mut self, view: &View, ui: &mut egui::Ui) -> HudOutput;
    /// [`Game::tune`].
    #[cfg(feature = "hud")]
    fn tune(&mut self, view: &View, ui: &mut egui::Ui, tuning: &mut Tuning);
    /// The message of the panic, if there has been one. It is returned only once.
    fn take_fault(&mut self) -> Option<String>;
}

/// Calls a game's methods, and catches their panics.
pub(crate) struct GuardedPresenter<G> {
    state: GameState<G>,
}

enum GameState<G> {
    Running(G),
    /// With the panic's message, until that is taken.
    Panicked(Option<String>),
}

impl<G: Game> GuardedPresenter<G> {
    pub fn new() -> Self {
        let state = match catch_panic(G::default) {
            Ok(game) => GameState::Running(game),
            Err(message) => GameState::Panicked(Some(message)),
        };
        Self { state }
    }

    /// Returns the default if `method` panics, or if an earlier one has.
    fn call<R: Default>(&mut self, method: impl FnOnce(&mut G) -> R) -> R {
        let GameState::Running(game) = &mut self.state else { return R::default() };
        match catch_panic(|| method(game)) {
            Ok(result) => result,
            Err(message) => {
                self.state = GameState::Panicked(Some(message));
                R::default()
            }
        }
    }
}

impl<G: Game> Presenter for GuardedPresenter<G> {
    fn control(&mut self, view: &View, actions: &Actions) -> Intent {
        self.call(|game| {
            let mut orders = Orders::default();
            game.control(view, actions, &mut orders);
            orders.encode()
        })
    }

    fn draw(&mut self, view: &View, canvas: &mut Canvas) {
        self.call(|game| game.draw(view, canvas));
    }

    fn draw_hitboxes(&mut self, view: &View, canvas: &mut Canvas) {
        self.call(|game| game.draw_hitboxes(view, canvas));
    }

    fn sound(&mut self, view: &View, soundscape: &mut Soundscape) {
        self.call(|game| game.sound(view, soundscape));
    }

    #[cfg(feature = "hud")]
    fn hud(&mut self, view: &View, ui: &mut egui::Ui) -> HudOutput {
        self.call(|game| {
            let mut orders = Orders::default();
            game.hud(view, ui, &mut orders);
            HudOutput { commands: orders.encode().commands, maps: orders.maps }
        })
    }

    #[cfg(feature = "hud")]
    fn tune(&mut self, view: &View, ui: &mut egui::Ui, tuning: &mut Tuning) {
        self.call(|game| game.tune(view, ui, tuning));
    }

    fn take_fault(&mut self) -> Option<String> {
        match &mut self.state {
            GameState::Running(_) => None,
            GameState::Panicked(message) => message.take(),
        }
    }
}
