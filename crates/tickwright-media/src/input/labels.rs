use super::Control;
use std::collections::HashMap;
use winit::keyboard::KeyCode;

/// What is printed on the player's keys.
///
/// The system tells a key's letter only when it is pressed, so until then a key goes by its name
/// on a US keyboard.
#[derive(Default)]
pub struct KeyLabels(HashMap<KeyCode, String>);

impl KeyLabels {
    /// Notes the text that `key` gives in the present layout, with no modifier.
    pub fn learn(&mut self, key: KeyCode, text: &str) {
        // AZERTY's number row gives symbols unless shifted, but is known by its digits.
        if !text.chars().any(|c| c.is_control() || c.is_whitespace())
            && !format!("{key:?}").starts_with("Digit")
        {
            self.0.insert(key, text.to_uppercase());
        }
    }

    /// What to call a control.
    pub fn of(&self, control: Control) -> String {
        if let Control::Key(key) = control
            && let Some(label) = self.0.get(&key)
        {
            return label.clone();
        }
        let name = control.to_string();
        let name = ["Key", "Digit", "Arrow"]
            .iter()
            .find_map(|kind| name.strip_prefix(kind))
            .unwrap_or(&name);
        let spaced = |(at, letter): (usize, char)| {
            (at > 0 && letter.is_uppercase()).then_some(' ').into_iter().chain([letter])
        };
        name.char_indices().flat_map(spaced).collect()
    }
}
