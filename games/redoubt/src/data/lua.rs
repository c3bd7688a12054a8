//! Which Lua files there are, and how they come together.

use super::art::{Art, Gallery};
use super::lint::Lint;
use serde_json::{Map, Value, json};
use tickwright::data::{Definitions, Error, Files, LuaData};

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
pub struct List {
    pub name: &'static str,
    /// That of an entry, in the definitions for editors.
    class: &'static str,
    /// The names that its file goes by.
    pub paths: &'static [&'static str],
    /// The file that runs before each entry's own, if entries have files.
    common: Option<&'static str>,
    /// What is shown for an entry whose picture is missing.
    stand_in: &'static str,
}

pub const LISTS: [List; 4] = [
    List {
        name: "Materials",
        class: "Material",
        paths: &[MATERIALS],
        common: None,
        stand_in: "bracing",
    },
    List {
        name: "Devices",
        class: "Device",
        paths: &[DEVICES],
        common: Some("devices/device.lua"),
        stand_in: "store",
    },
    List {
        name: "Weapons",
        class: "Weapon",
        paths: &[WEAPONS, "weapons/weapons_list.lua"],
        common: Some("weapons/weapon.lua"),
        stand_in: "machinegun",
    },
    List {
        name: "Projectiles",
        class: "Projectile",
        paths: &[PROJECTILES],
        common: None,
        stand_in: "mortar_shell",
    },
];

impl List {
    /// The files in which a field of `entry` may have been set.
    pub fn sources<'a>(&self, entry: &'a Value) -> Vec<&'a str> {
        self.paths.iter().copied().chain(entry["FileName"].as_str()).chain(self.common).collect()
    }
}

struct Loader<'a> {
    lua: &'a LuaData<'a>,
    /// The globals that every file starts with.
    helpers: Map<String, Value>,
    lint: Lint<'a>,
    gallery: Gallery<'a>,
    art: Art,
}

/// The object that `redoubt data` prints, and what its pictures' names mean.
pub fn definitions(files: &dyn Files, variant: Option<&str>) -> Result<(Value, Art), Error> {
    let lua = LuaData::new(files, Some(HELPERS));
    let known = Definitions::of(files);
    let mut loader = Loader {
        helpers: lua.run(&[])?,
        lua: &lua,
        lint: Lint::new(files, &lua, &known),
        gallery: Gallery::of(files),
        art: Art::default(),
    };
    let variant = variant.map(|name| format!("db/variants/{name}.lua"));
    let rules: Vec<_> = [RULES].into_iter().chain(variant.as_deref()).collect();
    let mut all = json!({
        "Mods": files.layers().iter().skip(1).map(|layer| layer.name()).collect::<Vec<_>>(),
        "Constants": loader.run(&[CONSTANTS])?,
        "Rules": loader.run(&rules)?,
    });
    loader.lint.fields(&[CONSTANTS], "Constants", &all["Constants"]);
    loader.lint.fields(&rules, "Rules", &all["Rules"]);
    let defaults = Value::Object(loader.run(&[DEFAULTS])?);
    if defaults.to_string().len() > DEFAULTS_LIMIT_KIB << 10 {
        let why = format!("{DEFAULTS}: it defines more than {DEFAULTS_LIMIT_KIB} KiB of JSON");
        return Err(Error::Data(why));
    }
    loader.lint.fields(&[DEFAULTS], "Defaults", &defaults);
    for list in &LISTS {
        loader.lint.fields(&[DEFAULTS], list.class, &defaults[list.name]);
        all[list.name] = loader.entries(list, &defaults[list.name])?.into();
    }
    loader.lint.names(&all);
    Ok((all, loader.art))
}

impl Loader<'_> {
    fn run(&mut self, paths: &[&str]) -> Result<Map<String, Value>, Error> {
        Ok(self.without_helpers(self.lua.run(paths)?))
    }

    fn without_helpers(&mut self, mut globals: Map<String, Value>) -> Map<String, Value> {
        globals.retain(|name, value| self.helpers.get(name) != Some(value));
        if let Some(sprites) = globals.get("Sprites") {
            self.gallery.learn(sprites);
        }
        globals
    }

    fn entries(&mut self, list: &List, defaults: &Value) -> Result<Vec<Value>, Error> {
        let entries =
            match self.without_helpers(self.lua.run_aliases(list.paths)?).remove(list.name) {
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
        self.lint.fields(list.paths, list.class, &entry);
        if let Some(common) = list.common {
            let file = entry["FileName"].as_str().unwrap_or_default().to_string();
            if !self.lua.exists(&file) {
                self.lint.mistake(
                    list.paths,
                    &format!("{name} is left out, since its FileName {file:?} is not a file"),
                );
                return Ok(None);
            }
            let stats = Value::Object(self.run(&[common, &file])?);
            self.lint.fields(&[&file, common], list.class, &stats);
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
            self.lint.warning(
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
                let text = format!("{owner}: there is no picture `{name}`, so another stands in");
                self.lint.unknown(&list.sources(entry), &text, name, &self.gallery.names());
            }
        }
        if list.common.is_some() {
            self.gallery.note_coats(&mut self.art, entry["Sprite"].as_str().unwrap_or_default());
        }
    }
}
