//! The scenes in Box2D, on one thread and with its default settings.

use super::engine::{Engine, Pose, SAVES, Sleep};
use super::scenes::Scene;
use boxdd_sys::ffi::*;
use tickwright_physics::{Body, Collider, Form};
use tickwright_sim::Vec2;

pub struct Box2d {
    world: b2WorldId,
    bodies: Vec<b2BodyId>,
    saves: [Save; SAVES],
}

/// It keeps its memory, so that one call takes a snapshot.
#[derive(Default)]
struct Save {
    buffer: Vec<u8>,
    size: i32,
}

fn vector(vector: Vec2) -> b2Vec2 {
    b2Vec2 { x: vector.x, y: vector.y }
}

impl Engine for Box2d {
    fn new(scene: &Scene, sleep: Sleep) -> Self {
        // SAFETY: the definition starts from Box2D's default.
        let world = unsafe {
            b2CreateWorld(&b2WorldDef {
                gravity: vector(scene.gravity),
                enableSleep: sleep == Sleep::Allowed,
                ..b2DefaultWorldDef()
            })
        };

        let mut peer = Self { world, bodies: Vec::new(), saves: Default::default() };
        peer.add_ground(&scene.ground);
        for body in &scene.bodies {
            peer.add_body(body);
        }
        for hinge in &scene.hinges {
            peer.add_hinge(hinge.bodies, hinge.point);
        }
        peer
    }

    fn step(&mut self) {
        // SAFETY: the world lives as long as `self`.
        unsafe { b2World_Step(self.world, 1.0 / 60.0, 4) }
    }

    fn save(&mut self, number: usize) {
        let Save { buffer, size } = &mut self.saves[number];
        loop {
            // SAFETY: it is told the buffer's size, and writes nothing if that is too small.
            *size =
                unsafe { b2World_Snapshot(self.world, buffer.as_mut_ptr(), buffer.len() as i32) };
            if *size as usize <= buffer.len() {
                return;
            }
            buffer.resize(2 * *size as usize, 0);
        }
    }

    fn restore(&mut self, number: usize) {
        let Save { buffer, size } = &self.saves[number];
        // SAFETY: that much of the buffer is a snapshot of this world.
        assert!(unsafe { b2World_Restore(self.world, buffer.as_ptr(), *size) });
    }

    fn poses(&self) -> Vec<Pose> {
        let pose_of = |&body| {
            // SAFETY: the body lives as long as `self`.
            let transform = unsafe { b2Body_GetTransform(body) };
            Pose {
                position: Vec2::new(transform.p.x, transform.p.y),
                facing: Vec2::new(transform.q.c, transform.q.s),
            }
        };
        self.bodies.iter().map(pose_of).collect()
    }
}

impl Box2d {
    fn add_ground(&mut self, outline: &[Vec2]) {
        // SAFETY: the definitions are Box2D's defaults, and the body is of this world.
        unsafe {
            let ground = b2CreateBody(self.world, &b2DefaultBodyDef());
            for (&start, &end) in outline.iter().zip(outline.iter().cycle().skip(1)) {
                let segment = b2Segment { point1: vector(start), point2: vector(end) };
                b2CreateSegmentShape(ground, &b2DefaultShapeDef(), &segment);
            }
        }
    }

    fn add_body(&mut self, body: &Body) {
        // SAFETY: the definition starts from Box2D's default.
        let id = unsafe {
            let mut definition = b2DefaultBodyDef();
            definition.position.x = body.position.x;
            definition.position.y = body.position.y;
            definition.rotation = b2Rot { c: body.facing.x, s: body.facing.y };
            definition.linearVelocity = vector(body.velocity);
            definition.angularVelocity = body.spin;
            definition.isBullet = body.bullet;
            if !body.fixed {
                definition.type_ = b2BodyType_b2_dynamicBody;
            }
            b2CreateBody(self.world, &definition)
        };
        self.bodies.push(id);
        for collider in body.colliders() {
            self.add_collider(collider);
        }
    }

    /// Adds it to the last body.
    fn add_collider(&mut self, collider: &Collider) {
        let body = *self.bodies.last().expect("there is a body");
        // SAFETY: the definition starts from Box2D's default, and the body is of this world.
        unsafe {
            let mut definition = b2DefaultShapeDef();
            definition.material.friction = collider.friction;
            definition.material.restitution = collider.bounce;
            match collider.form {
                Form::Circle(centre, radius) => {
                    let circle = b2Circle { center: vector(centre), radius };
                    definition.density = collider.mass / b2ComputeCircleMass(&circle, 1.0).mass;
                    b2CreateCircleShape(body, &definition, &circle);
                }
                Form::Box(centre, size) => {
                    let upright = b2Rot { c: 1.0, s: 0.0 };
                    let polygon =
                        b2MakeOffsetBox(size.x / 2.0, size.y / 2.0, vector(centre), upright);
                    definition.density = collider.mass / size.element_product();
                    b2CreatePolygonShape(body, &definition, &polygon);
                }
                Form::Capsule([a, b], radius) => {
                    let capsule = b2Capsule { center1: vector(a), center2: vector(b), radius };
                    definition.density = collider.mass / b2ComputeCapsuleMass(&capsule, 1.0).mass;
                    b2CreateCapsuleShape(body, &definition, &capsule);
                }
                _ => unreachable!("no scene has another form"),
            }
        }
    }

    fn add_hinge(&mut self, bodies: [usize; 2], point: Vec2) {
        let [first, second] = bodies.map(|index| self.bodies[index]);
        // SAFETY: the definition starts from Box2D's default, and the bodies are of this world.
        unsafe {
            let mut joint = b2DefaultRevoluteJointDef();
            joint.base.bodyIdA = first;
            joint.base.bodyIdB = second;
            joint.base.localFrameA.p = b2Body_GetLocalPoint(first, vector(point));
            joint.base.localFrameB.p = b2Body_GetLocalPoint(second, vector(point));
            b2CreateRevoluteJoint(self.world, &joint);
        }
    }
}

impl Drop for Box2d {
    fn drop(&mut self) {
        // SAFETY: nothing uses the world after this.
        unsafe { b2DestroyWorld(self.world) }
    }
}
