use crate::{Actions, Canvas, Game, Intent, Orders, Soundscape, View, caught};
#[cfg(feature = "hud")]
use crate::{Payload, Tuning};

/// The methods of a [`Game`] that face the local player, with its types forgotten. Once one of them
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
    /// [`Game::hud`]. Returns its commands, and each map to save with its name.
    #[cfg(feature = "hud")]
    fn hud(&mut self, view: &View, ui: &mut egui::Ui) -> (Vec<Payload>, Vec<(String, Vec<u8>)>);
    /// [`Game::tune`].
    #[cfg(feature = "hud")]
    fn tune(&mut self, view: &View, ui: &mut egui::Ui, tuning: &mut Tuning);
    /// The message of a panic, once.
    fn take_fault(&mut self) -> Option<String>;
}

pub(crate) struct Guarded<G> {
    game: Option<G>,
    fault: Option<String>,
}

impl<G: Game> Default for Guarded<G> {
    fn default() -> Self {
        let game = caught(G::default);
        Self { fault: game.as_ref().err().cloned(), game: game.ok() }
    }
}

impl<G> Guarded<G> {
    fn call<R: Default>(&mut self, method: impl FnOnce(&mut G) -> R) -> R {
        caught(|| self.game.as_mut().map(method).unwrap_or_default()).unwrap_or_else(|why| {
            self.game = None;
            self.fault = Some(why);
            R::default()
        })
    }
}

impl<G: Game> Presenter for Guarded<G> {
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
    fn hud(&mut self, view: &View, ui: &mut egui::Ui) -> (Vec<Payload>, Vec<(String, Vec<u8>)>) {
        self.call(|game| {
            let mut orders = Orders::default();
            game.hud(view, ui, &mut orders);
            (orders.encode().commands, orders.maps)
        })
    }

    #[cfg(feature = "hud")]
    fn tune(&mut self, view: &View, ui: &mut egui::Ui, tuning: &mut Tuning) {
        self.call(|game| game.tune(view, ui, tuning));
    }

    fn take_fault(&mut self) -> Option<String> {
        self.fault.take()
    }
}
