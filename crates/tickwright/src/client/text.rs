//! Names and messages, made fit for a menu.

use std::path::Path;

/// `text` with its first letter in upper case.
fn capitalise(text: &str) -> String {
    let mut letters = text.chars();
    match letters.next() {
        Some(first) => first.to_uppercase().chain(letters).collect(),
        None => String::new(),
    }
}

/// Capitalises a text that begins with a word, but not one that begins with a path.
pub fn as_sentence(text: &str) -> String {
    let first_word = text.split(' ').next().unwrap_or_default();
    if first_word.chars().all(char::is_alphabetic) { capitalise(text) } else { text.into() }
}

/// `replay_pause` as "Replay pause".
pub fn title_case(name: &str) -> String {
    capitalise(&name.replace('_', " "))
}

/// What to call a map, given its name or its path. `None` leaves the map to the game.
pub fn map_title(map: Option<&str>) -> String {
    match map {
        Some(map) => title_case(&file_stem(Path::new(map))),
        None => "The usual".into(),
    }
}

/// A file's name with no folder or extension.
pub fn file_stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}
