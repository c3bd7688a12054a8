//! Reads a settings file key by key, so that a bad one costs only itself.

use super::schema::{ControlCheck, PLAYER_KEYS, PlayerSettings, SECTIONS, Settings, keys};
use crate::error::Error;
use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;
use tickwright_mods::{from_value, read_json, read_json_with_repeats, suggestion, warn_once};
use tickwright_net::MAX_LOCAL_PLAYERS;

#[derive(Default)]
pub struct Reading {
    pub settings: Settings,
    /// The keys that have their defaults though the file names them: where each is, and why.
    pub faults: Vec<String>,
}

/// A key as the file has it, within its section or as `section.field`.
struct Entry<'a> {
    section: Option<&'a str>,
    field: &'a str,
    line: usize,
    value: &'a str,
}

impl Entry<'_> {
    fn prefix(&self) -> String {
        self.section.map(|section| format!("{section}.")).unwrap_or_default()
    }

    fn key(&self) -> String {
        format!("{}{}", self.prefix(), self.field.escape_debug())
    }
}

/// Fails only if `text` is not a JSON object.
pub fn read(file: &str, text: &str, control_check: Option<ControlCheck>) -> Result<Reading, Error> {
    if text.trim().is_empty() {
        return Ok(Reading::default());
    }
    read_json_with_repeats::<Map<String, Value>>(file, text.as_bytes())?;
    let parsed = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default())
        .map_err(|error| Error::about(file, error))?;
    let Some(ast::Value::Object(root)) = parsed.value else {
        return Err(Error::about(file, "it is not an object of settings"));
    };

    let mut valid = json!({});
    let mut faults = Vec::new();
    for (key, entries) in known_entries(file, &root, text) {
        let entry = &entries[0];
        if let Some(repeat) = entries.get(1) {
            let first = entry.line;
            let second = repeat.line;
            faults.push(format!(
                "{file}:{second}: `{key}` is given twice, on lines {first} and {second}"
            ));
        } else if entry.section.is_none() && SECTIONS.contains(&entry.field) {
            if !entry.value.starts_with('{') {
                faults.push(format!("{file}:{}: {key}: expected an object", entry.line));
            }
        } else {
            match checked_value(file, entry, control_check) {
                Ok(value) => place(&mut valid, entry, value),
                Err(fault) => faults.push(fault.to_string()),
            }
        }
    }
    Ok(Reading { settings: from_value(file, &valid)?, faults })
}

/// The entries by their keys. Those that are no setting are left out, with a warning.
fn known_entries<'a>(
    file: &str,
    root: &'a ast::Object,
    text: &'a str,
) -> BTreeMap<String, Vec<Entry<'a>>> {
    let defaults = Settings::default().to_json();
    let mut by_key: BTreeMap<String, Vec<Entry>> = BTreeMap::new();
    for entry in entries(root, text) {
        let siblings = match entry.section {
            Some(section) => &defaults[section],
            None => &defaults,
        };
        let takes_any_key = matches!(entry.section, Some("bindings" | "players"));
        if takes_any_key || siblings.get(entry.field).is_some() {
            by_key.entry(entry.key()).or_default().push(entry);
        } else {
            let hint = suggestion(entry.field, &entry.prefix(), keys(siblings));
            warn_once(&format!("{file}: unknown key `{}`{hint}", entry.key()));
        }
    }
    by_key
}

/// Each section is an entry too, before those within it.
fn entries<'a>(root: &'a ast::Object, text: &'a str) -> Vec<Entry<'a>> {
    let line_ends: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
    let entry = |section, field, property: &ast::ObjectProp| Entry {
        section,
        field,
        line: 1 + line_ends.partition_point(|&end| end < property.name.start()),
        value: &text[property.value.start()..property.value.end()],
    };
    let mut entries = Vec::new();
    for property in &root.properties {
        let name = property.name.as_str();
        entries.push(match name.split_once('.') {
            Some((section, field)) if SECTIONS.contains(&section) => {
                entry(Some(section), field, property)
            }
            _ => entry(None, name, property),
        });
        if SECTIONS.contains(&name)
            && let ast::Value::Object(section) = &property.value
        {
            for inner in &section.properties {
                entries.push(entry(Some(name), inner.name.as_str(), inner));
            }
        }
    }
    entries
}

fn checked_value(
    file: &str,
    entry: &Entry,
    control_check: Option<ControlCheck>,
) -> Result<Value, Error> {
    let location = format!("{file}:{}", entry.line);
    let value: Value = read_json(&location, entry.value.as_bytes())?;
    let mut alone = json!({});
    place(&mut alone, entry, value.clone());
    let settings: Settings = from_value(&location, &alone)?;

    let key = format!("{location}: {}", entry.key());
    if let Some(controls) = settings.bindings.get(entry.field) {
        check_controls(&key, controls, control_check)?;
    }
    if let Some(player) = settings.players.get(entry.field) {
        for unknown in keys(&value).filter(|field| !PLAYER_KEYS.contains(field)) {
            let prefix = format!("{}.", entry.key());
            let hint = suggestion(unknown, &prefix, PLAYER_KEYS);
            warn_once(&format!("{file}: unknown key `{prefix}{}`{hint}", unknown.escape_debug()));
        }
        check_player(&key, entry.field, player, control_check)?;
    }
    Ok(value)
}

/// `key` says where in the file it is.
fn check_player(
    key: &str,
    number: &str,
    player: &PlayerSettings,
    control_check: Option<ControlCheck>,
) -> Result<(), Error> {
    if !(1..=MAX_LOCAL_PLAYERS).any(|valid| valid.to_string() == number) {
        return Err(Error::about(
            key,
            format_args!("players are numbered from 1 to {MAX_LOCAL_PLAYERS}"),
        ));
    }
    if number == "1" && !(player.name.is_empty() && player.bindings.is_empty()) {
        return Err(Error::about(
            key,
            "the first player's `name` and `bindings` go at the top level",
        ));
    }
    let lists = [
        ("bindings", &player.bindings),
        ("left_keys", &player.left_keys),
        ("right_keys", &player.right_keys),
    ];
    for (field, bindings) in lists {
        for (action, controls) in bindings {
            let key = format!("{key}.{field}.{}", action.escape_debug());
            check_controls(&key, controls, control_check)?;
        }
    }
    Ok(())
}

fn check_controls(
    key: &str,
    controls: &[String],
    control_check: Option<ControlCheck>,
) -> Result<(), Error> {
    let Some(check) = control_check else { return Ok(()) };
    for (index, control) in controls.iter().enumerate() {
        check(control).map_err(|error| Error::about(format!("{key}[{index}]"), error))?;
    }
    Ok(())
}

fn place(settings: &mut Value, entry: &Entry, value: Value) {
    match entry.section {
        Some(section) => settings[section][entry.field] = value,
        None => settings[entry.field] = value,
    }
}
