//! The tower scene in Box2D v3: point masses and spring distance joints, on one thread.
//!
//! Unless it is given ground, its bodies have no shapes, so it does no collision work at all, while
//! ours tests every node against the ground.

use crate::truss::PeerSolver;
use boxdd_sys::ffi::*;
use tickwright_physics::towers::{DRAG, GRAVITY, RIGIDITY, Towers};
use tickwright_sim::Vec2;

pub struct Box2d {
    world: b2WorldId,
    bodies: Vec<b2BodyId>,
    /// The joint of each beam.
    joints: Vec<b2JointId>,
    substeps: i32,
}

impl Box2d {
    /// Adds a box of ground, and makes each body a circle that meets only that.
    pub fn add_ground(&mut self, [min, max]: [Vec2; 2], radius: f32, friction: f32) {
        const GROUND: u64 = 1;
        const CIRCLES: u64 = 2;
        let centre = min.midpoint(max);
        let half_size = (max - min) / 2.0;

        // SAFETY: every definition starts from Box2D's default, and every id is of this world.
        unsafe {
            let mut shape = b2DefaultShapeDef();
            shape.material.friction = friction;
            shape.filter.categoryBits = GROUND;
            let mut definition = b2DefaultBodyDef();
            definition.position.x = centre.x;
            definition.position.y = centre.y;
            let ground = b2CreateBody(self.world, &definition);
            b2CreatePolygonShape(ground, &shape, &b2MakeBox(half_size.x, half_size.y));

            shape.filter.categoryBits = CIRCLES;
            shape.filter.maskBits = GROUND;
            let circle = b2Circle { center: b2Vec2 { x: 0.0, y: 0.0 }, radius };
            for &body in &self.bodies {
                // It keeps the mass that it was given.
                let mass = b2Body_GetMassData(body);
                b2CreateCircleShape(body, &shape, &circle);
                b2Body_SetMassData(body, mass);
            }
        }
    }

    /// Removes a beam of [`Towers::beams`], which must not have been removed before.
    pub fn remove_beam(&mut self, beam: usize) {
        // SAFETY: the joint is of this world, and is checked to exist.
        unsafe {
            assert!(b2Joint_IsValid(self.joints[beam]));
            b2DestroyJoint(self.joints[beam], false);
        }
    }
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

            let mut joints = Vec::new();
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
                joints.push(b2CreateDistanceJoint(world, &joint));
            }

            Self { world, bodies, joints, substeps: substeps.into() }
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
