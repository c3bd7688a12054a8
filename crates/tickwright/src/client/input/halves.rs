//! The default keys of two players at one keyboard, derived from those that a game has for one.

use super::{engine_actions, key_cursor};
use tickwright_media::{Bindings, Control};
use winit::keyboard::KeyCode::{self, *};

/// Four keys that steer: up, left, down and right.
type Cluster = [KeyCode; 4];

/// One half of the keyboard.
pub struct Half {
    /// Each is preferred to the next.
    clusters: [Cluster; 2],
    /// The keys that an action gets if it has none on this side, the best first. Shift is not among
    /// them, since Windows interrupts whoever taps it five times.
    spares: &'static [KeyCode],
    /// Those that an action only keeps if the game has chosen them.
    others: &'static [KeyCode],
    /// If not, and the game uses one, some keys stand in for it.
    has_mouse: bool,
}

#[rustfmt::skip]
pub const LEFT: Half = Half {
    clusters: [[KeyW, KeyA, KeyS, KeyD], [KeyT, KeyF, KeyG, KeyH]],
    spares: &[
        Space, KeyE, KeyQ, KeyF, KeyR, KeyC, KeyX, KeyZ, KeyV, KeyG, KeyT, KeyB, Digit1, Digit2,
        Digit3, Digit4, Digit5,
    ],
    others: &[Tab, CapsLock, ShiftLeft, ControlLeft, AltLeft, Backquote, F1, F2, F3, F4, F5, F6],
    has_mouse: true,
};

#[rustfmt::skip]
pub const RIGHT: Half = Half {
    clusters: [[ArrowUp, ArrowLeft, ArrowDown, ArrowRight], [KeyI, KeyJ, KeyK, KeyL]],
    spares: &[
        Period, Comma, Slash, KeyL, KeyK, Semicolon, Quote, KeyM, KeyJ, KeyP, KeyO, KeyI, KeyU, KeyN,
        KeyY, BracketLeft, BracketRight, Digit0, Digit9, Digit8, Digit7, Digit6, Numpad0, Numpad1,
        Numpad2, Numpad3, Numpad4, Numpad5, Numpad6, Numpad7, Numpad8, Numpad9,
    ],
    others: &[
        Enter, Backspace, Backslash, Minus, Equal, ShiftRight, ControlRight, AltRight, Insert, Delete,
        Home, End, PageUp, PageDown, NumpadEnter, NumpadAdd, NumpadSubtract, F7, F8, F9, F10,
    ],
    has_mouse: false,
};

impl Half {
    /// Leaves each of `actions` only controls on this side. One that has a key or a mouse button
    /// elsewhere gets a free key here, for as long as there are any.
    pub fn confine(&self, bindings: &mut Bindings, actions: &[&str]) {
        let original = bindings.clone();
        let has_key_cursor = !self.has_mouse && engine_actions::uses_mouse(bindings);
        let is_reserved = |key| has_key_cursor && key_cursor::is_cursor_key(key);
        let is_free = |bindings: &Bindings, key| !is_reserved(key) && !is_taken(bindings, key);

        let mut lacking = Vec::new();
        for &action in actions {
            let Some(controls) = bindings.controls_mut(action) else { continue };
            let had_any = controls.iter().any(|control| !matches!(control, Control::Pad(_)));
            controls.retain(|&control| match control {
                Control::Key(key) => self.has(key) && !is_reserved(key),
                Control::Mouse(_) => self.has_mouse || key_cursor::key_for(control).is_some(),
                Control::Pad(_) => false,
            });
            if had_any && controls.is_empty() {
                lacking.push(action);
            }
        }

        // The actions that steer come first, so that no other takes a key out of their cluster.
        let cluster = self.clusters.iter().find(|cluster| {
            let mut directions = lacking.iter().filter_map(|action| direction(&original, action));
            directions.all(|direction| is_free(bindings, cluster[direction]))
        });
        let mut others = Vec::new();
        for action in lacking {
            match (cluster, direction(&original, action)) {
                (Some(cluster), Some(direction)) if is_free(bindings, cluster[direction]) => {
                    add_key(bindings, action, cluster[direction]);
                }
                _ => others.push(action),
            }
        }
        for action in others {
            if let Some(&key) = self.spares.iter().find(|&&key| is_free(bindings, key)) {
                add_key(bindings, action, key);
            }
        }
    }

    fn has(&self, key: KeyCode) -> bool {
        let steers = self.clusters.as_flattened().contains(&key);
        steers || self.spares.contains(&key) || self.others.contains(&key)
    }
}

/// Its place in a [`Cluster`], if `action` is on WASD or an arrow key.
fn direction(bindings: &Bindings, action: &str) -> Option<usize> {
    let controls = bindings.controls(action);
    let mut keys = LEFT.clusters[0].into_iter().zip(RIGHT.clusters[0]);
    keys.position(|(letter, arrow)| {
        controls.contains(&Control::Key(letter)) || controls.contains(&Control::Key(arrow))
    })
}

/// The keys for replays count as free, since nobody plays during one.
fn is_taken(bindings: &Bindings, key: KeyCode) -> bool {
    bindings.iter().any(|(action, controls)| {
        !action.starts_with("replay_") && controls.contains(&Control::Key(key))
    })
}

fn add_key(bindings: &mut Bindings, action: &str, key: KeyCode) {
    if let Some(controls) = bindings.controls_mut(action) {
        controls.push(Control::Key(key));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each action's controls on that half, with `|` between actions.
    fn on(half: &Half, actions: &[(&'static str, &str)]) -> String {
        let mut bindings = Bindings::parse(actions).unwrap();
        let names: Vec<&str> = actions.iter().map(|&(name, _)| name).collect();
        half.confine(&mut bindings, &names);

        let mut lists = Vec::new();
        for (_, controls) in bindings.iter() {
            lists.push(controls.iter().map(Control::to_string).collect::<Vec<_>>().join(" "));
        }
        lists.join("|")
    }

    #[test]
    fn each_half_keeps_its_own_keys_and_gets_the_rest() {
        let actions = [
            ("left", "KeyA PadMoveLeft"),
            ("right", "KeyD ArrowRight"),
            ("jump", "Space"),
            ("fire", "MouseLeft"),
            ("map", "KeyM"),
            ("cycle", "PadNorth"),
        ];
        assert_eq!(on(&LEFT, &actions), "KeyA|KeyD|Space|MouseLeft|KeyE|");
        assert_eq!(on(&RIGHT, &actions), "ArrowLeft|ArrowRight|Slash|MouseLeft|KeyM|");
    }

    #[test]
    fn a_game_that_steers_with_both_clusters_has_two_on_each_half() {
        let actions =
            [("up", "KeyW"), ("left", "KeyA"), ("aim_up", "ArrowUp"), ("aim_left", "ArrowLeft")];
        assert_eq!(on(&LEFT, &actions), "KeyW|KeyA|KeyT|KeyF");
        assert_eq!(on(&RIGHT, &actions), "KeyI|KeyJ|ArrowUp|ArrowLeft");
    }

    #[test]
    fn no_key_is_on_both_halves() {
        for key in [LEFT.clusters.as_flattened(), LEFT.spares, LEFT.others].concat() {
            assert!(!RIGHT.has(key), "{key:?}");
        }
    }
}
