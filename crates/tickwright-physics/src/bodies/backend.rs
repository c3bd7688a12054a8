//! Rapier's copy of the bodies, with all that it remembers from step to step.

use super::proxies::EdgeKey;
use super::sorted_map::SortedMap;
use super::{Body, BodyId, Joint, JointId};
use crate::range::is_bounded;
use crate::{Environment, LinkId, Thing};
use rapier2d::prelude as rapier;
use serde::{Deserialize, Serialize};
use tickwright_sim::{TICK_SECONDS, Vec2};

/// Rapier's tolerances suit things a metre across; this many node radii count as that.
const NODE_RADII_PER_METRE: f32 = 10.0;
/// How many substeps Rapier takes in a tick.
pub const SUBSTEPS: usize = 4;

// A collider's user data says what it is part of: a kind in the high half, and an id in the low.
const KIND_SHIFT: u32 = 64;
const KIND_GROUND: u128 = 0;
const KIND_LINK: u128 = 1;
const KIND_BODY: u128 = 2;

/// Rapier's world, and its handle for each thing of ours.
#[derive(Default, Serialize, Deserialize)]
pub struct Backend {
    pub world: rapier::PhysicsWorld,
    pub bodies: SortedMap<BodyId, rapier::RigidBodyHandle>,
    pub joints: SortedMap<JointId, rapier::ImpulseJointHandle>,
    /// A rigid body for each link that is near a body.
    pub link_proxies: SortedMap<LinkId, rapier::RigidBodyHandle>,
    /// A collider for each edge of the terrain that is near a body.
    pub edge_proxies: SortedMap<EdgeKey, rapier::ColliderHandle>,
}

/// The user data for a collider that is part of `thing`.
pub fn user_data(thing: Thing) -> u128 {
    match thing {
        Thing::Ground => KIND_GROUND << KIND_SHIFT,
        Thing::Link(link) => KIND_LINK << KIND_SHIFT | link.index() as u128,
        Thing::Body(body) => KIND_BODY << KIND_SHIFT | u128::from(body.0),
    }
}

/// What a collider is part of.
pub fn thing_of(collider: &rapier::Collider) -> Thing {
    match collider.user_data >> KIND_SHIFT {
        KIND_LINK => Thing::Link(LinkId::at(collider.user_data as u32)),
        KIND_BODY => Thing::Body(BodyId(collider.user_data as u64)),
        _ => Thing::Ground,
    }
}

/// Keeps the bodies and links of some pairs from colliding.
struct ContactFilter<'a> {
    /// Sorted.
    ignored_pairs: &'a [(BodyId, LinkId)],
}

impl rapier::PhysicsHooks for ContactFilter<'_> {
    fn filter_contact_pair(&self, pair: &rapier::PairFilterContext) -> Option<rapier::SolverFlags> {
        let first = thing_of(&pair.colliders[pair.collider1]);
        let second = thing_of(&pair.colliders[pair.collider2]);
        let is_ignored = match (first, second) {
            (Thing::Body(body), Thing::Link(link)) | (Thing::Link(link), Thing::Body(body)) => {
                self.ignored_pairs.binary_search(&(body, link)).is_ok()
            }
            _ => false,
        };
        if is_ignored { None } else { Some(rapier::SolverFlags::default()) }
    }
}

impl Backend {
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
        self.link_proxies.clone_from(&other.link_proxies);
        self.edge_proxies.clone_from(&other.edge_proxies);
    }

    /// Adds a body that has been checked.
    pub fn add_body(&mut self, id: BodyId, body: &Body) {
        let builder = if body.fixed {
            rapier::RigidBodyBuilder::fixed()
        } else {
            rapier::RigidBodyBuilder::dynamic().linvel(body.velocity).angvel(body.spin)
        };
        let handle = self.world.insert_body(builder.pose(body.pose()).ccd_enabled(body.bullet));
        self.bodies.insert(id, handle);

        for collider in body.colliders() {
            let Ok(builder) = collider.build() else { continue };
            self.world.insert_collider(builder.user_data(user_data(Thing::Body(id))), Some(handle));
        }
        // Otherwise it has no mass until the next step, and an impulse would be lost.
        self.world.bodies[handle].recompute_mass_properties_from_colliders(&self.world.colliders);
    }

    pub fn add_joint(&mut self, id: JointId, joint: &Joint) {
        let first = self.bodies[&joint.bodies[0]];
        let second = self.bodies[&joint.bodies[1]];
        let handle = self.world.insert_impulse_joint(first, second, joint.build());
        self.joints.insert(id, handle);
    }

    pub fn body(&self, id: BodyId) -> &rapier::RigidBody {
        &self.world.bodies[self.bodies[&id]]
    }

    pub fn body_mut(&mut self, id: BodyId) -> &mut rapier::RigidBody {
        &mut self.world.bodies[self.bodies[&id]]
    }

    /// Brings our description of a body up to date, unless Rapier's numbers have run wild.
    pub fn read_back(&self, id: BodyId, body: &mut Body) {
        let solved = self.body(id);
        let position = solved.translation();
        let facing = solved.rotation().transform_vector(Vec2::X);
        let velocity = solved.linvel();
        let spin = solved.angvel();
        if [position, facing, velocity, Vec2::splat(spin)].into_iter().all(is_bounded) {
            body.position = position;
            body.facing = facing;
            body.velocity = velocity;
            body.spin = spin;
        }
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

    /// The point of a body that is closest to `target`, which is `target` itself inside the body.
    pub fn closest_point(&self, id: BodyId, target: Vec2) -> Option<Vec2> {
        self.shapes(id)
            .map(|(shape, pose)| shape.project_point(&pose, target, true).point)
            .min_by(|a, b| a.distance(target).total_cmp(&b.distance(target)))
    }

    /// Takes one of the `steps_per_tick` steps that make up a tick. They share the [`SUBSTEPS`].
    pub fn step(
        &mut self,
        environment: &Environment,
        ignored_pairs: &[(BodyId, LinkId)],
        steps_per_tick: usize,
    ) {
        let metre = NODE_RADII_PER_METRE * environment.node_radius;
        self.world.gravity = environment.gravity;
        self.world.integration_parameters = rapier::IntegrationParameters {
            dt: TICK_SECONDS / steps_per_tick as f32,
            num_solver_iterations: SUBSTEPS / steps_per_tick,
            length_unit: metre,
            normalized_max_linear_velocity: environment.speed_limit / metre,
            // Without it, a chain stretches and its joints' forces never settle.
            warmstart_joints: true,
            ..Default::default()
        };

        for &handle in self.bodies.values() {
            // Rapier counts a body as modified when it is so much as borrowed mutably.
            if self.world.bodies[handle].linear_damping() != environment.drag {
                self.world.bodies[handle].set_linear_damping(environment.drag);
                self.world.bodies[handle].set_angular_damping(environment.drag);
            }
        }
        self.world.step_with_events(&ContactFilter { ignored_pairs }, &());
    }

    /// The size of the force on a joint in the last substep.
    pub fn joint_force(&self, id: JointId, joint: &Joint) -> f32 {
        let solved = self.world.impulse_joints.get(self.joints[&id]).expect("the joint exists");
        let bodies = joint.bodies.map(|body| self.body(body));
        joint.impulse(solved, bodies) * SUBSTEPS as f32 / TICK_SECONDS
    }
}
