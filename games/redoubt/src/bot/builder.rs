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

/// The next step towards the first of `wishes` that there is, or can be made, room for. `None`
/// while it is saving up or waiting.
pub fn pursue(survey: &Survey, wishes: &[DeviceId], rng: &mut Rng) -> Option<Command> {
    let settled = survey.beams.iter().all(|(_, _, condition)| condition.is_finished());
    let step = |&kind: &DeviceId| match best_site(survey, kind, rng) {
        Some((at, verdict)) => Some(verdict.ok().map(|()| Command::Place { kind, at })),
        None if !settled => Some(None),
        None => grow(survey, kind, rng),
    };
    wishes.iter().find_map(step).flatten()
}

/// Whether there is a place for `kind` in the fort as it stands.
pub fn has_site(survey: &Survey, kind: DeviceId, rng: &mut Rng) -> bool {
    best_site(survey, kind, rng).is_some()
}

fn best_site(survey: &Survey, id: DeviceId, rng: &mut Rng) -> Option<(Vec2, Result<(), Refusal>)> {
    let kind = survey.data.device(id);
    let points: Vec<Vec2> = match kind.build_on_ground_only {
        true => survey.near_ore(),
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
        let role = Role::of(survey.data, kind);
        let forward = survey.forwardness(at);
        let height = -at.y;
        let (blockers, roofed) = match kind.gun.as_ref() {
            Some(gun) if role != Role::AntiAir => {
                let Some((_, blockers)) = gunner::aim_at(survey, gun, pose, survey.goal, rng)
                else {
                    continue;
                };
                (blockers.len(), false)
            }
            _ => (
                0,
                survey.truss.cast([pose.above(60.0), pose.above(400.0)], 0.0, |_| true).is_some(),
            ),
        };
        let merit = match role {
            // The front of a fort that hangs is the only place for its guns.
            Role::Energy if survey.hangs() && forward > 0.0 => continue,
            // Growing gives no open roof to a fort that hangs, so a little wind has to do.
            Role::Energy if roofed && is_enclosed(survey, pose.above(90.0)) => {
                if !survey.hangs() {
                    continue;
                }
                height - forward - 2000.0
            }
            Role::Energy => height - forward - if roofed { 400.0 } else { 0.0 },
            Role::AntiAir
                if roofed
                    && survey
                        .truss
                        .cast(
                            [at, at + (survey.goal - at).normalize_or_zero() * 400.0],
                            0.0,
                            |_| true,
                        )
                        .is_some() =>
            {
                continue;
            }
            Role::AntiAir => height + 0.3 * forward,
            Role::Lobber => -0.5 * height - 0.5 * forward,
            Role::Breaker | Role::Marksman => 0.2 * height,
            Role::Metal | Role::Other => -forward + if roofed { 300.0 } else { 0.0 },
        };
        sites.push((merit - 90.0 * blockers as f32 + rng.range(0.0..80.0), at, verdict));
    }
    sites.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, at, verdict)| (at, verdict))
}

fn is_enclosed(survey: &Survey, at: Vec2) -> bool {
    [-1.0, 1.0].into_iter().all(|side| {
        survey
            .truss
            .cast([at + Vec2::X * (70.0 * side), at + Vec2::X * (250.0 * side)], 0.0, |_| true)
            .is_some()
    })
}

/// Adds a box that gives a new floor: on top, along the ground, or under a hanging fort. The outer
/// `None` is that there is nowhere to grow, and the inner one that it cannot pay yet.
fn grow(survey: &Survey, wish: DeviceId, rng: &mut Rng) -> Option<Option<Command>> {
    let material = survey.material(|material| material.supports_devices)?;
    // With this much room to spare, it is not room that the wish lacks.
    if survey.beams.len() > 30 + 9 * survey.own.len() {
        return None;
    }
    let (low, high) =
        survey.footings().map(|at| (at, at)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    let tallest = math::max(2.0 * BAY, SLENDERNESS * (high.x - low.x));

    let mut options = Vec::new();
    for (_, beam, [a, b]) in
        survey.some_beams(rng, CANDIDATES, |segment| is_floor(segment) || is_wall(segment))
    {
        let from = a.midpoint(b);
        let offsets: &[Vec2] =
            if is_floor([a, b]) { &[Vec2::NEG_Y, Vec2::Y] } else { &[Vec2::X, Vec2::NEG_X] };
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
            let reach = (high.y - to.y).abs();
            let stands = is_floor([a, b]) && reach <= tallest && (low.x..=high.x).contains(&to.x);
            // A wall may be extended over what has been founded beside it.
            let rests = is_wall([a, b])
                && ends()
                    .filter(|end| end.node.is_some())
                    .any(|end| (end.at.x - to.x).abs() < 30.0);
            let buries = |seen: &super::Seen| {
                seen.kind.selection_height > BAY
                    && seen.centre.distance(from.midpoint(to)) < 0.7 * BAY
            };
            let possible =
                matches!(plan.verdict, Ok(()) | Err(Refusal::NoMetal | Refusal::NoEnergy));
            if possible
                && ends().any(|end| end.node.is_none())
                && (founded || stands || rests)
                && !survey.own.iter().any(buries)
            {
                let lowness = if Role::of(survey.data, survey.data.device(wish)) == Role::Energy {
                    0.1
                } else {
                    0.3
                };
                options.push((
                    rng.range(0.0..200.0) - lowness * reach,
                    plan.verdict.ok().map(|()| Command::Grow { material, from, to }),
                ));
            }
        }
    }
    options.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, command)| command)
}
