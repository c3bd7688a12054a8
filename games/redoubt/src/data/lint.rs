//! Finding what mods have put in the definitions that has no effect.

use super::kinds::effect_name;
use super::lists::{LISTS, List};
use serde_json::{Map, Value};
use std::collections::{BTreeMap, BTreeSet};
use tickwright::data::{Definitions, Files, LuaData};

const PROJECTILE_TYPES: [&str; 4] = ["bullet", "mortar", "missile", "beam"];
/// The fields that name a sound, as JSON pointers into an entry.
const SOUND_FIELDS: [&str; 9] = [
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

/// Reports findings. Each method takes the `paths` of the files that may have caused them.
pub struct Lint<'a> {
    files: &'a dyn Files,
    lua: &'a LuaData<'a>,
    classes: &'a Definitions,
    /// A cache of the fields of each class that has come up.
    class_fields: BTreeMap<&'static str, Vec<&'a str>>,
    /// A cache of how messages begin, for each list of paths that has had one.
    prefixes: BTreeMap<String, String>,
}

/// The names that entries can refer to.
struct KnownNames<'a> {
    devices: NameSet<'a>,
    /// What can be damaged: materials and devices.
    targets: NameSet<'a>,
    sounds: NameSet<'a>,
    projectile_types: NameSet<'a>,
}

struct NameSet<'a> {
    /// What messages call one of them.
    category: &'static str,
    sorted: Vec<&'a str>,
}

impl<'a> NameSet<'a> {
    fn new(category: &'static str, mut names: Vec<&'a str>) -> Self {
        names.sort_unstable();
        Self { category, sorted: names }
    }

    fn contains(&self, name: &str) -> bool {
        self.sorted.binary_search(&name).is_ok()
    }
}

impl<'a> Lint<'a> {
    pub fn new(files: &'a dyn Files, lua: &'a LuaData<'a>, classes: &'a Definitions) -> Self {
        Self { files, lua, classes, class_fields: BTreeMap::new(), prefixes: BTreeMap::new() }
    }

    pub fn report_warning(&mut self, paths: &[&str], text: &str) {
        let message = self.message(paths, text);
        self.files.report_warning(&message);
    }

    pub fn report_mistake(&mut self, paths: &[&str], text: &str) {
        let message = self.message(paths, text);
        self.files.report_mistake(&message);
    }

    /// Reports a `name` that is not among those `known`, from which a close one is suggested.
    pub fn report_unknown(&mut self, paths: &[&str], text: &str, name: &str, known: &[&str]) {
        let message = self.message(paths, text);
        self.files.report_unknown(&message, name, known);
    }

    /// `text`, after the mods that have any of `paths` and the first of those paths.
    fn message(&mut self, paths: &[&str], text: &str) -> String {
        let prefix = self.prefixes.entry(paths.join("\n")).or_insert_with(|| {
            let mods = self.lua.mods_with(paths).join(" or ");
            if mods.is_empty() { paths[0].into() } else { format!("mod {mods}: {}", paths[0]) }
        });
        format!("{prefix}: {text}")
    }

    /// If `value` is a table, reports each of its fields that `class` lacks.
    pub fn check_fields(&mut self, paths: &[&str], class: &'static str, value: &Value) {
        if let Value::Object(table) = value {
            self.check_table(paths, class, table);
        }
    }

    /// Reports each field of `table` that `class` lacks, and likewise for the tables within it.
    pub fn check_table(&mut self, paths: &[&str], class: &'static str, table: &Map<String, Value>) {
        let known = self.fields_of(class);
        for (name, value) in table {
            if !known.contains(&name.as_str()) {
                let text = format!("the field `{name}` is not supported there, and is ignored");
                self.report_unknown(paths, &text, name, &known);
            } else if name == "Upgrades" {
                for upgrade in members(value) {
                    self.check_fields(paths, "Upgrade", upgrade);
                }
            } else if let Some(class) = nested_class(name) {
                let tables = match value {
                    Value::Array(tables) => tables.as_slice(),
                    table => std::slice::from_ref(table),
                };
                for table in tables {
                    self.check_fields(paths, class, table);
                }
            }
        }
    }

    fn fields_of(&mut self, class: &'static str) -> Vec<&'a str> {
        let classes = self.classes;
        let look_up = || classes.fields_of(class).into_iter().collect();
        self.class_fields.entry(class).or_insert_with(look_up).clone()
    }

    /// Reports each name in the lists that names nothing, or two things.
    pub fn check_names(&mut self, definitions: &Value) {
        let sound_paths = self.files.list("assets/sounds");
        let sounds = sound_paths.iter().filter_map(|path| sound_name(path)).collect();
        let devices = save_names(definitions, &["Devices", "Weapons"]);
        let targets = save_names(definitions, &["Materials", "Devices", "Weapons"]);
        let known = KnownNames {
            devices: NameSet::new("device", devices),
            targets: NameSet::new("material or device", targets),
            sounds: NameSet::new("sound", sounds),
            projectile_types: NameSet::new("ProjectileType", PROJECTILE_TYPES.into()),
        };

        let mut seen = BTreeSet::new();
        for list in &LISTS {
            // Devices and weapons are looked up together.
            let namespace = if list.name == "Weapons" { "Devices" } else { list.name };
            for entry in members(&definitions[list.name]) {
                if let Some(name) = entry["SaveName"].as_str()
                    && !seen.insert((namespace, name))
                {
                    let text = format!("two entries are called `{name}`, which finds the first");
                    self.report_mistake(list.paths, &text);
                }
                self.check_references(list, entry, &known);
            }
        }
    }

    /// Reports each name by which `entry` refers to something that does not exist.
    fn check_references(&mut self, list: &List, entry: &Value, known: &KnownNames) {
        let entry_name = entry["SaveName"].as_str().unwrap_or_default();
        let mut check = |names: &NameSet, name: &str| {
            if !name.is_empty() && !names.contains(name) {
                let text = format!("{entry_name}: there is no {} `{name}`", names.category);
                self.report_unknown(&list.sources(entry), &text, name, &names.sorted);
            }
        };

        for name in referenced_devices(entry) {
            check(&known.devices, name);
        }
        for multiplier in members(&entry["DamageMultiplier"]) {
            check(&known.targets, multiplier["SaveName"].as_str().unwrap_or_default());
        }
        check(&known.projectile_types, entry["ProjectileType"].as_str().unwrap_or_default());
        for field in SOUND_FIELDS {
            let Some(effect) = entry.pointer(field).and_then(Value::as_str) else { continue };
            let name = if field.starts_with("/Effects") { effect_name(effect) } else { effect };
            let name = name.to_lowercase();
            // A mod's sounds outside of the sound folder go by their paths.
            if !name.starts_with("mods/") {
                check(&known.sounds, &name);
            }
        }
    }
}

/// The class of a field that holds a table, or a list of tables.
fn nested_class(field: &str) -> Option<&'static str> {
    match field {
        "Physics" => Some("Physics"),
        "Limits" => Some("Limits"),
        "View" => Some("View"),
        "Barrel" => Some("Barrel"),
        "Rotor" => Some("Rotor"),
        "DamageMultiplier" => Some("Multiplier"),
        "Effects" => Some("Effects"),
        _ => None,
    }
}

/// The items of a list, or the values of a table.
fn members(value: &Value) -> Vec<&Value> {
    match value {
        Value::Array(items) => items.iter().collect(),
        Value::Object(fields) => fields.values().collect(),
        _ => Vec::new(),
    }
}

/// The SaveName of every entry of these lists.
fn save_names<'a>(definitions: &'a Value, lists: &[&str]) -> Vec<&'a str> {
    let entries = lists.iter().flat_map(|list| members(&definitions[list]));
    entries.filter_map(|entry| entry["SaveName"].as_str()).collect()
}

fn sound_name(path: &str) -> Option<&str> {
    let (name, _extension) = path.strip_prefix("assets/sounds/")?.rsplit_once('.')?;
    Some(name)
}

/// The devices that `entry` or its upgrades need, and then those that it upgrades to.
fn referenced_devices(entry: &Value) -> Vec<&str> {
    let upgrades = members(&entry["Upgrades"]);
    let mut names = Vec::new();
    for upgrade in &upgrades {
        names.extend(prerequisite_names(&upgrade["Prerequisite"]));
    }
    names.extend(prerequisite_names(&entry["Prerequisite"]));
    names.extend(upgrades.iter().filter_map(|upgrade| upgrade["SaveName"].as_str()));

    // In a table of upgrades, the key serves as the name of one that gives none.
    if let Value::Object(by_name) = &entry["Upgrades"] {
        for (key, upgrade) in by_name {
            if upgrade["SaveName"].is_null() {
                names.push(key);
            }
        }
    }
    names
}

/// The names at any depth of a `Prerequisite`.
fn prerequisite_names(value: &Value) -> Vec<&str> {
    match value {
        Value::String(name) => vec![name],
        lists => members(lists).into_iter().flat_map(prerequisite_names).collect(),
    }
}
