//! Choosing the way to fly, by the cost of each.

use super::formation::Member;
use super::perception::Sighting;
use crate::rules::FIELD;
use tickwright::{Vec2, math};

/// Ticks that it looks ahead.
const HORIZON: u32 = 48;
/// Ticks between the moments at which it looks for danger.
const SAMPLE_TICKS: u32 = 3;
/// For how many ticks a plan may hold its direction.
const PLAN_LENGTHS: [u32; 3] = [5, 16, HORIZON];
/// A plan's progress and crowding are judged after this many ticks.
const JUDGED_AT: u32 = 14;

const SHIP_HALF_SIZE: Vec2 = Vec2::new(22.0, 10.0);
/// How far inside the field it expects to stay.
const FIELD_MARGIN: f32 = 30.0;
/// It starts to mind a threat that would pass this close.
const SAFE_GAP: f32 = 26.0;
/// A deeper overlap with a threat counts as no worse than this.
const WORST_GAP: f32 = -10.0;
/// Half the box that it keeps clear around a friend, when it safely can.
const FRIEND_CLEARANCE: Vec2 = Vec2::new(95.0, 50.0);

// Costs. Being one pixel above or below the goal costs 1.
const DISTANCE_COST: Vec2 = Vec2::new(0.5, 1.0);
const DANGER_COST: f32 = 40_000.0;
const CROWDING_COST: f32 = 70.0;
const TURNING_COST: f32 = 4.0;
/// In company it moves only to gain this much, or ships would jostle without end.
const MOVING_COST: f32 = 14.0;

pub struct Steering<'a> {
    pub at: Vec2,
    /// Pixels a tick.
    pub speed: f32,
    pub goal: Vec2,
    pub last_push: Vec2,
    pub friends: &'a [Member],
}

/// To push one way for some ticks, and then to stay still.
#[derive(Clone, Copy)]
struct Plan {
    push: Vec2,
    ticks: u32,
}

impl Steering<'_> {
    /// Tries each direction, for a short way and for a long one. Of equals, the first wins.
    pub fn choose_push(&self, sightings: &[Sighting]) -> Vec2 {
        let threats: Vec<_> = sightings.iter().filter(|other| self.is_threat(other)).collect();
        let mut best_push = Vec2::ZERO;
        let mut least_cost = f32::INFINITY;
        for x in [-1.0, 0.0, 1.0] {
            for y in [-1.0, 0.0, 1.0] {
                for ticks in PLAN_LENGTHS {
                    let plan = Plan { push: Vec2::new(x, y), ticks };
                    let cost = self.cost(plan, &threats);
                    if cost < least_cost {
                        least_cost = cost;
                        best_push = plan.push;
                    }
                }
            }
        }
        best_push
    }

    /// Whether it could come near within the horizon.
    fn is_threat(&self, sighting: &Sighting) -> bool {
        let closing_speed = sighting.velocity.abs() + self.speed;
        let reach = sighting.half_size + closing_speed * HORIZON as f32 + 2.0 * SAFE_GAP;
        let gap = (sighting.at - self.at).abs();
        sighting.is_hostile && gap.x < reach.x && gap.y < reach.y
    }

    fn cost(&self, plan: Plan, threats: &[&Sighting]) -> f32 {
        let mut cost = 0.0;
        for sample in 1..=HORIZON / SAMPLE_TICKS {
            cost += self.danger(plan, sample * SAMPLE_TICKS, threats);
        }

        let place = self.place_after(plan, JUDGED_AT);
        for friend in self.friends {
            let apart = ((place - friend.at).abs() / FRIEND_CLEARANCE).max_element();
            cost += CROWDING_COST * math::max(0.0, 1.0 - apart);
        }
        cost += ((place - self.goal).abs() * DISTANCE_COST).length();

        if plan.push != self.last_push {
            cost += TURNING_COST;
        }
        if !self.friends.is_empty() && plan.push != Vec2::ZERO {
            cost += MOVING_COST;
        }
        cost
    }

    /// The cost of the nearest threat after `ticks`. What is sooner costs more.
    fn danger(&self, plan: Plan, ticks: u32, threats: &[&Sighting]) -> f32 {
        let place = self.place_after(plan, ticks);
        let mut least_gap = SAFE_GAP;
        for threat in threats {
            let threat_at = threat.at + threat.velocity * ticks as f32;
            let gap = (threat_at - place).abs() - threat.half_size - SHIP_HALF_SIZE;
            least_gap = math::min(least_gap, gap.max_element());
        }
        let closeness = 1.0 - math::max(WORST_GAP, least_gap) / SAFE_GAP;
        closeness * closeness * closeness * DANGER_COST / (ticks + 6) as f32
    }

    fn place_after(&self, plan: Plan, ticks: u32) -> Vec2 {
        let moved = plan.push.normalize_or_zero() * self.speed * ticks.min(plan.ticks) as f32;
        (self.at + moved).clamp(Vec2::splat(FIELD_MARGIN), FIELD - FIELD_MARGIN)
    }
}
