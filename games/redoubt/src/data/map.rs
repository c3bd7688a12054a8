//! A map file. docs/redoubt.md describes it.

use super::battlefield;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use tickwright::Vec2;
use tickwright::data::{Error, Files, MapChoice, Setup, read_json, unknown_name};

pub(super) const MOST_BEAMS: usize = 200_000;
/// Among the smallest maps that fit, this one goes first.
const USUAL: &str = "maps/cliffs.json";
/// A generated map is called this and its number of beams.
const GENERATED: &str = "siege-";

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a map")]
pub struct Map {
    /// What the camera shows when it shows everything.
    pub view: Area,
    /// The folder of sprites that its sky and ground come from.
    #[serde(default = "Map::usual_scenery")]
    pub scenery: String,
    /// Its usual speed. It starts out blowing to the right, if this is positive.
    #[serde(default)]
    pub wind: f32,
    /// Whether the player is led through a first match, against bots that do nothing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub tutorial: bool,
    pub terrain: Vec<Land>,
    /// Foundations go on ground that lies within one of these.
    #[serde(default)]
    pub foundations: Vec<Area>,
    #[serde(default)]
    pub ore: Vec<Vec2>,
    /// One for each seat, in order.
    pub forts: Vec<Fort>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `min` and `max`")]
pub struct Area {
    pub min: Vec2,
    pub max: Vec2,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `points`")]
pub struct Land {
    #[serde(default)]
    pub surface: Surface,
    pub points: Vec<Vec2>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Surface {
    #[default]
    Grass,
    Rock,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a fort")]
pub struct Fort {
    pub team: u16,
    /// Those on the ground are foundations.
    pub joints: Vec<Vec2>,
    /// By material, each as two places in `joints`.
    pub beams: BTreeMap<String, Vec<[usize; 2]>>,
    pub devices: Vec<Placed>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `kind` and `at`")]
pub struct Placed {
    pub kind: String,
    pub at: Vec2,
}

impl Area {
    pub fn contains(&self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }
}

impl Map {
    /// The game's own. A mod can add more.
    pub const SCENERIES: [&str; 5] = ["meadow", "autumn", "canyon", "tundra", "cave"];

    pub(super) fn usual_scenery() -> String {
        Self::SCENERIES[0].into()
    }

    pub fn is_on_the_left(&self, at: Vec2) -> bool {
        at.x < self.view.min.midpoint(self.view.max).x
    }

    /// As a file for a person to read.
    pub fn to_json(&self) -> String {
        lay_out(&serde_json::to_value(self).expect("a map is plain data"), 0) + "\n"
    }

    /// The map that `setup` asks for, with at least a fort for each seat, and what to call it.
    pub(super) fn choose(files: &dyn Files, setup: &Setup) -> Result<(String, Self), Error> {
        let seats = usize::from(setup.seats);
        let paths = files.list("maps");
        let names: Vec<&str> = paths
            .iter()
            .filter_map(|path| path.strip_prefix("maps/")?.strip_suffix(".json"))
            .collect();
        let built_in = |name: &str| {
            let path = format!("maps/{name}.json");
            let bytes = files
                .read(&path)?
                .ok_or_else(|| Error::Data(unknown_name("map", name, names.iter().copied())))?;
            Ok::<_, Error>((path.clone(), read_json::<Self>(&path, &bytes)?))
        };
        let (name, map) = match &setup.map {
            MapChoice::File { path, bytes } => (path.clone(), read_json(path, bytes)?),
            MapChoice::Named(name) => match name.strip_prefix(GENERATED).map(str::parse) {
                Some(Ok(beams @ ..=MOST_BEAMS)) => (name.clone(), battlefield(beams, setup.seats)),
                Some(_) => {
                    return Err(Error::Data(format!(
                        "map `{name}`: after {GENERATED} comes a number of beams, at most {MOST_BEAMS}"
                    )));
                }
                None => built_in(name)?,
            },
            _ => {
                let all = names.iter().map(|name| built_in(name)).collect::<Result<Vec<_>, _>>()?;
                let fitting = all
                    .into_iter()
                    .filter(|(_, map)| map.forts.len() >= seats)
                    .min_by_key(|(path, map)| (map.forts.len(), path != USUAL));
                fitting.unwrap_or_else(|| ("the generated map".into(), battlefield(0, setup.seats)))
            }
        };
        if map.forts.len() < seats {
            return Err(Error::Data(format!(
                "{name} has forts for {} players, not for {seats}",
                map.forts.len()
            )));
        }
        if files.list(&format!("assets/textures/{}", map.scenery)).is_empty() {
            let why = unknown_name("scenery", &map.scenery, Self::SCENERIES);
            return Err(Error::Data(format!("{name}: {why}")));
        }
        Ok((name, map))
    }
}

/// Whatever is short stays on one line.
fn lay_out(value: &Value, depth: usize) -> String {
    let (items, [open, close]): (Vec<String>, _) = match value {
        Value::Array(items) => {
            (items.iter().map(|item| lay_out(item, depth + 1)).collect(), ['[', ']'])
        }
        Value::Object(fields) => (
            fields
                .iter()
                .map(|(key, item)| format!("{}: {}", Value::from(&**key), lay_out(item, depth + 1)))
                .collect(),
            ['{', '}'],
        ),
        other => {
            return other.as_f64().map_or(other.to_string(), |number| (number as f32).to_string());
        }
    };
    let line = items.join(", ");
    let indent = "  ".repeat(depth);
    if line.len() < 80 && !line.contains('\n') {
        return format!("{open}{line}{close}");
    }
    let across = if items.iter().all(|item| item.len() <= 16) { 6 } else { 1 };
    let rows: Vec<String> =
        items.chunks(across).map(|row| format!("{indent}  {}", row.join(", "))).collect();
    format!("{open}\n{}\n{indent}{close}", rows.join(",\n"))
}
