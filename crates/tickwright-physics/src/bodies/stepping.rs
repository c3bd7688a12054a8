//! One tick of the rigid bodies, and what happened in it.

use super::engine::{Engine, SUBSTEPS, thing};
use super::{Bodies, BodyId, Joint, JointId};
use crate::range::{HUGE, moderate};
use crate::{Environment, Terrain, Thing, Truss};
use rapier2d::prelude as rapier;
use tickwright_sim::{Scratch, Vec2, math};

/// A body that pressed on something during the last step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The body; of two, the one that was added first.
    pub body: BodyId,
    /// What it met.
    pub other: Thing,
    /// Where.
    pub point: Vec2,
    /// The direction from the other thing into the body.
    pub normal: Vec2,
    /// How fast they were closing when the tick began.
    pub speed: f32,
    /// Whether they were apart in the step before.
    pub began: bool,
}

/// Centre of mass, velocity and spin, in the order of Rapier's index of the body.
type Motions = Scratch<(u32, (Vec2, Vec2, f32))>;

impl Bodies {
    /// Advances one tick. Tolerances go by [`Environment::node_radius`], which should be about a
    /// tenth of the size of a usual body.
    pub fn step(&mut self, terrain: &Terrain, environment: &Environment) {
        self.step_with(&mut Truss::default(), terrain, environment);
    }

    /// Like [`step`](Self::step), and bodies also push and are pushed by the links that are in a
    /// [group](Truss::set_group). Call it just before the truss's own step. A body that is added
    /// across a link passes through it until they have parted.
    pub fn step_with(&mut self, truss: &mut Truss, terrain: &Terrain, environment: &Environment) {
        self.contacts.clear();
        self.broken.clear();
        let Self { state, engine: Some(engine), contacts, .. } = self else { return };
        let reaches = engine.reaches(environment);
        engine.follow_terrain(terrain, &reaches, environment.friction);
        engine.follow_truss(truss, &reaches, environment);
        for &body in state.bodies.keys().filter(|id| id.0 >= state.stepped) {
            state.passing.extend(engine.links.keys().map(|&link| (body, link)));
        }
        state.stepped = state.next_id;
        state.passing.retain(|&(body, link)| engine.overlaps(body, link));

        let motion = |(handle, body): (rapier::RigidBodyHandle, &rapier::RigidBody)| {
            (handle.into_raw_parts().0, (body.center_of_mass(), body.linvel(), body.angvel()))
        };
        let before: Motions = engine.world.bodies.iter().map(motion).collect();
        // Rapier tells a joint's force in its last substep alone, and a blow is over by then.
        let parts = if state.joints.is_empty() { 1 } else { SUBSTEPS };
        state.joints.iter_mut().for_each(|(_, joint)| joint.force = 0.0);
        for _ in 0..parts {
            engine.step(environment, &state.passing, parts);
            contacts.extend(
                engine.world.contact_pairs().filter_map(|pair| engine.contact(pair, &before)),
            );
            for (&id, joint) in state.joints.iter_mut() {
                joint.force = math::min(HUGE, joint.force + engine.force(id, joint) / parts as f32);
            }
        }
        // Of the contacts between two things, the hardest stands for all.
        let mut met: Scratch<(Contact, usize)> = contacts.drain(..).zip(0..).collect();
        met.sort_unstable_by(|(a, first), (b, second)| {
            let by_things = (a.other, a.body).cmp(&(b.other, b.body));
            by_things.then(b.speed.total_cmp(&a.speed)).then(first.cmp(second))
        });
        contacts.extend(met.iter().map(|(contact, _)| contact));
        contacts.dedup_by_key(|contact| (contact.other, contact.body));
        for contact in contacts.iter_mut() {
            contact.began = state.touching.binary_search(&(contact.other, contact.body)).is_err();
        }
        state.touching.clear();
        state.touching.extend(contacts.iter().map(|contact| (contact.other, contact.body)));
        for same in contacts.chunk_by(|a, b| a.other == b.other) {
            if let Thing::Link(link) = same[0].other {
                engine.hand_back(truss, link);
            }
        }
        state.bodies.iter_mut().for_each(|(&id, body)| engine.read(id, body));
        let overloaded = state.joints.iter().filter(|(_, joint)| joint.force > joint.strength);
        self.broken.extend(overloaded.map(|(&id, joint)| (id, *joint)));
        (0..self.broken.len()).for_each(|at| self.remove_joint(self.broken[at].0));
    }

    /// Straight after a step, what touched during it, each pair once and in a fixed order.
    pub fn contacts(&self) -> &[Contact] {
        &self.contacts
    }

    /// Straight after a step, the joints that broke in it. They are gone.
    pub fn broken(&self) -> &[(JointId, Joint)] {
        &self.broken
    }
}

impl Engine {
    fn contact(&self, pair: &rapier::ContactPair, before: &Motions) -> Option<Contact> {
        let mut sides =
            [pair.collider1, pair.collider2].map(|handle| &self.world.colliders[handle]);
        let pressed = pair
            .solver_manifolds()
            .iter()
            .find(|it| it.points.iter().any(|it| it.data.impulse > 0.0));
        let mut normal = -pressed?.data.normal;
        let point = sides[0].position().transform_point(pair.find_deepest_contact()?.1.local_p1);
        let (body, other) = match sides.map(thing) {
            [Thing::Body(first), Thing::Body(second)] if first < second => {
                (first, Thing::Body(second))
            }
            [other, Thing::Body(body)] => {
                sides = [sides[1], sides[0]];
                normal = -normal;
                (body, other)
            }
            [Thing::Body(body), other] => (body, other),
            _ => return None,
        };
        let [ours, theirs] = sides.map(|side| {
            let motion = side.parent().and_then(|body| {
                before.binary_search_by_key(&body.into_raw_parts().0, |it| it.0).ok()
            });
            motion.map(|at| before[at].1).map_or(Vec2::ZERO, |(centre, velocity, spin)| {
                velocity + (point - centre).perp() * spin
            })
        });
        Some(Contact { body, other, point, normal, speed: normal.dot(theirs - ours), began: false })
    }

    /// Brings a body's description up to date, unless Rapier's numbers have run wild.
    pub(super) fn read(&self, id: BodyId, body: &mut super::Body) {
        let solved = self.body(id);
        let facing = solved.rotation().transform_vector(Vec2::X);
        let all = [solved.translation(), facing, solved.linvel(), Vec2::splat(solved.angvel())];
        if all.into_iter().all(|vector| moderate("", vector).is_ok()) {
            [body.position, body.facing, body.velocity, Vec2 { x: body.spin, .. }] = all;
        }
    }
}
