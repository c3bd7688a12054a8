//! A game's menus, and the calls of them.

use super::screen::Screen;
use super::setup::MatchSetup;
use super::{Memory, Session};
use crate::client::state::AppState;
use crate::client::toasts::Toasts;
use crate::client::widgets::Severity;
use crate::driver::Driver;
use egui::Ui;
use tickwright_runtime::Error;
use tickwright_sim::{Actions, Canvas, Soundscape, catch_panic};
use web_time::Instant;

/// A game's own screens. The value lives as long as the window, through any number of matches.
///
/// If one of these methods panics, the stock menus take over.
pub trait Menus: 'static {
    /// Shows [`session.screen()`](Session::screen). By default that is the stock one.
    fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        session.show_stock(ui);
    }

    /// The match between bots that plays behind the menus, if any. It starts anew when it ends,
    /// and when the answer changes.
    fn backdrop(&mut self, _session: &Session) -> Option<MatchSetup> {
        Some(MatchSetup::new())
    }

    /// Draws behind the menus, on top of any backdrop. It is not called while the player has a
    /// match of their own to look at.
    fn draw(&mut self, _session: &Session, _canvas: &mut Canvas) {}

    /// Changes what is heard. It starts out as the match's own sound while that is played, and
    /// otherwise as the music `menu`.
    fn sound(&mut self, _session: &Session, _soundscape: &mut Soundscape) {}
}

/// The stock menus, with no change.
impl Menus for () {}

/// What makes the menus once there is a window.
#[derive(Clone, Copy)]
pub struct MenuMakers {
    pub own: fn() -> Box<dyn Menus>,
    pub stock: fn() -> Box<dyn Menus>,
}

pub struct MenuRunner {
    own: Box<dyn Menus>,
    stock: Box<dyn Menus>,
    memory: Memory,
    /// The message of the game's panic, until it is shown.
    fault: Option<String>,
    /// When a file last came or went in the browser's storage.
    #[cfg(target_family = "wasm")]
    listing_version: u32,
}

impl MenuRunner {
    pub fn new(makers: MenuMakers) -> Self {
        let mut runner = Self {
            own: Box::new(()),
            stock: (makers.stock)(),
            memory: Memory::default(),
            fault: None,
            #[cfg(target_family = "wasm")]
            listing_version: 0,
        };
        runner.memory.begin_screen();
        match catch_panic(makers.own) {
            Ok(own) => runner.own = own,
            Err(message) => runner.fault = Some(message),
        }
        runner
    }

    pub fn screen(&self) -> Screen {
        self.memory.navigation.top()
    }

    /// Enters a match that no menu has started. If it never begins, the player is at `fallback`,
    /// or with none at the results.
    pub fn enter_match(
        &mut self,
        launched: Result<Driver, Error>,
        fallback: Option<Screen>,
        state: &mut AppState,
    ) {
        let navigation = &mut self.memory.navigation;
        navigation.enter(launched, state);
        navigation.started_from = match fallback {
            Some(screen) => vec![Screen::MainMenu, screen],
            None => Vec::new(),
        };
    }

    pub fn follow_match(&mut self, state: &mut AppState, now: Instant) {
        self.memory.navigation.follow_match(state, now);
    }

    pub fn open(&mut self, screen: Screen, state: &mut AppState) {
        self.memory.navigation.open(screen, state);
    }

    /// Whether the screen is about to be another than was last shown.
    pub fn is_changing_screen(&self) -> bool {
        self.memory.navigation.has_changed
    }

    /// Returns whether the screen has changed since the last call.
    pub fn take_change_of_screen(&mut self) -> bool {
        let has_changed = std::mem::take(&mut self.memory.navigation.has_changed);
        if has_changed {
            self.memory.begin_screen();
        }
        has_changed
    }

    pub fn begin_frame(&mut self, seconds: f32) {
        self.memory.seconds += seconds;
        self.memory.overviews.collect();
        #[cfg(target_family = "wasm")]
        if self.listing_version != tickwright_files::listing_version() {
            self.listing_version = tickwright_files::listing_version();
            self.memory.clear_cache();
        }
    }

    /// Shows the screen. A message that it has no place for becomes a toast.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        state: &mut AppState,
        actions: &Actions,
        toasts: &mut Toasts,
    ) {
        let message_before = state.message.clone();
        self.memory.is_message_read.set(false);
        self.memory.is_missing_pad_read.set(false);
        self.call(state, actions, |menus, session| menus.show(ui, session));
        self.memory.is_new_screen = false;

        let is_unread = !self.memory.is_message_read.get() && state.message == message_before;
        if is_unread && let Some(message) = state.message.take() {
            match message.severity {
                Severity::Info => toasts.inform(message.text),
                Severity::Error => toasts.warn_without_logging(message.text),
            }
        }
        if self.screen() == Screen::Playing
            && !self.memory.is_missing_pad_read.get()
            && let Some(missing) = state.input.couch.missing_pad()
        {
            let number = state.input.couch.players[missing.player].number;
            let name = state.launcher.settings.current.name_of(number);
            toasts.warn_for_one_frame(format!("{name} needs a gamepad"));
        }
        if let Some(message) = self.fault.take() {
            toasts
                .warn(format!("the game's menus panicked, so these are the stock ones: {message}"));
        }
    }

    pub fn backdrop(&mut self, state: &mut AppState) -> Option<MatchSetup> {
        self.call(state, &Actions::default(), |menus, session| menus.backdrop(session))
    }

    /// Adds to what has been drawn in this frame.
    pub fn draw(&mut self, state: &mut AppState) {
        let mut canvas = std::mem::replace(state.views.canvas_mut(), Canvas::new(state.viewport));
        self.call(state, &Actions::default(), |menus, session| menus.draw(session, &mut canvas));
        *state.views.canvas_mut() = canvas;
    }

    /// Muffles the match under its own menus, and puts the menus' music in its place elsewhere.
    pub fn adjust_soundscape(&mut self, state: &mut AppState, soundscape: &mut Soundscape) {
        let navigation = &self.memory.navigation;
        if navigation.bottom() != Screen::Playing {
            *soundscape = Soundscape::default();
            soundscape.music = Some("menu".into());
        } else if navigation.is_match_covered() {
            soundscape.muffle = 1.0;
        }
        self.call(state, &Actions::default(), |menus, session| menus.sound(session, soundscape));
    }

    fn call<R: Default>(
        &mut self,
        state: &mut AppState,
        actions: &Actions,
        method: impl FnOnce(&mut dyn Menus, &mut Session) -> R,
    ) -> R {
        let stock = Some(&mut *self.stock);
        let mut session = Session { state, memory: &mut self.memory, actions, stock };
        match catch_panic(|| method(&mut *self.own, &mut session)) {
            Ok(result) => result,
            Err(message) => {
                self.own = Box::new(());
                self.fault = Some(message);
                // The stock menus have no such screen, and so no way out of it.
                while let Screen::Own(_) = session.screen() {
                    session.back();
                }
                R::default()
            }
        }
    }
}
