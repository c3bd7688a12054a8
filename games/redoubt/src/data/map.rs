//! A map file. docs/redoubt.md describes it.

use super::{Data, battlefield};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use tickwright::data::{Error, Files, MapChoice, Setup, nearest_name, read_json};
use tickwright::physics::{Terrain, Truss};
use tickwright::{Vec2, math};

/// No coordinate is larger. Beyond it, positions are too coarse to aim by.
const EXTENT: f32 = 1e6;
const MOST_BEAMS: usize = 200_000;
const MOST_DEVICES: usize = 10_000;
/// How far from a beam or the ground a map may put a device.
const DEVICE_REACH: f32 = 30.0;
/// Among the smallest maps that fit, this one goes first.
const USUAL: &str = "maps/cliffs.json";
/// A generated map is called this and its number of beams.
const GENERATED: &str = "siege-";

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a map")]
pub struct Map {
    /// What the camera shows when it shows everything.
    pub view: Area,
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

fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str> + Clone) -> String {
    match nearest_name(name, known.clone()) {
        Some(nearest) => format!("there is no {what} `{name}`; did you mean `{nearest}`?"),
        None => format!(
            "there is no {what} `{name}`; there are {}",
            known.into_iter().collect::<Vec<_>>().join(", ")
        ),
    }
}

impl Map {
    /// The map that `setup` asks for, with a fort for each seat, and what to call it.
    pub(super) fn choose(files: &dyn Files, setup: &Setup) -> Result<(String, Self), Error> {
        let (seats, paths) = (usize::from(setup.seats), files.list("maps"));
        let names: Vec<&str> = paths
            .iter()
            .filter_map(|path| path.strip_prefix("maps/")?.strip_suffix(".json"))
            .collect();
        let built_in = |name: &str| {
            let path = format!("maps/{name}.json");
            let bytes = files
                .read(&path)?
                .ok_or_else(|| Error::Data(unknown("map", name, names.iter().copied())))?;
            Ok::<_, Error>((path.clone(), read_json::<Self>(&path, &bytes)?))
        };
        let (name, mut map) = match &setup.map {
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
        map.forts.truncate(seats);
        Ok((name, map))
    }

    /// Refuses a map that a match cannot be set up on, and otherwise gives its terrain.
    pub(super) fn check(&self, data: &Data) -> Result<Terrain, String> {
        let areas = || self.foundations.iter().chain([&self.view]);
        let mut points = (self.terrain.iter().flat_map(|land| land.points.iter().copied()))
            .chain(areas().flat_map(|area| [area.min, area.max]))
            .chain(self.ore.iter().copied())
            .chain(self.forts.iter().flat_map(|fort| {
                fort.joints.iter().copied().chain(fort.devices.iter().map(|device| device.at))
            }));
        if let Some(far) = points.find(|point| !point.abs().cmple(Vec2::splat(EXTENT)).all()) {
            return Err(format!("the point {far} is further than {EXTENT} from the origin"));
        }
        if let Some(area) = areas().find(|area| !area.min.cmplt(area.max).all()) {
            return Err(format!(
                "in an area, `min` {} is not above and to the left of `max` {}",
                area.min, area.max
            ));
        }
        if !(-2000.0..=2000.0).contains(&self.wind) {
            return Err(format!("wind is {}; it must be from -2000 to 2000", self.wind));
        }
        let beams: usize =
            self.forts.iter().flat_map(|fort| fort.beams.values()).map(Vec::len).sum();
        if beams > MOST_BEAMS
            || self.forts.iter().map(|fort| fort.devices.len()).sum::<usize>() > MOST_DEVICES
        {
            return Err(format!("it has more than {MOST_BEAMS} beams or {MOST_DEVICES} devices"));
        }
        let terrain = Terrain::new(self.terrain.iter().map(|land| &land.points[..]))
            .map_err(|why| format!("terrain: {why}"))?;
        for (at, fort) in self.forts.iter().enumerate() {
            fort.check(data, &terrain).map_err(|why| format!("forts[{at}].{why}"))?;
        }
        Ok(terrain)
    }
}

impl Fort {
    /// The beam that `device` stands on, counting through all materials, and how far along it.
    pub fn floor_of(&self, device: &Placed) -> Option<(usize, f32)> {
        let segments =
            self.beams.values().flatten().map(|ends| ends.map(|joint| self.joints[joint]));
        let gaps = segments
            .enumerate()
            .map(|(at, [a, b])| (math::distance_to_segment(a, b, device.at), at, a, b));
        let (gap, at, a, b) = gaps.min_by(|first, second| first.0.total_cmp(&second.0))?;
        (gap <= DEVICE_REACH).then(|| (at, math::closest_along(a, b, device.at)))
    }

    fn check(&self, data: &Data, terrain: &Terrain) -> Result<(), String> {
        if !(1..=2).contains(&self.team) {
            return Err(format!("team: it is {}, and must be 1 or 2", self.team));
        }
        let mut links = vec![0; self.joints.len()];
        for (material, beams) in &self.beams {
            let names = data.materials.iter().map(|material| &*material.save_name);
            data.find_material(material)
                .ok_or_else(|| format!("beams: {}", unknown("material", material, names)))?;
            for (at, &ends) in beams.iter().enumerate() {
                self.check_beam(ends, &mut links)
                    .map_err(|why| format!("beams.{material}[{at}]: {why}"))?;
            }
        }
        if let Some(loose) = links.iter().position(|&count| count == 0) {
            return Err(format!("joints[{loose}]: no beam ends there"));
        }
        let mut vital = false;
        for (at, device) in self.devices.iter().enumerate() {
            let names = data.devices.iter().map(|kind| &*kind.save_name);
            let kind = data.find_device(&device.kind).ok_or_else(|| {
                format!("devices[{at}]: {}", unknown("device", &device.kind, names))
            })?;
            let (kind, place) = (data.device(kind), device.at);
            vital |= kind.vital && !kind.build_on_ground_only;
            match kind.build_on_ground_only {
                true if terrain.nearest(place, DEVICE_REACH).is_none() => {
                    return Err(format!("devices[{at}]: {place} is not on the ground"));
                }
                false if self.floor_of(device).is_none() => {
                    return Err(format!("devices[{at}]: {place} is not on a beam"));
                }
                _ => {}
            }
        }
        if vital { Ok(()) } else { Err("devices: a fort needs a reactor".into()) }
    }

    fn check_beam(&self, ends: [usize; 2], links: &mut [usize]) -> Result<(), String> {
        for end in ends {
            let count = links.get_mut(end).ok_or_else(|| {
                format!(
                    "there is no joint {end}; the fort has {}, counted from 0",
                    self.joints.len()
                )
            })?;
            *count += 1;
            if *count > Truss::MAX_LINKS {
                return Err(format!("joint {end} has more than {} beams", Truss::MAX_LINKS));
            }
        }
        let length = self.joints[ends[0]].distance(self.joints[ends[1]]);
        if (1.0..=1e4).contains(&length) {
            Ok(())
        } else {
            Err(format!("it is {length} long, and must be from 1 to 10000"))
        }
    }
}
