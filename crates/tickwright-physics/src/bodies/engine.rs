//! Rapier's copy of the bodies, with all that it remembers from step to step.

use super::sorted::Sorted;
use super::{Body, BodyId, Joint, JointId};
use crate::{Environment, LinkId, Thing};
use rapier2d::prelude as rapier;
use serde::{Deserialize, Serialize};
use tickwright_sim::TICK_SECONDS;

/// Rapier's tolerances suit things a metre across; this many node radii count as that.
const METRE: f32 = 10.0;
pub const SUBSTEPS: usize = 4;
/// Bodies meet everything. Stand-ins for links and ground meet bodies alone.
pub const BODIES: rapier::Group = rapier::Group::GROUP_1;

#[derive(Default, Serialize, Deserialize)]
pub struct Engine {
    pub world: rapier::PhysicsWorld,
    pub bodies: Sorted<BodyId, rapier::RigidBodyHandle>,
    pub joints: Sorted<JointId, rapier::ImpulseJointHandle>,
    /// Stand-ins for the links, and the edges of the terrain, that are near a body. An edge goes
    /// by the bits of its ends, so that the terrain may change.
    pub links: Sorted<LinkId, rapier::RigidBodyHandle>,
    pub edges: Sorted<[[u32; 2]; 2], rapier::ColliderHandle>,
}

/// What a collider carries to say what it is.
pub fn tag(thing: Thing) -> u128 {
    match thing {
        Thing::Ground => 0,
        Thing::Link(link) => 1 << 64 | link.index() as u128,
        Thing::Body(body) => 2 << 64 | u128::from(body.0),
    }
}

pub fn thing(collider: &rapier::Collider) -> Thing {
    match collider.user_data >> 64 {
        1 => Thing::Link(LinkId::at(collider.user_data as u32)),
        2 => Thing::Body(BodyId(collider.user_data as u64)),
        _ => Thing::Ground,
    }
}

/// Pairs that do not collide, sorted.
struct Passing<'a>(&'a [(BodyId, LinkId)]);

impl rapier::PhysicsHooks for Passing<'_> {
    fn filter_contact_pair(&self, pair: &rapier::PairFilterContext) -> Option<rapier::SolverFlags> {
        let passes = match [pair.collider1, pair.collider2].map(|it| thing(&pair.colliders[it])) {
            [Thing::Body(body), Thing::Link(link)] | [Thing::Link(link), Thing::Body(body)] => {
                self.0.binary_search(&(body, link)).is_ok()
            }
            _ => false,
        };
        (!passes).then(rapier::SolverFlags::default)
    }
}

impl Engine {
    pub fn copy_from(&mut self, other: &Self) {
        let theirs = &other.world;
        self.world = rapier::PhysicsWorld {
            islands: theirs.islands.clone(),
            broad_phase: theirs.broad_phase.clone(),
            narrow_phase: theirs.narrow_phase.clone(),
            bodies: theirs.bodies.clone(),
            colliders: theirs.colliders.clone(),
            impulse_joints: theirs.impulse_joints.clone(),
            multibody_joints: theirs.multibody_joints.clone(),
            soft_bodies: theirs.soft_bodies.clone(),
            // The rest is working memory, or is set for each step.
            ..Default::default()
        };
        self.bodies.clone_from(&other.bodies);
        self.joints.clone_from(&other.joints);
        self.links.clone_from(&other.links);
        self.edges.clone_from(&other.edges);
    }

    /// `body` has been checked.
    pub fn add(&mut self, id: BodyId, body: &Body) {
        let builder = match body.fixed {
            true => rapier::RigidBodyBuilder::fixed(),
            false => rapier::RigidBodyBuilder::dynamic().linvel(body.velocity).angvel(body.spin),
        };
        let handle = self.world.insert_body(builder.pose(body.pose()).ccd_enabled(body.bullet));
        for collider in body.colliders().iter().filter_map(|collider| collider.build().ok()) {
            self.world.insert_collider(collider.user_data(tag(Thing::Body(id))), Some(handle));
        }
        // Otherwise it has no mass until the next step, and an impulse would be lost.
        self.world.bodies[handle].recompute_mass_properties_from_colliders(&self.world.colliders);
        self.bodies.add(id, handle);
    }

    pub fn join(&mut self, id: JointId, joint: &Joint) {
        let [first, second] = joint.bodies.map(|body| self.bodies[&body]);
        self.joints.add(id, self.world.insert_impulse_joint(first, second, joint.build()));
    }

    pub fn body(&self, id: BodyId) -> &rapier::RigidBody {
        &self.world.bodies[self.bodies[&id]]
    }

    pub fn body_mut(&mut self, id: BodyId) -> &mut rapier::RigidBody {
        &mut self.world.bodies[self.bodies[&id]]
    }

    /// A body's shapes, each with where it is. Rapier's own queries lag a step behind.
    pub fn shapes(&self, id: BodyId) -> impl Iterator<Item = (&dyn rapier::Shape, rapier::Pose)> {
        let body = self.body(id);
        body.colliders().iter().map(|&handle| {
            let collider = &self.world.colliders[handle];
            let offset = collider.position_wrt_parent().copied().unwrap_or_default();
            (collider.shape(), body.position() * offset)
        })
    }

    /// Advances by one of `parts` of a tick.
    pub fn step(&mut self, environment: &Environment, passing: &[(BodyId, LinkId)], parts: usize) {
        let metre = METRE * environment.node_radius;
        self.world.gravity = environment.gravity;
        self.world.integration_parameters = rapier::IntegrationParameters {
            dt: TICK_SECONDS / parts as f32,
            num_solver_iterations: SUBSTEPS / parts,
            length_unit: metre,
            normalized_max_linear_velocity: environment.speed_limit / metre,
            // Without it, a chain stretches and its joints' forces never settle.
            warmstart_joints: true,
            ..Default::default()
        };
        for &handle in self.bodies.values() {
            if self.world.bodies[handle].linear_damping() != environment.drag {
                self.world.bodies[handle].set_linear_damping(environment.drag);
                self.world.bodies[handle].set_angular_damping(environment.drag);
            }
        }
        self.world.step_with_events(&Passing(passing), &());
    }

    /// The size of the force on a joint in the last substep.
    pub fn force(&self, id: JointId, joint: &Joint) -> f32 {
        let solved = self.world.impulse_joints.get(self.joints[&id]).expect("the joint exists");
        joint.impulse(solved, joint.bodies.map(|body| self.body(body))) * SUBSTEPS as f32
            / TICK_SECONDS
    }
}
