//! Finding a place for a device, or growing the fort until there is one.

use super::shopping::Role;
use super::{Survey, gunner, is_floor, is_wall};
use crate::data::DeviceId;
use crate::rules::{Anchor, Command, Framing, Refusal, Siting};
use tickwright::{Rng, Vec2, math};

const BAY: f32 = 100.0;
/// The most beams that are considered in one decision.
const CANDIDATES: usize = 48;
/// A fort is grown no taller than this many times its width on the ground.
const SLENDERNESS: f32 = 1.25;

/// The next step towards having a `kind`; `None` while it is saving up or waiting.
pub fn pursue(survey: &Survey, kind: DeviceId, rng: &mut Rng) -> Option<Command> {
    match best_site(survey, kind, rng) {
        Some((at, verdict)) => verdict.ok().map(|()| Command::Place { kind, at }),
        None if survey.beams.iter().all(|(_, _, condition)| condition.is_finished()) => {
            grow(survey, kind, rng)
        }
        None => None,
    }
}

fn best_site(survey: &Survey, id: DeviceId, rng: &mut Rng) -> Option<(Vec2, Result<(), Refusal>)> {
    let kind = survey.data.device(id);
    let points: Vec<Vec2> = match kind.build_on_ground_only {
        true => survey.data.map().ore.clone(),
        false => survey
            .some_beams(rng, CANDIDATES, is_floor)
            .into_iter()
            .map(|(_, _, [a, b])| a.midpoint(b) - Vec2::Y * 15.0)
            .collect(),
    };
    let mut sites = Vec::new();
    for at in points {
        let Siting { mount, verdict, .. } = Siting::plan(survey.world, survey.seat, id, at);
        let usable = matches!(
            verdict,
            Ok(()) | Err(Refusal::NoMetal | Refusal::NoEnergy | Refusal::Unfinished)
        );
        let Some(pose) = mount.filter(|_| usable).and_then(|mount| mount.pose(survey.world)) else {
            continue;
        };
        let (role, forward, height) = (Role::of(kind), survey.forwardness(at), -at.y);
        let attacks = kind.gun.as_ref().filter(|_| role != Role::AntiAir);
        if attacks.is_none_or(|gun| gunner::aim_at(survey, gun, pose, survey.goal, rng).is_some()) {
            let merit = match role {
                Role::Energy => 2.0 * height - forward,
                Role::AntiAir => height + 0.3 * forward,
                // Under a roof, and behind the rest.
                Role::Lobber => -height - 0.5 * forward,
                Role::Breaker => -0.5 * height - 0.3 * forward,
                Role::Metal | Role::Other => -at.distance(survey.home),
            };
            sites.push((merit + rng.range(0.0..80.0), at, verdict));
        }
    }
    sites.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, at, verdict)| (at, verdict))
}

/// Adds a box that gives a new floor, upwards or along the ground.
fn grow(survey: &Survey, wish: DeviceId, rng: &mut Rng) -> Option<Command> {
    let floors = survey
        .data
        .each_material()
        .filter(|(_, material)| material.enabled && material.supports_devices);
    let (material, _) =
        floors.min_by(|a, b| a.1.metal_build_cost.total_cmp(&b.1.metal_build_cost))?;
    let joints = survey.beams.iter().flat_map(|(_, beam, _)| survey.truss.ends(beam.link));
    let footings =
        joints.filter(|&node| survey.truss.is_pinned(node)).map(|node| survey.truss.position(node));
    let (low, high) = footings.map(|at| (at, at)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    let tallest = math::max(2.0 * BAY, SLENDERNESS * (high.x - low.x));

    let mut options = Vec::new();
    for (_, beam, [a, b]) in
        survey.some_beams(rng, CANDIDATES, |segment| is_floor(segment) || is_wall(segment))
    {
        let from = a.midpoint(b);
        let offsets: &[Vec2] =
            if is_floor([a, b]) { &[Vec2::NEG_Y] } else { &[Vec2::X, Vec2::NEG_X] };
        for to in offsets.iter().map(|direction| from + direction * BAY) {
            let plan = Framing::plan(
                survey.world,
                survey.seat,
                material,
                Anchor::Beam(beam.link, from),
                to,
            );
            let ends = || plan.beams.iter().flatten();
            let founded = ends().any(|end| end.node.is_none() && end.on_ground);
            // Otherwise it has to stand on what is there, not hang off it.
            let stands =
                is_floor([a, b]) && high.y - to.y <= tallest && (low.x..=high.x).contains(&to.x);
            let buries = |seen: &super::Seen| {
                seen.kind.selection_height > BAY
                    && seen.centre.distance(from.midpoint(to)) < 0.7 * BAY
            };
            if plan.verdict.is_ok()
                && ends().any(|end| end.node.is_none())
                && (founded || stands)
                && !survey.own.iter().any(buries)
            {
                let height = (high.y - to.y)
                    * if Role::of(survey.data.device(wish)) == Role::Energy { -0.1 } else { -0.5 };
                options
                    .push((height + rng.range(0.0..200.0), Command::Grow { material, from, to }));
            }
        }
    }
    options.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, command)| command)
}
