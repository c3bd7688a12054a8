//! A map file. docs/redoubt.md describes it.

use super::limits::MAX_BEAMS;
use super::{Fort, generate_map};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tickwright::Vec2;
use tickwright::data::{Error, Files, MapChoice, Setup, read_json, unknown_name};

/// When no map is asked for, this one is preferred to others with as many forts.
const DEFAULT_MAP: &str = "maps/cliffs.json";
/// A generated map's name is this and then its number of beams.
const GENERATED_PREFIX: &str = "siege-";

/// In a saved map, an array or an object whose contents are shorter than this stays on one line.
const LINE_LENGTH: usize = 80;
/// Items that are all at most this long, such as points, share their lines.
const SHORT_ITEM_LENGTH: usize = 16;
const SHORT_ITEMS_PER_LINE: usize = 6;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a map")]
pub struct Map {
    /// The bounds of the battlefield, which the camera shows when it is zoomed all the way out.
    pub view: Area,
    /// The folder of sprites that its sky and ground come from.
    #[serde(default = "Map::default_scenery")]
    pub scenery: String,
    /// The wind's usual speed. It starts out blowing to the right, if this is positive.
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

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `min` and `max`")]
pub struct Area {
    pub min: Vec2,
    pub max: Vec2,
}

/// One outline of the terrain.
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

/// A map, and what messages call it.
pub(super) struct NamedMap {
    pub name: String,
    pub map: Map,
}

impl Area {
    /// The box that has these two points as opposite corners.
    pub fn between(a: Vec2, b: Vec2) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    /// The smallest box that holds all of `points`, or `None` if there are none.
    pub fn around(points: impl IntoIterator<Item = Vec2>) -> Option<Self> {
        let mut points = points.into_iter();
        let first = points.next()?;
        Some(points.fold(Self::between(first, first), Self::including))
    }

    /// This box, grown just enough to hold `point`.
    pub fn including(self, point: Vec2) -> Self {
        Self { min: self.min.min(point), max: self.max.max(point) }
    }

    /// This box, grown by `margin` on every side.
    pub fn padded(self, margin: Vec2) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn contains(&self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }

    pub fn centre(&self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    pub fn size(&self) -> Vec2 {
        self.max - self.min
    }
}

impl Map {
    /// The sceneries that come with the game. A mod can add more.
    pub const SCENERIES: [&str; 5] = ["meadow", "autumn", "canyon", "tundra", "cave"];

    pub(super) fn default_scenery() -> String {
        Self::SCENERIES[0].into()
    }

    pub fn is_on_the_left(&self, at: Vec2) -> bool {
        at.x < self.view.centre().x
    }

    /// Whether ground at this point allows foundations.
    pub fn is_paved(&self, at: Vec2) -> bool {
        self.foundations.iter().any(|zone| zone.contains(at))
    }

    pub fn nearest_ore(&self, at: Vec2) -> Option<Vec2> {
        self.ore.iter().copied().min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)))
    }

    pub fn terrain_point_count(&self) -> usize {
        self.terrain.iter().map(|land| land.points.len()).sum()
    }

    /// The text of its file, laid out for a person to read.
    pub fn to_json(&self) -> String {
        let value = serde_json::to_value(self).expect("a map is plain data");
        format_json(&value, 0) + "\n"
    }

    /// The map that `setup` asks for. It has at least one fort for each seat.
    pub(super) fn choose(files: &dyn Files, setup: &Setup) -> Result<NamedMap, Error> {
        let NamedMap { name, map } = match &setup.map {
            MapChoice::File { path, bytes } => {
                NamedMap { name: path.clone(), map: read_json(path, bytes)? }
            }
            MapChoice::Named(name) => match name.strip_prefix(GENERATED_PREFIX) {
                Some(beams) => generate_by_name(name, beams, setup.seats)?,
                None => read_by_name(files, name)?,
            },
            _ => smallest_that_fits(files, setup.seats)?,
        };

        let forts = map.forts.len();
        let seats = usize::from(setup.seats);
        if forts < seats {
            let message = format!("{name} has forts for {forts} players, not for {seats}");
            return Err(Error::Data(message));
        }
        if files.list(&format!("assets/textures/{}", map.scenery)).is_empty() {
            let message = unknown_name("scenery", &map.scenery, Self::SCENERIES);
            return Err(Error::Data(format!("{name}: {message}")));
        }
        Ok(NamedMap { name, map })
    }
}

/// The names of the maps that the game and its mods have.
fn map_names(files: &dyn Files) -> Vec<String> {
    let paths = files.list("maps");
    let names = paths.iter().filter_map(|path| path.strip_prefix("maps/")?.strip_suffix(".json"));
    names.map(String::from).collect()
}

fn read_by_name(files: &dyn Files, name: &str) -> Result<NamedMap, Error> {
    let path = format!("maps/{name}.json");
    let Some(bytes) = files.read(&path)? else {
        let known = map_names(files);
        return Err(Error::Data(unknown_name("map", name, known.iter().map(String::as_str))));
    };
    let map = read_json(&path, &bytes)?;
    Ok(NamedMap { name: path, map })
}

/// `beams` is the part of `name` after its prefix.
fn generate_by_name(name: &str, beams: &str, seats: u16) -> Result<NamedMap, Error> {
    match beams.parse() {
        Ok(beams) if beams <= MAX_BEAMS => {
            Ok(NamedMap { name: name.into(), map: generate_map(beams, seats) })
        }
        _ => Err(Error::Data(format!(
            "map `{name}`: after {GENERATED_PREFIX} comes a number of beams, at most {MAX_BEAMS}"
        ))),
    }
}

/// The map with the fewest forts that has one for each seat, or else a generated one.
fn smallest_that_fits(files: &dyn Files, seats: u16) -> Result<NamedMap, Error> {
    let mut fitting = Vec::new();
    for name in map_names(files) {
        let candidate = read_by_name(files, &name)?;
        if candidate.map.forts.len() >= usize::from(seats) {
            fitting.push(candidate);
        }
    }

    let smallest = fitting
        .into_iter()
        .min_by_key(|candidate| (candidate.map.forts.len(), candidate.name != DEFAULT_MAP));
    let generated = || NamedMap { name: "the generated map".into(), map: generate_map(0, seats) };
    Ok(smallest.unwrap_or_else(generated))
}

/// Formats `value`, which is nested `depth` deep, keeping whatever is short on one line.
fn format_json(value: &Value, depth: usize) -> String {
    match value {
        Value::Array(items) => {
            let items: Vec<_> = items.iter().map(|item| format_json(item, depth + 1)).collect();
            format!("[{}]", join_items(&items, depth))
        }
        Value::Object(fields) => {
            let mut items = Vec::new();
            for (key, item) in fields {
                let quoted_key = Value::from(key.as_str());
                items.push(format!("{quoted_key}: {}", format_json(item, depth + 1)));
            }
            format!("{{{}}}", join_items(&items, depth))
        }
        // A map's numbers are `f32`s, which would gain spurious digits as `f64`s.
        scalar => match scalar.as_f64() {
            Some(number) => (number as f32).to_string(),
            None => scalar.to_string(),
        },
    }
}

/// The text between the brackets of an array or an object.
fn join_items(items: &[String], depth: usize) -> String {
    let one_line = items.join(", ");
    if one_line.len() < LINE_LENGTH && !one_line.contains('\n') {
        return one_line;
    }

    let are_short = items.iter().all(|item| item.len() <= SHORT_ITEM_LENGTH);
    let per_line = if are_short { SHORT_ITEMS_PER_LINE } else { 1 };
    let indent = "  ".repeat(depth);
    let lines: Vec<_> =
        items.chunks(per_line).map(|line| format!("{indent}  {}", line.join(", "))).collect();
    format!("\n{}\n{indent}", lines.join(",\n"))
}
