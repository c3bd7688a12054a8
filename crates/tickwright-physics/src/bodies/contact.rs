//! Contacts between rigid bodies and other things, as games see them.

use super::BodyId;
use super::backend::{Backend, thing_of};
use crate::Thing;
use rapier2d::prelude as rapier;
use tickwright_sim::{Scratch, Vec2};

/// A body that pressed on something during the last step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The body; of two, the one that was added first.
    pub body: BodyId,
    /// What it met.
    pub other: Thing,
    /// Where they touched, in the world.
    pub point: Vec2,
    /// The direction from the other thing into the body.
    pub normal: Vec2,
    /// How fast they were closing when the tick began.
    pub speed: f32,
    /// Whether they were apart in the step before.
    pub began: bool,
}

impl Contact {
    /// The two things that touch, which is what contacts are sorted by.
    pub(super) fn pair(&self) -> (Thing, BodyId) {
        (self.other, self.body)
    }
}

/// Sorts contacts by their pairs, and keeps only the hardest of each pair.
pub(super) fn keep_hardest(contacts: &mut Vec<Contact>) {
    // Ties go by the original order. A stable sort would do that too, but it allocates.
    let mut numbered: Scratch<(usize, Contact)> = contacts.drain(..).enumerate().collect();
    numbered.sort_unstable_by(|(a_number, a), (b_number, b)| {
        let by_pair = a.pair().cmp(&b.pair());
        let fastest_first = b.speed.total_cmp(&a.speed);
        by_pair.then(fastest_first).then(a_number.cmp(b_number))
    });
    contacts.extend(numbered.iter().map(|(_, contact)| contact));
    contacts.dedup_by_key(|contact| contact.pair());
}

/// How one of Rapier's bodies was moving.
struct Motion {
    /// Rapier's index of the body.
    index: u32,
    centre_of_mass: Vec2,
    velocity: Vec2,
    spin: f32,
}

/// How all of Rapier's bodies were moving at one moment, in the order of their indices.
pub(super) struct Motions(Scratch<Motion>);

fn index_of(handle: rapier::RigidBodyHandle) -> u32 {
    let (index, _generation) = handle.into_raw_parts();
    index
}

impl Motions {
    pub fn record(backend: &Backend) -> Self {
        let motions = backend.world.bodies.iter().map(|(handle, body)| Motion {
            index: index_of(handle),
            centre_of_mass: body.center_of_mass(),
            velocity: body.linvel(),
            spin: body.angvel(),
        });
        Self(motions.collect())
    }

    /// The velocity of a collider at a point in the world. The ground's is 0.
    fn velocity_at(&self, collider: &rapier::Collider, point: Vec2) -> Vec2 {
        let Self(motions) = self;
        if let Some(body) = collider.parent()
            && let Ok(found) = motions.binary_search_by_key(&index_of(body), |motion| motion.index)
        {
            let motion = &motions[found];
            return motion.velocity + (point - motion.centre_of_mass).perp() * motion.spin;
        }
        Vec2::ZERO
    }
}

impl Backend {
    /// The contacts that bore an impulse in the last step, with their speeds as of `motions`.
    pub(super) fn contacts(&self, motions: &Motions) -> impl Iterator<Item = Contact> {
        self.world.contact_pairs().filter_map(|pair| self.contact(pair, motions))
    }

    fn contact(&self, pair: &rapier::ContactPair, motions: &Motions) -> Option<Contact> {
        let mut manifolds = pair.solver_manifolds().iter();
        let pressed = manifolds
            .find(|manifold| manifold.points.iter().any(|point| point.data.impulse > 0.0))?;
        let (_, deepest) = pair.find_deepest_contact()?;

        let mut own_collider = &self.world.colliders[pair.collider1];
        let mut other_collider = &self.world.colliders[pair.collider2];
        let point = own_collider.position().transform_point(deepest.local_p1);
        let mut normal = -pressed.data.normal;

        // Rapier's order is arbitrary. Ours has a body first, and of two bodies the older.
        let is_reversed = match (thing_of(own_collider), thing_of(other_collider)) {
            (Thing::Body(first), Thing::Body(second)) => second <= first,
            (_, second) => matches!(second, Thing::Body(_)),
        };
        if is_reversed {
            std::mem::swap(&mut own_collider, &mut other_collider);
            normal = -normal;
        }
        let Thing::Body(body) = thing_of(own_collider) else { return None };
        let other = thing_of(other_collider);

        let own_velocity = motions.velocity_at(own_collider, point);
        let other_velocity = motions.velocity_at(other_collider, point);
        let speed = normal.dot(other_velocity - own_velocity);
        Some(Contact { body, other, point, normal, speed, began: false })
    }
}
