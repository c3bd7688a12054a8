//! The tower scene in Rapier: point masses with no shapes, and spring joints.

use rapier2d::prelude::*;
use tickwright_physics::towers::{DRAG, GRAVITY, RIGIDITY, Towers};

pub struct Rapier {
    world: PhysicsWorld,
    bodies: Vec<RigidBodyHandle>,
}

impl Rapier {
    pub fn new(towers: &Towers, substeps: usize) -> Self {
        let mut world = PhysicsWorld { gravity: Vector::new(0.0, -GRAVITY), ..Default::default() };
        world.integration_parameters.num_solver_iterations = substeps;
        let add = |(at, mass): (&tickwright::Vec2, f32)| {
            let body =
                if at.y == 0.0 { RigidBodyBuilder::fixed() } else { RigidBodyBuilder::dynamic() };
            let body = body.translation(*at).additional_mass(mass).linear_damping(DRAG);
            world.insert_body(body.lock_rotations().can_sleep(false))
        };
        let bodies: Vec<_> = towers.joints.iter().zip(towers.masses()).map(add).collect();
        for &[a, b] in &towers.beams {
            let length = towers.joints[a].distance(towers.joints[b]);
            world.insert_impulse_joint(
                bodies[a],
                bodies[b],
                SpringJointBuilder::new(length, RIGIDITY / length, 0.0),
            );
        }
        Self { world, bodies }
    }

    pub fn step(&mut self) {
        self.world.step();
    }

    pub fn height(&self, joint: usize) -> f64 {
        self.world.bodies[self.bodies[joint]].translation().y.into()
    }
}
