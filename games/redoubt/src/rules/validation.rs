//! Checking a world that has come from a file or a peer.

use super::{Beam, Condition, Device, Shot, Treasuries, field};
use crate::data::Data;
use thiserror::Error;
use tickwright::physics::Truss;
use tickwright::{Entity, World};

/// The part of a world in which an id leads nowhere.
#[derive(Debug, Error)]
pub enum InvalidWorld {
    #[error("something is wrong with its seats")]
    Seats,
    #[error("something is wrong with a beam")]
    Beam,
    #[error("something is wrong with an owner")]
    Owner,
    #[error("something is wrong with a device")]
    Device,
    #[error("something is wrong with a shot")]
    Shot,
}

pub fn check_world(world: &World) -> Result<(), InvalidWorld> {
    let data = world.data::<Data>();
    let seats = world.seats().len();
    if data.field.map.forts.len() != seats
        || field(world).map.forts.len() != seats
        || world.resource::<Treasuries>().len() != seats
    {
        return Err(InvalidWorld::Seats);
    }
    if !beams_match_links(world) {
        return Err(InvalidWorld::Beam);
    }

    for condition in &mut world.query::<&Condition>() {
        if condition.owner.is_some_and(|seat| seat.index() >= seats) {
            return Err(InvalidWorld::Owner);
        }
    }
    for device in &mut world.query::<&Device>() {
        if device.kind.index() >= data.devices.len() {
            return Err(InvalidWorld::Device);
        }
    }
    for shot in &mut world.query::<&Shot>() {
        if shot.kind.index() >= data.projectiles.len() {
            return Err(InvalidWorld::Shot);
        }
    }
    Ok(())
}

/// Whether every beam has a link, a condition and a material, and every link has a beam.
fn beams_match_links(world: &World) -> bool {
    let truss = world.resource::<Truss>();
    let materials = world.data::<Data>().materials.len();

    let mut valid_beams = 0;
    for (entity, beam, _) in &mut world.query::<(Entity, &Beam, &Condition)>() {
        if truss.link_owner(beam.link) == Some(entity) && beam.material.index() < materials {
            valid_beams += 1;
        }
    }
    let all_beams = world.query::<&Beam>().iter().count();
    valid_beams == all_beams && valid_beams == truss.link_count()
}
