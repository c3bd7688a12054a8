//! One tick of the rigid bodies, and what happened in it.

use super::backend::{Backend, SUBSTEPS};
use super::contact::{Motions, keep_hardest};
use super::{Bodies, Contact, Description, Joint, JointId};
use crate::range::MAX_MAGNITUDE;
use crate::{Environment, Terrain, Thing, Truss};
use tickwright_sim::math;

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
        let Some(backend) = &mut self.backend else { return };

        backend.update_proxies(truss, terrain, environment);
        self.state.update_ignored_pairs(backend);
        self.state.simulate(backend, environment, &mut self.contacts);
        keep_hardest(&mut self.contacts);
        self.state.update_touching(&mut self.contacts);

        for same_thing in self.contacts.chunk_by(|a, b| a.other == b.other) {
            if let Thing::Link(link) = same_thing[0].other {
                backend.transfer_momentum(truss, link);
            }
        }
        for (&id, body) in self.state.bodies.iter_mut() {
            backend.read_back(id, body);
        }
        self.break_overloaded_joints();
    }

    /// Straight after a step, what touched during it, each pair once and in a fixed order.
    pub fn contacts(&self) -> &[Contact] {
        &self.contacts
    }

    /// Straight after a step, the joints that broke in it. They are gone.
    pub fn broken(&self) -> &[(JointId, Joint)] {
        &self.broken
    }

    fn break_overloaded_joints(&mut self) {
        for (&id, joint) in self.state.joints.iter() {
            if joint.force > joint.strength {
                self.broken.push((id, *joint));
            }
        }
        for index in 0..self.broken.len() {
            let (id, _) = self.broken[index];
            self.remove_joint(id);
        }
    }
}

impl Description {
    /// Lets each new body pass through the links that it lies across, and ends that for the pairs
    /// that have parted.
    fn update_ignored_pairs(&mut self, backend: &Backend) {
        for &body in self.bodies.keys().filter(|body| body.0 >= self.first_new_id) {
            for &link in backend.link_proxies.keys() {
                self.ignored_pairs.push((body, link));
            }
        }
        self.first_new_id = self.next_id;
        self.ignored_pairs.retain(|&(body, link)| backend.overlaps(body, link));
    }

    /// Has Rapier advance one tick. Sets each joint's mean force, and adds to `contacts`.
    fn simulate(
        &mut self,
        backend: &mut Backend,
        environment: &Environment,
        contacts: &mut Vec<Contact>,
    ) {
        let initial_motions = Motions::record(backend);
        for (_, joint) in self.joints.iter_mut() {
            joint.force = 0.0;
        }

        // Rapier tells a joint's force in its last substep alone, and a blow is over by then. So
        // with joints, each substep is a step of its own.
        let steps = if self.joints.is_empty() { 1 } else { SUBSTEPS };
        for _ in 0..steps {
            backend.step(environment, &self.ignored_pairs, steps);
            contacts.extend(backend.contacts(&initial_motions));
            for (&id, joint) in self.joints.iter_mut() {
                let share = backend.joint_force(id, joint) / steps as f32;
                joint.force = math::min(MAX_MAGNITUDE, joint.force + share);
            }
        }
    }

    /// Marks the contacts that are new in this step, and remembers all of them for the next.
    fn update_touching(&mut self, contacts: &mut [Contact]) {
        for contact in contacts.iter_mut() {
            contact.began = self.touching.binary_search(&contact.pair()).is_err();
        }
        self.touching.clear();
        self.touching.extend(contacts.iter().map(Contact::pair));
    }
}
