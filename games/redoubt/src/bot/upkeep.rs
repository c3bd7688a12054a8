//! Keeping the fort standing.

use super::{Survey, is_floor, is_wall, shopping::Role};
use crate::rules::{
    Anchor, Beam, Burning, CLEAR_AIR, Command, Condition, Framing, hub, upgrade_terms,
};
use tickwright::{Entity, Rng, Vec2, math};

/// The longest gap that it closes: the diagonal of a bay.
const GAP: f32 = 150.0;

/// Puts out a fire, replaces a missing beam, or repairs the worst damage.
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
    let mut burning = survey.beams.iter().filter(|(entity, _, it)| {
        it.is_finished() && survey.world.get::<Burning>(*entity).is_some()
    });
    let fire = burning
        .next()
        .map(|(_, beam, _)| survey.truss.segment(beam.link))
        .map(|[a, b]| Command::Repair { at: a.midpoint(b) });
    fire.filter(|_| rng.chance(0.7))
        .or_else(|| rebrace(survey, rng))
        .or(repair.map(|at| Command::Repair { at }))
}

/// Joins two near joints that no beam lies between, which is a triangle that has lost a side.
fn rebrace(survey: &Survey, rng: &mut Rng) -> Option<Command> {
    let truss = survey.truss;
    survey.some_beams(rng, 6, |_| true).into_iter().find_map(|(_, beam, _)| {
        let [joint, neighbour] = truss.ends(beam.link);
        let from = truss.position(joint);
        let material = survey.material(|material| material.supports_devices)?;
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

/// A fort that hangs has its turbines indoors. This lets the wind in to them from behind, where it
/// needs no cover.
pub fn air(survey: &Survey) -> Option<Command> {
    if !survey.hangs() {
        return None;
    }
    let open = survey.material(|material| !material.collides_with_wind && !material.is_rope)?;
    let back = Vec2::X * CLEAR_AIR * (survey.home.x - survey.goal.x).signum();
    let mut turbines = survey.own.iter().filter(|seen| seen.kind.max_wind_height.is_some());
    turbines.find_map(|seen| {
        let hub = hub(seen.device.pose(survey.world)?, seen.kind);
        let shelters = |(_, beam, _): &&(Entity, Beam, Condition)| {
            let segment = survey.truss.segment(beam.link);
            survey.data.material(beam.material).collides_with_wind
                && !is_floor(segment)
                && survey.forwardness(segment[0].midpoint(segment[1])) < 0.0
                && math::sweep_capsule([hub, hub + back], segment, 2.0).is_some()
        };
        survey.beams.iter().filter(shelters).find_map(|&(beam, ..)| survey.convert(beam, open))
    })
}

/// Now and then, upgrades a device or covers a wall.
pub fn improve(survey: &Survey, rng: &mut Rng) -> Option<Command> {
    if !rng.chance(0.12 * survey.temper.care) {
        return None;
    }
    let mut upgrades: Vec<_> = survey
        .own
        .iter()
        .flat_map(|seen| seen.kind.upgrades.iter().map(|upgrade| (seen.entity, upgrade.to)))
        .collect();
    rng.shuffle(&mut upgrades);
    let upgrade = upgrades
        .into_iter()
        .find(|&(device, to)| upgrade_terms(survey.world, survey.seat, device, to).is_ok());
    upgrade.map(|(device, to)| Command::Upgrade { device, to }).or_else(|| plate(survey, rng))
}

/// Covers a wall between the reactor and the enemy against what the enemy fires flat.
fn plate(survey: &Survey, rng: &mut Rng) -> Option<Command> {
    let threat = survey
        .enemy
        .iter()
        .find(|seen| Role::of(survey.data, seen.kind) == Role::Breaker)?
        .kind
        .gun
        .as_ref()?;
    let mirror = survey
        .material(|material| material.reflects_beams)
        .filter(|_| survey.data.projectile(threat.shot).is_ray());
    let material = mirror.or_else(|| survey.material(|material| !material.catches_fire))?;
    let covers = |[a, b]: [Vec2; 2]| {
        is_wall([a, b])
            && survey.forwardness(a) > 0.0
            && (a.midpoint(b).y - survey.home.y).abs() < 80.0
    };
    let walls = survey.some_beams(rng, 8, covers).into_iter();
    walls
        .filter(|(_, beam, _)| survey.data.material(beam.material).catches_fire)
        .find_map(|(beam, ..)| survey.convert(beam, material))
}
