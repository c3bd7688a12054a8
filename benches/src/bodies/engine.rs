//! What the suite asks of a physics engine, and ours doing it.

use super::scenes::Scene;
use tickwright_physics::{Bodies, Environment, JointKind, Terrain};
use tickwright_sim::{State, Vec2};

/// How many saves an engine keeps.
pub const SAVES: usize = 9;
/// In metres a second. It is Box2D's default.
const SPEED_LIMIT: f32 = 400.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Sleep {
    Allowed,
    Never,
}

/// Where a body is.
#[derive(Clone, Copy, PartialEq)]
pub struct Pose {
    pub position: Vec2,
    pub facing: Vec2,
}

pub trait Engine {
    fn new(scene: &Scene, sleep: Sleep) -> Self;

    /// Simulates one tick, in four substeps.
    fn step(&mut self);

    /// Keeps all of its state, under a number below [`SAVES`].
    fn save(&mut self, number: usize);

    fn restore(&mut self, number: usize);

    /// One for each of the scene's bodies.
    fn poses(&self) -> Vec<Pose>;
}

pub struct Ours {
    bodies: Bodies,
    saves: [Bodies; SAVES],
    terrain: Terrain,
    environment: Environment,
}

impl Engine for Ours {
    fn new(scene: &Scene, sleep: Sleep) -> Self {
        let mut bodies = Bodies::default();
        let added = scene.bodies.iter().map(|body| bodies.add(body.clone()).expect("it is valid"));
        let ids: Vec<_> = added.collect();
        for hinge in &scene.hinges {
            let ends = hinge.bodies.map(|index| ids[index]);
            bodies.join(ends, JointKind::Hinge(hinge.point), f32::INFINITY).expect("it is valid");
        }

        let outlines = [&scene.ground[..]].into_iter().filter(|outline| !outline.is_empty());
        let terrain = Terrain::new(outlines).expect("it has an area");
        let mut environment = Environment::new(scene.gravity, 0.1);
        environment.speed_limit = SPEED_LIMIT;
        environment.bodies_sleep = sleep == Sleep::Allowed;
        Self { bodies, saves: Default::default(), terrain, environment }
    }

    fn step(&mut self) {
        self.bodies.step(&self.terrain, &self.environment);
    }

    fn save(&mut self, number: usize) {
        self.saves[number].copy_from(&self.bodies);
    }

    fn restore(&mut self, number: usize) {
        self.bodies.copy_from(&self.saves[number]);
    }

    fn poses(&self) -> Vec<Pose> {
        let bodies = self.bodies.iter().map(|(_, body)| body);
        bodies.map(|body| Pose { position: body.position, facing: body.facing }).collect()
    }
}
