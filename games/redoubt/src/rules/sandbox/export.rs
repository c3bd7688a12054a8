//! Turning a match back into a map.

use super::field;
use crate::data::{Data, Field, Fort, Map, MapError, PlacedDevice};
use crate::rules::devices::FOOT_HEIGHT;
use crate::rules::{Beam, Condition, Device, Mount};
use std::collections::BTreeMap;
use thiserror::Error;
use tickwright::physics::Truss;
use tickwright::{Seat, World};

/// Why a match could not begin from the map as it stands.
#[derive(Debug, Error)]
pub enum ExportError {
    #[error(transparent)]
    Map(#[from] MapError),
    #[error("{0}. That fort has no seat here; open the map with more players to move it")]
    SpareFort(MapError),
}

/// The land and the forts as they stand, and after them the map's forts that have no seat.
pub fn export_map(world: &World) -> Result<Map, ExportError> {
    let data = world.data::<Data>();
    let mut map = capture_field(world)?.map;
    map.forts.extend_from_slice(data.spare_forts());

    let field = Field::try_from(map)?;
    field.check_forts(data).map_err(ExportError::SpareFort)?;
    Ok(field.map)
}

/// The land and the seats' forts as they stand, checked.
pub(super) fn capture_field(world: &World) -> Result<Field, MapError> {
    let forts = world.seats().map(|seat| capture_fort(world, seat)).collect();
    let map = Map { forts, tutorial: false, ..field(world).map.clone() };

    let captured = Field::try_from(map)?;
    captured.check_forts(world.data())?;
    Ok(captured)
}

fn capture_fort(world: &World, seat: Seat) -> Fort {
    let data = world.data::<Data>();
    let truss = world.resource::<Truss>();
    let mut fort = Fort { team: data.team(seat), ..Fort::default() };

    let mut joint_indices = BTreeMap::new();
    for (beam, condition) in &mut world.query::<(&Beam, &Condition)>() {
        if condition.owner != Some(seat) {
            continue;
        }
        let ends = truss.ends(beam.link);
        for node in ends {
            let next_index = fort.joints.len();
            if *joint_indices.entry(node).or_insert(next_index) == next_index {
                // Adding 0 turns -0 into 0.
                fort.joints.push(truss.position(node).round() + 0.0);
            }
        }
        let material = data.material(beam.material).save_name.clone();
        fort.beams.entry(material).or_default().push(ends.map(|node| joint_indices[&node]));
    }

    for (device, condition) in &mut world.query::<(&Device, &Condition)>() {
        if condition.owner == Some(seat)
            && let Some(pose) = device.pose(world)
        {
            // On the centre line of its floor, so that no diagonal is nearer.
            let height = if let Mount::Beam { .. } = device.mount { -FOOT_HEIGHT } else { 0.0 };
            let kind = data.device(device.kind).save_name.clone();
            fort.devices.push(PlacedDevice { kind, at: pose.above(height).round() });
        }
    }
    fort
}
