//! Parts that touch, and so have to take each substep together.

use super::layout::{Layout, Place};
use super::pairs::{as_pairs, as_pairs_mut};
use super::part::Part;
use super::particles::mobility;
use super::{Conditions, MIN_SHARED_TRUSS_NODES, SUBSTEP_SECONDS, eased_gap};
use crate::disjoint_sets::DisjointSets;
use crate::truss::contacts::LinkContact;
use crate::truss::graph::Graph;
use crate::truss::{Impact, NodeId, Truss};
use std::cmp::Reverse;
use tickwright_sim::{Vec2, math, parallel};

/// An island with fewer nodes takes each substep on one thread.
const MIN_SHARED_ISLAND_NODES: usize = 8192;

/// Keeps a node out of one link, for one tick.
struct Constraint {
    impact: Impact,
    /// The node's particle and those of the link's ends, by the island's numbers for its parts.
    particles: [Place; 3],
    /// How much of each particle's movement counts towards their separation.
    weights: [f32; 3],
    /// How much of a change to their separation each particle takes.
    shares: [f32; 3],
    /// Points towards the node.
    normal: Vec2,
    /// How far they can close before they touch.
    gap: f32,
    has_touched: bool,
}

impl Constraint {
    /// If the two overlap, parts them, stops their closing, and slows their sliding by friction.
    #[inline]
    fn solve(&mut self, parts: &mut [Part], friction: f32) {
        let mut displacement = Vec2::ZERO;
        for (Place { part, index }, weight) in self.particles.into_iter().zip(self.weights) {
            let displacements = as_pairs(&parts[part as usize].particles.displacements);
            displacement += Vec2::from(displacements[index as usize]) * weight;
        }
        let depth = -(self.gap + self.normal.dot(displacement));
        if depth <= 0.0 {
            return;
        }

        let mut velocity = Vec2::ZERO;
        for (Place { part, index }, weight) in self.particles.into_iter().zip(self.weights) {
            let velocities = as_pairs(&parts[part as usize].particles.velocities);
            velocity += Vec2::from(velocities[index as usize]) * weight;
        }
        let closing_speed = math::max(0.0, -self.normal.dot(velocity));
        let sliding_speed = self.normal.perp_dot(velocity);
        let max_braking = friction * closing_speed;
        let braking = math::max(-max_braking, math::min(max_braking, -sliding_speed));
        let braking = self.normal.perp() * braking;

        // The braked part of this substep's slide is taken back, so that a slope holds.
        let displacement_change = self.normal * depth + braking * SUBSTEP_SECONDS;
        let velocity_change = self.normal * closing_speed + braking;
        for (Place { part, index }, share) in self.particles.into_iter().zip(self.shares) {
            let particles = &mut parts[part as usize].particles;
            let displacement = &mut as_pairs_mut(&mut particles.displacements)[index as usize];
            *displacement = (Vec2::from(*displacement) + displacement_change * share).into();
            let velocity = &mut as_pairs_mut(&mut particles.velocities)[index as usize];
            *velocity = (Vec2::from(*velocity) + velocity_change * share).into();
        }
        self.has_touched = true;
    }
}

/// It has its parts for one tick, on loan from the layout.
#[derive(Default)]
struct Island {
    parts: Vec<Part>,
    /// The index that each of those has in the layout.
    homes: Vec<usize>,
    /// In the order of their nodes.
    constraints: Vec<Constraint>,
}

impl Island {
    fn step(&mut self, graph: Graph, conditions: &Conditions) {
        let node_count: usize = self.parts.iter().map(|part| part.nodes.len()).sum();
        let min_shared = if node_count >= MIN_SHARED_ISLAND_NODES { 2 } else { usize::MAX };

        parallel::for_each(&mut self.parts, min_shared, |_, part| {
            part.begin_tick(graph, conditions)
        });
        for _ in 0..Truss::SUBSTEPS {
            parallel::for_each(&mut self.parts, min_shared, |_, part| part.substep(conditions));
            for constraint in &mut self.constraints {
                constraint.solve(&mut self.parts, conditions.environment.friction);
            }
        }
        for part in &mut self.parts {
            part.end_tick(conditions);
        }
    }
}

/// Where a part of the layout is while the constraints are added.
#[derive(Clone, Copy)]
struct Loan {
    island: usize,
    number: usize,
}

/// The islands of one tick.
#[derive(Default)]
pub struct Islands {
    /// Those from `count` on are kept only for their memory.
    islands: Vec<Island>,
    count: usize,
    /// The parts of each island.
    sets: DisjointSets,
    /// For each part that is not empty.
    loans: Vec<Option<Loan>>,
}

impl Islands {
    /// Takes the parts through the substeps of a tick. `contacts` are in the order of their nodes.
    pub fn step(
        &mut self,
        layout: &mut Layout,
        contacts: &[LinkContact],
        graph: Graph,
        conditions: &Conditions,
    ) {
        self.join_touching_parts(layout, contacts, graph);
        self.borrow_parts(layout);
        for contact in contacts {
            self.add_constraint(contact, layout, graph, conditions.environment.node_radius);
        }

        let is_large = graph.nodes.len() >= MIN_SHARED_TRUSS_NODES;
        let min_shared = if is_large { 2 } else { usize::MAX };
        let islands = &mut self.islands[..self.count];
        if is_large {
            // Threads cannot share an island's constraints, so those with most are begun first.
            islands.sort_unstable_by_key(|island| {
                (Reverse(island.constraints.len()), island.homes[0])
            });
        }
        parallel::for_each(islands, min_shared, |_, island| island.step(graph, conditions));

        for island in islands {
            for (part, &home) in island.parts.drain(..).zip(&island.homes) {
                layout.parts[home] = part;
            }
        }
    }

    /// The nodes that pressed on links in the last tick, in no fixed order.
    pub fn impacts(&self) -> impl Iterator<Item = Impact> {
        let constraints = self.islands[..self.count].iter().flat_map(|island| &island.constraints);
        constraints.filter(|constraint| constraint.has_touched).map(|constraint| constraint.impact)
    }

    fn join_touching_parts(&mut self, layout: &Layout, contacts: &[LinkContact], graph: Graph) {
        self.sets.reset(layout.parts.len());
        for contact in contacts {
            let [link_end, _] = graph.link(contact.link).ends;
            let part_of = |node: NodeId| layout.particles[node.index()].part;
            self.sets.join(part_of(contact.node), part_of(link_end));
        }
    }

    fn borrow_parts(&mut self, layout: &mut Layout) {
        self.islands.resize_with(layout.parts.len(), Island::default);
        for island in &mut self.islands {
            island.parts.clear();
            island.homes.clear();
            island.constraints.clear();
        }
        self.count = 0;
        self.loans.clear();
        self.loans.resize(layout.parts.len(), None);

        for (index, part) in layout.parts.iter_mut().enumerate() {
            if part.nodes.is_empty() {
                continue;
            }
            let first_part = self.sets.find(index as u32) as usize;
            let island = self.loans[first_part].map_or(self.count, |loan| loan.island);
            self.count = self.count.max(island + 1);

            let Island { parts, homes, .. } = &mut self.islands[island];
            self.loans[index] = Some(Loan { island, number: parts.len() });
            parts.push(std::mem::take(part));
            homes.push(index);
        }
    }

    fn add_constraint(
        &mut self,
        contact: &LinkContact,
        layout: &Layout,
        graph: Graph,
        radius: f32,
    ) {
        let LinkContact { node, link, along, normal, clearance, speed } = *contact;
        let [first, second] = graph.link(link).ends;
        let nodes = [node, first, second];
        let weights = [1.0, along - 1.0, -along];
        let mobilities = nodes.map(|node| mobility(graph.node(node)));
        let total_mobility: f32 = mobilities
            .iter()
            .zip(weights)
            .map(|(mobility, weight)| mobility * weight * weight)
            .sum();
        if total_mobility == 0.0 {
            return;
        }

        let loan_of =
            |place: Place| self.loans[place.part as usize].expect("the node is in a part");
        let places = nodes.map(|node| layout.particles[node.index()]);
        let constraint = Constraint {
            impact: Impact { node, link: Some(link), speed },
            particles: places.map(|place| Place { part: loan_of(place).number as u32, ..place }),
            weights,
            shares: std::array::from_fn(|end| mobilities[end] * weights[end] / total_mobility),
            normal,
            gap: eased_gap(clearance, radius),
            has_touched: false,
        };
        let island = loan_of(places[0]).island;
        self.islands[island].constraints.push(constraint);
    }
}
