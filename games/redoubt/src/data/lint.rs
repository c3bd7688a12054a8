//! Finding what mods have put in the definitions that has no effect.

use super::kinds::effect_name;
use super::lua::{LISTS, List};
use serde_json::Value;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use tickwright::data::{Definitions, Files, LuaData};

/// The fields that hold a table, or a list of them, each with its class.
const NESTED: [(&str, &str); 7] = [
    ("Physics", "Physics"),
    ("Limits", "Limits"),
    ("View", "View"),
    ("Barrel", "Barrel"),
    ("Rotor", "Rotor"),
    ("DamageMultiplier", "Multiplier"),
    ("Effects", "Effects"),
];
const PROJECTILE_TYPES: [&str; 4] = ["bullet", "mortar", "missile", "beam"];
/// The fields that name a sound.
const EFFECTS: [&str; 9] = [
    "/FireEffect",
    "/BreakEffect",
    "/DestroyEffect",
    "/Effects/Impact",
    "/Effects/Impact/default",
    "/Effects/Deflect",
    "/Effects/Deflect/default",
    "/Effects/Age",
    "/Effects/Age/default",
];

pub struct Lint<'a> {
    files: &'a dyn Files,
    lua: &'a LuaData<'a>,
    definitions: &'a Definitions,
    /// The fields of each class that has come up.
    classes: RefCell<BTreeMap<&'static str, Vec<&'a str>>>,
    /// How a message begins, for each list of paths that has had one.
    places: RefCell<BTreeMap<String, String>>,
}

/// The items of a list or the values of a table.
fn members(value: &Value) -> Vec<&Value> {
    match value {
        Value::Array(items) => items.iter().collect(),
        Value::Object(fields) => fields.values().collect(),
        _ => Vec::new(),
    }
}

/// The names in a `Prerequisite`.
fn prerequisites(value: &Value) -> Vec<&str> {
    match value {
        Value::String(name) => vec![name],
        lists => members(lists).into_iter().flat_map(prerequisites).collect(),
    }
}

impl<'a> Lint<'a> {
    pub fn new(files: &'a dyn Files, lua: &'a LuaData<'a>, definitions: &'a Definitions) -> Self {
        Self { files, lua, definitions, classes: RefCell::default(), places: RefCell::default() }
    }

    /// `text`, after the first of `paths` and the mods that have any of them.
    fn placed(&self, paths: &[&str], text: &str) -> String {
        let place = || match self.lua.mods_with(paths).join(" or ") {
            mods if mods.is_empty() => paths[0].into(),
            mods => format!("mod {mods}: {}", paths[0]),
        };
        format!(
            "{}: {text}",
            self.places.borrow_mut().entry(paths.join("\n")).or_insert_with(place)
        )
    }

    pub fn warning(&self, paths: &[&str], text: &str) {
        self.files.report_warning(&self.placed(paths, text));
    }

    pub fn mistake(&self, paths: &[&str], text: &str) {
        self.files.report_mistake(&self.placed(paths, text));
    }

    pub fn unknown(&self, paths: &[&str], text: &str, name: &str, known: &[&str]) {
        self.files.report_unknown(&self.placed(paths, text), name, known);
    }

    /// Reports each field of `table` that its `class` lacks.
    pub fn fields(&self, paths: &[&str], class: &'static str, table: &Value) {
        let Value::Object(fields) = table else { return };
        let all = || self.definitions.fields_of(class).into_iter().collect();
        let known = self.classes.borrow_mut().entry(class).or_insert_with(all).clone();
        for (name, value) in fields {
            if !known.contains(&name.as_str()) {
                let text = format!("the field `{name}` is not supported there, and is ignored");
                self.unknown(paths, &text, name, &known);
            } else if name == "Upgrades" {
                for upgrade in members(value) {
                    self.fields(paths, "Upgrade", upgrade);
                }
            } else if let Some((_, class)) = NESTED.iter().find(|(field, _)| field == name) {
                let tables = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
                for table in tables {
                    self.fields(paths, class, table);
                }
            }
        }
    }

    /// Reports each name in the lists that names nothing, or two things.
    pub fn names(&self, definitions: &Value) {
        let save_names = |lists: &[&str]| -> Vec<&str> {
            let entries = lists.iter().flat_map(|list| members(&definitions[list]));
            entries.filter_map(|entry| entry["SaveName"].as_str()).collect()
        };
        let sounds = self.files.list("assets/sounds");
        let sound_name = |path| str::strip_prefix(path, "assets/sounds/")?.rsplit_once('.');
        let known = Known {
            devices: Names::new("device", save_names(&["Devices", "Weapons"])),
            targets: Names::new(
                "material or device",
                save_names(&["Materials", "Devices", "Weapons"]),
            ),
            sounds: Names::new(
                "sound",
                sounds.iter().filter_map(|path| Some(sound_name(path)?.0)).collect(),
            ),
            types: Names::new("ProjectileType", PROJECTILE_TYPES.into()),
        };
        let mut seen = BTreeSet::new();
        for list in &LISTS {
            // Devices and weapons are looked up together.
            let among = if list.name == "Weapons" { "Devices" } else { list.name };
            for entry in members(&definitions[list.name]) {
                if let Some(name) = entry["SaveName"].as_str()
                    && !seen.insert((among, name))
                {
                    let text = format!("two entries are called `{name}`, which finds the first");
                    self.mistake(list.paths, &text);
                }
                self.names_in(list, entry, &known);
            }
        }
    }

    fn names_in(&self, list: &List, entry: &Value, known: &Known) {
        let check = |names: &Names, name: &str| {
            if !name.is_empty() && names.sorted.binary_search(&name).is_err() {
                let owner = entry["SaveName"].as_str().unwrap_or_default();
                let text = format!("{owner}: there is no {} `{name}`", names.what);
                self.unknown(&list.sources(entry), &text, name, &names.sorted);
            }
        };
        let upgrades = members(&entry["Upgrades"]);
        for holder in upgrades.iter().copied().chain([entry]) {
            for name in prerequisites(&holder["Prerequisite"]) {
                check(&known.devices, name);
            }
        }
        for name in upgrades.iter().filter_map(|upgrade| upgrade["SaveName"].as_str()) {
            check(&known.devices, name);
        }
        for (key, upgrade) in entry["Upgrades"].as_object().into_iter().flatten() {
            if upgrade["SaveName"].is_null() {
                check(&known.devices, key);
            }
        }
        for multiplier in members(&entry["DamageMultiplier"]) {
            check(&known.targets, multiplier["SaveName"].as_str().unwrap_or_default());
        }
        check(&known.types, entry["ProjectileType"].as_str().unwrap_or_default());
        for field in EFFECTS {
            let Some(effect) = entry.pointer(field).and_then(Value::as_str) else { continue };
            let name = if field.starts_with("/Effects") { effect_name(effect) } else { effect };
            let name = name.to_lowercase();
            // A mod's sounds outside of that folder go by their paths.
            if !name.starts_with("mods/") {
                check(&known.sounds, &name);
            }
        }
    }
}

/// What entries refer to.
struct Known<'a> {
    devices: Names<'a>,
    targets: Names<'a>,
    sounds: Names<'a>,
    types: Names<'a>,
}

struct Names<'a> {
    what: &'static str,
    sorted: Vec<&'a str>,
}

impl<'a> Names<'a> {
    fn new(what: &'static str, mut sorted: Vec<&'a str>) -> Self {
        sorted.sort_unstable();
        Self { what, sorted }
    }
}
