//! Where rigid bodies meet the truss and the terrain.
//!
//! For one step, each link near a body has a proxy: a rigid body with the masses and speeds of its
//! two nodes. Whatever momentum that gains goes back to them. The terrain's edges likewise have
//! proxies only while a body is near.

use super::BodyId;
use super::backend::{Backend, user_data};
use super::body::pose;
use crate::{Environment, LinkId, Terrain, Thing, Truss};
use rapier2d::parry::query::intersection_test;
use rapier2d::prelude as rapier;
use serde::{Deserialize, Serialize};
use tickwright_sim::{Scratch, TICK_SECONDS, Vec2, math};

/// In a proxy, a pinned node weighs this many times as much as it would.
const PINNED_MASS_FACTOR: f32 = 1e4;
/// Proxies collide with this group alone. Bodies are in every group, and proxies are not in this.
const BODY_GROUP: rapier::Group = rapier::Group::GROUP_1;
const PROXY_GROUP: rapier::Group = rapier::Group::GROUP_2;

/// Names an edge of the terrain by the bits of its ends, so that the terrain may change.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct EdgeKey([[u32; 2]; 2]);

impl EdgeKey {
    fn new(ends: [Vec2; 2]) -> Self {
        Self(ends.map(|end| [end.x.to_bits(), end.y.to_bits()]))
    }

    fn ends(self) -> [Vec2; 2] {
        self.0.map(|[x, y]| Vec2::new(f32::from_bits(x), f32::from_bits(y)))
    }
}

/// A box that one collider of a body cannot leave in this tick.
struct SweptBox {
    min: Vec2,
    max: Vec2,
}

/// Makes a collider the proxy of `thing`, with no mass of its own.
fn as_proxy(
    builder: rapier::ColliderBuilder,
    thing: Thing,
    friction: f32,
) -> rapier::ColliderBuilder {
    let test = rapier::InteractionTestMode::And;
    let groups = rapier::InteractionGroups::new(PROXY_GROUP, BODY_GROUP, test);
    builder.collision_groups(groups).density(0.0).friction(friction).user_data(user_data(thing))
}

/// A link as a rigid body.
struct Rod {
    /// The mass at each end.
    masses: [f32; 2],
    /// From its centre of mass to each end.
    arms: [Vec2; 2],
    centre: Vec2,
    velocity: Vec2,
    spin: f32,
}

impl Rod {
    fn new(truss: &Truss, link: LinkId) -> Self {
        let ends = truss.ends(link);
        let masses = ends.map(|end| {
            let mass = truss.mass(end);
            if truss.is_pinned(end) { mass * PINNED_MASS_FACTOR } else { mass }
        });
        let centre_along = masses[1] / (masses[0] + masses[1]);

        let [a, b] = truss.segment(link);
        let a_velocity = truss.velocity(ends[0]);
        let b_velocity = truss.velocity(ends[1]);
        let centre = a.lerp(b, centre_along);
        let length_squared = math::max(1e-12, a.distance_squared(b));
        Self {
            masses,
            arms: [a - centre, b - centre],
            centre,
            velocity: a_velocity.lerp(b_velocity, centre_along),
            spin: (b - a).perp_dot(b_velocity - a_velocity) / length_squared,
        }
    }

    /// A capsule along the x axis, with the centre of mass at the origin.
    fn shape(&self, radius: f32) -> rapier::SharedShape {
        let [a, b] = self.arms;
        rapier::SharedShape::capsule(Vec2::NEG_X * a.length(), Vec2::X * b.length(), radius)
    }

    fn pose(&self) -> rapier::Pose {
        let [a, b] = self.arms;
        pose(self.centre, (b - a).normalize_or(Vec2::X))
    }

    fn mass_properties(&self) -> rapier::MassProperties {
        let [a, b] = self.arms;
        let [a_mass, b_mass] = self.masses;
        let inertia = a_mass * a.length_squared() + b_mass * b.length_squared();
        rapier::MassProperties::new(Vec2::ZERO, a_mass + b_mass, inertia)
    }
}

impl Backend {
    /// Gives a proxy to each edge and link that a body may reach in this tick, and to no others.
    pub(super) fn update_proxies(
        &mut self,
        truss: &Truss,
        terrain: &Terrain,
        environment: &Environment,
    ) {
        let boxes = self.swept_boxes(environment);
        self.update_edge_proxies(terrain, &boxes, environment.friction);
        self.update_link_proxies(truss, &boxes, environment);
    }

    /// A box for each collider of each body that can move.
    fn swept_boxes(&self, environment: &Environment) -> Scratch<SweptBox> {
        let mut boxes = Scratch::default();
        for &id in self.bodies.keys() {
            let body = self.body(id);
            if !body.is_dynamic() {
                continue;
            }

            // How far it could get in this tick, with room to speed up.
            let speed = math::min(body.linvel().length(), environment.speed_limit);
            let margin = 4.0 * environment.node_radius + 1.5 * TICK_SECONDS * speed;
            for (shape, pose) in self.shapes(id) {
                let sphere = shape.compute_bounding_sphere(&pose);
                let reach = sphere.radius + margin;
                boxes.push(SweptBox { min: sphere.center - reach, max: sphere.center + reach });
            }
        }
        boxes
    }

    fn update_edge_proxies(&mut self, terrain: &Terrain, boxes: &[SweptBox], friction: f32) {
        let mut near = Scratch::default();
        for swept in boxes {
            terrain.visit_segments(swept.min, swept.max, |ends| near.push(EdgeKey::new(ends)));
        }
        near.sort_unstable();
        near.dedup();

        for (_, proxy) in self.edge_proxies.extract_if(|edge, _| near.binary_search(edge).is_err())
        {
            self.world.remove_collider(proxy);
        }
        for &edge in &near {
            self.edge_proxies.get_or_insert_with(edge, || {
                let [a, b] = edge.ends();
                let segment = rapier::ColliderBuilder::segment(a, b);
                self.world.insert_collider(as_proxy(segment, Thing::Ground, friction), None)
            });
        }
    }

    fn update_link_proxies(
        &mut self,
        truss: &Truss,
        boxes: &[SweptBox],
        environment: &Environment,
    ) {
        let mut near = Scratch::default();
        for swept in boxes {
            near.extend_from_slice(&truss.solid_links(swept.min, swept.max));
        }
        near.sort_unstable();
        near.dedup();

        for (_, proxy) in self.link_proxies.extract_if(|link, _| near.binary_search(link).is_err())
        {
            self.world.remove_body(proxy);
        }
        for &link in &near {
            self.update_link_proxy(link, &Rod::new(truss, link), environment);
        }
    }

    /// Makes a link's proxy match `rod`, and first adds it if there is none.
    fn update_link_proxy(&mut self, link: LinkId, rod: &Rod, environment: &Environment) {
        let shape = rod.shape(environment.node_radius);
        let handle = *self.link_proxies.get_or_insert_with(link, || {
            let collider = rapier::ColliderBuilder::new(shape.clone())
                .active_hooks(rapier::ActiveHooks::FILTER_CONTACT_PAIRS);
            let collider = as_proxy(collider, Thing::Link(link), environment.friction);
            let body = rapier::RigidBodyBuilder::dynamic().gravity_scale(0.0).can_sleep(false);
            let (handle, _) = self.world.insert(body, collider);
            handle
        });

        let proxy = &mut self.world.bodies[handle];
        let wake_up = true;
        proxy.set_additional_mass_properties(rod.mass_properties(), wake_up);
        proxy.set_position(rod.pose(), wake_up);
        proxy.set_linvel(rod.velocity, wake_up);
        proxy.set_angvel(rod.spin, wake_up);
        self.world.colliders[proxy.colliders()[0]].set_shape(shape);
    }

    /// Gives a link's nodes the momentum that its proxy gained in the step.
    pub(super) fn transfer_momentum(&self, truss: &mut Truss, link: LinkId) {
        let before = Rod::new(truss, link);
        let after = &self.world.bodies[self.link_proxies[&link]];
        let velocity_change = after.linvel() - before.velocity;
        let spin_change = after.angvel() - before.spin;
        for (end, node) in truss.ends(link).into_iter().enumerate() {
            let change = velocity_change + before.arms[end].perp() * spin_change;
            truss.push(node, change * before.masses[end]);
        }
    }

    /// Whether a body lies across a link that has a proxy.
    pub(super) fn overlaps(&self, body: BodyId, link: LinkId) -> bool {
        let Some(&handle) = self.link_proxies.get(&link) else { return false };
        let proxy = &self.world.bodies[handle];
        let capsule = self.world.colliders[proxy.colliders()[0]].shape();
        self.shapes(body).any(|(shape, pose)| {
            let test = intersection_test(&pose, shape, proxy.position(), capsule);
            test.is_ok_and(|result| result.intersecting)
        })
    }
}
