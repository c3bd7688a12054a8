//! A map that has been checked.

use super::map::MOST_BEAMS;
use super::{Data, Fort, Map};
use serde::{Deserialize, Serialize};
use tickwright::physics::{Terrain, Truss};
use tickwright::{Vec2, math};

/// No coordinate is larger. Beyond it, positions are too coarse to aim by.
const EXTENT: f32 = 1e6;
const MOST_DEVICES: usize = 10_000;
const MOST_CORNERS: usize = 20_000;
/// Of foundations and of ore, each.
const MOST_SITES: usize = 2000;
/// How far from a beam or the ground a map may put a device.
const DEVICE_REACH: f32 = 30.0;
/// The side of the squares that devices are sorted into, to find their beams.
const CELL: f32 = 256.0;

#[derive(Deserialize)]
#[serde(try_from = "Map")]
pub struct Field {
    pub map: Map,
    pub terrain: Terrain,
    /// For each fort, the y of its lowest joint.
    pub bases: Vec<f32>,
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
        let beams = map.forts.iter().flat_map(|fort| fort.beams.values()).map(Vec::len);
        let counts: [(&str, usize, usize); 5] = [
            ("beams", beams.sum(), MOST_BEAMS),
            ("devices", map.forts.iter().map(|fort| fort.devices.len()).sum(), MOST_DEVICES),
            (
                "points of terrain",
                map.terrain.iter().map(|land| land.points.len()).sum(),
                MOST_CORNERS,
            ),
            ("foundations", map.foundations.len(), MOST_SITES),
            ("points of ore", map.ore.len(), MOST_SITES),
        ];
        if let Some((what, count, most)) = counts.iter().find(|(_, count, most)| count > most) {
            return Err(format!("it has {count} {what}, and may have at most {most}"));
        }
        let terrain = Terrain::new(map.terrain.iter().map(|land| &land.points[..]))
            .map_err(|why| format!("terrain: {why}"))?;
        drop(points);
        let base = |fort: &Fort| fort.joints.iter().map(|joint| joint.y).fold(f32::MIN, math::max);
        let bases = map.forts.iter().map(base).collect();
        Ok(Self { map, terrain, bases })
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
    /// For each device, the beam that it stands on, counting through all materials, and how far
    /// along it. That is the nearest within reach, and of several such the first.
    pub fn floors(&self) -> Vec<Option<(usize, f32)>> {
        let cell = |point: Vec2| [point.x, point.y].map(|side| (side / CELL) as i32);
        let mut by_cell: Vec<([i32; 2], usize)> =
            self.devices.iter().map(|device| cell(device.at)).zip(0..).collect();
        by_cell.sort_unstable();
        let mut nearest: Vec<Option<(f32, usize, f32)>> = vec![None; self.devices.len()];
        for (beam, ends) in self.beams.values().flatten().enumerate() {
            let [a, b] = ends.map(|joint| self.joints[joint]);
            // Twice the reach, so that rounding loses none.
            let [left, top] = cell(a.min(b) - 2.0 * DEVICE_REACH);
            let [right, bottom] = cell(a.max(b) + 2.0 * DEVICE_REACH);
            let column = |x: i32| {
                let first = by_cell.partition_point(|(cell, _)| *cell < [x, top]);
                by_cell[first..].iter().take_while(move |(cell, _)| *cell <= [x, bottom])
            };
            for &(_, device) in (left..=right).flat_map(column) {
                let at = self.devices[device].at;
                let gap = math::distance_to_segment(a, b, at);
                if gap <= DEVICE_REACH && nearest[device].is_none_or(|(least, ..)| gap < least) {
                    nearest[device] = Some((gap, beam, math::closest_along(a, b, at)));
                }
            }
        }
        nearest.into_iter().map(|found| found.map(|(_, beam, along)| (beam, along))).collect()
    }

    pub fn check(&self, data: &Data, terrain: &Terrain) -> Result<(), String> {
        if !(1..=2).contains(&self.team) {
            return Err(format!("team: it is {}, and must be 1 or 2", self.team));
        }
        let mut links = vec![0; self.joints.len()];
        for (material, beams) in &self.beams {
            data.material_named(material).map_err(|why| format!("beams: {why}"))?;
            for (at, &ends) in beams.iter().enumerate() {
                self.check_beam(ends, &mut links)
                    .map_err(|why| format!("beams.{material}[{at}]: {why}"))?;
            }
        }
        if let Some(loose) = links.iter().position(|&count| count == 0) {
            return Err(format!("joints[{loose}]: no beam ends there"));
        }
        let mut vital = false;
        let floors = self.floors();
        for (at, device) in self.devices.iter().enumerate() {
            let kind =
                data.device_named(&device.kind).map_err(|why| format!("devices[{at}]: {why}"))?;
            let kind = data.device(kind);
            let place = device.at;
            vital |= kind.vital && !kind.build_on_ground_only;
            match kind.build_on_ground_only {
                true if terrain.nearest(place, DEVICE_REACH).is_none() => {
                    return Err(format!("devices[{at}]: {place} is not on the ground"));
                }
                false if floors[at].is_none() => {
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
