//! Names and messages, made fit for a menu.

/// `text` with its first letter in upper case.
pub fn capitalise(text: &str) -> String {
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

/// The first `limit` characters of `text`.
pub fn truncate(text: &str, limit: usize) -> String {
    text.chars().take(limit).collect()
}
