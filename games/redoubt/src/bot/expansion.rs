//! Growing the fort by a box that gives a new floor: on top, along the ground, or under a fort
//! that hangs.

use super::role::Role;
use super::situation::OwnBeam;
use super::{Scored, Situation, best_scored, is_feasible};
use crate::data::{Area, DeviceId};
use crate::rules::{Anchor, BeamPlan, Command};
use tickwright::{Rng, Vec2, math};

/// The side of a box.
const BAY: f32 = 100.0;
/// The most beams that are considered in one decision.
const MAX_BEAMS_CONSIDERED: usize = 48;
/// A fort with more beams than these, and these for each device, has room to spare. It is then
/// not room that a wanted device lacks.
const BASE_BEAM_BUDGET: usize = 30;
const BEAM_BUDGET_PER_DEVICE: usize = 9;
/// A fort is grown no taller than this many times its width on the ground.
const MAX_SLENDERNESS: f32 = 1.25;
/// A joint this close across to a box's far side can carry it.
const SUPPORT_TOLERANCE: f32 = 30.0;
/// Up to this much is added to a box's score at random, so that forts differ.
const SCORE_NOISE: f32 = 200.0;

pub enum Expansion {
    Build(Command),
    /// The best box cannot be paid for yet.
    SaveUp,
    /// There is nowhere to grow, or no need.
    Impossible,
}

/// Chooses a box that makes room for a device of the `wanted` kind.
pub fn plan(situation: &Situation, wanted: DeviceId, rng: &mut Rng) -> Expansion {
    let Some(material) = situation.find_material(|material| material.supports_devices) else {
        return Expansion::Impossible;
    };
    let Some(footprint) = Area::around(situation.foundations()) else {
        return Expansion::Impossible;
    };
    let beam_budget = BASE_BEAM_BUDGET + BEAM_BUDGET_PER_DEVICE * situation.own_devices.len();
    if situation.beams.len() > beam_budget {
        return Expansion::Impossible;
    }

    // Low boxes are preferred, but less so for a turbine.
    let is_for_turbine = Role::of(situation.data, situation.data.device(wanted)) == Role::Energy;
    let height_penalty = if is_for_turbine { 0.1 } else { 0.3 };

    let mut boxes = Vec::new();
    let is_square = |beam: &OwnBeam| beam.is_floor() || beam.is_wall();
    for beam in situation.sample_beams(rng, MAX_BEAMS_CONSIDERED, is_square) {
        let from = beam.centre();
        let anchor = Anchor::Beam { link: beam.link, from };
        let directions =
            if beam.is_floor() { [Vec2::NEG_Y, Vec2::Y] } else { [Vec2::X, Vec2::NEG_X] };
        for direction in directions {
            let to = from + direction * BAY;
            let plan = BeamPlan::new(situation.world, situation.seat, material, anchor, to);
            let is_useful = is_feasible(plan.verdict)
                && plan.ends().any(|end| end.node.is_none())
                && is_supported(&plan, beam, to, footprint)
                && !encloses_tall_device(situation, from.midpoint(to));
            if !is_useful {
                continue;
            }

            let score = rng.range(0.0..SCORE_NOISE) - height_penalty * height_of(to, footprint);
            let option = match plan.verdict {
                Ok(()) => Expansion::Build(Command::Grow { material, from, to }),
                Err(_) => Expansion::SaveUp,
            };
            boxes.push(Scored { score, option });
        }
    }
    best_scored(boxes).unwrap_or(Expansion::Impossible)
}

/// How far `point` is above the lowest foundation, or below it.
fn height_of(point: Vec2, footprint: Area) -> f32 {
    (footprint.max.y - point.y).abs()
}

/// Whether the box that grows from `beam` to `to` is held up, and does not just hang off the fort.
fn is_supported(plan: &BeamPlan, beam: &OwnBeam, to: Vec2, footprint: Area) -> bool {
    let has_new_foundation = plan.ends().any(|end| end.node.is_none() && end.on_ground);
    if has_new_foundation {
        return true;
    }

    if beam.is_floor() {
        let max_height = math::max(2.0 * BAY, MAX_SLENDERNESS * footprint.size().x);
        let is_over_footprint = (footprint.min.x..=footprint.max.x).contains(&to.x);
        is_over_footprint && height_of(to, footprint) <= max_height
    } else {
        // A wall may be extended over what has been built beside it.
        plan.ends().any(|end| end.node.is_some() && (end.at.x - to.x).abs() < SUPPORT_TOLERANCE)
    }
}

/// Whether a box with this centre would be built around a device that is taller than it.
fn encloses_tall_device(situation: &Situation, centre: Vec2) -> bool {
    let mut tall = situation.own_devices.iter().filter(|seen| seen.kind.selection_height > BAY);
    tall.any(|seen| seen.centre.distance(centre) < 0.7 * BAY)
}
