//! A fort as a map lays it out.

use super::limits::{MAX_BEAM_LENGTH, MIN_BEAM_LENGTH};
use super::{BeamError, Data, FortError};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use tickwright::physics::{Terrain, Truss};
use tickwright::{Vec2, math};

/// How far from a beam or the ground a map may put a device.
const DEVICE_REACH: f32 = 30.0;
/// The side of the grid cells that devices are sorted into, to find their beams.
const CELL_SIZE: f32 = 256.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a fort")]
pub struct Fort {
    pub team: u16,
    /// Those on the ground are foundations.
    pub joints: Vec<Vec2>,
    /// The beams of each material. As in the file, a beam is a pair of indices into `joints`.
    pub beams: BTreeMap<String, Vec<[usize; 2]>>,
    pub devices: Vec<PlacedDevice>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `kind` and `at`")]
pub struct PlacedDevice {
    pub kind: String,
    pub at: Vec2,
}

/// The beam that a map's device stands on.
#[derive(Clone, Copy, Debug)]
pub struct Floor {
    /// The beam's index, counting through the beams of all materials.
    pub beam: usize,
    /// From 0 at the beam's first joint to 1 at its second.
    pub along: f32,
    /// From the device to the beam.
    distance: f32,
}

/// A square of the grid. Cells sort by column, and within a column by row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cell {
    column: i32,
    row: i32,
}

impl Cell {
    fn containing(point: Vec2) -> Self {
        Self { column: (point.x / CELL_SIZE) as i32, row: (point.y / CELL_SIZE) as i32 }
    }
}

/// The index of each of a fort's devices, sorted by its cell.
struct DeviceGrid {
    sorted: Vec<(Cell, usize)>,
}

impl DeviceGrid {
    fn new(devices: &[PlacedDevice]) -> Self {
        let cells = devices.iter().map(|device| Cell::containing(device.at));
        let mut sorted: Vec<_> = cells.zip(0..).collect();
        sorted.sort_unstable();
        Self { sorted }
    }

    /// The devices in the cells that the box from `min` to `max` touches.
    fn within(&self, min: Vec2, max: Vec2) -> impl Iterator<Item = usize> {
        let first = Cell::containing(min);
        let last = Cell::containing(max);
        (first.column..=last.column)
            .flat_map(move |column| self.between(Cell { column, ..first }, Cell { column, ..last }))
    }

    fn between(&self, first: Cell, last: Cell) -> impl Iterator<Item = usize> {
        let start = self.sorted.partition_point(|&(cell, _)| cell < first);
        let entries = self.sorted[start..].iter().take_while(move |&&(cell, _)| cell <= last);
        entries.map(|&(_, device)| device)
    }
}

impl Fort {
    /// For each device, the beam that it stands on: the nearest within reach, and of several
    /// equally near the first.
    pub fn floors(&self) -> Vec<Option<Floor>> {
        let grid = DeviceGrid::new(&self.devices);
        // Twice the reach, so that rounding loses no device.
        let margin = 2.0 * DEVICE_REACH;

        let mut floors: Vec<Option<Floor>> = vec![None; self.devices.len()];
        for (beam, ends) in self.beams.values().flatten().enumerate() {
            let [a, b] = ends.map(|joint| self.joints[joint]);
            for device in grid.within(a.min(b) - margin, a.max(b) + margin) {
                let at = self.devices[device].at;
                let distance = math::distance_to_segment(a, b, at);
                let is_nearest = floors[device].is_none_or(|floor| distance < floor.distance);
                if distance <= DEVICE_REACH && is_nearest {
                    let along = math::closest_along(a, b, at);
                    floors[device] = Some(Floor { beam, along, distance });
                }
            }
        }
        floors
    }

    /// Refuses a fort that cannot be built on `terrain` from the materials and devices of `data`.
    pub fn check(&self, data: &Data, terrain: &Terrain) -> Result<(), FortError> {
        if !(1..=2).contains(&self.team) {
            return Err(FortError::Team(self.team));
        }
        self.check_beams(data)?;
        self.check_devices(data, terrain)
    }

    fn check_beams(&self, data: &Data) -> Result<(), FortError> {
        let mut beams_at_joint = vec![0; self.joints.len()];
        for (material, beams) in &self.beams {
            data.material_named(material).map_err(FortError::UnknownMaterial)?;
            for (index, &[first, second]) in beams.iter().enumerate() {
                if let Err(error) = self.check_beam(first, second, &mut beams_at_joint) {
                    return Err(FortError::Beam { material: material.clone(), index, error });
                }
            }
        }

        match beams_at_joint.iter().position(|&count| count == 0) {
            Some(joint) => Err(FortError::UnusedJoint(joint)),
            None => Ok(()),
        }
    }

    /// Checks the beam between two joints, and counts it at each of them.
    fn check_beam(
        &self,
        first: usize,
        second: usize,
        beams_at_joint: &mut [usize],
    ) -> Result<(), BeamError> {
        for joint in [first, second] {
            let Some(count) = beams_at_joint.get_mut(joint) else {
                return Err(BeamError::NoSuchJoint { joint, count: self.joints.len() });
            };
            *count += 1;
            if *count > Truss::MAX_LINKS {
                return Err(BeamError::JointFull { joint });
            }
        }

        let length = self.joints[first].distance(self.joints[second]);
        if !(MIN_BEAM_LENGTH..=MAX_BEAM_LENGTH).contains(&length) {
            return Err(BeamError::Length(length));
        }
        Ok(())
    }

    /// The beams must have been checked first.
    fn check_devices(&self, data: &Data, terrain: &Terrain) -> Result<(), FortError> {
        let floors = self.floors();
        let mut has_reactor = false;
        for (index, &PlacedDevice { ref kind, at }) in self.devices.iter().enumerate() {
            let kind = match data.device_named(kind) {
                Ok(id) => data.device(id),
                Err(error) => return Err(FortError::UnknownDevice { index, error }),
            };
            if kind.build_on_ground_only {
                if terrain.nearest(at, DEVICE_REACH).is_none() {
                    return Err(FortError::NotOnGround { index, at });
                }
            } else if floors[index].is_none() {
                return Err(FortError::NotOnBeam { index, at });
            } else if kind.vital {
                has_reactor = true;
            }
        }

        if !has_reactor {
            return Err(FortError::NoReactor);
        }
        Ok(())
    }
}
