//! Where rigid bodies meet the truss and the terrain.
//!
//! For one step, each link near a body is a rigid body too, with the masses and speeds of its two
//! nodes. Whatever momentum that gains goes back to them.

use super::BodyId;
use super::body::pose;
use super::engine::{BODIES, Engine, tag};
use crate::{Environment, LinkId, Terrain, Thing, Truss};
use rapier2d::parry::query::intersection_test;
use rapier2d::prelude as rapier;
use tickwright_sim::{Scratch, TICK_SECONDS, Vec2, math};

/// A pinned node weighs this many times as much as it would.
const PINNED: f32 = 1e4;

fn stand_in(
    builder: rapier::ColliderBuilder,
    thing: Thing,
    friction: f32,
) -> rapier::ColliderBuilder {
    let own = rapier::Group::GROUP_2;
    let test = rapier::InteractionTestMode::And;
    let groups = rapier::InteractionGroups::new(own, BODIES, test);
    builder.collision_groups(groups).density(0.0).friction(friction).user_data(tag(thing))
}

/// A link as a rigid body.
struct Rod {
    masses: [f32; 2],
    /// From its centre of mass to each node.
    arms: [Vec2; 2],
    centre: Vec2,
    velocity: Vec2,
    spin: f32,
}

impl Rod {
    fn new(truss: &Truss, link: LinkId) -> Self {
        let ends = truss.ends(link);
        let [a, b] = truss.segment(link);
        let masses =
            ends.map(|end| truss.mass(end) * if truss.is_pinned(end) { PINNED } else { 1.0 });
        let share = masses[1] / (masses[0] + masses[1]);
        let [first, second] = ends.map(|end| truss.velocity(end));
        let centre = a.lerp(b, share);
        Self {
            masses,
            arms: [a - centre, b - centre],
            centre,
            velocity: first.lerp(second, share),
            spin: (b - a).perp_dot(second - first) / math::max(1e-12, a.distance_squared(b)),
        }
    }
}

impl Engine {
    /// The box that each body that can move may reach in this tick.
    pub(super) fn reaches(&self, environment: &Environment) -> Scratch<[Vec2; 2]> {
        let moving = self.bodies.keys().filter(|&&id| self.body(id).is_dynamic());
        let reach = |&id: &BodyId| {
            let speed = math::min(self.body(id).linvel().length(), environment.speed_limit);
            let margin = 4.0 * environment.node_radius + 1.5 * TICK_SECONDS * speed;
            self.shapes(id).map(move |(shape, at)| {
                let sphere = shape.compute_bounding_sphere(&at);
                [-1.0, 1.0].map(|side| sphere.center + side * (sphere.radius + margin))
            })
        };
        moving.flat_map(reach).collect()
    }

    pub(super) fn follow_terrain(
        &mut self,
        terrain: &Terrain,
        reaches: &[[Vec2; 2]],
        friction: f32,
    ) {
        let mut near = Scratch::default();
        for &[low, high] in reaches {
            terrain.visit_segments(low, high, |ends| {
                near.push(ends.map(|end| end.to_array().map(f32::to_bits)));
            });
        }
        near.sort_unstable();
        near.dedup();
        for (_, collider) in self.edges.extract_if(|edge, _| near.binary_search(edge).is_err()) {
            self.world.remove_collider(collider);
        }
        for &edge in &near {
            let [a, b] = edge.map(|end| Vec2::from(end.map(f32::from_bits)));
            let builder =
                || stand_in(rapier::ColliderBuilder::segment(a, b), Thing::Ground, friction);
            self.edges.get_or_add(edge, || self.world.insert_collider(builder(), None));
        }
    }

    pub(super) fn follow_truss(
        &mut self,
        truss: &Truss,
        reaches: &[[Vec2; 2]],
        environment: &Environment,
    ) {
        let mut near = Scratch::default();
        reaches.iter().for_each(|&reach| near.extend_from_slice(&truss.solid_links(reach)));
        near.sort_unstable();
        near.dedup();
        for (_, body) in self.links.extract_if(|link, _| near.binary_search(link).is_err()) {
            self.world.remove_body(body);
        }
        for &link in &near {
            let Rod { masses, arms: [a, b], centre, velocity, spin } = Rod::new(truss, link);
            let radius = environment.node_radius;
            let shape = rapier::SharedShape::capsule(
                Vec2::NEG_X * a.length(),
                Vec2::X * b.length(),
                radius,
            );
            let handle = *self.links.get_or_add(link, || {
                let collider = rapier::ColliderBuilder::new(shape.clone())
                    .active_hooks(rapier::ActiveHooks::FILTER_CONTACT_PAIRS);
                let body = rapier::RigidBodyBuilder::dynamic().gravity_scale(0.0).can_sleep(false);
                self.world
                    .insert(body, stand_in(collider, Thing::Link(link), environment.friction))
                    .0
            });
            let body = &mut self.world.bodies[handle];
            let inertia = masses[0] * a.length_squared() + masses[1] * b.length_squared();
            let weight = rapier::MassProperties::new(Vec2::ZERO, masses[0] + masses[1], inertia);
            body.set_additional_mass_properties(weight, true);
            body.set_position(pose(centre, (b - a).normalize_or(Vec2::X)), true);
            body.set_linvel(velocity, true);
            body.set_angvel(spin, true);
            self.world.colliders[body.colliders()[0]].set_shape(shape);
        }
    }

    /// Gives a link's nodes what its stand-in gained in the step.
    pub(super) fn hand_back(&self, truss: &mut Truss, link: LinkId) {
        let before = Rod::new(truss, link);
        let after = &self.world.bodies[self.links[&link]];
        for (end, node) in truss.ends(link).into_iter().enumerate() {
            let turned = before.arms[end].perp() * (after.angvel() - before.spin);
            truss.push(node, (after.linvel() - before.velocity + turned) * before.masses[end]);
        }
    }

    /// Whether a body lies across a link that has a stand-in.
    pub(super) fn overlaps(&self, body: BodyId, link: LinkId) -> bool {
        self.links.get(&link).map(|&rod| &self.world.bodies[rod]).is_some_and(|rod| {
            let theirs = self.world.colliders[rod.colliders()[0]].shape();
            self.shapes(body).any(|(ours, at)| {
                intersection_test(&at, ours, rod.position(), theirs)
                    .is_ok_and(|found| found.intersecting)
            })
        })
    }
}
