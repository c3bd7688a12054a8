//! Keeping the fort standing, and improving what it has.

use super::Situation;
use super::role::Role;
use super::situation::OwnBeam;
use crate::data::MaterialId;
use crate::rules::{Anchor, BeamPlan, Burning, Command, Condition};
use crate::rules::{TURBINE_CLEARANCE, check_upgrade, turbine_hub};
use tickwright::physics::NodeId;
use tickwright::{Rng, Vec2, math};

/// It repairs what has less health than this.
const REPAIR_HEALTH: f32 = 0.6;
/// The chances, when it sees to damage, that it notices low health and that it notices a fire.
const REPAIR_CHANCE: f32 = 0.4;
const EXTINGUISH_CHANCE: f32 = 0.7;
/// The chance that it improves something when it has no other work, at the highest difficulty.
const IMPROVE_CHANCE: f32 = 0.12;
/// The longest gap that it closes: the diagonal of a bay.
const MAX_GAP: f32 = 150.0;
/// How many of its beams it looks at for a gap beside them, and for a wall to armour.
const GAP_SAMPLE: usize = 6;
const ARMOUR_SAMPLE: usize = 8;
/// A wall covers the reactor if its centre is less than this above or below.
const COVER_HEIGHT: f32 = 80.0;

/// Puts out a fire, replaces a missing beam, or repairs the worst damage.
pub fn repair(situation: &Situation, rng: &mut Rng) -> Option<Command> {
    let mut repair = None;
    if let Some(at) = find_damage(situation)
        && rng.chance(REPAIR_CHANCE)
    {
        repair = Some(Command::Repair { at });
    }

    if let Some(at) = find_fire(situation)
        && rng.chance(EXTINGUISH_CHANCE)
    {
        return Some(Command::Repair { at });
    }
    replace_missing_beam(situation, rng).or(repair)
}

/// The centre of the beam that most needs repair, or else of any device that needs it.
fn find_damage(situation: &Situation) -> Option<Vec2> {
    let damaged_beams = situation.beams.iter().filter(|beam| needs_repair(&beam.condition));
    let worst = damaged_beams.min_by(|a, b| a.condition.health.total_cmp(&b.condition.health));
    if let Some(beam) = worst {
        return Some(beam.centre());
    }

    // A reactor cannot be repaired.
    let mut devices = situation.own_devices.iter();
    let device = devices.find(|seen| !seen.kind.vital && needs_repair(&seen.condition))?;
    Some(device.centre)
}

fn needs_repair(condition: &Condition) -> bool {
    condition.is_finished() && !condition.repairing && condition.health < REPAIR_HEALTH
}

fn find_fire(situation: &Situation) -> Option<Vec2> {
    let burning = situation.beams.iter().find(|beam| {
        beam.condition.is_finished() && situation.world.get::<Burning>(beam.entity).is_some()
    })?;
    Some(burning.centre())
}

/// Joins two near joints that no beam lies between, which is a triangle that has lost a side.
fn replace_missing_beam(situation: &Situation, rng: &mut Rng) -> Option<Command> {
    let truss = situation.truss;
    let beams = situation.sample_beams(rng, GAP_SAMPLE, |_| true);
    let material = situation.find_material(|material| material.supports_devices)?;

    for beam in beams {
        let [joint, neighbour] = truss.ends(beam.link);
        for &link in truss.links_at(neighbour) {
            let other = truss.other_end(link, neighbour);
            if other != joint && can_close_gap(situation, material, joint, other) {
                let from = truss.position(joint);
                let to = truss.position(other);
                return Some(Command::Lay { material, from, to });
            }
        }
    }
    None
}

fn can_close_gap(situation: &Situation, material: MaterialId, a: NodeId, b: NodeId) -> bool {
    let Situation { world, truss, seat, .. } = *situation;
    let from = truss.position(a);
    let to = truss.position(b);
    let are_both_foundations = truss.is_pinned(a) && truss.is_pinned(b);
    if from.distance(to) > MAX_GAP || are_both_foundations {
        return false;
    }

    // Other beams meet at its ends, so only the middle has to be clear.
    let middle = [from.lerp(to, 0.2), from.lerp(to, 0.8)];
    truss.cast(middle, 6.0, |_| true).is_none()
        && BeamPlan::new(world, seat, material, Anchor::Joint(a), to).verdict.is_ok()
}

/// A fort that hangs has its turbines indoors. This lets the wind in to them from behind, where it
/// needs no cover.
pub fn ventilate_turbines(situation: &Situation) -> Option<Command> {
    if !situation.is_hanging() {
        return None;
    }
    let airy =
        situation.find_material(|material| !material.collides_with_wind && !material.is_rope)?;
    let backwards = (situation.own_reactor.x - situation.enemy_reactor.x).signum();

    for turbine in situation.own_devices.iter().filter(|seen| seen.kind.is_turbine()) {
        let Some(pose) = turbine.device.pose(situation.world) else { continue };
        let hub = turbine_hub(pose, turbine.kind);
        let airway = [hub, hub + Vec2::X * TURBINE_CLEARANCE * backwards];
        for beam in &situation.beams {
            if situation.data.material(beam.material).collides_with_wind
                && !beam.is_floor()
                && situation.distance_forward(beam.centre()) < 0.0
                && math::sweep_capsule(airway, beam.segment, 2.0).is_some()
                && let Some(command) = situation.convert(beam.entity, airy)
            {
                return Some(command);
            }
        }
    }
    None
}

/// Now and then, upgrades a device or armours a wall.
pub fn improve(situation: &Situation, rng: &mut Rng) -> Option<Command> {
    if !rng.chance(IMPROVE_CHANCE * situation.difficulty.maintenance_chance) {
        return None;
    }
    upgrade_device(situation, rng).or_else(|| armour_wall(situation, rng))
}

fn upgrade_device(situation: &Situation, rng: &mut Rng) -> Option<Command> {
    let mut upgrades = Vec::new();
    for seen in &situation.own_devices {
        for upgrade in &seen.kind.upgrades {
            upgrades.push((seen.entity, upgrade.to));
        }
    }
    rng.shuffle(&mut upgrades);

    for (device, to) in upgrades {
        if check_upgrade(situation.world, situation.seat, device, to).is_ok() {
            return Some(Command::Upgrade { device, to });
        }
    }
    None
}

/// Converts a wooden wall in front of the reactor to what resists the enemy's siege weapon.
fn armour_wall(situation: &Situation, rng: &mut Rng) -> Option<Command> {
    let threat = situation.enemy_devices.iter().find(|seen| seen.role == Role::Siege)?;
    let material = if situation.fires_ray(threat.kind.gun.as_ref()?)
        && let Some(shield) = situation.find_material(|material| material.reflects_beams)
    {
        shield
    } else {
        situation.find_material(|material| !material.catches_fire)?
    };

    let covers_reactor = |beam: &OwnBeam| {
        let [first_end, _] = beam.segment;
        beam.is_wall()
            && situation.distance_forward(first_end) > 0.0
            && (beam.centre().y - situation.own_reactor.y).abs() < COVER_HEIGHT
    };
    let walls = situation.sample_beams(rng, ARMOUR_SAMPLE, covers_reactor);
    let mut wooden =
        walls.iter().filter(|wall| situation.data.material(wall.material).catches_fire);
    wooden.find_map(|wall| situation.convert(wall.entity, material))
}
