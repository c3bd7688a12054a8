//! What to call a control on the screen.

use super::Control;
use std::collections::HashMap;
use winit::keyboard::KeyCode;

/// The parts of a key's code that say nothing to a player, as in `KeyW`.
const CODE_PREFIXES: [&str; 3] = ["Key", "Digit", "Arrow"];

/// What a US keyboard has on the keys whose codes are words for it.
const PUNCTUATION: [(KeyCode, &str); 11] = [
    (KeyCode::Backquote, "`"),
    (KeyCode::Minus, "-"),
    (KeyCode::Equal, "="),
    (KeyCode::BracketLeft, "["),
    (KeyCode::BracketRight, "]"),
    (KeyCode::Backslash, "\\"),
    (KeyCode::Semicolon, ";"),
    (KeyCode::Quote, "'"),
    (KeyCode::Comma, ","),
    (KeyCode::Period, "."),
    (KeyCode::Slash, "/"),
];

/// What is printed on the player's keys.
///
/// The system tells a key's letter only when it is pressed, so until then a key goes by its name
/// on a US keyboard.
#[derive(Default)]
pub struct KeyLabels {
    learnt: HashMap<KeyCode, String>,
}

impl KeyLabels {
    /// Notes the text that `key` gives in the present layout, with no modifier.
    pub fn learn(&mut self, key: KeyCode, text: &str) {
        let is_visible = !text.chars().any(|letter| letter.is_control() || letter.is_whitespace());
        // AZERTY's number row gives symbols unless shifted, but is known by its digits.
        let is_number_row = format!("{key:?}").starts_with("Digit");
        if is_visible && !is_number_row {
            self.learnt.insert(key, text.to_uppercase());
        }
    }

    /// What to call a control.
    pub fn of(&self, control: Control) -> String {
        if let Control::Key(key) = control
            && let Some(label) = self.learnt.get(&key)
        {
            return label.clone();
        }
        if let Some((_, sign)) = PUNCTUATION.iter().find(|&&(key, _)| Control::Key(key) == control)
        {
            return sign.to_string();
        }
        let name = control.to_string().replace("Numpad", "Num");
        let short_name = CODE_PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix));
        split_camel_case(short_name.unwrap_or(&name))
    }
}

fn split_camel_case(name: &str) -> String {
    let mut words = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && !words.is_empty() {
            words.push(' ');
        }
        words.push(letter);
    }
    words
}
