//! The battlefield: a map that has been checked, with its terrain ready for physics.

use super::limits::{
    MAX_BEAMS, MAX_COORDINATE, MAX_DEVICES, MAX_FOUNDATIONS, MAX_ORE, MAX_TERRAIN_POINTS, MAX_WIND,
};
use super::{Area, Data, Fort, Map, MapError};
use serde::{Deserialize, Serialize};
use tickwright::physics::Terrain;
use tickwright::{Vec2, math};

/// It is stored as its map alone, from which the rest follows.
#[derive(Deserialize)]
#[serde(try_from = "Map")]
pub struct Field {
    pub map: Map,
    pub terrain: Terrain,
    /// For each fort, the y of its lowest joint.
    pub bases: Vec<f32>,
}

impl Field {
    /// Refuses forts that a match cannot be set up with.
    pub fn check_forts(&self, data: &Data) -> Result<(), MapError> {
        for (index, fort) in self.map.forts.iter().enumerate() {
            fort.check(data, &self.terrain).map_err(|error| MapError::Fort { index, error })?;
        }
        Ok(())
    }
}

impl TryFrom<Map> for Field {
    type Error = MapError;

    fn try_from(map: Map) -> Result<Self, MapError> {
        check_coordinates(&map)?;
        for &Area { min, max } in areas(&map) {
            if !min.cmplt(max).all() {
                return Err(MapError::EmptyArea { min, max });
            }
        }
        if !(-MAX_WIND..=MAX_WIND).contains(&map.wind) {
            return Err(MapError::Wind(map.wind));
        }
        check_counts(&map)?;

        let outlines = map.terrain.iter().map(|land| land.points.as_slice());
        let terrain = Terrain::new(outlines).map_err(MapError::Terrain)?;
        let bases = map.forts.iter().map(lowest_y).collect();
        Ok(Self { map, terrain, bases })
    }
}

impl Serialize for Field {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.map.serialize(serializer)
    }
}

fn areas(map: &Map) -> impl Iterator<Item = &Area> {
    map.foundations.iter().chain([&map.view])
}

fn check_coordinates(map: &Map) -> Result<(), MapError> {
    for land in &map.terrain {
        check_points(&land.points)?;
    }
    for area in areas(map) {
        check_points(&[area.min, area.max])?;
    }
    check_points(&map.ore)?;
    for fort in &map.forts {
        check_points(&fort.joints)?;
        for device in &fort.devices {
            check_points(&[device.at])?;
        }
    }
    Ok(())
}

fn check_points(points: &[Vec2]) -> Result<(), MapError> {
    for &point in points {
        // A NaN fails this test too.
        let is_in_range = point.abs().cmple(Vec2::splat(MAX_COORDINATE)).all();
        if !is_in_range {
            return Err(MapError::PointTooFar(point));
        }
    }
    Ok(())
}

fn check_counts(map: &Map) -> Result<(), MapError> {
    let beams = map.forts.iter().flat_map(|fort| fort.beams.values()).map(Vec::len).sum();
    let devices = map.forts.iter().map(|fort| fort.devices.len()).sum();

    check_count("beams", beams, MAX_BEAMS)?;
    check_count("devices", devices, MAX_DEVICES)?;
    check_count("points of terrain", map.terrain_point_count(), MAX_TERRAIN_POINTS)?;
    check_count("foundations", map.foundations.len(), MAX_FOUNDATIONS)?;
    check_count("points of ore", map.ore.len(), MAX_ORE)
}

fn check_count(things: &'static str, count: usize, limit: usize) -> Result<(), MapError> {
    if count > limit {
        return Err(MapError::TooMany { things, count, limit });
    }
    Ok(())
}

fn lowest_y(fort: &Fort) -> f32 {
    fort.joints.iter().map(|joint| joint.y).fold(f32::MIN, math::max)
}
