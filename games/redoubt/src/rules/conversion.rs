//! Rebuilding a beam in another material.

use super::beam_plan::LENGTH_TOLERANCE;
use super::{Beam, Condition, Refusal, Resources, ScriptEvent, Step};
use super::{connectivity, devices, economy, fire, notify_scripts, tech};
use crate::data::{Data, MaterialId};
use tickwright::physics::Truss;
use tickwright::{Cue, Entity, Seat, World};

/// What it would cost `seat` to convert a beam, whether or not it can pay that now.
pub fn conversion_cost(
    world: &World,
    seat: Seat,
    entity: Entity,
    material: MaterialId,
) -> Result<Resources, Refusal> {
    let beam = world.get::<Beam>(entity).ok_or(Refusal::Invalid)?;
    Condition::if_owned(world, entity, seat).ok_or(Refusal::NotYours)?;
    if beam.material == material {
        return Err(Refusal::AlreadyThere);
    }

    let material = world.data::<Data>().material(material);
    let length = world.resource::<Truss>().rest_length(beam.link);
    if length > material.max_link_length + LENGTH_TOLERANCE {
        return Err(Refusal::TooLong);
    }
    if !material.supports_devices && devices::any_stands_on(world, entity) {
        return Err(Refusal::CarriesDevice);
    }
    tech::check_unlocked(world, seat, &material.prerequisite)?;
    Ok(Resources::for_beam(material, length))
}

pub fn convert(
    step: &Step,
    seat: Seat,
    entity: Entity,
    material: MaterialId,
) -> Result<(), Refusal> {
    let cost = conversion_cost(step, seat, entity, material)?;
    economy::pay(step, seat, cost)?;
    if !step.data::<Data>().material(material).catches_fire {
        fire::put_out(step, entity);
    }

    let mut beam = step.get_mut::<Beam>(entity).ok_or(Refusal::Invalid)?;
    let mut truss = step.resource_mut::<Truss>();
    let spring = step.data::<Data>().material(material).spring(truss.rest_length(beam.link));
    truss.set_spring(beam.link, spring).expect("the data's limits are within the solver's");
    beam.material = material;
    beam.open = Beam::NEVER_OPEN;
    step.insert(entity, Condition::begun(seat));

    connectivity::request_update(step);
    notify_scripts(step, ScriptEvent::Created(entity));
    let [at, _] = truss.segment(beam.link);
    step.cue(Cue::new("build", at).source(entity));
    Ok(())
}
