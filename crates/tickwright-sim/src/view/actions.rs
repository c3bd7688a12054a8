use crate::Vec2;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

/// How far a stick or a trigger has to be pushed to count as held.
const HELD_THRESHOLD: f32 = 0.5;

/// What the local player is doing, by the names in [`Game::ACTIONS`](crate::Game::ACTIONS).
///
/// Any other name is never held or pressed, and the window warns of it.
///
/// ```
/// # use tickwright_sim::*;
/// # let mut actions = Actions::default();
/// # actions.set("left", 0.0, false, false);
/// # actions.set("right", 1.0, false, false);
/// // Some time after the key for "right" went down:
/// assert!(actions.held("right"));
/// assert!(!actions.pressed("right"));
/// assert_eq!(actions.axis("left", "right"), 1.0);
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Actions {
    /// Where the pointer is, in pixels from the top left of the viewport; `None` when it is outside
    /// the window, or outside this player's part of a split screen.
    /// [`Camera::to_world`](crate::Camera::to_world) says what it points at.
    pub pointer: Option<Vec2>,
    /// How many pixels from `pointer` the player may have meant: 0 for a mouse, and about half a
    /// fingertip on a touch screen.
    pub pointer_radius: f32,
    /// Notches that the wheel has turned away from the player since the last rendered frame.
    pub scroll: f32,
    states: Vec<ActionState>,
    /// The names that were asked for and are no action's.
    unknown: Arc<Mutex<BTreeSet<String>>>,
}

#[derive(Clone, Debug)]
struct ActionState {
    name: &'static str,
    value: f32,
    pressed: bool,
    released: bool,
}

impl Actions {
    /// Whether the action is held. A tap counts as held until a tick has seen it.
    pub fn held(&self, action: &str) -> bool {
        self.value(action) >= HELD_THRESHOLD
    }

    /// How far it is pushed, from 0 to 1. A key gives 0 or 1.
    pub fn value(&self, action: &str) -> f32 {
        match self.state(action) {
            Some(state) => state.value,
            None => 0.0,
        }
    }

    /// The value of `positive` less that of `negative`.
    pub fn axis(&self, negative: &str, positive: &str) -> f32 {
        self.value(positive) - self.value(negative)
    }

    /// Whether it went down since the last rendered frame.
    pub fn pressed(&self, action: &str) -> bool {
        self.state(action).is_some_and(|state| state.pressed)
    }

    /// Whether it came up since the last rendered frame.
    pub fn released(&self, action: &str) -> bool {
        self.state(action).is_some_and(|state| state.released)
    }

    /// Sets one action, as an input device does.
    #[doc(hidden)]
    pub fn set(&mut self, name: &'static str, value: f32, pressed: bool, released: bool) {
        self.states.retain(|state| state.name != name);
        self.states.push(ActionState { name, value, pressed, released });
    }

    /// The names that were asked for and are no action's, since the last call.
    #[doc(hidden)]
    pub fn take_unknown(&self) -> BTreeSet<String> {
        std::mem::take(&mut self.unknown.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn state(&self, action: &str) -> Option<&ActionState> {
        let state = self.states.iter().find(|state| state.name == action);
        if state.is_none() {
            self.unknown.lock().unwrap_or_else(PoisonError::into_inner).insert(action.into());
        }
        state
    }
}
