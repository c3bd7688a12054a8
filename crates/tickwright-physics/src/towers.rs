//! The scene that tests and benchmarks measure the solver on: 30-storey steel towers, two bays
//! wide, in metres and kilograms, with y up.

use crate::{Environment, NodeId, Spring, Terrain, Truss};
use tickwright_sim::Vec2;

const STOREYS: usize = 30;
const JOINTS_PER_FLOOR: usize = 3;
/// The width of a bay, and the height of a storey.
const BAY: f32 = 2.0;
/// From one tower to the next.
const SPACING: f32 = 10.0;
const GROUND_DEPTH: f32 = 10.0;
const NODE_RADIUS: f32 = 0.1;
/// A beam's mass for each metre.
const DENSITY: f32 = 10.0;

/// A beam's stiffness times its length, in newtons.
pub const RIGIDITY: f32 = 2e7;
/// Downwards, in metres a second squared.
pub const GRAVITY: f32 = 10.0;
/// Linear damping, per second.
pub const DRAG: f32 = 0.5;

/// A row of towers of 210 beams each, described for any solver.
pub struct Towers {
    /// Where each joint is. Those at height 0 are pinned.
    pub joints: Vec<Vec2>,
    /// The two joints that each beam joins.
    pub beams: Vec<[usize; 2]>,
}

/// [`Towers`] in our solver, with all that a step needs.
pub struct TowerScene {
    /// The towers.
    pub truss: Truss,
    /// The node of each joint.
    pub nodes: Vec<NodeId>,
    /// Ground that runs under all of them.
    pub terrain: Terrain,
    /// With [`GRAVITY`] and [`DRAG`].
    pub environment: Environment,
}

impl Towers {
    /// `count` towers.
    pub fn new(count: usize) -> Self {
        let mut towers = Self { joints: Vec::new(), beams: Vec::new() };
        for tower in 0..count {
            for storey in 0..=STOREYS {
                towers.add_floor(tower, storey);
            }
        }
        towers
    }

    /// Adds the joints of one floor, and the beams that hold them up.
    fn add_floor(&mut self, tower: usize, storey: usize) {
        // A floor goes by the index of its leftmost joint.
        let floor = self.joints.len();
        for column in 0..JOINTS_PER_FLOOR {
            let x = tower as f32 * SPACING + column as f32 * BAY;
            self.joints.push(Vec2::new(x, storey as f32 * BAY));
        }
        if storey == 0 {
            return;
        }

        let floor_below = floor - JOINTS_PER_FLOOR;
        for column in 0..JOINTS_PER_FLOOR {
            self.beams.push([floor_below + column, floor + column]);
        }
        self.beams.push([floor, floor + 1]);
        self.beams.push([floor + 1, floor + 2]);

        // The diagonals make diamonds two storeys high.
        let points_up = storey % 2 == 1;
        let apex = if points_up { floor + 1 } else { floor_below + 1 };
        let base = if points_up { floor_below } else { floor };
        self.beams.push([base, apex]);
        self.beams.push([base + 2, apex]);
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

    /// The towers in our solver.
    pub fn build(&self) -> TowerScene {
        let mut truss = Truss::default();
        let mut nodes = Vec::new();
        for &position in &self.joints {
            let pinned = position.y == 0.0;
            nodes.push(truss.add_node(position, pinned, None).expect("the position is finite"));
        }
        for &[a, b] in &self.beams {
            let length = self.joints[a].distance(self.joints[b]);
            let spring = Spring::new(RIGIDITY / length, DENSITY * length).snapping(0.99, 1.01);
            truss.add_link([nodes[a], nodes[b]], spring, None).expect("the beam is valid");
        }

        let left = -SPACING;
        let right = self.joints.last().map_or(0.0, |joint| joint.x) + SPACING;
        let ground = [
            Vec2::new(left, 0.0),
            Vec2::new(right, 0.0),
            Vec2::new(right, -GROUND_DEPTH),
            Vec2::new(left, -GROUND_DEPTH),
        ];
        let terrain = Terrain::new([&ground[..]]).expect("it is a rectangle");

        let mut environment = Environment::new(Vec2::new(0.0, -GRAVITY), NODE_RADIUS);
        environment.drag = DRAG;
        TowerScene { truss, nodes, terrain, environment }
    }

    /// The mean drop of the roof joints in metres, given the height of each joint.
    pub fn sag(&self, height: impl Fn(usize) -> f64) -> f64 {
        let top = STOREYS as f32 * BAY;
        let roof: Vec<usize> =
            (0..self.joints.len()).filter(|&joint| self.joints[joint].y == top).collect();
        let total_drop: f64 = roof.iter().map(|&joint| f64::from(top) - height(joint)).sum();
        total_drop / roof.len() as f64
    }

    /// The sag at rest by the direct stiffness method in double precision, with no time stepping.
    pub fn converged_sag() -> f64 {
        let tower = Self::new(1);
        let mut rows = tower.stiffness_equations();
        let unknowns = rows.len();

        // Gauss–Jordan elimination. The ground floor is pinned, so its rows and columns drop out.
        let free = 2 * JOINTS_PER_FLOOR..unknowns;
        for pivot in free.clone() {
            let pivot_row = rows[pivot].clone();
            for row in free.clone().filter(|&row| row != pivot) {
                let factor = rows[row][pivot] / pivot_row[pivot];
                for (value, term) in rows[row].iter_mut().zip(&pivot_row) {
                    *value -= factor * term;
                }
            }
        }

        tower.sag(|joint| {
            let row = 2 * joint + 1;
            let rise = rows[row][unknowns] / rows[row][row];
            f64::from(tower.joints[joint].y) + rise
        })
    }

    /// The stiffness matrix, with a row for the x and then the y of each joint. Each row ends with
    /// its load.
    fn stiffness_equations(&self) -> Vec<Vec<f64>> {
        let unknowns = 2 * self.joints.len();
        let mut rows = vec![vec![0.0; unknowns + 1]; unknowns];
        for &[a, b] in &self.beams {
            let span = self.joints[b] - self.joints[a];
            let dx = f64::from(span.x);
            let dy = f64::from(span.y);
            let length = (dx * dx + dy * dy).sqrt();
            let stiffness = f64::from(RIGIDITY) / length;
            let cos = dx / length;
            let sin = dy / length;

            // How much the beam stretches for a unit of each of its four unknowns.
            let terms = [(2 * a, -cos), (2 * a + 1, -sin), (2 * b, cos), (2 * b + 1, sin)];
            for (row, p) in terms {
                for (column, q) in terms {
                    rows[row][column] += stiffness * p * q;
                }
            }
        }

        for (joint, mass) in self.masses().into_iter().enumerate() {
            rows[2 * joint + 1][unknowns] = -f64::from(mass * GRAVITY);
        }
        rows
    }
}
