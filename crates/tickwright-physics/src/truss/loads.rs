//! Pushes that are gathered during a step.

use super::graph::{Graph, Node};
use super::{LinkId, MIN_SHARED_NODES, NODES_PER_JOB};
use tickwright_sim::{Vec2, parallel};

/// Takes the pushes of one tick, in [`Truss::step_with_loads`](super::Truss::step_with_loads).
pub struct Loads<'a> {
    graph: Graph<'a>,
    /// The sum for each node, by its index.
    impulses: &'a mut [Vec2],
}

impl<'a> Loads<'a> {
    /// `impulses` is the memory that it uses.
    pub(super) fn new(graph: Graph<'a>, impulses: &'a mut Vec<Vec2>) -> Self {
        impulses.clear();
        impulses.resize(graph.nodes.len(), Vec2::ZERO);
        Self { graph, impulses }
    }

    /// Where a link's two nodes are.
    #[inline(always)]
    pub fn segment(&self, id: LinkId) -> [Vec2; 2] {
        let [first, second] = self.graph.link(id).ends;
        [self.graph.node(first).position, self.graph.node(second).position]
    }

    /// Pushes a link at a point `along` it, from 0 at its first node to 1 at its second. A node is
    /// left alone if the sum of its pushes is not finite.
    #[inline(always)]
    pub fn push_link(&mut self, id: LinkId, along: f32, impulse: Vec2) {
        let [first, second] = self.graph.link(id).ends;
        self.impulses[first.index()] += impulse * (1.0 - along);
        self.impulses[second.index()] += impulse * along;
    }
}

/// Gives each node its sum.
pub fn apply(impulses: &[Vec2], nodes: &mut [Option<Node>]) {
    parallel::for_each_chunk(nodes, NODES_PER_JOB, MIN_SHARED_NODES, |first, nodes| {
        for (node, &impulse) in nodes.iter_mut().zip(&impulses[first..]) {
            if let Some(node) = node {
                node.push(impulse);
            }
        }
    });
}
