//! Entities described in JSON files.

use crate::json::{JsonFile, explain};
use crate::vfs::file_name;
use crate::{Error, unknown_name};
use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};
use std::any::Any;
use std::collections::BTreeMap;
use std::marker::PhantomData;
use tickwright_sim::reflect::{AnyComponent, Components};
use tickwright_sim::{Entity, Files, Game, Plain, WorldMut};

/// What comes before its number when a [`Blueprint`] is written as JSON.
const JSON_PREFIX: &str = "blueprint #";
/// The size of one file. Checking it fills in every default, which takes many times its size.
const SIZE_LIMIT_MIB: usize = 1;
const FNV_OFFSET_BASIS: u32 = 0x811c_9dc5;
const FNV_PRIME: u32 = 0x0100_0193;

/// Names a blueprint in 16 bits: the FNV-1a hash of its name in lower case, folded. In JSON it is
/// the name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Blueprint(u16);

impl Blueprint {
    /// The blueprint in the file `NAME.json`. Letters beyond ASCII have to be in lower case; for a
    /// name that someone has typed, use [`From`].
    pub const fn named(name: &str) -> Self {
        let mut hash = FNV_OFFSET_BASIS;
        let mut index = 0;
        while index < name.len() {
            let byte = name.as_bytes()[index].to_ascii_lowercase();
            hash = (hash ^ byte as u32).wrapping_mul(FNV_PRIME);
            index += 1;
        }
        Self((hash ^ (hash >> 16)) as u16)
    }
}

impl From<&str> for Blueprint {
    /// In any letter case, as with paths.
    fn from(name: &str) -> Self {
        Self::named(&name.to_lowercase())
    }
}

impl Serialize for Blueprint {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(&format_args!("{JSON_PREFIX}{}", self.0))
        } else {
            serializer.serialize_u16(self.0)
        }
    }
}

impl<'de> Deserialize<'de> for Blueprint {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return u16::deserialize(deserializer).map(Self);
        }
        let name = String::deserialize(deserializer)?;
        if let Some(digits) = name.strip_prefix(JSON_PREFIX)
            && let Ok(number) = digits.parse()
        {
            return Ok(Self(number));
        }
        Ok(Self::from(name.as_str()))
    }
}

/// A blueprint as its file has it.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `components`")]
struct Source {
    components: Map<String, Value>,
}

/// Every file under `blueprints/`, each a set of the components that the game `G` registers. Keep
/// it in the game's data.
///
/// A field may be left out if its type has `#[serde(default)]`.
///
/// ```
/// # use serde::{Deserialize, Serialize};
/// # use tickwright_mods::{Blueprint, Blueprints, Vfs};
/// # use tickwright_sim::{Game, Rules};
/// #[derive(Clone, Copy, Serialize, Deserialize)]
/// struct Health {
///     points: u32,
/// }
/// # #[derive(Default)]
/// # struct Shooter;
/// # impl Game for Shooter {
/// #     const NAME: &str = "shooter";
/// #     type Input = ();
/// #     type Command = ();
///
/// fn rules(rules: &mut Rules<Self>) {
///     rules.component::<Health>("health");
/// }
/// # }
///
/// // The game's `blueprints/wasp.json`.
/// let text = r#"{"components": {"health": {"points": 3}}}"#;
/// # let files = Vfs::new([("blueprints/wasp.json", text.as_bytes())], &[])?;
///
/// let blueprints = Blueprints::<Shooter>::load(&files)?;
/// let health = blueprints.get::<Health>(Blueprint::named("wasp")).unwrap();
/// assert_eq!(health.points, 3);
/// # Ok::<(), tickwright_mods::Error>(())
/// ```
pub struct Blueprints<G> {
    sources: BTreeMap<String, Source>,
    names: BTreeMap<Blueprint, String>,
    components: BTreeMap<Blueprint, Vec<Box<dyn AnyComponent>>>,
    game: PhantomData<fn() -> G>,
}

impl<G: Game> Blueprints<G> {
    /// Reads them, each of up to 1 MiB. An error names the file, the line and the nearest valid name.
    pub fn load(files: &dyn Files) -> Result<Self, Error> {
        let mut sources = BTreeMap::new();
        let mut origins = BTreeMap::<String, JsonFile>::new();
        for path in files.list("blueprints") {
            let Some(name) = file_name(&path).strip_suffix(".json") else { continue };
            let bytes = files.read(&path)?.unwrap_or_default();
            let file = JsonFile::new(&path, &bytes, SIZE_LIMIT_MIB)?;
            let mut source: Source = file.parse()?;

            // So that the order of a file's keys changes no hash.
            source.components.sort_keys();
            for fields in source.components.values_mut() {
                fields.sort_all_objects();
            }

            sources.insert(name.to_string(), source);
            if let Some(other) = origins.insert(name.into(), file) {
                return Err(Error::Data(format!("{} and {path} have the same name", other.path)));
            }
        }
        Self::build(sources, &origins)
    }

    /// `origins` has the file of each source, for messages. Sources from stored data have none.
    fn build(
        sources: BTreeMap<String, Source>,
        origins: &BTreeMap<String, JsonFile>,
    ) -> Result<Self, Error> {
        let types = Components::of::<G>();
        let mut all = Self {
            sources,
            names: BTreeMap::new(),
            components: BTreeMap::new(),
            game: PhantomData,
        };
        for (name, source) in &all.sources {
            let no_file = JsonFile { path: format!("blueprint `{name}`"), text: String::new() };
            let origin = origins.get(name).unwrap_or(&no_file);
            let mut components = Vec::new();
            for (component, fields) in &source.components {
                components.push(all.parse_component(&types, origin, component, fields)?);
            }

            let blueprint = Blueprint::named(name);
            all.components.insert(blueprint, components);
            if let Some(other) = all.names.insert(blueprint, name.clone()) {
                return Err(Error::Data(format!(
                    "{}: its name has the same hash as `{other}`; rename either",
                    origin.path
                )));
            }
        }
        Ok(all)
    }

    fn parse_component(
        &self,
        types: &Components,
        origin: &JsonFile,
        name: &str,
        fields: &Value,
    ) -> Result<Box<dyn AnyComponent>, Error> {
        let mut keys = vec![name.to_string()];
        match types.parse(name, fields) {
            Some(Ok(component)) => {
                self.check_nothing_lost(origin, &mut keys, fields, &component.to_json())?;
                Ok(component)
            }
            Some(Err(error)) => {
                keys.extend(error.path().iter().map(ToString::to_string));
                Err(explain(&format!("{}: {name}", origin.place(&keys)), &error))
            }
            None => {
                let message = unknown_name("component", name, types.names().iter().copied());
                Err(Error::Data(format!("{}: {message}", origin.place(&keys))))
            }
        }
    }

    /// Reads another JSON file, such as a stage, of up to 1 MiB. It refuses a field that `T` does
    /// not have, or a [`Blueprint`] that does not exist.
    pub fn read_json<T: DeserializeOwned + Serialize>(
        &self,
        path: &str,
        bytes: &[u8],
    ) -> Result<T, Error> {
        let file = JsonFile::new(path, bytes, SIZE_LIMIT_MIB)?;
        let value: T = file.parse()?;

        let given: Value = file.parse()?;
        let parsed = serde_json::to_value(&value).unwrap_or_default();
        self.check_nothing_lost(&file, &mut Vec::new(), &given, &parsed)?;
        Ok(value)
    }

    /// Refuses a field that was `given` and is not in what was `parsed` from it, and the name of a
    /// blueprint that does not exist. `keys` lead from the top of `origin` to `given`.
    fn check_nothing_lost(
        &self,
        origin: &JsonFile,
        keys: &mut Vec<String>,
        given: &Value,
        parsed: &Value,
    ) -> Result<(), Error> {
        let error_at = |keys: &[String], message: String| {
            Error::Data(format!("{}: {message}", origin.place(keys)))
        };
        match (given, parsed) {
            (Value::Object(given), Value::Object(parsed)) => {
                for (key, given_field) in given {
                    keys.push(key.clone());
                    let Some(parsed_field) = parsed.get(key) else {
                        let known = parsed.keys().map(String::as_str);
                        return Err(error_at(keys, unknown_name("field", key, known)));
                    };
                    self.check_nothing_lost(origin, keys, given_field, parsed_field)?;
                    keys.pop();
                }
            }
            (Value::Array(given), Value::Array(parsed)) => {
                for (given_item, parsed_item) in given.iter().zip(parsed) {
                    self.check_nothing_lost(origin, keys, given_item, parsed_item)?;
                }
            }
            (Value::String(name), Value::String(parsed)) if parsed.starts_with(JSON_PREFIX) => {
                if let Err(message) = self.find(name) {
                    keys.push(name.clone());
                    return Err(error_at(keys, message));
                }
            }
            _ => {}
        }
        Ok(())
    }
}

impl<G> Blueprints<G> {
    /// Gives `entity` a blueprint's components. One that does not exist gives it none.
    pub fn apply(&self, world: &WorldMut, entity: Entity, blueprint: Blueprint) {
        let Some(components) = self.components.get(&blueprint) else { return };
        for component in components {
            component.insert_into(world, entity);
        }
    }

    /// The `T` that a blueprint gives, if it gives one.
    pub fn get<T: Plain>(&self, blueprint: Blueprint) -> Option<&T> {
        let components = self.components.get(&blueprint)?;
        components.iter().find_map(|component| (&**component as &dyn Any).downcast_ref())
    }

    /// Every blueprint, with its name.
    pub fn iter(&self) -> impl Iterator<Item = (Blueprint, &str)> {
        self.sources.keys().map(|name| (Blueprint::named(name), name.as_str()))
    }

    /// The name of a blueprint that exists.
    pub fn name(&self, blueprint: Blueprint) -> Option<&str> {
        self.names.get(&blueprint).map(String::as_str)
    }

    /// The blueprint of a name that someone has typed. Unlike [`Blueprint::from`], it never gives
    /// another's whose hash is the same. The error suggests the nearest name.
    pub fn find(&self, name: &str) -> Result<Blueprint, String> {
        if self.sources.contains_key(&name.to_lowercase()) {
            Ok(Blueprint::from(name))
        } else {
            Err(unknown_name("blueprint", name, self.sources.keys().map(String::as_str)))
        }
    }

    /// `value` as JSON, with each [`Blueprint`] in it by its name.
    pub fn to_json(&self, value: &impl Serialize) -> Value {
        let mut json = serde_json::to_value(value).unwrap_or_default();
        self.restore_names(&mut json);
        json
    }

    fn restore_names(&self, json: &mut Value) {
        match json {
            Value::Array(items) => {
                for item in items {
                    self.restore_names(item);
                }
            }
            Value::Object(fields) => {
                for field in fields.values_mut() {
                    self.restore_names(field);
                }
            }
            Value::String(text) if text.starts_with(JSON_PREFIX) => {
                if let Ok(blueprint) = Blueprint::deserialize(&*json)
                    && let Some(name) = self.name(blueprint)
                {
                    *json = name.into();
                }
            }
            _ => {}
        }
    }

    /// Refuses a name that a script has `given`, which was `parsed` as a blueprint and is none.
    pub(crate) fn check_names(&self, given: &Value, parsed: &Value) -> Result<(), Error> {
        match (given, parsed) {
            (Value::Object(given), _) => {
                for (key, given_field) in given {
                    self.check_names(given_field, &parsed[key])?;
                }
            }
            (Value::Array(given), Value::Array(parsed)) => {
                for (given_item, parsed_item) in given.iter().zip(parsed) {
                    self.check_names(given_item, parsed_item)?;
                }
            }
            // If the two are the same, the script has read it from the world with `get`.
            (Value::String(name), Value::String(parsed))
                if parsed.starts_with(JSON_PREFIX) && name != parsed =>
            {
                self.find(name).map_err(Error::Data)?;
            }
            _ => {}
        }
        Ok(())
    }
}

impl<G> Serialize for Blueprints<G> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.sources.serialize(serializer)
    }
}

impl<'de, G: Game> Deserialize<'de> for Blueprints<G> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let sources = BTreeMap::deserialize(deserializer)?;
        Self::build(sources, &BTreeMap::new()).map_err(de::Error::custom)
    }
}
