//! Making what a peer or a file says safe to show.

use serde::{Deserialize, Serialize};
use tickwright_sim::Occupant;
use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

/// The most characters of a player's name that others see.
const NAME_LIMIT: usize = 24;
/// The most characters of a line of chat or news.
const LINE_LIMIT: usize = 400;

/// `text` on one line, with nothing that controls a terminal, and at most `limit` characters.
pub fn clean(text: &str, limit: usize) -> String {
    let printable = |character| if affects_layout(character) { ' ' } else { character };
    text.trim().chars().map(printable).take(limit).collect()
}

/// A line of chat or news as it is shown.
pub fn clean_line(text: &str) -> String {
    clean(text, LINE_LIMIT)
}

/// A player's name as others see it: printable, composed, and at most 24 characters.
pub fn clean_name(name: &str) -> String {
    visible_name(name).unwrap_or_else(|| "Player".into())
}

/// The occupant with its name, if it has one, as others see it.
pub fn clean_occupant(occupant: Occupant) -> Occupant {
    match occupant {
        Occupant::Player(name) => Occupant::Player(clean_name(&name).into()),
        other => other,
    }
}

/// A name that is not empty, but of which nothing would show.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error(
    "the name \"{}\" is invisible; choose one with a letter, a digit or a symbol",
    .name.escape_default()
)]
pub struct InvisibleName {
    name: String,
}

/// Checks that a player may have this name. One who gives none is called "Player".
pub fn check_name(name: &str) -> Result<(), InvisibleName> {
    if name.trim().is_empty() || visible_name(name).is_some() {
        return Ok(());
    }
    Err(InvisibleName { name: name.chars().take(NAME_LIMIT).collect() })
}

/// The name as others see it; `None` if nothing of it would show.
fn visible_name(name: &str) -> Option<String> {
    let composed: String = name.chars().filter(|&character| !is_padding(character)).nfc().collect();
    let name = clean(&composed, NAME_LIMIT);
    if name.chars().any(shows_by_itself) { Some(name.trim().into()) } else { None }
}

/// Whether a character is a control code, breaks a line, or changes the direction of text.
fn affects_layout(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Whether a character spells nothing in any script, and could only make two names look like one.
fn is_padding(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}')
}

fn shows_by_itself(character: char) -> bool {
    !character.is_whitespace() && !is_invisible(character) && !is_mark(character)
}

/// Whether a character that is no space draws nothing: a joiner, a filler or a variation selector.
pub fn is_invisible(character: char) -> bool {
    const HANGUL_FILLERS: [char; 4] = ['\u{115f}', '\u{1160}', '\u{3164}', '\u{ffa0}'];
    const BLANK_BRAILLE: char = '\u{2800}';

    let is_selector = matches!(
        character,
        '\u{34f}' | '\u{180b}'..='\u{180f}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}'
    );
    character.general_category() == GeneralCategory::Format
        || is_selector
        || HANGUL_FILLERS.contains(&character)
        || character == BLANK_BRAILLE
}

/// Whether a character belongs to the letter before it, as an accent or a vowel sign does.
pub fn is_mark(character: char) -> bool {
    character.general_category_group() == GeneralCategoryGroup::Mark
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_of_which_nothing_would_show_is_refused() {
        let past_the_limit = "\u{200d}".repeat(NAME_LIMIT) + "Ann";
        for name in ["\u{200b}", " \u{feff}\u{200d} ", "\u{3164}", "\u{2800}", "\u{301}", "\u{7}"] {
            assert!(check_name(name).is_err(), "{name:?}");
        }
        assert!(check_name(&past_the_limit).is_err());
        let error = check_name("\u{200b}").unwrap_err().to_string();
        assert!(error.starts_with(r#"the name "\u{200b}" is invisible"#), "{error}");
    }

    #[test]
    fn a_name_in_any_script_is_kept_and_two_that_look_alike_are_one() {
        for name in ["Zoë", "हिन्दी", "علی\u{200c}رضا", "👩\u{200d}🚀", "?", "名前"]
        {
            assert!(check_name(name).is_ok());
            assert_eq!(clean_name(name), name);
        }
        for (typed, shown) in
            [("Zoe\u{308}", "Zoë"), ("\u{feff} A\u{200b}nn", "Ann"), (" ", "Player")]
        {
            assert!(check_name(typed).is_ok());
            assert_eq!(clean_name(typed), shown);
        }
    }
}
