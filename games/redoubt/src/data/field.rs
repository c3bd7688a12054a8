//! A map that has been checked.

use super::map::MOST_BEAMS;
use super::{Data, Fort, Map, Placed};
use serde::{Deserialize, Serialize};
use tickwright::data::unknown_name;
use tickwright::physics::{Terrain, Truss};
use tickwright::{Vec2, math};

/// No coordinate is larger. Beyond it, positions are too coarse to aim by.
const EXTENT: f32 = 1e6;
const MOST_DEVICES: usize = 10_000;
/// How far from a beam or the ground a map may put a device.
const DEVICE_REACH: f32 = 30.0;

#[derive(Deserialize)]
#[serde(try_from = "Map")]
pub struct Field {
    pub map: Map,
    pub terrain: Terrain,
}

impl TryFrom<Map> for Field {
    type Error = String;

    fn try_from(map: Map) -> Result<Self, String> {
        let areas = || map.foundations.iter().chain([&map.view]);
        let mut points = (map.terrain.iter().flat_map(|land| land.points.iter().copied()))
            .chain(areas().flat_map(|area| [area.min, area.max]))
            .chain(map.ore.iter().copied())
            .chain(map.forts.iter().flat_map(|fort| {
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
        if !(-2000.0..=2000.0).contains(&map.wind) {
            return Err(format!("wind is {}; it must be from -2000 to 2000", map.wind));
        }
        let beams: usize =
            map.forts.iter().flat_map(|fort| fort.beams.values()).map(Vec::len).sum();
        if beams > MOST_BEAMS
            || map.forts.iter().map(|fort| fort.devices.len()).sum::<usize>() > MOST_DEVICES
        {
            return Err(format!("it has more than {MOST_BEAMS} beams or {MOST_DEVICES} devices"));
        }
        let terrain = Terrain::new(map.terrain.iter().map(|land| &land.points[..]))
            .map_err(|why| format!("terrain: {why}"))?;
        drop(points);
        Ok(Self { map, terrain })
    }
}

impl Serialize for Field {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.map.serialize(serializer)
    }
}

impl Field {
    /// Refuses forts that a match cannot be set up with.
    pub fn check_forts(&self, data: &Data) -> Result<(), String> {
        self.map.forts.iter().enumerate().try_for_each(|(at, fort)| {
            fort.check(data, &self.terrain).map_err(|why| format!("forts[{at}].{why}"))
        })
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
                .ok_or_else(|| format!("beams: {}", unknown_name("material", material, names)))?;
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
                format!("devices[{at}]: {}", unknown_name("device", &device.kind, names))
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
