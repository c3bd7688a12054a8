//! Which Lua files there are, and how they come together.

use super::art::{Art, Gallery};
use serde_json::{Map, Value, json};
use std::collections::BTreeSet;
use tickwright::data::{Definitions, Error, Files, LuaData, warn_once};

pub const CONSTANTS: &str = "db/constants.lua";
pub const RULES: &str = "db/rules.lua";
pub const MATERIALS: &str = "materials/building_materials.lua";
pub const DEVICES: &str = "devices/device_list.lua";
pub const WEAPONS: &str = "weapons/weapon_list.lua";
pub const PROJECTILES: &str = "weapons/projectile_list.lua";
const DEFAULTS: &str = "db/defaults.lua";
const HELPERS: &str = "scripts/helpers.lua";
const MOST_ENTRIES: usize = 2000;
/// As JSON. Every entry gets a copy.
const DEFAULTS_LIMIT_KIB: usize = 16;
/// The solver holds no stiffer beam than this, and far softer ones if they are light.
const STIFFEST: f64 = 1e12;

/// One of the four lists.
struct List {
    name: &'static str,
    paths: &'static [&'static str],
    /// The file that runs before each entry's own, if entries have files.
    common: Option<&'static str>,
    /// What is shown for an entry whose picture is missing.
    stand_in: &'static str,
}

const LISTS: [List; 4] = [
    List { name: "Materials", paths: &[MATERIALS], common: None, stand_in: "bracing" },
    List {
        name: "Devices",
        paths: &[DEVICES],
        common: Some("devices/device.lua"),
        stand_in: "store",
    },
    List {
        name: "Weapons",
        paths: &[WEAPONS, "weapons/weapons_list.lua"],
        common: Some("weapons/weapon.lua"),
        stand_in: "machinegun",
    },
    List { name: "Projectiles", paths: &[PROJECTILES], common: None, stand_in: "mortar_shell" },
];

struct Loader<'a> {
    lua: LuaData<'a>,
    /// The globals that every file starts with.
    helpers: Map<String, Value>,
    fields: BTreeSet<&'a str>,
    gallery: Gallery,
    art: Art,
}

/// The object that `redoubt data` prints, and what its pictures' names mean.
pub fn definitions(files: &dyn Files, variant: Option<&str>) -> Result<(Value, Art), Error> {
    let (lua, known) = (LuaData::new(files, Some(HELPERS)), Definitions::of(files));
    let mut loader = Loader {
        helpers: lua.run(&[])?,
        lua,
        fields: known.fields(),
        gallery: Gallery::of(files),
        art: Art::default(),
    };
    let variant = variant.map(|name| format!("db/variants/{name}.lua"));
    let mut all = json!({
        "Mods": files.layers().iter().skip(1).map(|layer| layer.name()).collect::<Vec<_>>(),
        "Constants": loader.run(&[CONSTANTS])?,
        "Rules": loader.run(&[RULES].into_iter().chain(variant.as_deref()).collect::<Vec<_>>())?,
    });
    for (name, path) in [("Constants", CONSTANTS), ("Rules", RULES)] {
        loader.warn_of_fields(&[path], &all[name]);
    }
    let defaults = Value::Object(loader.run(&[DEFAULTS])?);
    if defaults.to_string().len() > DEFAULTS_LIMIT_KIB << 10 {
        let why = format!("{DEFAULTS}: it defines more than {DEFAULTS_LIMIT_KIB} KiB of JSON");
        return Err(Error::Data(why));
    }
    for list in &LISTS {
        all[list.name] = loader.entries(list, &defaults[list.name])?.into();
    }
    Ok((all, loader.art))
}

impl Loader<'_> {
    fn run(&mut self, paths: &[&str]) -> Result<Map<String, Value>, Error> {
        let mut globals = self.lua.run(paths)?;
        globals.retain(|name, value| self.helpers.get(name) != Some(value));
        globals.get("Sprites").into_iter().for_each(|sprites| self.gallery.learn(sprites));
        Ok(globals)
    }

    /// The first of these files, and the mods that have any of them.
    fn place(&self, paths: &[&str]) -> String {
        format!("mod {}: {}", self.lua.mods_with(paths).join(" or "), paths[0])
    }

    fn warn(&self, paths: &[&str], text: &str) {
        warn_once(&format!("{}: {text}", self.place(paths)));
    }

    fn warn_of_fields(&self, paths: &[&str], within: &Value) {
        let fields = within.as_object().into_iter().flatten();
        let nested = fields
            .clone()
            .filter(|(name, _)| matches!(name.as_str(), "Physics" | "Limits" | "View"));
        nested.for_each(|(_, inner)| self.warn_of_fields(paths, inner));
        let mut place = None;
        for (name, _) in fields.filter(|(name, _)| !self.fields.contains(name.as_str())) {
            let place = place.get_or_insert_with(|| self.place(paths));
            warn_once(&format!("{place}: the field `{name}` is not supported, and is ignored"));
        }
    }

    fn entries(&mut self, list: &List, defaults: &Value) -> Result<Vec<Value>, Error> {
        let entries = match self.run(list.paths)?.remove(list.name) {
            Some(Value::Array(entries)) => Some(entries),
            // A list with gaps, as `Weapons[3] = nil` leaves.
            Some(Value::Object(entries)) => {
                Some(entries.into_iter().map(|(_, entry)| entry).collect())
            }
            _ => None,
        };
        let entries = entries
            .filter(|all| all.len() <= MOST_ENTRIES && all.iter().all(Value::is_object))
            .ok_or_else(|| {
                Error::Data(format!(
                    "{}: `{}` must be a list of at most {MOST_ENTRIES} tables",
                    list.paths[0], list.name
                ))
            })?;
        entries
            .into_iter()
            .filter_map(|entry| self.complete(list, entry, defaults).transpose())
            .collect()
    }

    /// Adds an entry's own file and the defaults. `None` if it has to be left out.
    fn complete(
        &mut self,
        list: &List,
        mut entry: Value,
        defaults: &Value,
    ) -> Result<Option<Value>, Error> {
        let name = entry["SaveName"].as_str().unwrap_or_default().to_string();
        self.warn_of_fields(list.paths, &entry);
        if let Some(common) = list.common {
            let file = entry["FileName"].as_str().unwrap_or_default().to_string();
            if !self.lua.exists(&file) {
                self.warn(
                    list.paths,
                    &format!("{name} is left out, since its FileName {file:?} is not a file"),
                );
                return Ok(None);
            }
            let stats = Value::Object(self.run(&[common, &file])?);
            self.warn_of_fields(&[&file, common], &stats);
            stats
                .as_object()
                .into_iter()
                .flatten()
                .for_each(|(field, value)| entry[field] = value.clone());
        }
        for (field, value) in defaults.as_object().into_iter().flatten() {
            entry
                .as_object_mut()
                .into_iter()
                .for_each(|entry| _ = entry.entry(field).or_insert_with(|| value.clone()));
        }
        if entry["Stiffness"].as_f64().is_some_and(|stiffness| stiffness > STIFFEST) {
            self.warn(
                list.paths,
                &format!(
                    "{name}: Stiffness is {}, and is lowered to what is stable",
                    entry["Stiffness"]
                ),
            );
        }
        self.find_pictures(list, &name, &mut entry);
        Ok(Some(entry))
    }

    fn find_pictures(&mut self, list: &List, owner: &str, entry: &mut Value) {
        if !entry["Sprite"].is_string() {
            let others = [&entry["Root"]["Sprite"], &entry["ProjectileSprite"]];
            let name = others.into_iter().find_map(Value::as_str).unwrap_or(list.stand_in);
            entry["Sprite"] = Value::from(name);
        }
        let icon = format!("icon_{}", list.stand_in);
        let pictures = [
            ("/Sprite", list.stand_in),
            ("/Icon", &icon),
            ("/Barrel/Sprite", "machinegun_barrel"),
            ("/Rotor/Sprite", "mine_wheel"),
        ];
        for (field, stand_in) in pictures {
            let Some(name) =
                entry.pointer(field).and_then(Value::as_str).filter(|name| !name.is_empty())
            else {
                continue;
            };
            if !self.gallery.note(&mut self.art, name, stand_in) {
                let paths: Vec<_> =
                    list.paths.iter().copied().chain(entry["FileName"].as_str()).collect();
                self.warn(
                    &paths,
                    &format!("{owner}: there is no picture `{name}`, so another stands in"),
                );
            }
        }
        if list.common.is_some() {
            self.gallery.note_coats(&mut self.art, entry["Sprite"].as_str().unwrap_or_default());
        }
    }
}
