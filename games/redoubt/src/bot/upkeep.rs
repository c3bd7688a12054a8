//! Keeping the fort standing.

use super::{Survey, is_wall};
use crate::data::DeviceId;
use crate::rules::{Anchor, Command, Framing, Treasury, conversion};
use tickwright::{Rng, Vec2, math};

/// The longest gap that it closes: the diagonal of a bay.
const GAP: f32 = 150.0;

/// Replaces a missing beam, or repairs the worst damage.
pub fn mend(survey: &Survey, rng: &mut Rng) -> Option<Command> {
    let hurt = survey
        .beams
        .iter()
        .filter(|(_, _, it)| it.is_finished() && !it.repairing && it.health < 0.6);
    let worst = hurt
        .min_by(|a, b| a.2.health.total_cmp(&b.2.health))
        .map(|(_, beam, _)| survey.truss.segment(beam.link))
        .map(|[a, b]| a.midpoint(b));
    let device = survey.own.iter().find(|seen| {
        !seen.kind.vital
            && seen.condition.is_finished()
            && !seen.condition.repairing
            && seen.condition.health < 0.6
    });
    let repair = worst.or(device.map(|seen| seen.centre)).filter(|_| rng.chance(0.4));
    rebrace(survey, rng).or(repair.map(|at| Command::Repair { at }))
}

/// Joins two near joints that no beam lies between, which is a triangle that has lost a side.
fn rebrace(survey: &Survey, rng: &mut Rng) -> Option<Command> {
    let truss = survey.truss;
    survey.some_beams(rng, 6, |_| true).into_iter().find_map(|(_, beam, _)| {
        let [joint, neighbour] = truss.ends(beam.link);
        let from = truss.position(joint);
        let material = survey
            .data
            .each_material()
            .find(|(_, material)| material.enabled && material.supports_devices)?
            .0;
        let mut others =
            truss.links_at(neighbour).iter().map(|&link| truss.other_end(link, neighbour));
        others.find_map(|other| {
            let to = truss.position(other);
            let open = other != joint
                && from.distance(to) <= GAP
                && !(truss.is_pinned(joint) && truss.is_pinned(other));
            let clear = open
                && truss.cast([from.lerp(to, 0.2), from.lerp(to, 0.8)], 6.0, |_| true).is_none();
            let allowed = clear
                && Framing::plan(survey.world, survey.seat, material, Anchor::Joint(joint), to)
                    .verdict
                    .is_ok();
            allowed.then_some(Command::Lay { material, from, to })
        })
    })
}

/// With metal to spare, armours a wall between the reactor and the enemy.
pub fn plate(survey: &Survey, wish: Option<DeviceId>, rng: &mut Rng) -> Option<Command> {
    let strongest = survey
        .data
        .each_material()
        .filter(|(_, material)| material.enabled)
        .max_by(|a, b| a.1.hit_points.total_cmp(&b.1.hit_points));
    let (material, _) = strongest?;
    let saving = wish.map_or(0.0, |kind| survey.data.device(kind).metal_cost);
    if survey.treasury.stock.metal < math::min(saving, 300.0) || !rng.chance(0.1) {
        return None;
    }
    let shields = |[a, b]: [Vec2; 2]| {
        let middle = a.midpoint(b);
        let masks = |seen: &super::Seen| {
            seen.kind.gun.is_some()
                && survey.forwardness(seen.centre) < survey.forwardness(middle)
                && (seen.centre.y - middle.y).abs() < 60.0
        };
        is_wall([a, b])
            && survey.forwardness(middle) > 0.0
            && (middle.y - survey.home.y).abs() < 130.0
            && !survey.own.iter().any(masks)
    };
    survey.some_beams(rng, 8, shields).into_iter().find_map(|(beam, ..)| {
        let cost = conversion(survey.world, survey.seat, beam, material).ok()?;
        Treasury::covers(survey.world, survey.seat, cost)
            .ok()
            .map(|()| Command::Convert { beam, material })
    })
}
