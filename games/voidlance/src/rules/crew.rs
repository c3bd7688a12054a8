//! Lives, scores, and coming back.

use super::ships::Trigger;
use super::{Act, FIELD, Place, Progress, Ship, Step, hits, hull, ship_of, spawn, stages};
use crate::data::ship_blueprint;
use serde::{Deserialize, Serialize};
use tickwright::{Cue, Entity, Seat, Tick, Vec2};

/// Ticks from a loss to the return, and for which a ship that has returned is safe.
const WAIT: u64 = 150;
const SAFETY: f32 = 150.0;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Pilot {
    /// Counting the ship that is flying.
    pub lives: u8,
    pub score: u32,
    pub back_at: Tick,
    /// What carriers have left for them since their pod.
    pub drops: u8,
}

/// By seat.
#[derive(Default, Serialize, Deserialize)]
pub struct Crew(pub Vec<Pilot>);

impl Clone for Crew {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, other: &Self) {
        self.0.clone_from(&other.0);
    }
}

impl Crew {
    /// Whether nobody has a ship left.
    pub fn is_out(&self) -> bool {
        self.0.iter().all(|pilot| pilot.lives == 0)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Stats {
    pub kills: u64,
    pub deaths: u64,
    pub stages_cleared: u64,
}

pub fn muster(step: &Step) {
    let pilot = |seat| Pilot { lives: hull(step, seat).lives, ..Pilot::default() };
    step.resource_mut::<Crew>().0 = step.seats().map(pilot).collect();
    return_to_flight(step);
}

pub fn award(step: &Step, seat: Seat, points: u32) {
    if let Some(pilot) = step.resource_mut::<Crew>().0.get_mut(seat.index()) {
        pilot.score = pilot.score.saturating_add(points);
    }
}

pub fn lose_ship(step: &Step, ship: Entity, seat: Seat) {
    step.get::<Place>(ship).into_iter().for_each(|place| step.cue(Cue::new("ship_lost", place.at)));
    if let Some(pilot) = step.resource_mut::<Crew>().0.get_mut(seat.index()) {
        *pilot = Pilot {
            lives: pilot.lives.saturating_sub(1),
            back_at: step.tick() + WAIT,
            drops: 0,
            ..*pilot
        };
    }
    step.resource_mut::<Stats>().deaths += 1;
    hits::end(step, ship);
}

/// Launches each pilot whose time has come, unless everyone is down.
pub fn return_to_flight(step: &Step) {
    let crew = step.resource::<Crew>();
    let is_down = step.resource::<Progress>().act == Act::Down;
    for (seat, pilot) in step.seats().zip(&crew.0).filter(|_| !is_down) {
        if pilot.lives > 0 && step.tick() >= pilot.back_at && ship_of(step, seat).is_none() {
            let lane = f32::from(seat.0) - (crew.0.len() - 1) as f32 / 2.0;
            let blueprint = ship_blueprint(seat);
            let at = Vec2::new(180.0, FIELD.y / 2.0 + 70.0 * lane);
            if let Some(entity) = spawn(step, blueprint, at, None, Some(seat)) {
                step.insert(entity, Ship { seat, safe: SAFETY, ..Ship::default() });
                step.insert(entity, Trigger::default());
            }
        }
    }
}

/// When nobody is left flying, everyone goes back to the checkpoint, or the game is over.
pub fn judge(step: &Step) {
    let Progress { act, since, .. } = *step.resource::<Progress>();
    match act {
        Act::Flight | Act::Boss if step.query::<&Ship>().iter().next().is_none() => {
            stages::enter(step, Act::Down)
        }
        Act::Down if step.tick() < since + WAIT => {}
        Act::Down if step.resource::<Crew>().is_out() => step.finish(None),
        Act::Down => stages::restart(step),
        _ => {}
    }
}
