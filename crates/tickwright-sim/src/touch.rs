//! What a game shows on a touch screen.

use crate::Vec2;

/// The sticks and buttons that a match shows once the screen has been touched. The engine places
/// them clear of the HUD's areas, and adds buttons for the menu and for chat.
///
/// ```
/// # use tickwright_sim::touch::{Button, Layout, Stick};
/// const TOUCH: Layout = Layout::DEFAULT
///     .with_sticks(&[Stick::horizontal("left", "right")])
///     .with_buttons(&[Button::new("jump", "Jump"), Button::new("attack", "Hit")])
///     .with_small_buttons(&[Button::new("show_map", "Map")]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layout {
    /// `None` for those that follow from [`Game::ACTIONS`](crate::Game::ACTIONS).
    pub sticks: Option<&'static [Stick]>,
    /// `None` for one for each action that nothing else stands for.
    pub buttons: Option<&'static [Button]>,
    /// Those beside the button for the menu.
    pub small_buttons: &'static [Button],
    /// The least room that the HUD is given on a phone, in points.
    pub hud_size: Vec2,
}

impl Layout {
    /// Sticks and buttons that follow from the controls in [`Game::ACTIONS`](crate::Game::ACTIONS),
    /// and a HUD with as much room as in a window.
    pub const DEFAULT: Self = Self {
        sticks: None,
        buttons: None,
        small_buttons: &[],
        hud_size: Vec2::new(1100.0, 720.0),
    };

    /// At most two sticks: the left thumb's, and then the right thumb's.
    pub const fn with_sticks(mut self, sticks: &'static [Stick]) -> Self {
        self.sticks = Some(sticks);
        self
    }

    /// Round buttons for the right thumb, the most used first. Those after the fourth are in a tray
    /// that the player opens.
    pub const fn with_buttons(mut self, buttons: &'static [Button]) -> Self {
        self.buttons = Some(buttons);
        self
    }

    /// Buttons along the top, for what is needed now and then. Spectators have these too.
    pub const fn with_small_buttons(mut self, buttons: &'static [Button]) -> Self {
        self.small_buttons = buttons;
        self
    }

    /// Says that the HUD can do with so many points, which lets a phone show it larger.
    pub const fn with_hud_size(mut self, width: f32, height: f32) -> Self {
        self.hud_size = Vec2::new(width, height);
        self
    }
}

/// An analogue stick, which gives the action of each direction a value from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Stick {
    pub left: Option<&'static str>,
    pub right: Option<&'static str>,
    pub up: Option<&'static str>,
    pub down: Option<&'static str>,
}

impl Stick {
    /// A stick for these four actions.
    pub const fn new(
        left: &'static str,
        right: &'static str,
        up: &'static str,
        down: &'static str,
    ) -> Self {
        Self { left: Some(left), right: Some(right), up: Some(up), down: Some(down) }
    }

    /// A stick that moves only from side to side.
    pub const fn horizontal(left: &'static str, right: &'static str) -> Self {
        Self { left: Some(left), right: Some(right), up: None, down: None }
    }

    /// A stick that moves only up and down.
    pub const fn vertical(up: &'static str, down: &'static str) -> Self {
        Self { left: None, right: None, up: Some(up), down: Some(down) }
    }
}

/// A button that holds an action while a finger is on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Button {
    /// One of [`Game::ACTIONS`](crate::Game::ACTIONS), or of the engine's own.
    pub action: &'static str,
    /// A word or two, which [`View::label`](crate::View::label) also gives while the button shows.
    pub label: &'static str,
}

impl Button {
    /// A button for `action` that says `label`.
    pub const fn new(action: &'static str, label: &'static str) -> Self {
        Self { action, label }
    }
}
