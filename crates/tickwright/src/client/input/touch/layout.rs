//! Which sticks and buttons a game has: its own choice, or what follows from its actions.

use crate::client::text::title_case;
use tickwright_media::Bindings;
use tickwright_sim::Vec2;
use tickwright_sim::touch::{Button, Layout, Stick};

/// Each action's name and its default controls.
type GameActions = [(&'static str, &'static str)];

/// One for each thumb.
const STICK_LIMIT: usize = 2;
/// The controls that make a stick, with the likeliest for the left thumb first.
const DIRECTION_CONTROLS: [Stick; 4] = [
    Stick::new("PadMoveLeft", "PadMoveRight", "PadMoveUp", "PadMoveDown"),
    Stick::new("KeyA", "KeyD", "KeyW", "KeyS"),
    Stick::new("PadAimLeft", "PadAimRight", "PadAimUp", "PadAimDown"),
    Stick::new("ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"),
];
/// It makes a stick only in a game that has no other.
const DIRECTION_PAD: Stick = Stick::new("PadLeft", "PadRight", "PadUp", "PadDown");
/// Gestures stand for these.
const GESTURE_CONTROLS: [&str; 2] = ["MouseLeft", "MouseMiddle"];
/// An action with one of these is one of the game's chief ones, such as a jump.
const CHIEF_CONTROLS: [&str; 7] =
    ["Space", "PadSouth", "PadEast", "PadWest", "PadNorth", "PadRightTrigger", "PadLeftTrigger"];
/// A game may declare these to give them other keys, but they have their own buttons or need none.
const ENGINE_ACTIONS: [&str; 5] = ["menu", "chat", "fullscreen", "console", "debug"];

/// A game's [`Layout`] with nothing left to the default.
pub struct ResolvedLayout {
    pub sticks: Vec<Stick>,
    pub buttons: Vec<LabelledAction>,
    pub small_buttons: Vec<LabelledAction>,
    pub hud_size: Vec2,
}

#[derive(Clone, PartialEq)]
pub struct LabelledAction {
    pub action: &'static str,
    pub label: String,
}

impl Default for ResolvedLayout {
    fn default() -> Self {
        Self::new(&Layout::DEFAULT, &[])
    }
}

impl ResolvedLayout {
    pub fn new(layout: &Layout, actions: &GameActions) -> Self {
        let mut sticks = match layout.sticks {
            Some(sticks) => sticks.to_vec(),
            None => default_sticks(actions),
        };
        sticks.truncate(STICK_LIMIT);
        let buttons = match layout.buttons {
            Some(buttons) => labelled(buttons),
            None => default_buttons(actions, &sticks, layout.small_buttons),
        };
        let small_buttons = labelled(layout.small_buttons);
        Self { sticks, buttons, small_buttons, hud_size: layout.hud_size }
    }

    /// What the button for `action` says, if there is one.
    pub fn label(&self, action: &str) -> Option<&str> {
        for button in self.buttons.iter().chain(&self.small_buttons) {
            if button.action == action {
                return Some(&button.label);
            }
        }
        (action == "menu").then_some("Menu")
    }
}

/// A warning for each thing in a game's layout that cannot work.
pub fn mistakes(layout: &Layout, bindings: &Bindings) -> Vec<String> {
    let sticks = layout.sticks.unwrap_or_default();
    let mut named = Vec::new();
    for stick in sticks {
        named.extend(directions(stick));
    }
    for button in layout.buttons.unwrap_or_default().iter().chain(layout.small_buttons) {
        named.push(button.action);
    }

    let known: Vec<&str> = bindings.iter().map(|(action, _)| action).collect();
    let mut warnings = Vec::new();
    for action in named {
        if !known.contains(&action) {
            let unknown = tickwright_mods::unknown_name("action", action, known.iter().copied());
            warnings.push(format!("in the game's TOUCH, {unknown}"));
        }
    }
    if sticks.len() > STICK_LIMIT {
        let count = sticks.len();
        warnings.push(format!("the game's TOUCH has {count} sticks; only the first two are shown"));
    }
    warnings
}

fn labelled(buttons: &[Button]) -> Vec<LabelledAction> {
    let mut labelled = Vec::new();
    for button in buttons {
        labelled.push(LabelledAction { action: button.action, label: button.label.into() });
    }
    labelled
}

/// The names that a stick has for its directions.
fn directions(stick: &Stick) -> Vec<&'static str> {
    [stick.left, stick.right, stick.up, stick.down].into_iter().flatten().collect()
}

fn has_any(controls: &str, wanted: &[&str]) -> bool {
    controls.split_whitespace().any(|control| wanted.contains(&control))
}

/// Sets of controls that have an action in common make one stick between them.
fn default_sticks(actions: &GameActions) -> Vec<Stick> {
    let mut sticks: Vec<Stick> = Vec::new();
    for controls in &DIRECTION_CONTROLS {
        let Some(found) = stick_bound_to(controls, actions) else { continue };
        match sticks.iter_mut().find(|stick| have_common_action(stick, &found)) {
            Some(stick) => {
                stick.left = stick.left.or(found.left);
                stick.right = stick.right.or(found.right);
                stick.up = stick.up.or(found.up);
                stick.down = stick.down.or(found.down);
            }
            None => sticks.push(found),
        }
    }
    if sticks.is_empty() {
        sticks.extend(stick_bound_to(&DIRECTION_PAD, actions));
    }
    sticks
}

fn have_common_action(one: &Stick, other: &Stick) -> bool {
    directions(one).iter().any(|action| directions(other).contains(action))
}

/// The actions of four controls, if two opposite ones have any. A lone `KeyS` may mean "shoot".
fn stick_bound_to(controls: &Stick, actions: &GameActions) -> Option<Stick> {
    let mut stick = Stick::default();
    stick.left = action_bound_to(controls.left?, actions);
    stick.right = action_bound_to(controls.right?, actions);
    stick.up = action_bound_to(controls.up?, actions);
    stick.down = action_bound_to(controls.down?, actions);

    let goes_across = stick.left.is_some() && stick.right.is_some();
    let goes_up_and_down = stick.up.is_some() && stick.down.is_some();
    (goes_across || goes_up_and_down).then_some(stick)
}

fn action_bound_to(control: &str, actions: &GameActions) -> Option<&'static str> {
    let &(action, _) = actions.iter().find(|(_, controls)| has_any(controls, &[control]))?;
    Some(action)
}

/// The chief actions come first, and have a button even if they are on a stick too.
fn default_buttons(
    actions: &GameActions,
    sticks: &[Stick],
    small_buttons: &[Button],
) -> Vec<LabelledAction> {
    let mut chief = Vec::new();
    let mut others = Vec::new();
    for &(action, controls) in actions {
        let needs_none = controls.trim().is_empty()
            || has_any(controls, &GESTURE_CONTROLS)
            || ENGINE_ACTIONS.contains(&action)
            || action.starts_with("replay_")
            || small_buttons.iter().any(|button| button.action == action);
        if needs_none {
            continue;
        }
        let button = LabelledAction { action, label: title_case(action) };
        if has_any(controls, &CHIEF_CONTROLS) {
            chief.push(button);
        } else if !sticks.iter().any(|stick| directions(stick).contains(&action)) {
            others.push(button);
        }
    }
    // What the space bar or the pad's first button does goes under the thumb.
    chief.sort_by_key(|button| !is_foremost(button.action, actions));
    chief.append(&mut others);
    chief
}

fn is_foremost(action: &str, actions: &GameActions) -> bool {
    action_bound_to("PadSouth", actions).or(action_bound_to("Space", actions)) == Some(action)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn default_for(actions: &GameActions) -> ResolvedLayout {
        ResolvedLayout::new(&Layout::DEFAULT, actions)
    }

    fn labels(layout: &ResolvedLayout) -> Vec<&str> {
        layout.buttons.iter().map(|button| button.label.as_str()).collect()
    }

    #[test]
    fn a_new_project_has_one_stick_and_no_buttons() {
        let layout = default_for(&[
            ("left", "KeyA ArrowLeft PadMoveLeft"),
            ("right", "KeyD ArrowRight PadMoveRight"),
            ("up", "KeyW ArrowUp PadMoveUp"),
            ("down", "KeyS ArrowDown PadMoveDown"),
        ]);
        assert_eq!(layout.sticks, [Stick::new("left", "right", "up", "down")]);
        assert!(layout.buttons.is_empty());
    }

    #[test]
    fn a_direction_that_is_also_a_trigger_is_on_the_stick_and_has_a_button() {
        let layout = default_for(&[
            ("left", "KeyA ArrowLeft PadMoveLeft"),
            ("right", "KeyD ArrowRight PadMoveRight"),
            ("thrust", "KeyW ArrowUp PadRightTrigger"),
            ("fire", "Space PadSouth"),
        ]);
        let mut stick = Stick::horizontal("left", "right");
        stick.up = Some("thrust");
        assert_eq!(layout.sticks, [stick]);
        assert_eq!(labels(&layout), ["Fire", "Thrust"]);
    }

    #[test]
    fn letters_and_arrows_with_actions_of_their_own_make_two_sticks() {
        let layout = default_for(&[
            ("aim_up", "ArrowUp"),
            ("aim_down", "ArrowDown"),
            ("left", "KeyA"),
            ("right", "KeyD"),
        ]);
        let expected = [Stick::horizontal("left", "right"), Stick::vertical("aim_up", "aim_down")];
        assert_eq!(layout.sticks, expected);
    }

    #[test]
    fn a_lone_letter_is_a_button_and_what_is_served_otherwise_has_none() {
        let layout = default_for(&[
            ("raise_shield", "KeyS"),
            ("use", "MouseLeft"),
            ("chat", "KeyT"),
            ("spare", ""),
        ]);
        assert!(layout.sticks.is_empty());
        assert_eq!(labels(&layout), ["Raise shield"]);
    }
}
