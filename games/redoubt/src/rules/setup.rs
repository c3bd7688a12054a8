//! A new match: each seat's fort and stores.

use super::{
    Condition, Goods, Mount, Pose, Step, Treasuries, Treasury, beams, devices, economy, survey,
};
use crate::data::{Data, Fort};
use tickwright::Seat;
use tickwright::physics::Truss;

/// A map's joint that is this close to the ground is a foundation.
pub const FOUNDED: f32 = 12.0;
const CHECKED: &str = "the map was checked when it was loaded";

pub fn raise_forts(step: &Step) {
    let data = step.data::<Data>();
    let stock = Goods::new(data.rules.starting_metal, data.rules.starting_energy);
    step.resource_mut::<Treasuries>().0 =
        vec![Treasury { stock, ..Treasury::default() }; step.seats().len()];
    step.seats().zip(&data.field.map.forts).for_each(|(seat, fort)| raise(step, seat, fort));
    survey::run(step);
    economy::collect(step);
}

/// `fort` has been checked.
pub fn raise(step: &Step, seat: Seat, fort: &Fort) {
    let data = step.data::<Data>();
    let field = super::field(step);
    let finished = Condition::finished(seat);
    let add = |&at| {
        step.resource_mut::<Truss>()
            .add_node(at, field.terrain.nearest(at, FOUNDED).is_some(), None)
            .expect(CHECKED)
    };
    let nodes: Vec<_> = fort.joints.iter().map(add).collect();
    let mut floors = Vec::new();
    for (material, list) in &fort.beams {
        let material = data.find_material(material).expect(CHECKED);
        for ends in list {
            let beam = beams::spawn(step, ends.map(|joint| nodes[joint]), material, finished)
                .expect(CHECKED);
            floors.push((beam, ends.map(|joint| fort.joints[joint])));
        }
    }
    for (device, floor) in fort.devices.iter().zip(fort.floors()) {
        let kind = data.find_device(&device.kind).expect(CHECKED);
        let mount = if data.device(kind).build_on_ground_only {
            field
                .terrain
                .nearest(device.at, 100.0)
                .map(|ground| Mount::Ground(Pose { foot: ground.point, up: ground.normal }))
        } else {
            floor.map(|(at, along)| Mount::atop(floors[at].0, floors[at].1, along))
        };
        devices::spawn(step, kind, mount.expect(CHECKED), finished);
    }
}
