//! Entities described in JSON files.

use crate::json::{JsonFile, explain};
use crate::{Error, unknown_name};
use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};
use std::any::Any;
use std::collections::BTreeMap;
use std::marker::PhantomData;
use tickwright_sim::reflect::{AnyComponent, Components};
use tickwright_sim::{Entity, Files, Game, Plain, WorldMut};

/// How a [`Blueprint`] is written as JSON, before its number.
const MARK: &str = "blueprint #";
/// Of one file. Checking it fills in every default, which takes many times its size.
const SIZE_LIMIT_MIB: usize = 1;

/// Names a blueprint in 16 bits: the FNV-1a hash of its name in lower case, folded. In JSON it is
/// the name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Blueprint(u16);

impl Blueprint {
    /// The blueprint in the file `NAME.json`. Letters beyond ASCII have to be in lower case; for a
    /// name that someone has typed, use [`From`].
    pub const fn named(name: &str) -> Self {
        let mut hash = 0x811c_9dc5_u32;
        let mut at = 0;
        while at < name.len() {
            hash =
                (hash ^ name.as_bytes()[at].to_ascii_lowercase() as u32).wrapping_mul(0x0100_0193);
            at += 1;
        }
        Self((hash ^ hash >> 16) as u16)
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
        match serializer.is_human_readable() {
            true => serializer.collect_str(&format_args!("{MARK}{}", self.0)),
            false => serializer.serialize_u16(self.0),
        }
    }
}

impl<'de> Deserialize<'de> for Blueprint {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return u16::deserialize(deserializer).map(Self);
        }
        let name = String::deserialize(deserializer)?;
        Ok(name
            .strip_prefix(MARK)
            .and_then(|number| number.parse().ok())
            .map_or_else(|| Self::from(&*name), Self))
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `components`")]
struct Source {
    components: Map<String, Value>,
}

/// Every file under `blueprints/`, each a set of the components that the game `G` registers:
/// `{"components": {"health": {"points": 3}}}`. Keep it in the game's data.
///
/// A field may be left out if its type has `#[serde(default)]`.
pub struct Blueprints<G> {
    sources: BTreeMap<String, Source>,
    names: BTreeMap<Blueprint, String>,
    parts: BTreeMap<Blueprint, Vec<Box<dyn AnyComponent>>>,
    game: PhantomData<fn() -> G>,
}

impl<G: Game> Blueprints<G> {
    /// Reads them, each of up to 1 MiB. An error names the file, the line and the nearest valid name.
    pub fn load(files: &dyn Files) -> Result<Self, Error> {
        let mut sources = BTreeMap::new();
        let mut origins = BTreeMap::<String, JsonFile>::new();
        for path in files.list("blueprints") {
            let Some(name) = path.rsplit('/').next().and_then(|file| file.strip_suffix(".json"))
            else {
                continue;
            };
            let file =
                JsonFile::new(&path, &files.read(&path)?.unwrap_or_default(), SIZE_LIMIT_MIB)?;
            let mut source: Source = file.parse()?;
            // So that the order of a file's keys changes no hash.
            source.components.sort_keys();
            source.components.values_mut().for_each(Value::sort_all_objects);
            sources.insert(name.to_string(), source);
            if let Some(other) = origins.insert(name.into(), file) {
                return Err(Error::Data(format!("{} and {path} have the same name", other.path)));
            }
        }
        Self::build(sources, &origins)
    }

    fn build(
        sources: BTreeMap<String, Source>,
        origins: &BTreeMap<String, JsonFile>,
    ) -> Result<Self, Error> {
        let types = Components::of::<G>();
        let names = BTreeMap::new();
        let parts = BTreeMap::new();
        let mut all = Self { sources, names, parts, game: PhantomData };
        for (name, source) in &all.sources {
            let unfiled = JsonFile { path: format!("blueprint `{name}`"), text: String::new() };
            let origin = origins.get(name).unwrap_or(&unfiled);
            let parse = |(component, given): (&String, &Value)| {
                let mut keys = vec![component.clone()];
                let part = types.parse(component, given).ok_or_else(|| {
                    let why = unknown_name("component", component, types.names().iter().copied());
                    Error::Data(format!("{}: {why}", origin.place(&keys)))
                })?;
                let part = part.map_err(|error| {
                    keys.extend(error.path().iter().map(ToString::to_string));
                    explain(&format!("{}: {component}", origin.place(&keys)), &error)
                })?;
                all.compare(origin, &mut keys, given, &part.to_json()).map(|()| part)
            };
            let parts = source.components.iter().map(parse).collect::<Result<_, _>>()?;
            all.parts.insert(Blueprint::named(name), parts);
            if let Some(other) = all.names.insert(Blueprint::named(name), name.clone()) {
                return Err(Error::Data(format!(
                    "{}: its name has the same hash as `{other}`; rename either",
                    origin.path
                )));
            }
        }
        Ok(all)
    }

    /// Reads another JSON file, such as a stage, of up to 1 MiB. It refuses a field that `T` does
    /// not have, or a [`Blueprint`] that does not exist.
    pub fn read_json<T: DeserializeOwned + Serialize>(
        &self,
        path: &str,
        bytes: &[u8],
    ) -> Result<T, Error> {
        let file = JsonFile::new(path, bytes, SIZE_LIMIT_MIB)?;
        let value = file.parse::<T>()?;
        let given = file.parse()?;
        let understood = serde_json::to_value(&value).unwrap_or_default();
        self.compare(&file, &mut Vec::new(), &given, &understood)?;
        Ok(value)
    }

    /// Finds what was `given` and has been lost, or leads nowhere, in what was `understood`.
    fn compare(
        &self,
        origin: &JsonFile,
        keys: &mut Vec<String>,
        given: &Value,
        understood: &Value,
    ) -> Result<(), Error> {
        let fault = |keys: &[String], name: &String, why: String| {
            Err(Error::Data(format!(
                "{}: {why}",
                origin.place(&[keys, std::slice::from_ref(name)].concat())
            )))
        };
        match (given, understood) {
            (Value::Object(given), Value::Object(known)) => {
                given.iter().try_for_each(|(key, value)| {
                    let Some(understood) = known.get(key) else {
                        return fault(
                            keys,
                            key,
                            unknown_name("field", key, known.keys().map(String::as_str)),
                        );
                    };
                    keys.push(key.clone());
                    self.compare(origin, keys, value, understood).map(|()| drop(keys.pop()))
                })
            }
            (Value::Array(given), Value::Array(known)) => given
                .iter()
                .zip(known)
                .try_for_each(|(given, known)| self.compare(origin, keys, given, known)),
            (Value::String(name), Value::String(known))
                if known.starts_with(MARK) && !self.sources.contains_key(&name.to_lowercase()) =>
            {
                fault(
                    keys,
                    name,
                    unknown_name("blueprint", name, self.sources.keys().map(String::as_str)),
                )
            }
            _ => Ok(()),
        }
    }
}

impl<G> Blueprints<G> {
    /// Gives `entity` a blueprint's components. One that does not exist gives it none.
    pub fn apply(&self, world: &WorldMut, entity: Entity, blueprint: Blueprint) {
        self.parts
            .get(&blueprint)
            .into_iter()
            .flatten()
            .for_each(|part| part.insert_into(world, entity));
    }

    /// The `T` that a blueprint gives, if it gives one.
    pub fn get<T: Plain>(&self, blueprint: Blueprint) -> Option<&T> {
        self.parts.get(&blueprint)?.iter().find_map(|part| (&**part as &dyn Any).downcast_ref())
    }

    /// Every blueprint, with its name.
    pub fn iter(&self) -> impl Iterator<Item = (Blueprint, &str)> {
        self.sources.keys().map(|name| (Blueprint::named(name), &**name))
    }

    /// `value` as JSON, with each [`Blueprint`] in it by its name.
    pub fn to_json(&self, value: &impl Serialize) -> Value {
        let mut json = serde_json::to_value(value).unwrap_or_default();
        self.restore_names(&mut json);
        json
    }

    fn restore_names(&self, json: &mut Value) {
        match json {
            Value::Array(items) => items.iter_mut().for_each(|item| self.restore_names(item)),
            Value::Object(fields) => {
                fields.values_mut().for_each(|field| self.restore_names(field))
            }
            Value::String(text) if text.starts_with(MARK) => {
                let name =
                    Blueprint::deserialize(&*json).ok().and_then(|blueprint| self.name(blueprint));
                name.into_iter().for_each(|name| *json = name.into());
            }
            _ => {}
        }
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

    /// Refuses a name that a script has `given`, which was `taken` for a blueprint and is none.
    pub(crate) fn check_names(&self, given: &Value, taken: &Value) -> Result<(), String> {
        match (given, taken) {
            (Value::Object(given), _) => {
                given.iter().try_for_each(|(key, value)| self.check_names(value, &taken[key]))
            }
            (Value::Array(given), Value::Array(taken)) => given
                .iter()
                .zip(taken)
                .try_for_each(|(given, taken)| self.check_names(given, taken)),
            // What is the same was read from the world with `get`.
            (Value::String(name), Value::String(taken))
                if taken.starts_with(MARK) && name != taken =>
            {
                self.find(name).map(drop)
            }
            _ => Ok(()),
        }
    }

    /// The name of a blueprint that exists.
    pub fn name(&self, blueprint: Blueprint) -> Option<&str> {
        self.names.get(&blueprint).map(String::as_str)
    }
}

impl<G> Serialize for Blueprints<G> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.sources.serialize(serializer)
    }
}

impl<'de, G: Game> Deserialize<'de> for Blueprints<G> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::build(BTreeMap::deserialize(deserializer)?, &BTreeMap::new())
            .map_err(de::Error::custom)
    }
}
