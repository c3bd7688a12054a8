//! A game's own menus.
//!
//! Implement [`Menus`], and start the game with [`run`] in place of [`crate::run`]. In each frame
//! the menus show the [`Screen`] that the [`Session`] is at, or leave it to the stock menus, which
//! are written on this module alone.
#![cfg_attr(
    feature = "client",
    doc = r#"
```no_run
use tickwright::session::{self, MatchSetup, Menus, Screen, Session, widgets};
use tickwright::*;
# #[derive(Default)]
# struct MyGame;
# impl Game for MyGame {
#     const NAME: &str = "my-game";
#     type Input = ();
#     type Command = ();
#     fn rules(_: &mut Rules<Self>) {}
# }

#[derive(Default)]
struct MyMenus;

impl Menus for MyMenus {
    fn show(&mut self, ui: &mut egui::Ui, session: &mut Session) {
        match session.screen() {
            Screen::MainMenu => widgets::panel(ui, "My game", 320.0, |ui| {
                if widgets::default_button(ui, "Play") {
                    session.play(&MatchSetup::new().seats(4));
                }
                if widgets::button(ui, "Join a friend").clicked() {
                    session.open(Screen::Join);
                }
            }),
            _ => session.show_stock(ui),
        }
    }
}

fn main() -> ExitCode {
    session::run::<MyGame, MyMenus>()
}
```"#
)]
//!
//! Without the `client` feature only [`Menus`], which then has no methods, and [`run`] are here.

use crate::cli;
use std::process::ExitCode;
use tickwright_sim::Game;

#[cfg(feature = "client")]
pub use crate::client::public::{text, widgets};
#[cfg(feature = "client")]
pub use crate::client::{
    About, AbsentPlayer, Audience, Binding, CodeState, Device, FileKind, Guest, GuestId, Guests,
    Hosting, IS_PAGE, Invitation, JoinAttempt, LanMatch, ListedMod, Lobby, LogKind, LogLine,
    MatchResults, MatchSetup, MatchStatus, Menus, MissingGamepad, OtherMods, Playback, Player,
    ReplayOverview, ResultRow, Room, Route, Score, ScoredPlayer, Screen, SeatStatus, Server,
    Session, Settings, SetupLimits, Severity, StatusMessage, StoredFile, Verdict,
};

/// A game's own screens, of which a build with no window has none.
#[cfg(not(feature = "client"))]
pub trait Menus: 'static {}

#[cfg(not(feature = "client"))]
impl Menus for () {}

/// Runs the game as its command line asks, with `M` as the menus of any window. Call it from `main`.
pub fn run<G: Game, M: Menus + Default>() -> ExitCode {
    #[cfg(feature = "client")]
    let menus = crate::client::MenuMakers {
        own: || Box::new(M::default()),
        stock: || Box::new(crate::menus::StockMenus::default()),
    };
    #[cfg(not(feature = "client"))]
    let menus = cli::MenuMakers;
    cli::main(tickwright_mods::program::<G>(), menus)
}
