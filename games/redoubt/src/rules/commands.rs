//! What a player can order. Any of it may come from a hostile machine, so all of it is checked.

use super::{Aim, Anchor, Beam, Condition, Device, Edit, Framing, Refusal, Siting, Step};
use super::{beam_at, economy, framing, joint_at, sandbox, weapons, work};
use crate::data::{Data, DeviceId, MaterialId};
use serde::{Deserialize, Serialize};
use tickwright::physics::Truss;
use tickwright::{Cue, Entity, Seat, Vec2, World};

/// Building goes by places and not by ids: under rollback a joint that was just built may get
/// another id, but it stays where it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Command {
    /// Lays a beam from the joint at `from`.
    Lay {
        material: MaterialId,
        from: Vec2,
        to: Vec2,
    },
    /// Grows a box from the beam at `from`.
    Grow {
        material: MaterialId,
        from: Vec2,
        to: Vec2,
    },
    Convert {
        beam: Entity,
        material: MaterialId,
    },
    Place {
        kind: DeviceId,
        at: Vec2,
    },
    Fire {
        weapon: Entity,
        aim: Aim,
    },
    Scrap {
        target: Entity,
    },
    Upgrade {
        device: Entity,
        to: DeviceId,
    },
    /// Has a weapon fire whenever it is ready, as it was last aimed, or stop doing so.
    Automate {
        weapon: Entity,
        on: bool,
    },
    /// Repairs everything within [`Command::REPAIR_RADIUS`].
    Repair {
        at: Vec2,
    },
    /// In the sandbox alone.
    Edit(Edit),
}

impl Command {
    pub const REPAIR_RADIUS: f32 = 130.0;
    /// How far a joint or a beam may have swayed since the player took hold of it.
    pub const SWAY: f32 = 30.0;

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

    /// Whether its numbers are numbers, and its kinds exist.
    fn makes_sense(&self, data: &Data) -> bool {
        let material = |id: MaterialId| usize::from(id.0) < data.materials.len();
        let point = |at: Vec2| at.abs().cmplt(Vec2::splat(1e7)).all();
        match *self {
            Self::Lay { material: id, from, to } | Self::Grow { material: id, from, to } => {
                material(id) && point(from) && point(to)
            }
            Self::Convert { material: id, .. } => material(id),
            Self::Place { kind, at } => usize::from(kind.0) < data.devices.len() && point(at),
            Self::Fire { aim, .. } => point(Vec2::new(aim.angle, aim.power)) && point(aim.target),
            Self::Repair { at } => point(at),
            Self::Scrap { .. } | Self::Upgrade { .. } | Self::Automate { .. } | Self::Edit(_) => {
                true
            }
        }
    }
}

pub fn apply(step: &Step) {
    for (seat, command) in step.commands() {
        // A refused command changes nothing. The player's own machine has already said why.
        if carry_out(step, seat, command).is_ok() && command.builds() {
            sandbox::note_building(step, sandbox::acting_seat(step, seat));
        }
    }
}

fn carry_out(step: &Step, player: Seat, command: Command) -> Result<(), Refusal> {
    if !command.makes_sense(step.data()) {
        return Err(Refusal::Nonsense);
    }
    let seat = sandbox::acting_seat(step, player);
    match command {
        Command::Edit(edit) => sandbox::apply(step, player, edit),
        Command::Lay { material, from, to } => {
            let anchor =
                Anchor::Joint(joint_at(step, seat, from, Command::SWAY).ok_or(Refusal::NotYours)?);
            Framing::plan(step, seat, material, anchor, to).build(step, seat, material)
        }
        Command::Grow { material, from, to } => {
            let (_, beam, _) =
                beam_at(step, seat, from, Command::SWAY, |_| true).ok_or(Refusal::NotYours)?;
            Framing::plan(step, seat, material, Anchor::Beam(beam.link, from), to)
                .build(step, seat, material)
        }
        Command::Convert { beam, material } => framing::convert(step, seat, beam, material),
        Command::Place { kind, at } => Siting::plan(step, seat, kind, at).build(step, seat, kind),
        Command::Fire { weapon, aim } => weapons::order(step, seat, weapon, aim),
        Command::Scrap { target } => scrap(step, seat, target),
        Command::Upgrade { device, to } => super::tech::upgrade(step, seat, device, to),
        Command::Automate { weapon, on } => weapons::automate(step, seat, weapon, on),
        Command::Repair { at } => {
            repair(step, seat, at);
            Ok(())
        }
    }
}

/// The middle of a beam or a device.
fn middle(step: &Step, entity: Entity) -> Option<Vec2> {
    let of_beam = step
        .get::<Beam>(entity)
        .map(|beam| step.resource::<Truss>().segment(beam.link))
        .map(|[a, b]| a.midpoint(b));
    of_beam.or_else(|| step.get::<Device>(entity)?.centre(step))
}

fn is_vital(world: &World, entity: Entity) -> bool {
    world.get::<Device>(entity).is_some_and(|device| world.data::<Data>().device(device.kind).vital)
}

/// The condition of something that `seat` could scrap.
pub fn scrappable(world: &World, seat: Seat, target: Entity) -> Result<Condition, Refusal> {
    let condition = Condition::owned(world, target, seat).ok_or(Refusal::NotYours)?;
    if is_vital(world, target) {
        Err(Refusal::Vital)
    } else if world.query::<&Device>().iter().any(|device| device.mount.is_on(target)) {
        Err(Refusal::CarriesDevice)
    } else {
        Ok(condition)
    }
}

fn scrap(step: &Step, seat: Seat, target: Entity) -> Result<(), Refusal> {
    let condition = scrappable(step, seat, target)?;
    economy::receive(step, seat, work::refund(step, target, &condition));
    middle(step, target).into_iter().for_each(|at| step.cue(Cue::new("scrap", at).source(target)));
    super::report(step, super::Happening::Scrapped(target, seat));
    // It goes at the end of the stage. Until then no other command may use it.
    step.insert(target, Condition { owner: None, health: 0.0, ..condition });
    step.despawn(target);
    Ok(())
}

fn repair(step: &Step, seat: Seat, at: Vec2) {
    let mut any = false;
    for (entity, condition) in &mut step.query::<(Entity, &mut Condition)>() {
        let wants = condition.working_for() == Some(seat)
            && (condition.health < 1.0 || step.get::<super::Burning>(entity).is_some())
            && !condition.repairing
            && !is_vital(step, entity);
        if wants
            && middle(step, entity)
                .is_some_and(|middle| middle.distance(at) <= Command::REPAIR_RADIUS)
        {
            condition.repairing = true;
            any = true;
        }
    }
    if any {
        step.cue(Cue::new("repair", at));
    }
}
