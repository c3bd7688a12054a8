//! What a mod's text refers to. That is all that can be known of what its script will run, and of
//! the images and sounds that a match will ask for.

use super::paths::stem;
use crate::lua::file::LuaFile;
use crate::vfs::{file_name, normalise};
use crate::{Mod, read_json};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// Adds every string in `value`, but not its keys.
pub fn collect_strings(value: &Value, strings: &mut BTreeSet<String>) {
    match value {
        Value::String(text) => {
            strings.insert(text.clone());
        }
        Value::Array(items) => {
            for item in items {
                collect_strings(item, strings);
            }
        }
        Value::Object(fields) => {
            for field in fields.values() {
                collect_strings(field, strings);
            }
        }
        _ => {}
    }
}

/// The strings in a file of Lua or JSON. One that does not parse has none.
pub fn strings_in_file(package: &Mod, path: &str) -> BTreeSet<String> {
    let mut strings = BTreeSet::new();
    if path.ends_with(".json") {
        let json = read_json(path, &package.files[path]).unwrap_or_default();
        collect_strings(&json, &mut strings);
    } else if path.ends_with(".lua")
        && let Some(file) = LuaFile::in_layer(package, path)
        && let Ok(chunk) = file.compile()
    {
        strings.extend(chunk.strings());
    }
    strings
}

/// The paths that a file's `href`s lead to, if it is an SVG file.
pub fn svg_links(package: &Mod, path: &str) -> Vec<String> {
    let mut links = Vec::new();
    if !path.ends_with(".svg") {
        return links;
    }
    // The renderer reads an SVG only as UTF-8, and names any other.
    let text = String::from_utf8_lossy(&package.files[path]);
    for after_href in text.split("href").skip(1) {
        if let Some(target) = after_href.split(['"', '\'']).nth(1)
            && !target.starts_with("data:")
        {
            links.push(normalise(&format!("{path}/../{}", target.replace("%20", " "))));
        }
    }
    links
}

/// The Lua file `first`, if the mod has it, and those that it may come to run with `dofile`.
pub fn reachable_lua_files<'a>(package: &'a Mod, first: &'a str) -> BTreeSet<&'a str> {
    if !package.files.contains_key(first) {
        return BTreeSet::new();
    }
    let mut by_fragment = BTreeMap::<&str, Vec<&str>>::new();
    for path in package.files.keys().filter(|path| path.ends_with(".lua")) {
        for fragment in path_fragments(path) {
            by_fragment.entry(fragment).or_default().push(path);
        }
    }

    let mut reached = BTreeSet::from([first]);
    let mut pending = vec![first];
    while let Some(path) = pending.pop() {
        let strings = strings_in_file(package, path);
        if path == first && !strings.contains("dofile") {
            break;
        }
        for text in strings {
            let mut fragment = normalise(&text);
            if text.ends_with(['/', '\\']) {
                fragment.push('/');
            }
            for path in by_fragment.remove(fragment.as_str()).unwrap_or_default() {
                if reached.insert(path) {
                    pending.push(path);
                }
            }
        }
    }
    reached
}

/// The strings from which a script may put `path` together, such as `lib/` and `level`.
fn path_fragments(path: &str) -> Vec<&str> {
    let unnumbered = stem(path).trim_end_matches(|letter: char| letter.is_ascii_digit());
    let mut fragments = vec![path, stem(path), unnumbered, file_name(path), file_name(stem(path))];
    for (slash, _) in path.match_indices('/') {
        fragments.push(&path[..=slash]);
    }
    fragments.retain(|fragment| !fragment.is_empty());
    fragments
}
