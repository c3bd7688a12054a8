//! Finding things in a world.

use crate::*;

pub fn material_id(table: &Table, name: &str) -> MaterialId {
    table.world.data::<Data>().find_material(name).unwrap()
}

pub fn device_id(table: &Table, name: &str) -> DeviceId {
    table.world.data::<Data>().find_device(name).unwrap()
}

/// The seat's devices of the kind called `name`.
pub fn devices(world: &World, seat: Seat, name: &str) -> Vec<Entity> {
    let kind = world.data::<Data>().find_device(name).unwrap();

    let mut found = Vec::new();
    for (entity, device, condition) in &mut world.query::<(Entity, &Device, &Condition)>() {
        if device.kind == kind && condition.owner == Some(seat) {
            found.push(entity);
        }
    }
    found
}

pub fn centre_of(world: &World, device: Entity) -> Vec2 {
    world.get::<Device>(device).unwrap().centre(world).unwrap()
}

/// Whether the seat could place a device of the kind called `name` at `point`.
pub fn siting_verdict(table: &Table, seat: Seat, name: &str, point: Vec2) -> Result<(), Refusal> {
    DevicePlan::new(&table.world, seat, device_id(table, name), point).verdict
}

#[track_caller]
pub fn beam_near(world: &World, seat: Seat, point: Vec2) -> Entity {
    const REACH: f32 = 20.0;
    beam_at(world, seat, point, REACH, |_| true).unwrap().entity
}

pub fn beam_ends(world: &World, beam: Entity) -> [Vec2; 2] {
    let link = world.get::<Beam>(beam).unwrap().link;
    world.resource::<Truss>().segment(link)
}

pub fn beam_count(world: &World, seat: Seat) -> usize {
    let mut beams = world.query::<(&Beam, &Condition)>();
    beams.iter().filter(|(_, condition)| condition.owner == Some(seat)).count()
}

/// From 0 to 1. What has been destroyed has 0.
pub fn health(world: &World, entity: Entity) -> f32 {
    match world.get::<Condition>(entity) {
        Some(condition) => condition.health,
        None => 0.0,
    }
}

pub fn stats(world: &World) -> Stats {
    world.resource::<Stats>().clone()
}
