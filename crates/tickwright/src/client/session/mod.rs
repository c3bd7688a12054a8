//! The handle through which menus, the stock ones too, see and steer the program.
//!
//! Each file adds the methods of one topic to [`Session`], with the plain types that they use.

mod about;
mod bindings;
mod chat;
mod files;
mod guests;
mod in_match;
mod invitation;
mod joining;
mod lobby;
mod menus;
mod mods;
mod navigation;
mod overviews;
mod players;
mod profiles;
mod results;
mod rooms;
mod scores;
mod screen;
mod settings;
mod setup;
mod starting;

pub use about::About;
pub use bindings::Binding;
pub use chat::{Audience, LogKind, LogLine};
pub use files::{FileKind, StoredFile};
pub use guests::{AbsentPlayer, Guest, GuestId, Guests, Route};
pub use in_match::{MatchStatus, Playback};
pub use invitation::{CodeState, Invitation};
pub use joining::OtherMods;
pub use lobby::{Lobby, SeatStatus};
pub use menus::{MenuMakers, MenuRunner, Menus};
pub use mods::ListedMod;
pub use overviews::ReplayOverview;
pub use players::{MissingGamepad, Player};
pub use results::{MatchResults, ResultRow, Verdict};
pub use rooms::{Room, Server};
pub use scores::{Score, ScoredPlayer};
pub use screen::Screen;
pub use settings::Settings;
pub use setup::{Hosting, MatchSetup, SetupLimits};

use super::state::AppState;
use super::views;
use super::widgets::{self, StatusMessage};
use egui::{Rect, Ui};
use navigation::Navigation;
use overviews::Overviews;
use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use tickwright_media::paint_canvas;
use tickwright_sim::{Actions, Canvas};

/// What a game's [`Menus`] see of the program, and how they steer it.
///
/// Every method may be called in every frame. Questions are answered with plain values, and lists
/// that come from the disk are read once for each screen. An order that does not apply is ignored,
/// and one that fails leaves a [`message`](Self::message).
pub struct Session<'a> {
    state: &'a mut AppState,
    memory: &'a mut Memory,
    actions: &'a Actions,
    /// `None` while the stock menus themselves have the session.
    stock: Option<&'a mut dyn Menus>,
}

/// What a session keeps from frame to frame.
#[derive(Default)]
struct Memory {
    navigation: Navigation,
    overviews: Overviews,
    draft: Option<lobby::Draft>,
    /// How many changes have been asked for, in all lobbies.
    lobby_edits: u32,
    /// Since the window opened.
    seconds: f32,
    is_new_screen: bool,
    is_message_read: Cell<bool>,
    is_missing_pad_read: Cell<bool>,
    /// What has been read or worked out for the present screen, by its type.
    cache: RefCell<HashMap<TypeId, Box<dyn Any>>>,
    /// It searches from when it is first asked until the screen changes.
    #[cfg(not(target_family = "wasm"))]
    lan_search: Option<Result<tickwright_discovery::Search, crate::lan::SearchError>>,
}

impl Memory {
    fn cached<T: Clone + 'static>(&self, make: impl FnOnce() -> T) -> T {
        if let Some(kept) = self.cache.borrow().get(&TypeId::of::<T>())
            && let Some(value) = kept.downcast_ref::<T>()
        {
            return value.clone();
        }
        let value = make();
        self.remember(value.clone());
        value
    }

    fn remember<T: 'static>(&self, value: T) {
        self.cache.borrow_mut().insert(TypeId::of::<T>(), Box::new(value));
    }

    fn clear_cache(&mut self) {
        self.cache.get_mut().clear();
    }

    fn begin_screen(&mut self) {
        self.is_new_screen = true;
        self.draft = None;
        self.clear_cache();
        #[cfg(not(target_family = "wasm"))]
        {
            self.lan_search = None;
        }
    }
}

/// Drawing, sound and messages.
impl Session<'_> {
    /// Shows the engine's own version of the present screen.
    pub fn show_stock(&mut self, ui: &mut Ui) {
        let Some(stock) = &mut self.stock else { return };
        let mut session =
            Session { state: self.state, memory: self.memory, actions: self.actions, stock: None };
        stock.show(ui, &mut session);
    }

    /// Shows what `draw` puts on a canvas in `rect`, as for a portrait.
    pub fn paint(&self, ui: &mut Ui, rect: Rect, draw: impl FnOnce(&mut Canvas)) {
        let mut canvas = views::canvas_for(ui, rect);
        draw(&mut canvas);
        paint_canvas(ui.painter(), rect, canvas);
    }

    /// Plays one of the game's sounds.
    pub fn play_sound(&self, ui: &Ui, name: &str) {
        widgets::queue_sound(ui, name);
    }

    /// The seconds since the window opened, for what moves.
    pub fn seconds(&self) -> f32 {
        self.memory.seconds
    }

    /// What the players hold and press on [`Screen::Playing`]. On other screens egui has the input.
    pub fn actions(&self) -> &Actions {
        self.actions
    }

    /// What came of the player's last choice on this screen, such as why a match did not start.
    /// If a screen does not ask for it, the engine shows it in a corner.
    pub fn message(&self) -> Option<&StatusMessage> {
        self.memory.is_message_read.set(true);
        self.state.message.as_ref()
    }

    /// Replaces the message. It lasts until the screen changes.
    pub fn set_message(&mut self, message: impl Into<Option<StatusMessage>>) {
        self.state.message = message.into();
    }

    /// Pastes the clipboard into the field that has the focus.
    pub fn paste(&mut self) {
        self.state.wants_to_paste = true;
    }

    /// Leaves any match, and closes the window.
    pub fn quit(&mut self) {
        self.state.wants_to_quit = true;
    }
}
