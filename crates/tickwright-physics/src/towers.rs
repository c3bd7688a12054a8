//! The scene that tests and benchmarks measure the solver on: 30-storey steel towers, two bays
//! wide, in metres and kilograms, with y up.

use crate::{Environment, NodeId, Spring, Terrain, Truss};
use tickwright_sim::Vec2;

const STOREYS: usize = 30;
const BAY: f32 = 2.0;
const SPACING: f32 = 10.0;

/// A beam's stiffness times its length, in newtons.
pub const RIGIDITY: f32 = 2e7;
/// A beam's mass for each metre.
pub const DENSITY: f32 = 10.0;
/// Downwards, in metres a second squared.
pub const GRAVITY: f32 = 10.0;
/// Linear damping, per second.
pub const DRAG: f32 = 0.5;

/// A row of towers of 210 beams each, described for any solver.
pub struct Towers {
    /// Where each joint is. Those at height 0 are pinned.
    pub joints: Vec<Vec2>,
    /// The joints that each beam joins.
    pub beams: Vec<[usize; 2]>,
}

impl Towers {
    /// `count` towers.
    pub fn new(count: usize) -> Self {
        let mut joints = Vec::new();
        let mut beams = Vec::new();
        for tower in 0..count {
            for storey in 0..=STOREYS {
                let row = joints.len();
                let place = |column: f32| {
                    Vec2::new(tower as f32 * SPACING + column * BAY, storey as f32 * BAY)
                };
                joints.extend([0.0, 1.0, 2.0].map(place));
                if storey > 0 {
                    let below = row - 3;
                    beams.extend((0..3).map(|column| [below + column, row + column]));
                    beams.extend([[row, row + 1], [row + 1, row + 2]]);
                    // The diagonals make diamonds two storeys high.
                    let (middle, sides) = if storey % 2 == 1 { (row, below) } else { (below, row) };
                    beams.extend([[sides, middle + 1], [sides + 2, middle + 1]]);
                }
            }
        }
        Self { joints, beams }
    }

    /// The mass at each joint: half of each of its beams.
    pub fn masses(&self) -> Vec<f32> {
        let mut masses = vec![0.0; self.joints.len()];
        for &[a, b] in &self.beams {
            let half = DENSITY * self.joints[a].distance(self.joints[b]) / 2.0;
            masses[a] += half;
            masses[b] += half;
        }
        masses
    }

    /// The towers in our solver, on ground that runs under all of them.
    pub fn build(&self) -> (Truss, Vec<NodeId>, Terrain, Environment) {
        let mut truss = Truss::default();
        let add = |&at: &Vec2| truss.add_node(at, at.y == 0.0, None).expect("a finite place");
        let nodes: Vec<NodeId> = self.joints.iter().map(add).collect();
        for &[a, b] in &self.beams {
            let length = self.joints[a].distance(self.joints[b]);
            let spring = Spring::new(RIGIDITY / length, DENSITY * length).snapping(0.99, 1.01);
            truss.add_link([nodes[a], nodes[b]], spring, None).expect("a sound beam");
        }
        let right = self.joints.last().map_or(0.0, |joint| joint.x) + SPACING;
        let ground =
            [[-SPACING, 0.0], [right, 0.0], [right, -10.0], [-SPACING, -10.0]].map(Vec2::from);
        let terrain = Terrain::new([&ground[..]]).expect("a rectangle");
        let environment =
            Environment { drag: DRAG, ..Environment::new(Vec2::new(0.0, -GRAVITY), 0.1) };
        (truss, nodes, terrain, environment)
    }

    /// The mean drop of the roof joints in metres, given the height of each joint.
    pub fn sag(&self, height: impl Fn(usize) -> f64) -> f64 {
        let top = STOREYS as f32 * BAY;
        let roof: Vec<usize> =
            (0..self.joints.len()).filter(|&at| self.joints[at].y == top).collect();
        roof.iter().map(|&at| f64::from(top) - height(at)).sum::<f64>() / roof.len() as f64
    }

    /// The sag at rest by the direct stiffness method in double precision, with no time stepping.
    pub fn converged_sag() -> f64 {
        let tower = Self::new(1);
        let size = 2 * tower.joints.len();
        // Each row ends with its load.
        let mut rows = vec![vec![0.0_f64; size + 1]; size];
        for &[a, b] in &tower.beams {
            let [x, y] = (tower.joints[b] - tower.joints[a]).to_array().map(f64::from);
            let length = (x * x + y * y).sqrt();
            let stiffness = f64::from(RIGIDITY) / length;
            let x = x / length;
            let y = y / length;
            let terms = [(2 * a, -x), (2 * a + 1, -y), (2 * b, x), (2 * b + 1, y)];
            for (row, p) in terms {
                terms.iter().for_each(|&(column, q)| rows[row][column] += stiffness * p * q);
            }
        }
        for (joint, mass) in tower.masses().into_iter().enumerate() {
            rows[2 * joint + 1][size] = -f64::from(mass * GRAVITY);
        }
        // The first three joints are pinned, so their rows and columns drop out.
        for pivot in 6..size {
            let source = rows[pivot].clone();
            for row in (6..size).filter(|&row| row != pivot) {
                let factor = rows[row][pivot] / source[pivot];
                rows[row].iter_mut().zip(&source).for_each(|(value, term)| *value -= factor * term);
            }
        }
        let rise = |row: usize| rows[row][size] / rows[row][row];
        tower.sag(|joint| f64::from(tower.joints[joint].y) + rise(2 * joint + 1))
    }
}
