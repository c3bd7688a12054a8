//! Making what a peer or a file says safe to show.

use tickwright_sim::Occupant;

/// `text` on one line, with nothing that steers a terminal, and at most `limit` characters.
pub fn clean(text: &str, limit: usize) -> String {
    let steers =
        |c: &char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.trim().chars().map(|c| if steers(&c) { ' ' } else { c }).take(limit).collect()
}

/// A line of chat or news as it is shown.
pub fn clean_line(text: &str) -> String {
    clean(text, 400)
}

/// A player's name as others see it: printable, and at most 24 characters.
pub fn clean_name(name: &str) -> String {
    Some(clean(name, 24)).filter(|name| !name.trim().is_empty()).unwrap_or_else(|| "Player".into())
}

pub fn clean_occupant(occupant: Occupant) -> Occupant {
    match occupant {
        Occupant::Player(name) => Occupant::Player(clean_name(&name).into()),
        other => other,
    }
}
