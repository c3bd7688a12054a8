//! Working out where a device would stand, for the preview, the bots and the command alike.

use super::{Beam, Condition, Device, Mount, Pose, Refusal, Resources, Step, Treasury};
use super::{beam_at, devices, economy, field, joint_at, tech};
use crate::data::{Data, DeviceId, DeviceKind};
use tickwright::physics::Truss;
use tickwright::{Cue, Seat, Vec2, World, math};

/// A point this close to a floor or to the ground, or to ore, snaps to it.
const SNAP: f32 = 70.0;
const ORE_SNAP: f32 = 1.5 * SNAP;
/// How far from its fort a device on the ground may be.
const BUILD_RANGE: f32 = 750.0;
/// What is taller than this, such as a mast, may pass through the floor above, but not into rock.
pub const STOREY_HEIGHT: f32 = 90.0;
/// In degrees. A beam that is steeper is a diagonal or a wall, which may cross a device.
pub const MAX_FLOOR_SLOPE: f32 = 30.0;
/// Devices may overlap by this much, since none fills its outline.
const OVERLAP: f32 = 8.0;
/// How far a device's sides stay from the joints of its floor, if that is long enough.
const JOINT_CLEARANCE: f32 = 25.0;

/// The device that one click would build.
pub struct DevicePlan {
    /// `None` when there is nothing near to stand on.
    pub mount: Option<Mount>,
    pub cost: Resources,
    /// Whether it can be built now, or the first reason why not.
    pub verdict: Result<(), Refusal>,
}

impl DevicePlan {
    /// The player points at where the device would be, which is about this far above its floor.
    pub const POINTER_HEIGHT: f32 = 15.0;

    pub fn new(world: &World, seat: Seat, kind: DeviceId, at: Vec2) -> Self {
        let kind = world.data::<Data>().device(kind);
        let mount = if kind.build_on_ground_only {
            mount_on_ground(world, kind, at)
        } else {
            mount_on_floor(world, seat, kind, at)
        };
        let verdict = check(world, seat, kind, mount);
        Self { mount: mount.ok(), cost: Resources::for_device(kind), verdict }
    }

    pub(super) fn build(&self, step: &Step, seat: Seat, kind: DeviceId) -> Result<(), Refusal> {
        self.verdict?;
        let mount = self.mount.ok_or(Refusal::NeedsFloor)?;
        economy::pay(step, seat, self.cost)?;

        let entity = devices::spawn(step, kind, mount, Condition::begun(seat));
        if let Some(pose) = mount.pose(step) {
            step.cue(Cue::new("place", pose.foot).source(entity));
        }
        Ok(())
    }
}

fn mount_on_ground(world: &World, kind: &DeviceKind, at: Vec2) -> Result<Mount, Refusal> {
    let field = field(world);
    let site = if kind.build_on_ore_only {
        let ore = field.map.nearest_ore(at).filter(|ore| ore.distance(at) <= ORE_SNAP);
        ore.ok_or(Refusal::NeedsOre)?
    } else {
        at
    };
    let ground = field.terrain.nearest(site, SNAP).ok_or(Refusal::NeedsGround)?;
    Ok(Mount::Ground(Pose::on_ground(ground)))
}

fn mount_on_floor(
    world: &World,
    seat: Seat,
    kind: &DeviceKind,
    at: Vec2,
) -> Result<Mount, Refusal> {
    let data = world.data::<Data>();
    let truss = world.resource::<Truss>();
    let is_floor = |beam: &Beam| {
        data.material(beam.material).supports_devices
            && is_level(truss.segment(beam.link), kind.max_up_angle)
    };
    let below = at + Vec2::Y * DevicePlan::POINTER_HEIGHT;
    let floor = beam_at(world, seat, below, SNAP, is_floor).ok_or(Refusal::NeedsFloor)?;

    let link = floor.beam.link;
    let clearance = kind.selection_width / 2.0 + JOINT_CLEARANCE;
    let margin = math::min(0.5, clearance / truss.rest_length(link));
    let along = floor.along.clamp(margin, 1.0 - margin);
    Ok(Mount::atop(floor.entity, truss.segment(link), along))
}

/// `mount` is the result of looking for something to stand on.
fn check(
    world: &World,
    seat: Seat,
    kind: &DeviceKind,
    mount: Result<Mount, Refusal>,
) -> Result<(), Refusal> {
    tech::check_unlocked(world, seat, &kind.prerequisite)?;
    if let Some(cap) = kind.population_cap
        && tech::count_devices(world, seat, &kind.save_name) >= cap
    {
        return Err(Refusal::LimitReached);
    }
    check_site(world, seat, kind, mount?)?;
    Treasury::check_funds(world, seat, Resources::for_device(kind))
}

fn check_site(world: &World, seat: Seat, kind: &DeviceKind, mount: Mount) -> Result<(), Refusal> {
    let pose = mount.pose(world).ok_or(Refusal::NeedsFloor)?;
    match mount {
        Mount::Beam { beam, .. } => {
            if world.get::<Condition>(beam).is_some_and(|floor| !floor.is_finished()) {
                return Err(Refusal::Unfinished);
            }
        }
        Mount::Ground(_) => {
            if -pose.up.y < math::cos(kind.max_up_angle.to_radians()) {
                return Err(Refusal::TooSteep);
            }
            if joint_at(world, seat, pose.foot, BUILD_RANGE).is_none() {
                return Err(Refusal::TooFar);
            }
        }
        Mount::Loose(_) => {}
    }

    if !has_headroom(world, kind, pose) || overlaps_device(world, kind, pose) {
        return Err(Refusal::NoRoom);
    }
    Ok(())
}

/// A diagonal may cross a device, but not another floor or the ground.
fn has_headroom(world: &World, kind: &DeviceKind, pose: Pose) -> bool {
    let truss = world.resource::<Truss>();
    let terrain = &field(world).terrain;
    let bottom = pose.above(OVERLAP);
    let top = pose.above(kind.selection_height - OVERLAP);
    let top_within_storey = pose.above(math::min(kind.selection_height, STOREY_HEIGHT) - OVERLAP);

    let is_floor = |link| is_level(truss.segment(link), MAX_FLOOR_SLOPE);
    truss.cast([bottom, top_within_storey], 0.0, is_floor).is_none()
        && !terrain.contains(top)
        && terrain.cast(bottom, top).is_none()
}

/// Whether another device is where one of `kind` would stand.
pub fn overlaps_device(world: &World, kind: &DeviceKind, pose: Pose) -> bool {
    let capsule = pose.capsule(kind);
    for device in &mut world.query::<&Device>() {
        let Some(other) = device.capsule(world) else { continue };
        let min_distance = capsule.radius + other.radius - OVERLAP;
        if math::sweep_capsule(capsule.axis, other.axis, min_distance).is_some() {
            return true;
        }
    }
    false
}

/// Whether a segment is within this many degrees of the horizontal.
pub fn is_level([a, b]: [Vec2; 2], degrees: f32) -> bool {
    (b - a).normalize_or_zero().x.abs() >= math::cos(degrees.to_radians())
}
