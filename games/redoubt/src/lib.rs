//! Redoubt: build a fort of beams that obey physics, arm it, and bring down the other side's
//! reactor.
//!
//! Its Rust items are public only for its tests and benchmarks, and are not a stable interface.

mod bot;
#[doc(hidden)]
pub mod data;
mod figures;
#[doc(hidden)]
pub mod rules;
#[cfg(feature = "client")]
#[doc(hidden)]
pub mod view;

use tickwright::results::Figure;
#[cfg(feature = "client")]
use tickwright::{Actions, Canvas, Soundscape, Tuning, View, egui::Ui};
use tickwright::{Bot, Color, Game, Orders, Rules, Seat, Theme, World};

const TEAM_COLORS: [Color; 2] = [Color::hex(0x3d9bff), Color::hex(0xff5a47)];

/// The game. A value of it holds only what the local player sees; the match is in the [`World`].
#[derive(Default)]
pub struct Redoubt {
    #[cfg(feature = "client")]
    player: view::Player,
}

tickwright::export_game!(Redoubt);

impl Game for Redoubt {
    const NAME: &str = "redoubt";
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    const MAX_SEATS: u16 = data::MAX_SEATS;
    const SHORTCUTS: &[(&str, &str)] = &[("Tutorial", "tutorial")];
    const VARIANTS: &[&str] = &["battle", "truce", "timed", "unlimited", "sandbox"];
    const THEME: Theme =
        Theme::new(Color::hex(0x1b2433), Color::hex(0xffc24b), Color::hex(0xeef2f8))
            .with_sides(&TEAM_COLORS);
    #[cfg(feature = "client")]
    const ACTIONS: &[(&str, &str)] = view::ACTIONS;
    #[cfg(feature = "client")]
    const TOUCH: tickwright::touch::Layout = view::TOUCH;

    type Input = ();
    type Command = rules::Command;

    fn rules(rules: &mut Rules<Self>) {
        rules::register(rules);
    }

    fn team(world: &World, seat: Seat) -> u16 {
        world.data::<data::Data>().team(seat)
    }

    fn figures(world: &World, seat: Seat) -> Vec<Figure> {
        figures::of(world, seat)
    }

    fn bot(world: &World, bot: &mut Bot, orders: &mut Orders<Self>) {
        for command in bot::play(world, bot) {
            orders.command(command);
        }
    }

    #[cfg(feature = "client")]
    fn control(&mut self, view: &View, actions: &Actions, orders: &mut Orders<Self>) {
        for command in self.player.control(view, actions) {
            orders.command(command);
        }
    }

    #[cfg(feature = "client")]
    fn draw(&mut self, view: &View, canvas: &mut Canvas) {
        self.player.draw(view, canvas);
    }

    #[cfg(feature = "client")]
    fn sound(&mut self, view: &View, soundscape: &mut Soundscape) {
        self.player.sound(view, soundscape);
    }

    #[cfg(feature = "client")]
    fn hud(&mut self, view: &View, ui: &mut Ui, orders: &mut Orders<Self>) {
        self.player.hud(view, ui, orders);
    }

    #[cfg(feature = "client")]
    fn draw_hitboxes(&mut self, view: &View, canvas: &mut Canvas) {
        view::debug::draw_hitboxes(view, canvas);
    }

    #[cfg(feature = "client")]
    fn gauges(world: &World) -> Vec<(String, f32)> {
        view::debug::gauges(world)
    }

    #[cfg(feature = "client")]
    fn tune(&mut self, view: &View, ui: &mut Ui, tuning: &mut Tuning) {
        view::debug::tune(view.data(), ui, tuning);
    }

    fn files() -> Vec<(&'static str, &'static [u8])> {
        tickwright::embed!("$CARGO_MANIFEST_DIR/data")
    }
}
