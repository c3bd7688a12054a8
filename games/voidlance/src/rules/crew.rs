//! Lives, scores, and respawning.

use super::ships::Trigger;
use super::spawning::{place_of, spawn_for_seat};
use super::{Act, FIELD, Progress, Ship, Step, hits, hull, ship_of, stages};
use crate::data::ship_blueprint;
use serde::{Deserialize, Serialize};
use tickwright::{Cue, Entity, Seat, Tick, Vec2};

/// Ticks from the loss of a ship to the next one.
const RESPAWN_TICKS: u64 = 150;
/// Ticks for which a new ship is safe.
const SAFE_TICKS: f32 = 150.0;
/// Ships start this far from the left, one above another.
const START_X: f32 = 180.0;
const LANE_HEIGHT: f32 = 70.0;

/// What a seat keeps from one ship to the next.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Pilot {
    /// Counting the ship that is flying.
    pub lives: u8,
    pub score: u32,
    /// When the next ship may come.
    pub back_at: Tick,
    /// How many pick-ups carriers have left for this pilot since the pod.
    pub drops: u8,
}

/// Each seat's pilot.
#[derive(Default, Serialize, Deserialize)]
pub struct Crew(Vec<Pilot>);

/// A derived `clone_from` would allocate in every tick.
impl Clone for Crew {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, other: &Self) {
        self.0.clone_from(&other.0);
    }
}

impl Crew {
    pub fn pilots(&self) -> &[Pilot] {
        &self.0
    }

    pub fn pilot(&self, seat: Seat) -> Option<Pilot> {
        self.0.get(seat.index()).copied()
    }

    pub fn pilot_mut(&mut self, seat: Seat) -> Option<&mut Pilot> {
        self.0.get_mut(seat.index())
    }

    /// How many places `seat` is from the middle of the crew: negative in the first half.
    pub fn offset_from_middle(&self, seat: Seat) -> f32 {
        f32::from(seat.0) - (self.0.len() - 1) as f32 / 2.0
    }

    /// Whether nobody has a ship left.
    pub fn is_out(&self) -> bool {
        self.0.iter().all(|pilot| pilot.lives == 0)
    }

    pub fn grant_life(&mut self) {
        for pilot in &mut self.0 {
            pilot.lives = pilot.lives.saturating_add(1);
        }
    }
}

/// Shown on the results screen.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Stats {
    pub kills: u64,
    pub deaths: u64,
    pub stages_cleared: u64,
}

pub fn set_up(step: &Step) {
    let new_pilot = |seat| Pilot { lives: hull(step, seat).lives, ..Pilot::default() };
    *step.resource_mut() = Crew(step.seats().map(new_pilot).collect());
    return_to_flight(step);
}

pub fn award(step: &Step, seat: Seat, points: u32) {
    if let Some(pilot) = step.resource_mut::<Crew>().pilot_mut(seat) {
        pilot.score = pilot.score.saturating_add(points);
    }
}

pub fn lose_ship(step: &Step, ship: Entity, seat: Seat) {
    if let Some(at) = place_of(step, ship) {
        step.cue(Cue::new("ship_lost", at));
    }
    if let Some(pilot) = step.resource_mut::<Crew>().pilot_mut(seat) {
        pilot.lives = pilot.lives.saturating_sub(1);
        pilot.back_at = step.tick() + RESPAWN_TICKS;
        pilot.drops = 0;
    }
    step.resource_mut::<Stats>().deaths += 1;
    hits::remove_from_play(step, ship);
}

/// Launches each pilot whose time has come, unless everyone is down.
pub fn return_to_flight(step: &Step) {
    if step.resource::<Progress>().act == Act::Down {
        return;
    }
    let crew = step.resource::<Crew>();
    for (seat, pilot) in step.seats().zip(crew.pilots()) {
        if pilot.lives > 0 && step.tick() >= pilot.back_at && ship_of(step, seat).is_none() {
            let y = FIELD.y / 2.0 + LANE_HEIGHT * crew.offset_from_middle(seat);
            let entity = spawn_for_seat(step, seat, ship_blueprint(seat), Vec2::new(START_X, y));
            step.insert(entity, Ship { seat, safe: SAFE_TICKS, ..Ship::default() });
            step.insert(entity, Trigger::default());
        }
    }
}

/// When nobody is left flying, everyone goes back to the checkpoint, or the game is over.
pub fn check_defeat(step: &Step) {
    let progress = *step.resource::<Progress>();
    match progress.act {
        Act::Flight | Act::Boss => {
            let is_anyone_flying = step.query::<&Ship>().iter().next().is_some();
            if !is_anyone_flying {
                stages::enter(step, Act::Down);
            }
        }
        Act::Down if step.tick() >= progress.since + RESPAWN_TICKS => {
            if step.resource::<Crew>().is_out() {
                step.finish(None);
            } else {
                stages::restart(step);
            }
        }
        Act::Down | Act::Cleared => {}
    }
}
