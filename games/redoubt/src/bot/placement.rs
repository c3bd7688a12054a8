//! Finding the best place for a device in the fort as it stands.

use super::role::Role;
use super::situation::OwnBeam;
use super::{Scored, Situation, best_scored, is_feasible, targeting};
use crate::data::{DeviceId, DeviceKind};
use crate::rules::{DevicePlan, Pose, Refusal};
use tickwright::{Rng, Vec2};

/// The most floors that are considered in one decision.
const MAX_FLOORS: usize = 48;
/// How far a device looks for a roof above it, and an anti-air weapon for a wall before it.
const LOOK_DISTANCE: f32 = 400.0;

// A site's score is in world units: mostly its height, and its distance towards the enemy.
/// For each of its own beams that a weapon would have to open up.
const BLOCKER_PENALTY: f32 = 90.0;
const ROOFED_TURBINE_PENALTY: f32 = 400.0;
const ENCLOSED_TURBINE_PENALTY: f32 = 2000.0;
/// For a device that needs no open sky, and is under a roof.
const COVER_BONUS: f32 = 300.0;
/// Up to this much is added at random, so that forts differ.
const SCORE_NOISE: f32 = 80.0;

pub struct Site {
    pub at: Vec2,
    /// Otherwise it has to be saved up for, or its floor is still being built.
    pub is_buildable_now: bool,
}

pub fn best_site(situation: &Situation, id: DeviceId, rng: &mut Rng) -> Option<Site> {
    let kind = situation.data.device(id);
    let mut sites = Vec::new();
    for at in candidate_points(situation, kind, rng) {
        let plan = DevicePlan::new(situation.world, situation.seat, id, at);
        let is_usable = is_feasible(plan.verdict) || plan.verdict == Err(Refusal::Unfinished);
        if is_usable
            && let Some(mount) = plan.mount
            && let Some(pose) = mount.pose(situation.world)
            && let Some(score) = score_site(situation, kind, at, pose, rng)
        {
            let score = score + rng.range(0.0..SCORE_NOISE);
            sites.push(Scored {
                score,
                option: Site { at, is_buildable_now: plan.verdict.is_ok() },
            });
        }
    }
    best_scored(sites)
}

fn candidate_points(situation: &Situation, kind: &DeviceKind, rng: &mut Rng) -> Vec<Vec2> {
    if kind.build_on_ground_only {
        return situation.own_ore();
    }
    let floors = situation.sample_beams(rng, MAX_FLOORS, OwnBeam::is_floor);
    floors.iter().map(|floor| floor.centre() - Vec2::Y * DevicePlan::POINTER_HEIGHT).collect()
}

/// How good a place `at` is for `kind`, or `None` if it would be useless there.
fn score_site(
    situation: &Situation,
    kind: &DeviceKind,
    at: Vec2,
    pose: Pose,
    rng: &mut Rng,
) -> Option<f32> {
    let role = Role::of(situation.data, kind);
    let forward = situation.distance_forward(at);
    let height = -at.y;

    // A weapon that attacks needs a line of fire. For all else, what matters is the roof.
    let mut blockers = 0;
    let mut is_roofed = false;
    if let Some(gun) = &kind.gun
        && role != Role::AntiAir
    {
        let solution =
            targeting::find_solution(situation, gun, pose, situation.enemy_reactor, rng)?;
        blockers = solution.blockers.len();
    } else {
        is_roofed = situation.is_beam_between(pose.above(60.0), pose.above(LOOK_DISTANCE));
    }

    let score = match role {
        // The front of a fort that hangs is the only place for its guns.
        Role::Energy if situation.is_hanging() && forward > 0.0 => return None,
        Role::Energy if is_roofed => height - forward - roofed_turbine_penalty(situation, pose)?,
        Role::Energy => height - forward,
        Role::AntiAir if is_roofed && is_walled_in_front(situation, at) => return None,
        Role::AntiAir => height + 0.3 * forward,
        Role::Artillery => -0.5 * height - 0.5 * forward,
        Role::Siege | Role::Sniper => 0.2 * height,
        Role::Metal | Role::Other if is_roofed => -forward + COVER_BONUS,
        Role::Metal | Role::Other => -forward,
    };
    Some(score - BLOCKER_PENALTY * blockers as f32)
}

/// `None` if it is better to grow the fort than to put a turbine there.
fn roofed_turbine_penalty(situation: &Situation, pose: Pose) -> Option<f32> {
    let at = pose.above(90.0);
    let has_wall = |side: f32| {
        situation.is_beam_between(at + Vec2::X * (70.0 * side), at + Vec2::X * (250.0 * side))
    };
    let is_enclosed = has_wall(-1.0) && has_wall(1.0);

    if !is_enclosed {
        Some(ROOFED_TURBINE_PENALTY)
    } else if situation.is_hanging() {
        // Growing gives no open roof to a fort that hangs, so a little wind has to do.
        Some(ENCLOSED_TURBINE_PENALTY)
    } else {
        None
    }
}

fn is_walled_in_front(situation: &Situation, at: Vec2) -> bool {
    let towards_enemy = (situation.enemy_reactor - at).normalize_or_zero();
    situation.is_beam_between(at, at + towards_enemy * LOOK_DISTANCE)
}
