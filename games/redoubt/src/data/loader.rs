//! Running the Lua files, and merging what they define into one JSON object.

use super::art::{Art, ImageCatalog};
use super::lint::Lint;
use super::lists::{CONSTANTS, DEFAULTS, HELPERS, LISTS, List, RULES};
use serde_json::{Map, Value, json};
use tickwright::data::{Definitions, Error, Files, LuaData};

const MAX_ENTRIES: usize = 2000;
/// The limit on the defaults' size as JSON, since every entry gets a copy.
const MAX_DEFAULTS_KIB: usize = 16;
/// The solver holds no stiffer beam than this, and far softer ones if they are light.
const MAX_STABLE_STIFFNESS: f64 = 1e12;

/// The globals that a Lua file has defined.
type Globals = Map<String, Value>;

struct Loader<'a> {
    lua: &'a LuaData<'a>,
    /// The globals that every file starts with.
    helpers: Globals,
    lint: Lint<'a>,
    images: ImageCatalog<'a>,
    art: Art,
}

/// Returns the object that `redoubt data` prints, and which images the names in it stand for.
pub fn load_definitions(files: &dyn Files, variant: Option<&str>) -> Result<(Value, Art), Error> {
    let lua = LuaData::new(files, Some(HELPERS));
    let classes = Definitions::of(files);
    let mut loader = Loader {
        helpers: lua.run(&[])?,
        lua: &lua,
        lint: Lint::new(files, &lua, &classes),
        images: ImageCatalog::new(files),
        art: Art::default(),
    };

    let variant_path = variant.map(|name| format!("db/variants/{name}.lua"));
    let mut rules_paths = vec![RULES];
    rules_paths.extend(variant_path.as_deref());
    // The first layer is the game's own.
    let mods: Vec<_> = files.layers().iter().skip(1).map(|layer| layer.name()).collect();
    let mut definitions = json!({
        "Mods": mods,
        "Constants": loader.run(&[CONSTANTS])?,
        "Rules": loader.run(&rules_paths)?,
    });
    loader.lint.check_fields(&[CONSTANTS], "Constants", &definitions["Constants"]);
    loader.lint.check_fields(&rules_paths, "Rules", &definitions["Rules"]);

    let defaults = loader.load_defaults()?;
    for list in &LISTS {
        let list_defaults = &defaults[list.name];
        loader.lint.check_fields(&[DEFAULTS], list.class, list_defaults);
        definitions[list.name] = Value::Array(loader.load_list(list, list_defaults)?);
    }
    loader.lint.check_names(&definitions);
    Ok((definitions, loader.art))
}

impl Loader<'_> {
    /// Runs these files one after the other, and returns what they define.
    fn run(&mut self, paths: &[&str]) -> Result<Globals, Error> {
        let globals = self.lua.run(paths)?;
        Ok(self.collect_definitions(globals))
    }

    /// Drops the helpers from `globals`, and adds any `Sprites` among the rest to the catalog.
    fn collect_definitions(&mut self, mut globals: Globals) -> Globals {
        globals.retain(|name, value| self.helpers.get(name) != Some(value));
        if let Some(sprites) = globals.get("Sprites") {
            self.images.add_sprites(sprites);
        }
        globals
    }

    fn load_defaults(&mut self) -> Result<Value, Error> {
        let defaults = Value::Object(self.run(&[DEFAULTS])?);
        if defaults.to_string().len() > MAX_DEFAULTS_KIB * 1024 {
            let message =
                format!("{DEFAULTS}: it defines more than {MAX_DEFAULTS_KIB} KiB of JSON");
            return Err(Error::Data(message));
        }
        self.lint.check_fields(&[DEFAULTS], "Defaults", &defaults);
        Ok(defaults)
    }

    fn load_list(&mut self, list: &List, defaults: &Value) -> Result<Vec<Value>, Error> {
        let globals = self.lua.run_aliases(list.paths)?;
        let entries = match self.collect_definitions(globals).remove(list.name) {
            Some(Value::Array(entries)) => entries,
            // A list with gaps, as `Weapons[3] = nil` leaves.
            Some(Value::Object(entries)) => entries.into_values().collect(),
            _ => return Err(malformed_list(list)),
        };
        if entries.len() > MAX_ENTRIES || !entries.iter().all(Value::is_object) {
            return Err(malformed_list(list));
        }

        let mut completed = Vec::new();
        for entry in entries {
            if let Some(entry) = self.complete_entry(list, entry, defaults)? {
                completed.push(entry);
            }
        }
        Ok(completed)
    }

    /// Merges an entry's own file and the defaults into it. Returns `None` if it has to be left
    /// out.
    fn complete_entry(
        &mut self,
        list: &List,
        mut entry: Value,
        defaults: &Value,
    ) -> Result<Option<Value>, Error> {
        let name = entry["SaveName"].as_str().unwrap_or_default().to_string();
        self.lint.check_fields(list.paths, list.class, &entry);

        if let Some(base_file) = list.base_file {
            let file = entry["FileName"].as_str().unwrap_or_default().to_string();
            if !self.lua.exists(&file) {
                let text = format!("{name} is left out, since its FileName {file:?} is not a file");
                self.lint.report_mistake(list.paths, &text);
                return Ok(None);
            }
            let stats = self.run(&[base_file, &file])?;
            self.lint.check_table(&[&file, base_file], list.class, &stats);
            for (field, value) in stats {
                entry[field] = value;
            }
        }

        if let Value::Object(defaults) = defaults {
            for (field, value) in defaults {
                if entry.get(field).is_none() {
                    entry[field] = value.clone();
                }
            }
        }

        let stiffness = &entry["Stiffness"];
        if stiffness.as_f64().is_some_and(|stiffness| stiffness > MAX_STABLE_STIFFNESS) {
            let text =
                format!("{name}: Stiffness is {stiffness}, and is lowered to what is stable");
            self.lint.report_warning(list.paths, &text);
        }

        fill_in_sprite(list, &mut entry);
        self.record_images(list, &name, &entry);
        Ok(Some(entry))
    }

    /// Records the image that each of an entry's names stands for, and reports those with none.
    fn record_images(&mut self, list: &List, entry_name: &str, entry: &Value) {
        let fallback_icon = format!("icon_{}", list.fallback_sprite);
        let fallbacks = [
            ("/Sprite", list.fallback_sprite),
            ("/Icon", &fallback_icon),
            ("/Barrel/Sprite", "machinegun_barrel"),
            ("/Rotor/Sprite", "mine_wheel"),
        ];
        for (pointer, fallback) in fallbacks {
            let name = entry.pointer(pointer).and_then(Value::as_str).unwrap_or_default();
            if name.is_empty() {
                continue;
            }
            let exists = self.images.record_alias(&mut self.art, name, fallback);
            if !exists {
                let text =
                    format!("{entry_name}: there is no image `{name}`, so another stands in");
                self.lint.report_unknown(&list.sources(entry), &text, name, &self.images.names());
            }
        }

        let is_device = list.base_file.is_some();
        if is_device {
            let sprite = entry["Sprite"].as_str().unwrap_or_default();
            self.images.record_missing_overlays(&mut self.art, sprite);
        }
    }
}

/// Gives an entry with no `Sprite` the one that it names in another field, or else the fallback.
fn fill_in_sprite(list: &List, entry: &mut Value) {
    if entry["Sprite"].is_string() {
        return;
    }
    let named_elsewhere = entry["Root"]["Sprite"].as_str().or(entry["ProjectileSprite"].as_str());
    entry["Sprite"] = Value::from(named_elsewhere.unwrap_or(list.fallback_sprite));
}

fn malformed_list(list: &List) -> Error {
    let List { name, paths, .. } = list;
    Error::Data(format!("{}: `{name}` must be a list of at most {MAX_ENTRIES} tables", paths[0]))
}
