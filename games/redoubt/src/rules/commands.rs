//! What a player can order. Any of it may come from a hostile machine, so all of it is checked.

use super::{
    Aim, Anchor, Beam, BeamPlan, Burning, Condition, Device, DevicePlan, Edit, Refusal,
    ScriptEvent, Step,
};
use super::{
    beam_at, connectivity, conversion, devices, economy, joint_at, notify_scripts, refund, sandbox,
    tech, weapons,
};
use crate::data::{Data, DeviceId, MaterialId};
use serde::{Deserialize, Serialize};
use tickwright::{Cue, Entity, Seat, Vec2, World};

/// Every number in a command is smaller than this.
const NUMBER_LIMIT: f32 = 1e7;

/// Building goes by positions and not by ids: under rollback a joint that was just built may get
/// another id, but it stays where it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Command {
    /// Lays a beam from the joint at `from`.
    Lay { material: MaterialId, from: Vec2, to: Vec2 },
    /// Grows a braced box from the beam at `from`.
    Grow { material: MaterialId, from: Vec2, to: Vec2 },
    /// Rebuilds a beam in another material.
    Convert { beam: Entity, material: MaterialId },
    /// Builds a device on the floor or the ground near `at`.
    Place { kind: DeviceId, at: Vec2 },
    /// Fires one burst.
    Fire { weapon: Entity, aim: Aim },
    /// Removes a beam or a device, for a refund.
    Scrap { target: Entity },
    /// Rebuilds a device as another kind.
    Upgrade { device: Entity, to: DeviceId },
    /// Has a weapon fire whenever it is ready, as it was last aimed, or stop doing so.
    Automate { weapon: Entity, on: bool },
    /// Repairs everything within [`Command::REPAIR_RADIUS`].
    Repair { at: Vec2 },
    /// Changes the map. Only the sandbox allows it.
    Edit(Edit),
}

impl Command {
    pub const REPAIR_RADIUS: f32 = 130.0;
    /// How far a joint or a beam may have swayed since the player began to drag from it.
    pub const MAX_SWAY: f32 = 30.0;

    fn builds(&self) -> bool {
        matches!(
            self,
            Self::Lay { .. }
                | Self::Grow { .. }
                | Self::Convert { .. }
                | Self::Place { .. }
                | Self::Upgrade { .. }
        )
    }

    /// Whether its numbers are in range, and the kinds that it names exist.
    fn is_valid(&self, data: &Data) -> bool {
        let is_material = |id: MaterialId| id.index() < data.materials.len();
        let is_number = |number: f32| number.abs() < NUMBER_LIMIT;
        let is_point = |point: Vec2| is_number(point.x) && is_number(point.y);
        match *self {
            Self::Lay { material, from, to } | Self::Grow { material, from, to } => {
                is_material(material) && is_point(from) && is_point(to)
            }
            Self::Convert { material, .. } => is_material(material),
            Self::Place { kind, at } => kind.index() < data.devices.len() && is_point(at),
            Self::Fire { aim, .. } => {
                is_number(aim.angle) && is_number(aim.power) && is_point(aim.target)
            }
            Self::Repair { at } => is_point(at),
            Self::Scrap { .. } | Self::Upgrade { .. } | Self::Automate { .. } | Self::Edit(_) => {
                true
            }
        }
    }
}

pub fn apply(step: &Step) {
    for (player, command) in step.commands() {
        // A refused command changes nothing. The player's own machine has already said why.
        let succeeded = execute(step, player, command).is_ok();
        if succeeded && command.builds() {
            sandbox::record_building(step, sandbox::acting_seat(step, player));
        }
    }
}

fn execute(step: &Step, player: Seat, command: Command) -> Result<(), Refusal> {
    if !command.is_valid(step.data()) {
        return Err(Refusal::Invalid);
    }

    let seat = sandbox::acting_seat(step, player);
    match command {
        Command::Lay { material, from, to } => {
            let joint = joint_at(step, seat, from, Command::MAX_SWAY).ok_or(Refusal::NotYours)?;
            let plan = BeamPlan::new(step, seat, material, Anchor::Joint(joint), to);
            plan.build(step, seat, material)
        }
        Command::Grow { material, from, to } => {
            let picked =
                beam_at(step, seat, from, Command::MAX_SWAY, |_| true).ok_or(Refusal::NotYours)?;
            let anchor = Anchor::Beam { link: picked.beam.link, from };
            BeamPlan::new(step, seat, material, anchor, to).build(step, seat, material)
        }
        Command::Convert { beam, material } => conversion::convert(step, seat, beam, material),
        Command::Place { kind, at } => {
            DevicePlan::new(step, seat, kind, at).build(step, seat, kind)
        }
        Command::Fire { weapon, aim } => weapons::order_fire(step, seat, weapon, aim),
        Command::Scrap { target } => scrap(step, seat, target),
        Command::Upgrade { device, to } => tech::upgrade(step, seat, device, to),
        Command::Automate { weapon, on } => weapons::set_automatic(step, seat, weapon, on),
        Command::Repair { at } => {
            start_repairs(step, seat, at);
            Ok(())
        }
        Command::Edit(edit) => sandbox::apply(step, player, edit),
    }
}

/// The condition of `target`, if `seat` can scrap it.
pub fn check_scrap(world: &World, seat: Seat, target: Entity) -> Result<Condition, Refusal> {
    let condition = Condition::if_owned(world, target, seat).ok_or(Refusal::NotYours)?;
    if is_vital(world, target) {
        return Err(Refusal::Vital);
    }
    if devices::any_stands_on(world, target) {
        return Err(Refusal::CarriesDevice);
    }
    Ok(condition)
}

fn scrap(step: &Step, seat: Seat, target: Entity) -> Result<(), Refusal> {
    let condition = check_scrap(step, seat, target)?;
    economy::receive(step, seat, refund(step, target, &condition));
    if let Some(at) = centre_of(step, target) {
        step.cue(Cue::new("scrap", at).source(target));
    }
    notify_scripts(step, ScriptEvent::Scrapped { entity: target, by: seat });

    // It goes at the end of the stage. Until then no other command may use it.
    step.insert(target, Condition { owner: None, health: 0.0, ..condition });
    step.despawn(target);
    connectivity::request_update(step);
    Ok(())
}

fn start_repairs(step: &Step, seat: Seat, at: Vec2) {
    let mut any_started = false;
    for (entity, condition) in &mut step.query::<(Entity, &mut Condition)>() {
        if condition.working_for() != Some(seat) || condition.repairing {
            continue;
        }
        let needs_repair = condition.health < 1.0 || step.get::<Burning>(entity).is_some();
        if needs_repair
            && !is_vital(step, entity)
            && let Some(centre) = centre_of(step, entity)
            && centre.distance(at) <= Command::REPAIR_RADIUS
        {
            condition.repairing = true;
            any_started = true;
        }
    }
    if any_started {
        step.cue(Cue::new("repair", at));
    }
}

/// The centre of a beam or a device.
fn centre_of(world: &World, entity: Entity) -> Option<Vec2> {
    match world.get::<Beam>(entity) {
        Some(beam) => Some(beam.centre(&world.resource())),
        None => world.get::<Device>(entity)?.centre(world),
    }
}

fn is_vital(world: &World, entity: Entity) -> bool {
    devices::kind_of(world, entity).is_some_and(|kind| kind.vital)
}
