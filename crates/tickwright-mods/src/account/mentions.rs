//! What a mod's text names. That is all that can be known of what its script will run, and of the
//! pictures and sounds that a match will ask for.

use super::paths::{file_name, stem};
use crate::lua::files::Found;
use crate::vfs::normalise;
use crate::{Mod, decode_text, read_json};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// Adds every string in `value`, but not its keys.
pub fn strings_of_json(value: &Value, strings: &mut BTreeSet<String>) {
    match value {
        Value::String(text) => _ = strings.insert(text.clone()),
        Value::Array(items) => {
            for item in items {
                strings_of_json(item, strings);
            }
        }
        Value::Object(fields) => {
            for field in fields.values() {
                strings_of_json(field, strings);
            }
        }
        _ => {}
    }
}

/// The strings in a file of Lua or JSON.
pub fn strings_of_file(of: &Mod, path: &str) -> BTreeSet<String> {
    let mut strings = BTreeSet::new();
    if path.ends_with(".json") {
        strings_of_json(&read_json(path, &of.files[path]).unwrap_or_default(), &mut strings);
    } else if path.ends_with(".lua")
        && let Some(Ok(chunk)) = Found::within(of, path).map(|file| file.compile())
    {
        strings.extend(chunk.strings());
    }
    strings
}

/// The paths that a file's `href`s lead to, if it is an SVG file.
pub fn links_of_svg(of: &Mod, path: &str) -> Vec<String> {
    if !path.ends_with(".svg") {
        return Vec::new();
    }
    let text = decode_text(&of.files[path]);
    let target = |after: &str| {
        let target = after.split(['"', '\'']).nth(1).filter(|it| !it.starts_with("data:"))?;
        Some(normalise(&format!("{path}/../{}", target.replace("%20", " "))))
    };
    text.split("href").skip(1).filter_map(target).collect()
}

/// The Lua file `first`, if the mod has it, and those that it may come to run with `dofile`.
pub fn run_by<'a>(of: &'a Mod, first: &'a str) -> BTreeSet<&'a str> {
    if !of.files.contains_key(first) {
        return BTreeSet::new();
    }
    let mut by_clue = BTreeMap::<&str, Vec<&str>>::new();
    for path in of.files.keys().filter(|path| path.ends_with(".lua")) {
        for clue in clues(path) {
            by_clue.entry(clue).or_default().push(path);
        }
    }
    let mut reached = BTreeSet::from([first]);
    let mut pending = vec![first];
    while let Some(path) = pending.pop() {
        let strings = strings_of_file(of, path);
        if path == first && !strings.contains("dofile") {
            break;
        }
        for text in strings {
            let slash = if text.ends_with(['/', '\\']) { "/" } else { "" };
            for path in by_clue.remove(&*(normalise(&text) + slash)).unwrap_or_default() {
                if reached.insert(path) {
                    pending.push(path);
                }
            }
        }
    }
    reached
}

/// The strings from which a script may put `path` together, such as `lib/` and `level`.
fn clues(path: &str) -> Vec<&str> {
    let unnumbered = stem(path).trim_end_matches(|letter: char| letter.is_ascii_digit());
    let mut clues = vec![path, stem(path), unnumbered, file_name(path), file_name(stem(path))];
    clues.extend(path.match_indices('/').map(|(at, _)| &path[..=at]));
    clues.retain(|clue| !clue.is_empty());
    clues
}
