//! Aiming, firing and reloading.

use super::{
    Aim, Condition, Device, Flight, Goods, Pose, Refusal, Shot, Stats, Step, Treasury, economy,
    ticks,
};
use crate::data::{Data, Gun};
use serde::{Deserialize, Serialize};
use tickwright::{Cue, Entity, Seat, Tick, Vec2, World};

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
    /// Whether this burst is its own, at a shell.
    guarding: bool,
}

impl Weapon {
    /// It faces the middle of the map.
    pub fn new(gun: &Gun, data: &Data, pose: Pose) -> Self {
        let rightwards = pose.foot.x < data.map().view.min.midpoint(data.map().view.max).x;
        let aim = Aim::raised(0.1, rightwards, 0.7).within(gun);
        Self {
            aim,
            ordered: None,
            rounds: 0,
            fired_at: Tick(0),
            ready_at: Tick(0),
            guarding: false,
        }
    }

    fn is_ready(&self, now: Tick) -> bool {
        self.rounds == 0 && now >= self.ready_at
    }
}

fn cost(gun: &Gun) -> Goods {
    Goods::new(gun.metal_fire_cost, gun.energy_fire_cost)
}

/// The gun of a weapon that `seat` could fire now.
pub fn can_fire(world: &World, seat: Seat, entity: Entity) -> Result<&Gun, Refusal> {
    let data = world.data::<Data>();
    let gun = world
        .get::<Device>(entity)
        .and_then(|device| data.device(device.kind).gun.as_ref())
        .ok_or(Refusal::Nonsense)?;
    let truce = if data.team(seat) == 1 {
        data.rules.truce_period_team1
    } else {
        data.rules.truce_period_team2
    };
    if !Condition::owned(world, entity, seat).ok_or(Refusal::NotYours)?.is_finished() {
        Err(Refusal::Unfinished)
    } else if world.tick().seconds() < truce {
        Err(Refusal::Truce)
    } else if !world.get::<Weapon>(entity).is_some_and(|weapon| weapon.is_ready(world.tick())) {
        Err(Refusal::Reloading)
    } else {
        Treasury::covers(world, seat, cost(gun)).map(|()| gun)
    }
}

pub fn order(step: &Step, seat: Seat, entity: Entity, aim: Aim) -> Result<(), Refusal> {
    let gun = can_fire(step, seat, entity)?;
    economy::pay(step, seat, cost(gun))?;
    let (mut weapon, aim) =
        (step.get_mut::<Weapon>(entity).ok_or(Refusal::Nonsense)?, aim.within(gun));
    *weapon = Weapon {
        aim,
        ordered: Some(aim),
        rounds: gun.rounds_each_burst,
        guarding: false,
        ..*weapon
    };
    Ok(())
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
        weapon.aim = Aim { angle: (lead - pivot).to_angle(), power: 1.0 }.within(gun);
        if weapon.is_ready(step.tick()) && economy::pay(step, seat, cost(gun)).is_ok() {
            (weapon.rounds, weapon.guarding) = (gun.rounds_each_burst, true);
        }
    }
}

/// Where to aim in order to meet the nearest shell that can be shot down.
fn nearest_threat(world: &World, team: u16, gun: &Gun, pivot: Vec2) -> Option<Vec2> {
    let (data, mut shots) = (world.data::<Data>(), world.query::<&Shot>());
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
    let (data, now) = (step.data::<Data>(), step.tick());
    for (entity, weapon, device, condition) in
        &mut step.query::<(Entity, &mut Weapon, &Device, &Condition)>()
    {
        let gun = data
            .device(device.kind)
            .gun
            .as_ref()
            .filter(|_| weapon.rounds > 0 && now >= weapon.ready_at);
        let (Some(gun), Some(seat), Some(pose)) = (gun, condition.owner, device.pose(step)) else {
            continue;
        };
        weapon.rounds -= 1;
        weapon.fired_at = now;
        weapon.ready_at =
            now + ticks(if weapon.rounds > 0 { gun.round_period } else { gun.reload_time }).into();

        let aim =
            Aim { angle: weapon.aim.angle + gun.fire_std_dev * step.rng().normal(), ..weapon.aim };
        let flight = Flight::leaving(gun, pose.above(gun.barrel.height), aim);
        step.spawn((Shot::new(step, gun.shot, data.team(seat), flight),));
        device.push(step, aim.direction() * -gun.recoil);
        step.cue(Cue::new(&gun.fire_effect, flight.at).source(entity).direction(aim.direction()));
        step.resource_mut::<Stats>().shots_fired += 1;
    }
}
