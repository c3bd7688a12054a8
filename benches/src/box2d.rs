//! The tower scene in Box2D v3: point masses and spring distance joints, on one thread.
//!
//! Its bodies have no shapes, so it does no collision work at all, while ours tests every node
//! against the ground.

use crate::truss::PeerSolver;
use boxdd_sys::ffi::*;
use tickwright_physics::towers::{DRAG, GRAVITY, RIGIDITY, Towers};

pub struct Box2d {
    world: b2WorldId,
    bodies: Vec<b2BodyId>,
    substeps: i32,
}

impl PeerSolver for Box2d {
    const NAME: &str = "box2d";

    fn new(towers: &Towers, substeps: u8) -> Self {
        let masses = towers.masses();
        let is_pinned = |joint: usize| towers.joints[joint].y == 0.0;
        let inverse_mass = |joint: usize| if is_pinned(joint) { 0.0 } else { 1.0 / masses[joint] };

        // SAFETY: every definition starts from Box2D's default, and every id is of this world.
        unsafe {
            let gravity = b2Vec2 { x: 0.0, y: -GRAVITY };
            let world = b2CreateWorld(&b2WorldDef {
                gravity,
                enableSleep: false,
                enableContinuous: false,
                ..b2DefaultWorldDef()
            });

            let mut bodies = Vec::new();
            for (joint, (position, &mass)) in towers.joints.iter().zip(&masses).enumerate() {
                let mut definition = b2DefaultBodyDef();
                definition.position.x = position.x;
                definition.position.y = position.y;
                definition.linearDamping = DRAG;
                if !is_pinned(joint) {
                    definition.type_ = b2BodyType_b2_dynamicBody;
                }

                let body = b2CreateBody(world, &definition);
                if !is_pinned(joint) {
                    let center = b2Vec2 { x: 0.0, y: 0.0 };
                    b2Body_SetMassData(body, b2MassData { mass, center, rotationalInertia: 0.0 });
                }
                bodies.push(body);
            }

            for &[a, b] in &towers.beams {
                let mut joint = b2DefaultDistanceJointDef();
                joint.base.bodyIdA = bodies[a];
                joint.base.bodyIdB = bodies[b];
                joint.length = towers.joints[a].distance(towers.joints[b]);
                joint.enableSpring = true;
                // Box2D takes stiffness as the frequency of the two masses on the spring.
                let stiffness = RIGIDITY / joint.length;
                let angular_frequency = (stiffness * (inverse_mass(a) + inverse_mass(b))).sqrt();
                joint.hertz = angular_frequency / std::f32::consts::TAU;
                joint.dampingRatio = 0.0;
                b2CreateDistanceJoint(world, &joint);
            }

            Self { world, bodies, substeps: substeps.into() }
        }
    }

    fn step(&mut self) {
        // SAFETY: the world lives as long as `self`.
        unsafe { b2World_Step(self.world, 1.0 / 60.0, self.substeps) }
    }

    fn height(&self, joint: usize) -> f64 {
        // SAFETY: the body lives as long as `self`.
        unsafe { b2Body_GetPosition(self.bodies[joint]).y.into() }
    }
}

impl Drop for Box2d {
    fn drop(&mut self) {
        // SAFETY: nothing uses the world after this.
        unsafe { b2DestroyWorld(self.world) }
    }
}
