//! The players' ships.

use super::guns::{Shooter, salvo};
use super::{FIELD, Place, Pod, Station, Step};
use crate::data::components::{Gun, Hull, Pickup};
use crate::data::{blueprints, ship_blueprint};
use serde::{Deserialize, Serialize};
use std::f32::consts::PI;
use tickwright::data::Blueprint;
use tickwright::{Cue, Entity, Seat, TICK_SECONDS, Tick, Vec2, World, math};

/// How far inside the field a ship stays.
const MARGIN: Vec2 = Vec2::new(34.0, 20.0);
/// A stick is read in this many steps each way. Finer ones would only be more to send.
const STICK_STEPS: f32 = 4.0;
/// The angles at which ships and pods fire.
const FORWARDS: f32 = 0.0;
const BACKWARDS: f32 = PI;
/// For each level of charge.
const LANCE_CUES: [&str; 3] = ["lance_1", "lance_2", "lance_3"];

/// What a player holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stick {
    /// Along x and y, in steps.
    pub push: [i8; 2],
    pub fire: bool,
    pub pod: bool,
}

impl Stick {
    /// With no button held. A full push is 1 along an axis.
    pub fn pushed(direction: Vec2) -> Self {
        let steps = (direction * STICK_STEPS).round();
        Self { push: [steps.x as i8, steps.y as i8], fire: false, pod: false }
    }

    /// No longer than 1, whatever was sent.
    pub fn direction(self) -> Vec2 {
        let [x, y] = self.push;
        (Vec2::new(x.into(), y.into()) / STICK_STEPS).clamp_length_max(1.0)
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
    /// How many speed pick-ups it has.
    pub boosts: u8,
}

impl Ship {
    pub const FULL_LEVEL: f32 = 3.0;

    /// Pixels a second.
    pub fn speed(&self, world: &World) -> f32 {
        let hull = hull(world, self.seat);
        hull.speed.0 + hull.boost.0 * f32::from(self.boosts)
    }

    /// Its charge, from 0 to [`Self::FULL_LEVEL`]. Each whole number is a level of lance.
    pub fn level(&self, world: &World) -> f32 {
        let ticks_per_level = hull(world, self.seat).charge.ticks().max(1);
        (self.charge / ticks_per_level as f32).clamp(0.0, Self::FULL_LEVEL)
    }
}

/// The state of a ship's weapons, which only its own player needs.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Trigger {
    /// When each [`Weapon`] may next fire.
    loaded_at: [Tick; 3],
    pub pod_was_held: bool,
}

#[derive(Clone, Copy)]
enum Weapon {
    Gun,
    Pod,
    Missiles,
}

impl Trigger {
    /// Says whether `weapon` is loaded. If so, it is about to fire, and starts to reload.
    fn pull(&mut self, weapon: Weapon, gun: &Gun, now: Tick) -> bool {
        let loaded_at = &mut self.loaded_at[weapon as usize];
        if now < *loaded_at {
            return false;
        }
        *loaded_at = now + gun.every.ticks();
        true
    }
}

/// A copy of a ship, with its entity and its place.
#[derive(Clone, Copy)]
pub struct FlyingShip {
    pub entity: Entity,
    pub ship: Ship,
    pub at: Vec2,
}

/// A seat's ship, while it flies.
pub fn ship_of(world: &World, seat: Seat) -> Option<FlyingShip> {
    for (entity, &ship, place) in &mut world.query::<(Entity, &Ship, &Place)>() {
        if ship.seat == seat {
            return Some(FlyingShip { entity, ship, at: place.at });
        }
    }
    None
}

pub fn hull(world: &World, seat: Seat) -> &Hull {
    blueprints(world).get(ship_blueprint(seat)).expect("the data was checked")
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
    let mut ships = step.query::<(Entity, &mut Ship, &mut Trigger, &Place)>();
    for (entity, ship, trigger, place) in &mut ships {
        let cue = |name: &str| step.cue(Cue::new(name, place.at).source(entity));
        let level = ship.level(step) as usize;

        if !step.input(ship.seat).fire {
            if level > 0 {
                let lance = &hull(step, ship.seat).lances[level - 1];
                salvo(step, lance, place.at, FORWARDS, Shooter::Predicted(ship.seat));
                cue(LANCE_CUES[level - 1]);
            }
            ship.charge = 0.0;
            continue;
        }

        let is_new_press = ship.charge == 0.0;
        if is_new_press {
            fire_gun(step, ship, trigger, place.at);
            fire_from_pod(step, ship, trigger);
            cue("shot");
        }
        if ship.level(step) < Ship::FULL_LEVEL {
            ship.charge += 1.0;
        }
        if ship.level(step) as usize > level {
            cue("charged");
        }
    }
}

fn fire_gun(step: &Step, ship: &Ship, trigger: &mut Trigger, at: Vec2) {
    let gun = &hull(step, ship.seat).gun;
    if trigger.pull(Weapon::Gun, gun, step.tick()) {
        salvo(step, gun, at, FORWARDS, Shooter::Predicted(ship.seat));
    }
}

fn fire_from_pod(step: &Step, ship: &Ship, trigger: &mut Trigger) {
    let mut pods = step.query::<(&Pod, &Place)>();
    let Some((pod, place)) = pods.iter().find(|(pod, _)| pod.seat == ship.seat) else { return };
    let gun = match picked_up_weapon(step, ship) {
        Some(gun) => gun,
        // A bare pod at the nose would only repeat the ship's own shot.
        None if pod.station == Station::Nose => return,
        None => &hull(step, ship.seat).gun,
    };
    if trigger.pull(Weapon::Pod, gun, step.tick()) {
        let angle = if pod.station == Station::Tail { BACKWARDS } else { FORWARDS };
        salvo(step, gun, place.at, angle, Shooter::Predicted(ship.seat));
    }
}

fn picked_up_weapon<'w>(world: &'w World, ship: &Ship) -> Option<&'w Gun> {
    let pickup = blueprints(world).get::<Pickup>(ship.weapon?)?;
    pickup.weapon.as_ref()
}

/// Missiles chase what a client cannot foresee, so they are not predicted.
pub fn launch_missiles(step: &Step) {
    let mut ships = step.query::<(Entity, &Ship, &mut Trigger, &Place)>();
    for (entity, ship, trigger, place) in &mut ships {
        if ship.missiles && ship.charge > 0.0 {
            let gun = &hull(step, ship.seat).missiles;
            if trigger.pull(Weapon::Missiles, gun, step.tick()) {
                salvo(step, gun, place.at, FORWARDS, Shooter::Unpredicted(ship.seat));
                step.cue(Cue::new("missile", place.at).source(entity));
            }
        }
    }
}
