//! The players' ships.

use super::guns::salvo;
use super::{FIELD, Place, Pod, Station, Step};
use crate::data::parts::{Hull, Pickup};
use crate::data::{Data, ship_blueprint};
use serde::{Deserialize, Serialize};
use tickwright::data::Blueprint;
use tickwright::{Cue, Entity, Seat, TICK_SECONDS, Tick, Vec2, World, math};

/// How far inside the field a ship stays.
const MARGIN: Vec2 = Vec2::new(34.0, 20.0);
/// A stick is read in this many steps each way. Finer ones would only be more to send.
const STICK_STEPS: f32 = 4.0;

/// What a player holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stick {
    pub push: [i8; 2],
    pub fire: bool,
    pub pod: bool,
}

impl Stick {
    pub fn new(push: Vec2, fire: bool, pod: bool) -> Self {
        Self { push: push.to_array().map(|axis| (axis * STICK_STEPS).round() as i8), fire, pod }
    }

    /// No longer than 1, whatever was sent.
    pub fn direction(self) -> Vec2 {
        (Vec2::from(self.push.map(f32::from)) / STICK_STEPS).clamp_length_max(1.0)
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Ship {
    pub seat: Seat,
    /// Ticks for which fire has been held, up to a full charge.
    pub charge: f32,
    /// Ticks for which nothing can hurt it.
    pub safe: f32,
    /// The pick-up whose weapon its pod fires.
    pub weapon: Option<Blueprint>,
    pub missiles: bool,
    pub boosts: u8,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Trigger {
    /// When the gun, the pod's weapon and the missiles may next fire.
    loaded_at: [Tick; 3],
    pub pod_was_held: bool,
}

pub fn hull(world: &World, seat: Seat) -> &Hull {
    world.data::<Data>().blueprints.get(ship_blueprint(seat)).expect("the data was checked")
}

/// A seat's ship and where it is, while it flies.
pub fn ship_of(world: &World, seat: Seat) -> Option<(Entity, Vec2)> {
    let mut ships = world.query::<(Entity, &Ship, &Place)>();
    ships.iter().find(|(_, ship, _)| ship.seat == seat).map(|(entity, _, place)| (entity, place.at))
}

impl Ship {
    pub fn speed(&self, world: &World) -> f32 {
        let hull = hull(world, self.seat);
        hull.speed.0 + hull.boost.0 * f32::from(self.boosts)
    }

    /// From 0 to 3. Each whole number is a level of lance.
    pub fn level(&self, world: &World) -> f32 {
        (self.charge / hull(world, self.seat).charge.ticks().max(1) as f32).clamp(0.0, 3.0)
    }
}

pub fn steer(step: &Step) {
    for (ship, place) in &mut step.query::<(&mut Ship, &mut Place)>() {
        let moved = step.input(ship.seat).direction() * ship.speed(step) * TICK_SECONDS;
        place.at = (place.at + moved).clamp(MARGIN, FIELD - MARGIN);
        ship.safe = math::max(0.0, ship.safe - 1.0);
    }
}

/// A press fires the gun and the pod's weapon. Letting go after a charge fires a lance.
pub fn shoot(step: &Step) {
    for (entity, ship, trigger, place) in
        &mut step.query::<(Entity, &mut Ship, &mut Trigger, &Place)>()
    {
        let hull = hull(step, ship.seat);
        let level = ship.level(step) as usize;
        let seat = ship.seat;
        let cue = |name: &str| step.cue(Cue::new(name, place.at).source(entity));
        if !step.input(seat).fire {
            if level > 0 {
                salvo(step, &hull.lances[level - 1], place.at, 0.0, Some((seat, true)));
                cue(["lance_1", "lance_2", "lance_3"][level - 1]);
            }
            ship.charge = 0.0;
            continue;
        }
        if ship.charge == 0.0 {
            let weapon = ship
                .weapon
                .and_then(|it| step.data::<Data>().blueprints.get::<Pickup>(it)?.weapon.as_ref());
            let mut pods = step.query::<(&Pod, &Place)>();
            let pod = pods.iter().find(|(pod, _)| pod.seat == seat);
            let from_pod = pod.map(|(pod, place)| {
                let angle = if pod.station == Station::Tail { std::f32::consts::PI } else { 0.0 };
                (weapon.unwrap_or(&hull.gun), place.at, angle)
            });
            // A bare pod at the nose would only repeat the ship's own shot.
            let from_pod = from_pod.filter(|_| {
                weapon.is_some() || pod.is_some_and(|(pod, _)| pod.station != Station::Nose)
            });
            for (loaded_at, (gun, at, angle)) in trigger
                .loaded_at
                .iter_mut()
                .zip([(&hull.gun, place.at, 0.0)].into_iter().chain(from_pod))
            {
                if step.tick() >= *loaded_at {
                    *loaded_at = step.tick() + gun.every.ticks();
                    salvo(step, gun, at, angle, Some((seat, true)));
                }
            }
            cue("shot");
        }
        ship.charge += f32::from(level < 3);
        if ship.level(step) as usize > level {
            cue("charged");
        }
    }
}

/// Missiles chase what a client cannot foresee, so they are not predicted.
pub fn launch_missiles(step: &Step) {
    for (entity, ship, trigger, place) in &mut step.query::<(Entity, &Ship, &mut Trigger, &Place)>()
    {
        if ship.missiles && ship.charge > 0.0 && step.tick() >= trigger.loaded_at[2] {
            let gun = &hull(step, ship.seat).missiles;
            trigger.loaded_at[2] = step.tick() + gun.every.ticks();
            salvo(step, gun, place.at, 0.0, Some((ship.seat, false)));
            step.cue(Cue::new("missile", place.at).source(entity));
        }
    }
}
