//! A tick of standing towers, every beam awake, at equal accuracy.

use crate::box2d::Box2d;
use crate::comparison::Comparison;
use crate::format::Format;
use crate::rapier::Rapier;
use crate::{Failure, collapse, heap};
use tickwright_physics::Truss;
use tickwright_physics::towers::{TowerScene, Towers};

/// How far a solver's sag may be from the converged one, as a share of that.
const TOLERANCE: f64 = 0.02;
const SETTLING_TICKS: u32 = 1200;
/// The numbers of substeps that a peer is tried with.
const SUBSTEPS: [u8; 16] = [1, 2, 3, 4, 5, 6, 8, 12, 16, 24, 32, 40, 48, 56, 64, 96];

/// The tower scene in another physics engine.
pub trait PeerSolver {
    const NAME: &str;

    fn new(towers: &Towers, substeps: u8) -> Self;

    /// Simulates one tick.
    fn step(&mut self);

    /// The height of a joint of [`Towers::joints`], in metres.
    fn height(&self, joint: usize) -> f64;
}

/// What our solver tests the towers against. The peers test for no collisions at all.
#[derive(Clone, Copy, PartialEq)]
enum Collisions {
    GroundOnly,
    /// Each tower is also a group that the others cannot enter, as in Redoubt.
    BetweenTowers,
}

pub fn run(format: Format) -> Result<(), Failure> {
    for tower_count in [10, 48] {
        compare::<Box2d>(tower_count, 20, Collisions::GroundOnly)?.print(format);
        compare::<Rapier>(tower_count, 4, Collisions::GroundOnly)?.print(format);
        compare::<Box2d>(tower_count, 20, Collisions::BetweenTowers)?.print(format);
        collapse::compare(tower_count)?.print(format);
    }
    for comparison in heap::compare()? {
        comparison.print(format);
    }
    Ok(())
}

fn is_accurate(sag: f64) -> bool {
    (sag / Towers::converged_sag() - 1.0).abs() <= TOLERANCE
}

/// The peer's scene, once it has come to rest.
fn settle<P: PeerSolver>(towers: &Towers, substeps: u8) -> P {
    let mut peer = P::new(towers, substeps);
    for _ in 0..SETTLING_TICKS {
        peer.step();
    }
    peer
}

fn sag_of(peer: &impl PeerSolver, towers: &Towers) -> f64 {
    towers.sag(|joint| peer.height(joint))
}

/// The fewest substeps with which the peer is accurate on a single tower.
pub fn fewest_accurate_substeps<P: PeerSolver>() -> Result<u8, Failure> {
    let tower = Towers::new(1);
    let fewest = SUBSTEPS.into_iter().find(|&substeps| {
        let peer = settle::<P>(&tower, substeps);
        is_accurate(sag_of(&peer, &tower))
    });
    fewest.ok_or_else(|| format!("{} never reached the converged sag", P::NAME).into())
}

/// The peer's scene at rest, with the fewest substeps with which it is accurate.
pub fn settled_peer<P: PeerSolver>(towers: &Towers) -> Result<P, Failure> {
    let substeps = fewest_accurate_substeps::<P>()?;
    let peer = settle::<P>(towers, substeps);
    let sag = sag_of(&peer, towers);
    eprintln!("{}: sag {:.2} mm with {substeps} substeps", P::NAME, 1e3 * sag);
    if !is_accurate(sag) {
        return Err(format!("{}'s sag is more than 2% off", P::NAME).into());
    }
    Ok(peer)
}

fn compare<P: PeerSolver>(
    tower_count: usize,
    batch: u32,
    collisions: Collisions,
) -> Result<Comparison, Failure> {
    let towers = Towers::new(tower_count);
    let beam_count = towers.beams.len();
    let TowerScene { mut truss, nodes, terrain, mut environment } = towers.build();
    let mut peer = settled_peer::<P>(&towers)?;

    let links: Vec<_> = truss.links().collect();
    for link in links {
        let tower = link.index() * tower_count / beam_count;
        truss.set_group(link, 1 + tower as u16);
    }
    environment.groups_collide = collisions == Collisions::BetweenTowers;
    for _ in 0..SETTLING_TICKS {
        truss.step(&terrain, &environment);
    }

    let name = match collisions {
        Collisions::GroundOnly => format!("truss_{beam_count}"),
        Collisions::BetweenTowers => format!("colliding_{beam_count}"),
    };
    let ours = || truss.step(&terrain, &environment);
    let comparison = Comparison::measure(name, P::NAME, batch, ours, || peer.step());

    let sag = towers.sag(|joint| truss.position(nodes[joint]).y.into());
    let converged = 1e3 * Towers::converged_sag();
    eprintln!(
        "ours: sag {:.2} mm with {} substeps; converged {converged:.2} mm",
        1e3 * sag,
        Truss::SUBSTEPS
    );
    if !is_accurate(sag) {
        return Err("our sag is more than 2% off".into());
    }
    Ok(comparison)
}
