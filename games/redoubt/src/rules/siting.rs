//! Working out where a device would stand, for the ghost, the bots and the command alike.

use super::tech;
use super::{
    Condition, Device, Goods, Mount, Pose, Refusal, Step, Treasury, beam_at, devices, economy,
    field, joint_at,
};
use crate::data::{Data, DeviceId, DeviceKind};
use tickwright::physics::Truss;
use tickwright::{Cue, Seat, Vec2, World, math};

/// How close to a floor, to ore or to the ground a point has to be to mean it.
const REACH: f32 = 70.0;
/// How far from its fort a device on the ground may be.
const CLAIM: f32 = 750.0;
/// What is taller than this, such as a mast, may pass through the floor above, but not into rock.
pub(super) const STOREY: f32 = 90.0;
/// Devices may overlap by this much, since none fills its outline.
const OVERLAP: f32 = 8.0;

pub struct Siting {
    /// `None` when there is nothing near to stand on.
    pub mount: Option<Mount>,
    pub cost: Goods,
    pub verdict: Result<(), Refusal>,
}

impl Siting {
    pub fn plan(world: &World, seat: Seat, kind: DeviceId, at: Vec2) -> Self {
        let kind = world.data::<Data>().device(kind);
        let cost = Goods::for_device(kind);
        let mount = if kind.build_on_ground_only {
            on_ground(world, kind, at)
        } else {
            on_floor(world, seat, kind, at)
        };
        let verdict = allowed(world, seat, kind)
            .and(mount)
            .and_then(|mount| suits(world, seat, kind, mount))
            .and_then(|()| Treasury::covers(world, seat, cost));
        Self { mount: mount.ok(), cost, verdict }
    }

    pub(super) fn build(&self, step: &Step, seat: Seat, kind: DeviceId) -> Result<(), Refusal> {
        self.verdict?;
        let mount = self.mount.ok_or(Refusal::NeedsFloor)?;
        economy::pay(step, seat, self.cost)?;
        let entity = devices::spawn(step, kind, mount, Condition::begun(seat));
        mount
            .pose(step)
            .into_iter()
            .for_each(|pose| step.cue(Cue::new("place", pose.foot).source(entity)));
        Ok(())
    }
}

fn allowed(world: &World, seat: Seat, kind: &DeviceKind) -> Result<(), Refusal> {
    let enough = kind
        .population_cap
        .is_some_and(|cap| tech::population(world, seat, &kind.save_name, false) >= cap);
    tech::unlocked(world, seat, &kind.prerequisite).and(if enough {
        Err(Refusal::Enough)
    } else {
        Ok(())
    })
}

fn on_ground(world: &World, kind: &DeviceKind, at: Vec2) -> Result<Mount, Refusal> {
    let field = field(world);
    let ore =
        field.map.ore.iter().copied().min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)));
    let at = if kind.build_on_ore_only {
        ore.filter(|ore| ore.distance(at) <= 1.5 * REACH).ok_or(Refusal::NeedsOre)?
    } else {
        at
    };
    let ground = field.terrain.nearest(at, REACH).ok_or(Refusal::NeedsGround)?;
    Ok(Mount::Ground(Pose { foot: ground.point, up: ground.normal }))
}

fn on_floor(world: &World, seat: Seat, kind: &DeviceKind, at: Vec2) -> Result<Mount, Refusal> {
    let data = world.data::<Data>();
    let truss = world.resource::<Truss>();
    let is_floor = |beam: &super::Beam| {
        data.material(beam.material).supports_devices
            && is_level(truss.segment(beam.link), kind.max_up_angle)
    };
    // The player points at where the device would be, which is above its floor.
    let (entity, beam, along) =
        beam_at(world, seat, at + Vec2::Y * 15.0, REACH, is_floor).ok_or(Refusal::NeedsFloor)?;
    let margin = math::min(0.5, (kind.selection_width / 2.0 + 25.0) / truss.rest_length(beam.link));
    Ok(Mount::atop(entity, truss.segment(beam.link), along.clamp(margin, 1.0 - margin)))
}

pub(super) fn is_level([a, b]: [Vec2; 2], degrees: f32) -> bool {
    (b - a).normalize_or_zero().x.abs() >= math::cos(degrees.to_radians())
}

fn suits(world: &World, seat: Seat, kind: &DeviceKind, mount: Mount) -> Result<(), Refusal> {
    let truss = world.resource::<Truss>();
    let pose = mount.pose(world).ok_or(Refusal::NeedsFloor)?;
    match mount {
        Mount::Beam { beam, .. }
            if world.get::<Condition>(beam).is_some_and(|floor| !floor.is_finished()) =>
        {
            return Err(Refusal::Unfinished);
        }
        Mount::Ground(_) if -pose.up.y < math::cos(kind.max_up_angle.to_radians()) => {
            return Err(Refusal::TooSteep);
        }
        Mount::Ground(_) if joint_at(world, seat, pose.foot, CLAIM).is_none() => {
            return Err(Refusal::TooFar);
        }
        _ => {}
    }
    // A diagonal may cross a device, but not another floor.
    let headroom =
        [pose.above(OVERLAP), pose.above(math::min(kind.selection_height, STOREY) - OVERLAP)];
    let terrain = &field(world).terrain;
    let top = pose.above(kind.selection_height - OVERLAP);
    let blocked = truss.cast(headroom, 0.0, |link| is_level(truss.segment(link), 30.0)).is_some()
        || terrain.contains(top)
        || terrain.cast(headroom[0], top).is_some();
    if blocked || is_crowded(world, kind, pose) { Err(Refusal::NoRoom) } else { Ok(()) }
}

/// Whether another device is where one of `kind` would stand.
pub(super) fn is_crowded(world: &World, kind: &DeviceKind, pose: Pose) -> bool {
    let data = world.data::<Data>();
    let (line, radius) = pose.body(kind);
    let crowds = |other: &Device| {
        other.pose(world).map(|pose| pose.body(data.device(other.kind))).is_some_and(
            |(other, other_radius)| {
                math::sweep_capsule(line, other, radius + other_radius - OVERLAP).is_some()
            },
        )
    };
    world.query::<&Device>().iter().any(crowds)
}
