//! Names and messages, made fit for a menu.

/// `text` with its first letter in upper case.
pub fn capitalise(text: &str) -> String {
    let mut letters = text.chars();
    match letters.next() {
        Some(first) => first.to_uppercase().chain(letters).collect(),
        None => String::new(),
    }
}

/// `replay_pause` as "Replay pause".
pub fn title_case(name: &str) -> String {
    capitalise(&name.replace('_', " "))
}

/// The first `limit` characters of `text`.
pub fn truncate(text: &str, limit: usize) -> String {
    text.chars().take(limit).collect()
}
