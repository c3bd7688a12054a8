//! Acting in a match, mostly as a player would.

use crate::*;

/// Gives a command and runs its tick.
pub fn order(table: &mut Table, seat: Seat, command: Command) {
    table.command(seat, command);
    table.run(1);
}

/// Orders a beam from the joint at `from`.
pub fn lay(table: &mut Table, seat: Seat, material: &str, from: Vec2, to: Vec2) {
    let material = material_id(table, material);
    order(table, seat, Command::Lay { material, from, to });
}

/// Orders a box on the beam at `from`.
pub fn grow(table: &mut Table, seat: Seat, material: &str, from: Vec2, to: Vec2) {
    let material = material_id(table, material);
    order(table, seat, Command::Grow { material, from, to });
}

/// Orders a device, and does not wait for it.
pub fn place(table: &mut Table, seat: Seat, name: &str, point: Vec2) {
    let kind = device_id(table, name);
    order(table, seat, Command::Place { kind, at: point });
}

/// Runs until everything that has an owner is built.
pub fn finish_work(table: &mut Table) {
    let is_all_built = |world: &World| {
        let mut conditions = world.query::<&Condition>();
        conditions.iter().all(|condition| condition.is_finished() || condition.owner.is_none())
    };
    assert!(table.run_until(9000, is_all_built), "the work is never finished");
}

/// Places a device and waits until it is built.
pub fn build(table: &mut Table, seat: Seat, name: &str, point: Vec2) -> Entity {
    let before = devices(&table.world, seat, name);
    assert_eq!(siting_verdict(table, seat, name, point), Ok(()), "{name} at {point}");

    place(table, seat, name, point);
    finish_work(table);

    let after = devices(&table.world, seat, name);
    after.into_iter().find(|device| !before.contains(device)).unwrap()
}

/// Converts the beams near these points, and waits until they are built.
pub fn convert(table: &mut Table, seat: Seat, material: &str, points: &[Vec2]) -> Vec<Entity> {
    let material = material_id(table, material);
    let beams: Vec<_> = points.iter().map(|&point| beam_near(&table.world, seat, point)).collect();

    for &beam in &beams {
        order(table, seat, Command::Convert { beam, material });
    }
    finish_work(table);
    beams
}

/// The aim with which `weapon` hits `target` in the present wind.
pub fn aim_at(world: &World, weapon: Entity, target: Vec2) -> Aim {
    let data = world.data::<Data>();
    let device = *world.get::<Device>(weapon).unwrap();
    let gun = data.device(device.kind).gun.as_ref().unwrap();
    let pivot = device.pose(world).unwrap().above(gun.barrel.height);
    solve_aim(gun, data.projectile(gun.shot), wind(world), pivot, target, 0.3).unwrap()
}

/// Waits for a weapon, fires it at `target`, and waits until nothing is in the air.
pub fn shoot(table: &mut Table, seat: Seat, weapon: Entity, target: Vec2) {
    let is_ready = |world: &World| can_fire(world, seat, weapon).is_ok();
    assert!(table.run_until(6000, is_ready), "the weapon is never ready");

    let aim = aim_at(&table.world, weapon, target);
    order(table, seat, Command::Fire { weapon, aim });
    let is_burst_over =
        |world: &World| world.get::<Weapon>(weapon).is_none_or(|weapon| weapon.rounds == 0);
    table.run_until(600, is_burst_over);

    let is_air_clear = |world: &World| world.query::<&Shot>().iter().next().is_none();
    let has_landed = table.run_until(1200, is_air_clear);
    assert!(has_landed || table.world.outcome().is_some(), "a shot is still in the air");
}

/// Edits the world directly. What is set to 0 is destroyed in the next tick.
pub fn set_health(table: &mut Table, entity: Entity, health: f32) {
    table.world.edit(|world| world.get_mut::<Condition>(entity).unwrap().health = health);
}
