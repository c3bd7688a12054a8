//! Aiming, firing and reloading.

use super::{
    Aim, Condition, Device, Flight, Goods, Pose, Refusal, Shot, Stats, Step, Treasury, economy,
    ticks,
};
use super::{Beam, Happening, Ray, barrel, rays, report};
use crate::data::{Data, Gun};
use serde::{Deserialize, Serialize};
use tickwright::physics::{LinkId, Truss};
use tickwright::{Cue, Entity, Scratch, Seat, Tick, Vec2, World};

/// Ticks that a door takes to open, and that it stays open after the last round.
const DOOR_SWING: u64 = 24;
const DOOR_LINGER: u64 = 75;
/// How far along a shot's path its own fort can be, and how wide a berth it needs.
const NEARBY: f32 = 900.0;
const BERTH: f32 = 22.0;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Weapon {
    /// Where the barrel points.
    pub aim: Aim,
    /// The aim of its owner's last order.
    pub ordered: Option<Aim>,
    /// Rounds left of this burst.
    pub rounds: u16,
    /// When its last round left, and when the next may.
    pub fired_at: Tick,
    pub ready_at: Tick,
    /// Whether it repeats that order whenever it can.
    pub automatic: bool,
    /// Whether this burst is its own, at a shell.
    guarding: bool,
}

impl Weapon {
    /// It faces the middle of the map.
    pub fn new(gun: &Gun, data: &Data, pose: Pose) -> Self {
        let rightwards = data.field.map.is_on_the_left(pose.foot);
        let aim = Aim::raised(0.1, rightwards, 0.7).within(gun);
        Self {
            aim,
            ordered: None,
            rounds: 0,
            fired_at: Tick(0),
            ready_at: Tick(0),
            automatic: false,
            guarding: false,
        }
    }

    fn is_ready(&self, now: Tick) -> bool {
        self.rounds == 0 && now >= self.ready_at
    }
}

/// The gun of a weapon that `seat` could fire now.
pub fn can_fire(world: &World, seat: Seat, entity: Entity) -> Result<&Gun, Refusal> {
    let data = world.data::<Data>();
    let gun = world
        .get::<Device>(entity)
        .and_then(|device| data.device(device.kind).gun.as_ref())
        .ok_or(Refusal::Nonsense)?;
    let truce = data.rules.truce(data.team(seat));
    if !Condition::owned(world, entity, seat).ok_or(Refusal::NotYours)?.is_finished() {
        Err(Refusal::Unfinished)
    } else if world.tick().seconds() < truce {
        Err(Refusal::Truce)
    } else if !world.get::<Weapon>(entity).is_some_and(|weapon| weapon.is_ready(world.tick())) {
        Err(Refusal::Reloading)
    } else {
        Treasury::covers(world, seat, Goods::for_shot(gun)).map(|()| gun)
    }
}

pub fn order(step: &Step, seat: Seat, entity: Entity, aim: Aim) -> Result<(), Refusal> {
    let gun = can_fire(step, seat, entity)?;
    let pose =
        step.get::<Device>(entity).and_then(|device| device.pose(step)).ok_or(Refusal::Nonsense)?;
    let mut weapon = step.get_mut::<Weapon>(entity).ok_or(Refusal::Nonsense)?;
    weapon.aim = aim.within(gun);
    weapon.ordered = Some(aim.within(gun));
    weapon.guarding = false;
    begin_burst(step, seat, &mut weapon, gun, pose)
}

pub fn automate(step: &Step, seat: Seat, entity: Entity, on: bool) -> Result<(), Refusal> {
    Condition::owned(step, entity, seat).ok_or(Refusal::NotYours)?;
    step.get_mut::<Weapon>(entity).map(|mut weapon| weapon.automatic = on).ok_or(Refusal::Nonsense)
}

/// Gives the last order again to each automatic weapon that is ready.
pub fn repeat(step: &Step) {
    let mut weapons = step.query::<(Entity, &Weapon, &Condition)>();
    let ready =
        weapons.iter().filter(|(_, weapon, _)| weapon.automatic && weapon.is_ready(step.tick()));
    let orders: Scratch<_> = ready
        .filter_map(|(entity, weapon, condition)| Some((condition.owner?, entity, weapon.ordered?)))
        .collect();
    drop(weapons);
    // One that cannot be paid for waits.
    orders.iter().for_each(|&(seat, entity, aim)| _ = order(step, seat, entity, aim));
}

/// The rounds of a burst, and the ticks from one to the next. A ray has a round for each tick.
fn burst(data: &Data, gun: &Gun) -> (u16, u64) {
    match data.projectile(gun.shot).is_ray() {
        true => (ticks(gun.beam_duration).try_into().unwrap_or(u16::MAX), 1),
        false => (gun.rounds_each_burst, ticks(gun.round_period).into()),
    }
}

/// Pays for a burst, and opens its owner's doors that are in the way.
fn begin_burst(
    step: &Step,
    seat: Seat,
    weapon: &mut Weapon,
    gun: &Gun,
    pose: Pose,
) -> Result<(), Refusal> {
    economy::pay(step, seat, Goods::for_shot(gun))?;
    let data = step.data::<Data>();
    let truss = step.resource::<Truss>();
    let now = step.tick();
    let (rounds, period) = burst(data, gun);
    weapon.rounds = rounds;
    for entity in
        beams_ahead(step, gun, pose, weapon.aim).iter().filter_map(|&link| truss.link_owner(link))
    {
        let door = step.get_mut::<Beam>(entity).filter(|beam| data.material(beam.material).is_door);
        let Some(mut door) = door.filter(|_| Condition::owned(step, entity, seat).is_some()) else {
            continue;
        };
        if door.hold_open(now, now + DOOR_SWING + u64::from(rounds) * period + DOOR_LINGER) {
            weapon.ready_at = now + DOOR_SWING;
            step.cue(Cue::new("door_open", truss.segment(door.link)[0]).source(entity));
        }
    }
    Ok(())
}

/// The links that a shot would pass close to as it leaves its fort.
pub fn beams_ahead(world: &World, gun: &Gun, pose: Pose, aim: Aim) -> Scratch<LinkId> {
    let truss = world.resource::<Truss>();
    let kind = world.data::<Data>().projectile(gun.shot);
    let pivot = pose.above(gun.barrel.height);
    let mut flight = Flight::leaving(gun, pivot, aim);
    let mut found = Scratch::<LinkId>::default();
    barrel::cast(world, gun, pose, aim, |link| {
        found.push(link);
        false
    });
    // In a few straight pieces, each a fifth of the way.
    let mut from = flight.at;
    for _ in 0..300 {
        let [_, to] = flight.advance(kind, 0.0);
        if to.distance(from) >= NEARBY / 5.0 {
            truss.cast([std::mem::replace(&mut from, to), to], BERTH, |link| {
                if !found.contains(&link) {
                    found.push(link);
                }
                false
            });
        }
        if from.distance(pivot) > NEARBY {
            break;
        }
    }
    found
}

/// Anti-air weapons follow the nearest enemy shell, and open fire at it.
pub fn guard(step: &Step) {
    let data = step.data::<Data>();
    for (weapon, device, condition) in &mut step.query::<(&mut Weapon, &Device, &Condition)>() {
        let gun = data
            .device(device.kind)
            .gun
            .as_ref()
            .filter(|gun| gun.anti_air_range > 0.0 && (weapon.rounds == 0 || weapon.guarding));
        let (Some(gun), Some(seat), Some(pose)) = (gun, condition.working_for(), device.pose(step))
        else {
            continue;
        };
        let pivot = pose.above(gun.barrel.height);
        let Some(lead) = nearest_threat(step, data.team(seat), gun, pivot) else { continue };
        let aim = Aim { angle: (lead - pivot).to_angle(), power: 1.0, target: lead };
        weapon.aim = aim.within(gun);
        let truss = step.resource::<Truss>();
        let kind = data.projectile(gun.shot);
        let is_wall = |link| {
            let is_door = Beam::of(step, &truss, link)
                .is_some_and(|(_, beam)| data.material(beam.material).is_door);
            !is_door && super::stops_shot(step, &truss, link, kind, data.team(seat))
        };
        let muzzle = Flight::leaving(gun, pivot, weapon.aim).at;
        if weapon.aim.direction().dot(aim.direction()) < 0.99
            || barrel::cast(step, gun, pose, weapon.aim, is_wall).is_some()
            || truss.cast([muzzle, lead], BERTH, is_wall).is_some()
        {
            // It would only hit its own fort.
            if std::mem::take(&mut weapon.rounds) > 0 {
                weapon.ready_at = step.tick() + ticks(gun.reload_time).into();
            }
        } else if weapon.is_ready(step.tick()) {
            weapon.guarding = begin_burst(step, seat, weapon, gun, pose).is_ok();
        }
    }
}

/// Where to aim in order to meet the nearest shell that can be shot down.
fn nearest_threat(world: &World, team: u16, gun: &Gun, pivot: Vec2) -> Option<Vec2> {
    let data = world.data::<Data>();
    let mut shots = world.query::<&Shot>();
    let gap = |shot: &Shot| shot.flight.at.distance(pivot);
    let threats = shots.iter().filter(|shot| {
        shot.team != team && shot.toughness > 0.0 && gap(shot) <= gun.anti_air_range
    });
    let shot = threats.min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
    let pull = Vec2::Y * (data.projectile(shot.kind).gravity - data.projectile(gun.shot).gravity);
    Some((0..3).fold(shot.flight.at, |meeting, _| {
        let time = tickwright::math::min(
            5.0,
            (meeting.distance(pivot) - gun.barrel.length) / gun.max_fire_speed,
        );
        shot.flight.at + shot.flight.velocity * time + pull * (time * time / 2.0)
    }))
}

pub fn fire(step: &Step) {
    let data = step.data::<Data>();
    let now = step.tick();
    for (entity, weapon, device, condition) in
        &mut step.query::<(Entity, &mut Weapon, &Device, &Condition)>()
    {
        let gun = data
            .device(device.kind)
            .gun
            .as_ref()
            .filter(|_| weapon.rounds > 0 && now >= weapon.ready_at);
        let (Some(gun), Some(seat), Some(pose)) = (gun, condition.owner, device.pose(step)) else {
            step.remove::<Ray>(entity);
            continue;
        };
        let (rounds, period) = burst(data, gun);
        let is_ray = data.projectile(gun.shot).is_ray();
        let aim =
            Aim { angle: weapon.aim.angle + gun.fire_std_dev * step.rng().normal(), ..weapon.aim };
        let flight = barrel::launch(step, gun, pose, aim, data.team(seat));
        if !is_ray || weapon.rounds == rounds {
            device.push(step, flight.at, aim.direction() * -gun.recoil);
            step.cue(
                Cue::new(&gun.fire_effect, flight.at).source(entity).direction(aim.direction()),
            );
            step.resource_mut::<Stats>().shots_fired += 1;
        }
        if is_ray {
            step.send(rays::Shining {
                weapon: entity,
                kind: gun.shot,
                team: data.team(seat),
                muzzle: flight,
            });
        }
        let shot =
            (!is_ray).then(|| step.spawn((Shot::new(step, gun.shot, data.team(seat), flight),)));
        if !is_ray || weapon.rounds == rounds {
            report(step, Happening::Fired(entity, shot));
        }
        weapon.rounds -= 1;
        (weapon.fired_at, weapon.ready_at) =
            (now, now + if weapon.rounds > 0 { period } else { ticks(gun.reload_time).into() });
    }
}
