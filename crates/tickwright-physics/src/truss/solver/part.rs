//! Some whole structures, which the solver takes through all the substeps of a tick while they
//! are in its cache.

use super::Conditions;
use super::ground::GroundContacts;
use super::particles::Particles;
use super::springs::Springs;
use crate::lanes::{Kernel, LANE_OF_PAIR, LANES, Lanes, Mask, set_bits};
use crate::truss::graph::Graph;
use crate::truss::{Impact, LinkId, NodeId};
use tickwright_sim::{TICK_SECONDS, Vec2};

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
enum Stage<'a> {
    Begin(Graph<'a>),
    Substep,
    End,
}

impl Part {
    /// Copies the nodes into particles, and finds where they may meet the ground in this tick.
    pub fn begin_tick(&mut self, graph: Graph, conditions: &Conditions) {
        self.run(Stage::Begin(graph), conditions);
    }

    pub fn substep(&mut self, conditions: &Conditions) {
        self.run(Stage::Substep, conditions);
    }

    pub fn end_tick(&mut self, conditions: &Conditions) {
        self.run(Stage::End, conditions);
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
            Stage::Begin(graph) => {
                let speed_limit = conditions.environment.speed_limit;
                let masses_changed = self.particles.load::<L>(&self.nodes, graph, speed_limit);
                self.find_ground::<L>(conditions);
                self.springs.limit_stiffness::<L>(&self.particles, masses_changed);
                self.springs.measure::<L>(&self.particles);
            }
            Stage::Substep => {
                let forces = self.springs.solve::<L>(&self.particles.displacements);
                self.particles.integrate::<L>(conditions, forces);
                for contacts in &mut self.ground {
                    contacts.solve::<L>(&mut self.particles, conditions.environment.friction);
                }
            }
            Stage::End => {
                self.particles.settle::<L>();
                self.overstrained.clear();
                self.springs.find_overstrained::<L>(&mut self.overstrained);
            }
        }
    }

    #[inline(always)]
    fn find_ground<L: Lanes>(&mut self, conditions: &Conditions) {
        let Conditions { terrain, environment, .. } = *conditions;
        let Particles { starts, velocities, mobilities, .. } = &self.particles;
        let radius = environment.node_radius;
        for contacts in &mut self.ground {
            contacts.reset(self.particles.dummy());
        }

        for (row, start_row) in starts.iter().enumerate() {
            let [_, y] = L::unzip(start_row.load());
            let [velocity_x, velocity_y] = L::unzip(velocities[row].load());
            let [mobility, _] = L::unzip(mobilities[row].load());
            // How far each could get in this tick, with room to speed up.
            let speed = velocity_x.abs() + velocity_y.abs();
            let reach = L::splat(3.0 * radius) + L::splat(1.5 * TICK_SECONDS) * speed;
            let may_touch = mobility.is_greater(L::splat(0.0)) & !terrain.are_far(y, reach);

            let reach = reach.store();
            for lane in set_bits(may_touch.bits()) {
                let place = LANE_OF_PAIR[lane];
                let position = Vec2::from(start_row.pairs()[place]);
                if terrain.is_far(position, reach[lane]) {
                    continue;
                }
                let velocity = Vec2::from(velocities[row].pairs()[place]);
                let planes = terrain.contact_planes(position, reach[lane]);
                for (contacts, plane) in self.ground.iter_mut().zip(planes) {
                    if let Some(plane) = plane {
                        contacts.add(row * LANES + place, velocity, plane, radius);
                    }
                }
            }
        }
    }
}

struct Task<'a> {
    part: &'a mut Part,
    stage: Stage<'a>,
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
