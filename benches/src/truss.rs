//! A tick of standing towers, every beam awake, at equal accuracy.

use crate::{Failure, box2d::Box2d, race::Comparison, rapier::Rapier};
use tickwright_physics::{Truss, towers::Towers};

/// How far a solver's sag may be from the converged one.
const TOLERANCE: f64 = 0.02;
const SETTLING_TICKS: u32 = 1200;
const SUBSTEPS: [u8; 16] = [1, 2, 3, 4, 5, 6, 8, 12, 16, 24, 32, 40, 48, 56, 64, 96];

/// The methods of a peer's scene.
pub struct Peer<S> {
    name: &'static str,
    new: fn(&Towers, u8) -> S,
    step: fn(&mut S),
    height: fn(&S, usize) -> f64,
}

pub const BOX2D: Peer<Box2d> = Peer {
    name: "box2d",
    new: |it, substeps| Box2d::new(it, substeps.into()),
    step: Box2d::step,
    height: Box2d::height,
};
const RAPIER: Peer<Rapier> = Peer {
    name: "rapier",
    new: |it, substeps| Rapier::new(it, substeps.into()),
    step: Rapier::step,
    height: Rapier::height,
};

fn is_accurate(sag: f64) -> bool {
    (sag / Towers::converged_sag() - 1.0).abs() <= TOLERANCE
}

impl<S> Peer<S> {
    fn settle(&self, towers: &Towers, substeps: u8) -> (S, f64) {
        let mut scene = (self.new)(towers, substeps);
        (0..SETTLING_TICKS).for_each(|_| (self.step)(&mut scene));
        let sag = towers.sag(|joint| (self.height)(&scene, joint));
        (scene, sag)
    }

    /// At rest, with the fewest substeps with which it is accurate.
    pub fn at_its_best(&self, towers: &Towers) -> Result<S, Failure> {
        let substeps =
            SUBSTEPS.into_iter().find(|&it| is_accurate(self.settle(&Towers::new(1), it).1));
        let substeps = substeps.ok_or(format!("{} never reached the converged sag", self.name))?;
        let (scene, sag) = self.settle(towers, substeps);
        eprintln!("{}: sag {:.2} mm with {substeps} substeps", self.name, 1e3 * sag);
        Ok(is_accurate(sag)
            .then_some(scene)
            .ok_or(format!("{}'s sag is more than 2% off", self.name))?)
    }

    /// With `colliding`, each tower is also a group that the others cannot enter, as in Redoubt.
    fn race(&self, count: usize, batch: u32, colliding: bool) -> Result<Comparison, Failure> {
        let towers = Towers::new(count);
        let (mut truss, nodes, terrain, mut environment) = towers.build();
        let mut scene = self.at_its_best(&towers)?;
        for link in truss.links().collect::<Vec<_>>() {
            truss.set_group(link, 1 + (link.index() * count / towers.beams.len()) as u16);
        }
        environment.groups_collide = colliding;
        let name =
            format!("{}_{}", if colliding { "colliding" } else { "truss" }, towers.beams.len());
        let mut ours = || truss.step(&terrain, &environment);
        (0..SETTLING_TICKS).for_each(|_| ours());
        let comparison =
            Comparison::measure(name, self.name, batch, ours, || (self.step)(&mut scene));
        let sag = towers.sag(|joint| truss.position(nodes[joint]).y.into());
        let converged = 1e3 * Towers::converged_sag();
        eprintln!(
            "ours: sag {:.2} mm with {} substeps; converged {converged:.2} mm",
            1e3 * sag,
            Truss::SUBSTEPS
        );
        Ok(is_accurate(sag).then_some(comparison).ok_or("our sag is more than 2% off")?)
    }
}

pub fn run() -> Result<Vec<Comparison>, Failure> {
    [10, 48]
        .into_iter()
        .flat_map(|count| {
            [
                BOX2D.race(count, 20, false),
                RAPIER.race(count, 4, false),
                BOX2D.race(count, 20, true),
            ]
        })
        .collect()
}
