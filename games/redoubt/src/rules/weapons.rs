//! Aiming, firing and reloading.

use super::rays::RayFired;
use super::{
    Aim, Beam, Condition, Device, Flight, Pose, Ray, Refusal, Resources, ScriptEvent, Shot, Stats,
    Step, Treasury,
};
use super::{barrel, devices, economy, notify_scripts, ticks};
use crate::data::{Data, Gun};
use serde::{Deserialize, Serialize};
use tickwright::physics::{LinkId, Truss};
use tickwright::{Cue, Entity, Scratch, Seat, Tick, World};

/// Ticks that a door takes to open, and that it stays open after the last round.
const DOOR_OPENING_TICKS: u64 = 24;
const DOOR_LINGER_TICKS: u64 = 75;
/// How far along a shot's path its own fort can be.
const FORT_RANGE: f32 = 900.0;
/// How close a shot may come to a beam of its own fort.
pub const FORT_CLEARANCE: f32 = 22.0;
/// A shot's path through its fort is tested in straight pieces this long, for at most this many
/// ticks.
const PATH_PIECE_LENGTH: f32 = FORT_RANGE / 5.0;
const MAX_PATH_TICKS: usize = 300;
/// A new weapon's aim.
const INITIAL_ELEVATION: f32 = 0.1;
const INITIAL_POWER: f32 = 0.7;

/// The state of a device that has a gun.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Weapon {
    /// Where the barrel points.
    pub aim: Aim,
    /// The aim of its owner's last order.
    pub ordered: Option<Aim>,
    /// Rounds left of this burst.
    pub rounds: u16,
    /// When its last round left.
    pub fired_at: Tick,
    /// When its next round may leave.
    pub ready_at: Tick,
    /// Whether it repeats its last order whenever it can.
    pub automatic: bool,
    /// Whether this burst is anti-air fire that it opened by itself.
    pub(super) guarding: bool,
}

impl Weapon {
    /// It faces the middle of the map.
    pub fn new(gun: &Gun, data: &Data, pose: Pose) -> Self {
        let rightwards = data.field.map.is_on_the_left(pose.foot);
        Self {
            aim: Aim::raised(INITIAL_ELEVATION, rightwards, INITIAL_POWER).within(gun),
            ordered: None,
            rounds: 0,
            fired_at: Tick(0),
            ready_at: Tick(0),
            automatic: false,
            guarding: false,
        }
    }

    /// Whether it can begin a burst.
    pub(super) fn is_ready(&self, now: Tick) -> bool {
        self.rounds == 0 && now >= self.ready_at
    }
}

/// What one order fires.
struct Burst {
    rounds: u16,
    /// Ticks from one round to the next.
    period: u64,
}

impl Burst {
    /// A ray has a round for each tick that it lasts.
    fn of(data: &Data, gun: &Gun) -> Self {
        if data.projectile(gun.shot).is_ray() {
            let rounds = u16::try_from(ticks(gun.beam_duration)).unwrap_or(u16::MAX);
            Self { rounds, period: 1 }
        } else {
            Self { rounds: gun.rounds_each_burst, period: ticks(gun.round_period) }
        }
    }
}

/// The gun of a weapon that `seat` could fire now.
pub fn can_fire(world: &World, seat: Seat, entity: Entity) -> Result<&Gun, Refusal> {
    let data = world.data::<Data>();
    let kind = devices::kind_of(world, entity).ok_or(Refusal::Invalid)?;
    let gun = kind.gun.as_ref().ok_or(Refusal::Invalid)?;
    Condition::check_working(world, entity, seat)?;

    if world.tick().seconds() < data.rules.truce(data.team(seat)) {
        return Err(Refusal::Truce);
    }
    if !world.get::<Weapon>(entity).is_some_and(|weapon| weapon.is_ready(world.tick())) {
        return Err(Refusal::Reloading);
    }
    Treasury::check_funds(world, seat, Resources::for_burst(gun))?;
    Ok(gun)
}

/// Aims a weapon as near to `aim` as it can, and begins a burst.
pub fn order_fire(step: &Step, seat: Seat, entity: Entity, aim: Aim) -> Result<(), Refusal> {
    let gun = can_fire(step, seat, entity)?;
    let pose = devices::pose_of(step, entity).ok_or(Refusal::Invalid)?;
    let mut weapon = step.get_mut::<Weapon>(entity).ok_or(Refusal::Invalid)?;

    let aim = aim.within(gun);
    weapon.aim = aim;
    weapon.ordered = Some(aim);
    weapon.guarding = false;
    begin_burst(step, seat, &mut weapon, gun, pose)
}

pub fn set_automatic(step: &Step, seat: Seat, entity: Entity, on: bool) -> Result<(), Refusal> {
    Condition::if_owned(step, entity, seat).ok_or(Refusal::NotYours)?;
    let mut weapon = step.get_mut::<Weapon>(entity).ok_or(Refusal::Invalid)?;
    weapon.automatic = on;
    Ok(())
}

/// Gives the last order again to each automatic weapon that is ready.
pub fn auto_fire(step: &Step) {
    let mut orders = Scratch::default();
    for (entity, weapon, condition) in &mut step.query::<(Entity, &Weapon, &Condition)>() {
        if weapon.automatic
            && weapon.is_ready(step.tick())
            && let Some(seat) = condition.owner
            && let Some(aim) = weapon.ordered
        {
            orders.push((seat, entity, aim));
        }
    }

    for &(seat, entity, aim) in &orders {
        // One that cannot be paid for waits.
        let _ = order_fire(step, seat, entity, aim);
    }
}

/// Pays for a burst, and opens its owner's doors that are in the way.
pub fn begin_burst(
    step: &Step,
    seat: Seat,
    weapon: &mut Weapon,
    gun: &Gun,
    pose: Pose,
) -> Result<(), Refusal> {
    economy::pay(step, seat, Resources::for_burst(gun))?;
    let burst = Burst::of(step.data(), gun);
    weapon.rounds = burst.rounds;

    let doors_open_at = step.tick() + DOOR_OPENING_TICKS;
    let doors_close_at = doors_open_at + u64::from(burst.rounds) * burst.period + DOOR_LINGER_TICKS;
    for &link in &beams_ahead(step, gun, pose, weapon.aim) {
        let was_shut = open_door(step, seat, link, doors_close_at);
        if was_shut {
            weapon.ready_at = doors_open_at;
        }
    }
    Ok(())
}

/// If `link` is a door of `seat`'s, holds it open. Returns whether it is one and was shut.
fn open_door(step: &Step, seat: Seat, link: LinkId, until: Tick) -> bool {
    let truss = step.resource::<Truss>();
    let Some(entity) = truss.link_owner(link) else { return false };
    let Some(mut beam) = step.get_mut::<Beam>(entity) else { return false };
    let is_own_door = step.data::<Data>().material(beam.material).is_door
        && Condition::if_owned(step, entity, seat).is_some();
    if !is_own_door {
        return false;
    }

    let was_shut = beam.hold_open(step.tick(), until);
    if was_shut {
        let [at, _] = truss.segment(link);
        step.cue(Cue::new("door_open", at).source(entity));
    }
    was_shut
}

/// The links that a shot would pass close to as it leaves its fort.
pub fn beams_ahead(world: &World, gun: &Gun, pose: Pose, aim: Aim) -> Scratch<LinkId> {
    let truss = world.resource::<Truss>();
    let kind = world.data::<Data>().projectile(gun.shot);
    let pivot = pose.pivot(gun);

    // Each cast is told that no link is solid, so that it offers every one that it passes.
    let mut found = Scratch::<LinkId>::default();
    barrel::cast(world, gun, pose, aim, |link| {
        found.push(link);
        false
    });

    let mut flight = Flight::leaving(gun, pivot, aim);
    let mut piece_start = flight.at;
    for _ in 0..MAX_PATH_TICKS {
        flight.advance(kind, 0.0);
        if flight.at.distance(piece_start) >= PATH_PIECE_LENGTH {
            truss.cast([piece_start, flight.at], FORT_CLEARANCE, |link| {
                if !found.contains(&link) {
                    found.push(link);
                }
                false
            });
            piece_start = flight.at;
        }
        if piece_start.distance(pivot) > FORT_RANGE {
            break;
        }
    }
    found
}

/// Fires the next round of each burst, if that is due.
pub fn fire(step: &Step) {
    let data = step.data::<Data>();
    let now = step.tick();
    let mut weapons = step.query::<(Entity, &mut Weapon, &Device, &Condition)>();
    for (entity, weapon, device, condition) in &mut weapons {
        let is_round_due = weapon.rounds > 0 && now >= weapon.ready_at;
        if is_round_due
            && let Some(gun) = &data.device(device.kind).gun
            && let Some(seat) = condition.owner
            && let Some(pose) = device.pose(step)
        {
            let shooter = Shooter { entity, device, gun, pose, team: data.team(seat) };
            fire_round(step, &shooter, weapon);
        } else {
            step.remove::<Ray>(entity);
        }
    }
}

/// A weapon that is about to fire a round.
struct Shooter<'a> {
    entity: Entity,
    device: &'a Device,
    gun: &'a Gun,
    pose: Pose,
    team: u16,
}

fn fire_round(step: &Step, shooter: &Shooter, weapon: &mut Weapon) {
    let &Shooter { entity, device, gun, pose, team } = shooter;
    let data = step.data::<Data>();
    let burst = Burst::of(data, gun);
    let is_ray = data.projectile(gun.shot).is_ray();
    // A ray counts as one shot, on its first tick.
    let is_new_shot = !is_ray || weapon.rounds == burst.rounds;

    let scatter = gun.fire_std_dev * step.rng().normal();
    let aim = Aim { angle: weapon.aim.angle + scatter, ..weapon.aim };
    let flight = barrel::launch(step, gun, pose, aim, team);
    if is_new_shot {
        device.push(step, flight.at, aim.direction() * -gun.recoil);
        step.cue(Cue::new(&gun.fire_effect, flight.at).source(entity).direction(aim.direction()));
        step.resource_mut::<Stats>().shots_fired += 1;
    }

    let shot = if is_ray {
        step.send(RayFired { weapon: entity, kind: gun.shot, team, muzzle: flight });
        None
    } else {
        Some(step.spawn((Shot::new(step, gun.shot, team, flight),)))
    };
    if is_new_shot {
        notify_scripts(step, ScriptEvent::Fired { weapon: entity, shot });
    }

    weapon.rounds -= 1;
    let wait = if weapon.rounds > 0 { burst.period } else { ticks(gun.reload_time) };
    weapon.fired_at = step.tick();
    weapon.ready_at = step.tick() + wait;
}
