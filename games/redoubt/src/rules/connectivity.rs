//! After a fort has changed: what is still connected to a reactor, where its devices weigh, and which
//! of its beams are shields.

use super::{Beam, Condition, Device, Mount, Stats, Step, economy, vital_health};
use crate::data::{Data, MAX_SEATS};
use serde::{Deserialize, Serialize};
use tickwright::physics::{NodeId, Truss};
use tickwright::{Cue, Entity, Scratch, Vec2};

/// Losing this many beams at once is a collapse.
const COLLAPSE_BEAMS: u32 = 6;
/// Wreckage breaks in nearly every tick of a collapse. Its new pieces are found once in this many.
const WRECKAGE_INTERVAL: u64 = 6;
/// The collision group of a link that collides with no other.
const NO_GROUP: u16 = 0;

/// Whether an update is due.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct StructureChanged(bool);

pub fn request_update(step: &Step) {
    *step.resource_mut() = StructureChanged(true);
}

/// Whether an update is due within [`WRECKAGE_INTERVAL`].
#[derive(Clone, Serialize, Deserialize)]
pub struct WreckageChanged(bool);

/// A save that lacks this also lacks the marks on its shields.
impl Default for WreckageChanged {
    fn default() -> Self {
        Self(true)
    }
}

/// Call it before `entity` is taken out of its structure. Wreckage can wait.
pub fn request_update_for(step: &Step, entity: Entity) {
    if step.get::<Condition>(entity).is_some_and(|condition| condition.owner.is_some()) {
        request_update(step);
    }
}

/// For a change to what may belong to nobody.
pub fn request_update_soon(step: &Step) {
    *step.resource_mut() = WreckageChanged(true);
}

pub fn update(step: &Step) {
    let is_wreckage_due =
        step.resource::<WreckageChanged>().0 && step.tick().0.is_multiple_of(WRECKAGE_INTERVAL);
    if step.resource::<StructureChanged>().0 || is_wreckage_due {
        *step.resource_mut() = StructureChanged(false);
        *step.resource_mut() = WreckageChanged(false);
        let reactor_joints = load_floors(step);
        disown_beams(step, &reactor_joints);
        disown_devices(step);
        economy::mark_shields(step);
    }
}

/// Puts each device's mass on its floor, and returns one joint of each reactor's floor.
fn load_floors(step: &Step) -> Scratch<NodeId> {
    let data = step.data::<Data>();
    let mut truss = step.resource_mut::<Truss>();
    let mut reactor_joints = Scratch::default();

    truss.unload();
    for device in &mut step.query::<&Device>() {
        let Mount::Beam { beam, along, .. } = device.mount else { continue };
        let Some(floor) = step.get::<Beam>(beam) else { continue };
        let kind = data.device(device.kind);
        let [first, second] = truss.ends(floor.link);
        truss.add_mass(first, kind.mass * (1.0 - along));
        truss.add_mass(second, kind.mass * along);
        if kind.vital {
            reactor_joints.push(first);
        }
    }
    reactor_joints
}

/// The connected pieces of the truss, numbered from 1. Those that hold a reactor come first.
struct Pieces {
    /// The piece of each joint, by its index.
    by_joint: Scratch<u32>,
    count_with_reactor: u32,
}

impl Pieces {
    fn find(truss: &Truss, reactor_joints: &[NodeId]) -> Self {
        let structures = truss.structures();
        let mut by_joint = Scratch::default();
        by_joint.resize(structures.len(), 0);

        // A piece gets its number at its first joint, when any of its joints is met.
        let mut count = 0;
        let mut number_piece = |joint: NodeId| {
            let first = structures[joint.index()].index();
            if by_joint[first] == 0 {
                count += 1;
                by_joint[first] = count;
            }
            by_joint[joint.index()] = by_joint[first];
            count
        };
        let mut count_with_reactor = 0;
        for &joint in reactor_joints {
            count_with_reactor = number_piece(joint);
        }
        for joint in truss.nodes() {
            number_piece(joint);
        }
        Self { by_joint, count_with_reactor }
    }
}

/// What no chain of beams joins to a reactor belongs to nobody, and its foundations give way.
/// Separate pieces collide with each other.
fn disown_beams(step: &Step, reactor_joints: &[NodeId]) {
    let data = step.data::<Data>();
    let mut truss = step.resource_mut::<Truss>();
    let pieces = Pieces::find(&truss, reactor_joints);

    let mut lost_beams = 0;
    let mut sum_of_positions = Vec2::ZERO;
    for (beam, condition) in &mut step.query::<(&Beam, &mut Condition)>() {
        let [first, second] = truss.ends(beam.link);
        let piece = pieces.by_joint[first.index()];
        let collides = data.material(beam.material).collides_with_structures;
        let group = if collides { u16::try_from(piece).unwrap_or(NO_GROUP) } else { NO_GROUP };
        truss.set_group(beam.link, group);

        let is_cut_off = piece > pieces.count_with_reactor;
        if is_cut_off && condition.owner.is_some() {
            condition.owner = None;
            lost_beams += 1;
            sum_of_positions += truss.position(first);
            for joint in [first, second] {
                if truss.is_pinned(joint) {
                    truss.set_pinned(joint, false);
                }
            }
        }
    }

    step.resource_mut::<Stats>().links_broken += u64::from(lost_beams);
    if lost_beams >= COLLAPSE_BEAMS {
        step.cue(Cue::new("collapse", sum_of_positions / lost_beams as f32));
    }
}

/// A device is lost with its floor, and one on the ground with its owner's last reactor.
fn disown_devices(step: &Step) {
    // Whether each seat has a reactor, once that has been asked.
    let mut reactor_cache = [None; MAX_SEATS as usize];
    let owner_of = |entity: Entity| step.get::<Condition>(entity)?.owner;

    for (entity, device) in &mut step.query::<(Entity, &Device)>() {
        let old_owner = owner_of(entity);
        let new_owner = match device.mount {
            Mount::Beam { beam, .. } => owner_of(beam),
            Mount::Ground(_) => old_owner.filter(|&seat| {
                *reactor_cache[seat.index()].get_or_insert_with(|| vital_health(step, seat) > 0.0)
            }),
            Mount::Loose(_) => None,
        };

        if let Some(mut condition) = step.get_mut::<Condition>(entity) {
            condition.owner = new_owner;
        }
        if new_owner != old_owner && step.data::<Data>().device(device.kind).vital {
            reactor_cache.fill(None);
        }
    }
}
