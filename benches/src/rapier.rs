//! The tower scene in Rapier: point masses with no shapes, and spring joints.

use crate::truss::PeerSolver;
use rapier2d::prelude::*;
use tickwright_physics::towers::{DRAG, GRAVITY, RIGIDITY, Towers};

pub struct Rapier {
    world: PhysicsWorld,
    bodies: Vec<RigidBodyHandle>,
}

impl PeerSolver for Rapier {
    const NAME: &str = "rapier";

    fn new(towers: &Towers, substeps: u8) -> Self {
        let mut world = PhysicsWorld { gravity: Vector::new(0.0, -GRAVITY), ..Default::default() };
        world.integration_parameters.num_solver_iterations = usize::from(substeps);

        let mut bodies = Vec::new();
        for (&position, mass) in towers.joints.iter().zip(towers.masses()) {
            let is_pinned = position.y == 0.0;
            let builder =
                if is_pinned { RigidBodyBuilder::fixed() } else { RigidBodyBuilder::dynamic() };
            let body = builder
                .translation(position)
                .additional_mass(mass)
                .linear_damping(DRAG)
                .lock_rotations()
                .can_sleep(false);
            bodies.push(world.insert_body(body));
        }

        for &[a, b] in &towers.beams {
            let length = towers.joints[a].distance(towers.joints[b]);
            let spring = SpringJointBuilder::new(length, RIGIDITY / length, 0.0);
            world.insert_impulse_joint(bodies[a], bodies[b], spring);
        }
        Self { world, bodies }
    }

    fn step(&mut self) {
        self.world.step();
    }

    fn height(&self, joint: usize) -> f64 {
        self.world.bodies[self.bodies[joint]].translation().y.into()
    }
}
