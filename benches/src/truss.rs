//! A tick of standing towers, every beam awake, at equal accuracy.

use crate::{box2d::Box2d, race::Comparison};
use tickwright_physics::{Truss, towers::Towers};

/// How far a solver's sag may be from the converged one.
const TOLERANCE: f64 = 0.02;
const SETTLING_TICKS: u32 = 1200;

pub fn run() -> Result<Vec<Comparison>, String> {
    let converged = Towers::converged_sag();
    let accurate = |sag: f64| (sag / converged - 1.0).abs() <= TOLERANCE;
    let settled_box2d = |towers: &Towers, substeps: i32| {
        let mut peer = Box2d::new(towers, substeps);
        (0..SETTLING_TICKS).for_each(|_| peer.step());
        peer
    };
    // The peer gets the fewest substeps with which it is accurate.
    let tower = Towers::new(1);
    let enough = |&substeps: &i32| {
        let peer = settled_box2d(&tower, substeps);
        accurate(tower.sag(|joint| peer.height(joint)))
    };
    let substeps = (1..=64).find(enough).ok_or("Box2D never reached the converged sag")?;

    let compare = |count: usize| {
        let towers = Towers::new(count);
        let name = format!("truss_{}", towers.beams.len());
        let (mut truss, nodes, terrain, environment) = towers.build();
        let mut ours = || truss.step(&terrain, &environment);
        (0..SETTLING_TICKS).for_each(|_| ours());
        let mut peer = settled_box2d(&towers, substeps);
        let comparison = Comparison::measure(name.clone(), "box2d", 20, ours, || peer.step());

        let sags = [
            towers.sag(|joint| truss.position(nodes[joint]).y.into()),
            towers.sag(|joint| peer.height(joint)),
        ];
        let [ours, theirs, converged] = [sags[0], sags[1], converged].map(|metres| metres * 1e3);
        eprintln!(
            "{name}: sag {ours:.2} mm with our {} substeps, {theirs:.2} mm with Box2D's {substeps}; converged {converged:.2} mm",
            Truss::SUBSTEPS
        );
        if sags.into_iter().all(accurate) {
            Ok(comparison)
        } else {
            Err(format!("{name}: a sag is more than 2% off"))
        }
    };
    [10, 48].into_iter().map(compare).collect()
}
