//! A new match: each seat's fort and starting resources.

use super::{Condition, Mount, Pose, Resources, Step, Treasuries};
use super::{beams, connectivity, devices, economy, field};
use crate::data::{Data, Fort};
use tickwright::physics::Truss;
use tickwright::{Entity, Seat, Vec2};

/// A map's joint that is this close to the ground is a foundation.
pub const FOUNDATION_REACH: f32 = 12.0;
/// How far the ground is looked for from a device that stands on it. The map's check is stricter.
const GROUND_REACH: f32 = 100.0;
const CHECKED: &str = "the map was checked when it was loaded";

/// A beam of the map that has been spawned.
struct SpawnedBeam {
    entity: Entity,
    segment: [Vec2; 2],
}

pub fn start_match(step: &Step) {
    let data = step.data::<Data>();
    let stock = Resources::new(data.rules.starting_metal, data.rules.starting_energy);
    *step.resource_mut::<Treasuries>() = Treasuries::new(step.seats().len(), stock);

    for (seat, fort) in step.seats().zip(&data.field.map.forts) {
        spawn_fort(step, seat, fort);
    }
    connectivity::update(step);
    economy::collect(step);
}

/// Builds a finished fort for `seat`. It must have passed [`Fort::check`].
pub fn spawn_fort(step: &Step, seat: Seat, fort: &Fort) {
    let data = step.data::<Data>();
    let beams = spawn_beams(step, seat, fort);
    for (device, floor) in fort.devices.iter().zip(fort.floors()) {
        let kind = data.find_device(&device.kind).expect(CHECKED);
        let mount = if data.device(kind).build_on_ground_only {
            let ground = field(step).terrain.nearest(device.at, GROUND_REACH).expect(CHECKED);
            Mount::Ground(Pose::on_ground(ground))
        } else {
            let floor = floor.expect(CHECKED);
            let beam = &beams[floor.beam];
            Mount::atop(beam.entity, beam.segment, floor.along)
        };
        devices::spawn(step, kind, mount, Condition::finished(seat));
    }
}

/// Returns the beams in the order that [`Fort::floors`] counts them in.
fn spawn_beams(step: &Step, seat: Seat, fort: &Fort) -> Vec<SpawnedBeam> {
    let field = field(step);
    let mut nodes = Vec::new();
    for &at in &fort.joints {
        let is_foundation = field.terrain.nearest(at, FOUNDATION_REACH).is_some();
        nodes.push(step.resource_mut::<Truss>().add_node(at, is_foundation, None).expect(CHECKED));
    }

    let mut spawned = Vec::new();
    for (material, beams) in &fort.beams {
        let material = step.data::<Data>().find_material(material).expect(CHECKED);
        for &[a, b] in beams {
            let ends = [nodes[a], nodes[b]];
            let entity =
                beams::spawn(step, ends, material, Condition::finished(seat)).expect(CHECKED);
            spawned.push(SpawnedBeam { entity, segment: [fort.joints[a], fort.joints[b]] });
        }
    }
    spawned
}
