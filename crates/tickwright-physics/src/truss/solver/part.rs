//! Some whole structures, which the solver takes through all the substeps of a tick while they
//! are in its cache.

use super::Conditions;
use super::ground::GroundContacts;
use super::particles::Particles;
use super::springs::Springs;
use crate::lanes::{Kernel, Lanes};
use crate::truss::graph::Graph;
use crate::truss::{Impact, LinkId, NodeId};
use tickwright_sim::TICK_SECONDS;

/// No link joins one part to another.
#[derive(Default)]
pub struct Part {
    /// The node of each particle. Some may have been removed.
    pub nodes: Vec<NodeId>,
    pub particles: Particles,
    pub springs: Springs,
    /// Each node's nearest plane, and the second ones of those in a hollow.
    ground: [GroundContacts; 2],
    /// The links that the last tick left past a limit.
    pub overstrained: Vec<LinkId>,
}

/// What can be done to a part with either kind of [`Lanes`].
#[derive(Clone, Copy)]
pub enum Stage {
    LoadSprings,
    Substep,
    FindOverstrained,
}

impl Part {
    /// Copies the nodes into particles, and finds where they may meet the ground in this tick.
    pub fn begin_tick(&mut self, graph: Graph, conditions: &Conditions) {
        let Conditions { terrain, environment, .. } = *conditions;
        let radius = environment.node_radius;
        for contacts in &mut self.ground {
            contacts.reset(self.particles.dummy());
        }

        let nodes = self.nodes.iter().map(|id| graph.nodes.get(id.index())?.as_ref());
        self.particles.load(nodes, environment.speed_limit, |particle, position, velocity| {
            // How far it could get in this tick, with room to speed up.
            let reach = 3.0 * radius + 1.5 * TICK_SECONDS * velocity.abs().element_sum();
            if terrain.is_far(position, reach) {
                return;
            }
            let planes = terrain.contact_planes(position, reach);
            for (contacts, plane) in self.ground.iter_mut().zip(planes) {
                if let Some(plane) = plane {
                    contacts.add(particle, velocity, plane, radius);
                }
            }
        });
        self.run(Stage::LoadSprings, conditions);
    }

    pub fn substep(&mut self, conditions: &Conditions) {
        self.run(Stage::Substep, conditions);
    }

    pub fn end_tick(&mut self, conditions: &Conditions) {
        self.run(Stage::FindOverstrained, conditions);
    }

    /// Visits what touched the ground in the last tick, with 0 for a nearest plane or else 1.
    pub fn visit_impacts(&self, mut visit: impl FnMut(Impact, usize)) {
        for (plane, contacts) in self.ground.iter().enumerate() {
            contacts.visit_touched(|particle, speed| {
                visit(Impact { node: self.nodes[particle], link: None, speed }, plane);
            });
        }
    }

    fn run(&mut self, stage: Stage, conditions: &Conditions) {
        conditions.environment.path.run(Task { part: self, stage, conditions });
    }

    #[inline(always)]
    fn run_with<L: Lanes>(&mut self, stage: Stage, conditions: &Conditions) {
        match stage {
            Stage::LoadSprings => self.springs.load::<L>(&self.particles),
            Stage::Substep => {
                let forces = self.springs.solve::<L>(&self.particles.displacements);
                self.particles.integrate::<L>(conditions, forces);
                for contacts in &mut self.ground {
                    contacts.solve::<L>(&mut self.particles, conditions.environment.friction);
                }
            }
            Stage::FindOverstrained => {
                self.overstrained.clear();
                self.springs.find_overstrained::<L>(&mut self.overstrained);
            }
        }
    }
}

struct Task<'a> {
    part: &'a mut Part,
    stage: Stage,
    conditions: &'a Conditions<'a>,
}

impl Kernel for Task<'_> {
    fn run<L: Lanes>(self) {
        L::vectorize(
            #[inline(always)]
            || self.part.run_with::<L>(self.stage, self.conditions),
        );
    }
}
