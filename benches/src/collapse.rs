//! Towers that lose a third of their beams and fall to the ground.
//!
//! Both solvers lose the same beams at the same ticks, so both have the same work. In both, joints
//! meet the ground and nothing else.

use crate::Failure;
use crate::box2d::Box2d;
use crate::comparison::{Comparison, ROUNDS};
use crate::truss::{PeerSolver, fewest_accurate_substeps};
use tickwright_physics::towers::{TowerScene, Towers};
use tickwright_physics::{LinkId, Spring, Terrain};
use tickwright_sim::{Rng, Vec2};

const TICKS_PER_ROUND: u32 = 15;
const TICKS: usize = ROUNDS * TICKS_PER_ROUND as usize;
/// One beam in this many is lost.
const BEAMS_PER_LOSS: usize = 3;
/// How far the ground goes on beyond the towers, in metres.
const GROUND_MARGIN: f32 = 100.0;
const GROUND_DEPTH: f32 = 10.0;
/// How far apart the solvers' mean heights may be at any tick, as a share of the first.
const TOLERANCE: f64 = 0.05;
/// The mean height at the end is less than this share of the first.
const FALLEN: f64 = 0.1;

pub fn compare(tower_count: usize) -> Result<Comparison, Failure> {
    let towers = Towers::new(tower_count);
    let losses = losses_by_tick(&towers);
    let substeps = fewest_accurate_substeps::<Box2d>()?;
    check_quality(&towers, &losses, substeps)?;

    let mut ours = OurCollapse::new(&towers)?;
    let mut theirs = falling_peer(&towers, substeps, &ours);
    let mut our_losses = losses.iter();
    let mut their_losses = losses.iter();
    Ok(Comparison::measure_means(
        format!("collapse_{}", towers.beams.len()),
        Box2d::NAME,
        TICKS_PER_ROUND,
        || ours.step(our_losses.next().expect("there is one for each tick")),
        || step_peer(&mut theirs, their_losses.next().expect("there is one for each tick")),
    ))
}

/// For each tick, the indices of the beams that are lost before it.
fn losses_by_tick(towers: &Towers) -> Vec<Vec<usize>> {
    let mut rng = Rng::new(1);
    let mut losses = vec![Vec::new(); TICKS];
    for beam in 0..towers.beams.len() {
        if rng.below(BEAMS_PER_LOSS as u32) == 0 {
            losses[rng.below(TICKS as u32) as usize].push(beam);
        }
    }
    losses
}

/// The least and the greatest corner of the ground.
fn ground_corners(towers: &Towers) -> [Vec2; 2] {
    let right = towers.joints.last().map_or(0.0, |joint| joint.x);
    [Vec2::new(-GROUND_MARGIN, -GROUND_DEPTH), Vec2::new(right + GROUND_MARGIN, 0.0)]
}

struct OurCollapse {
    scene: TowerScene,
    /// The link of each beam.
    links: Vec<LinkId>,
}

impl OurCollapse {
    fn new(towers: &Towers) -> Result<Self, Failure> {
        let mut scene = towers.build();
        let [min, max] = ground_corners(towers);
        let ground = [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)];
        scene.terrain = Terrain::new([&ground[..]])?;

        let links: Vec<LinkId> = scene.truss.links().collect();
        for &link in &links {
            let Spring { stiffness, mass, .. } = scene.truss.spring(link);
            // The joints take over its mass, which in Box2D stays when a beam goes.
            scene.truss.set_spring(link, Spring::new(stiffness, 0.0))?;
            for end in scene.truss.ends(link) {
                scene.truss.add_mass(end, mass / 2.0);
            }
        }
        Ok(Self { scene, links })
    }

    fn step(&mut self, lost_beams: &[usize]) {
        let TowerScene { truss, terrain, environment, .. } = &mut self.scene;
        for &beam in lost_beams {
            truss.remove_link(self.links[beam]);
        }
        truss.step(terrain, environment);
    }

    fn height(&self, joint: usize) -> f64 {
        self.scene.truss.position(self.scene.nodes[joint]).y.into()
    }
}

fn falling_peer(towers: &Towers, substeps: u8, ours: &OurCollapse) -> Box2d {
    let environment = &ours.scene.environment;
    let mut peer = Box2d::new(towers, substeps);
    peer.add_ground(ground_corners(towers), environment.node_radius, environment.friction);
    peer
}

fn step_peer(peer: &mut Box2d, lost_beams: &[usize]) {
    for &beam in lost_beams {
        peer.remove_beam(beam);
    }
    peer.step();
}

/// Fails unless the towers come down alike in both solvers, and end up on the ground.
fn check_quality(towers: &Towers, losses: &[Vec<usize>], substeps: u8) -> Result<(), Failure> {
    let joints = 0..towers.joints.len();
    let mean = |height: &dyn Fn(usize) -> f64| {
        joints.clone().map(height).sum::<f64>() / joints.len() as f64
    };
    let mut ours = OurCollapse::new(towers)?;
    let mut theirs = falling_peer(towers, substeps, &ours);
    let first_height = mean(&|joint| ours.height(joint));

    let mut widest_gap: f64 = 0.0;
    let mut our_lowest: f64 = 0.0;
    let mut their_lowest: f64 = 0.0;
    for lost_beams in losses {
        ours.step(lost_beams);
        step_peer(&mut theirs, lost_beams);
        let gap = mean(&|joint| ours.height(joint) - theirs.height(joint));
        widest_gap = widest_gap.max(gap.abs());
        for joint in joints.clone() {
            our_lowest = our_lowest.min(ours.height(joint));
            their_lowest = their_lowest.min(theirs.height(joint));
        }
    }

    let last_height = mean(&|joint| ours.height(joint));
    eprintln!(
        "the mean height falls from {first_height:.1} m to {last_height:.1}, within {widest_gap:.2} \
        of Box2D's; joints sink {:.2} m into the ground, and in Box2D {:.2}",
        our_lowest.abs(),
        their_lowest.abs(),
    );
    if widest_gap > TOLERANCE * first_height {
        return Err("the towers do not fall alike".into());
    }
    if last_height > FALLEN * first_height {
        return Err("the towers did not come down".into());
    }
    if our_lowest < their_lowest {
        return Err("our joints sink deeper than Box2D's".into());
    }
    Ok(())
}
