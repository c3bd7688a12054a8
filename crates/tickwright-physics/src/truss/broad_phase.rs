//! The broad phase, which finds the links in an area.
//!
//! It is brought up to date when it is first needed after a change. It only rules links out, so no
//! result depends on when that was.

use super::graph::{Graph, Node};
use super::link_tree::{LinkTree, link_box};
use super::{LinkId, MIN_SHARED_NODES, NODES_PER_JOB, Truss};
use crate::aabb::Aabb;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU32, Ordering};
use tickwright_sim::{Scratch, Vec2, math, parallel};

/// Boxes that still hold their nodes are used this many times more at most, since one that was
/// made for a fast node is far too large once that has stopped.
const MAX_REUSES: u32 = 60;

/// How well the boxes fit the nodes.
#[derive(Clone, Copy, Default, PartialEq)]
enum Fit {
    #[default]
    None,
    /// They were fitted to where the nodes were likely to go in the last step.
    Predicted,
    /// `drift` and `max_speed` are true.
    Measured,
}

#[derive(Default)]
pub struct BroadPhase {
    pub tree: LinkTree,
    /// A box around each node, by its index.
    pub node_boxes: Vec<Aabb>,
    /// Whether the tree may lack some links.
    has_new_links: bool,
    /// How many more times [`keep_fit`](Self::keep_fit) may succeed.
    reuses_left: u32,
    fit: Fit,
    /// No node is further outside its box.
    drift: f32,
    /// No link's end has a velocity with a greater x or y.
    max_speed: f32,
}

impl BroadPhase {
    /// Call it before each step.
    pub fn note_movement(&mut self) {
        self.fit = Fit::None;
    }

    pub fn note_new_links(&mut self) {
        self.has_new_links = true;
        self.reuses_left = 0;
        self.fit = Fit::None;
    }

    pub fn note_changed_group(&mut self) {
        self.reuses_left = 0;
    }

    /// Keeps `max_speed` true when a node is given this velocity.
    #[inline(always)]
    pub fn allow_for_velocity(&mut self, velocity: Vec2) {
        let speed = velocity.abs().max_element();
        if speed > self.max_speed {
            self.max_speed = speed;
        }
    }

    /// Whether the tree can stay as it is, because each node's box holds the one that `box_of`
    /// gives it. Structures that stand then cost next to nothing to collide.
    pub fn keep_fit(&mut self, graph: Graph, box_of: impl Fn(&Node) -> Aabb) -> bool {
        let holds = |(node_box, node): (&Aabb, &Option<Node>)| {
            node.as_ref().is_none_or(|node| node_box.contains(box_of(node)))
        };
        // A node that is newer than the boxes has no links, or else they were noted.
        let is_kept = self.reuses_left > 0 && self.node_boxes.iter().zip(graph.nodes).all(holds);
        if is_kept {
            self.reuses_left -= 1;
            self.fit = Fit::Predicted;
        }
        is_kept
    }

    /// Fits the tree around the box that `box_of` gives each node.
    pub fn fit_to(&mut self, graph: Graph, box_of: impl Fn(&Node) -> Aabb + Sync) {
        let boxes = &mut self.node_boxes;
        boxes.resize(graph.nodes.len(), Aabb::EMPTY);
        parallel::for_each_chunk(boxes, NODES_PER_JOB, MIN_SHARED_NODES, |first, boxes| {
            for (node_box, node) in boxes.iter_mut().zip(&graph.nodes[first..]) {
                if let Some(node) = node {
                    *node_box = box_of(node);
                }
            }
        });

        if std::mem::take(&mut self.has_new_links) {
            self.tree.add_new_links(graph);
        }
        self.tree.fit(graph, &self.node_boxes);
        self.reuses_left = MAX_REUSES;
        self.fit = Fit::Predicted;
    }

    /// Gets ready for queries. Boxes from the last step are used again, since measuring how far the
    /// nodes have left them costs much less than fitting the tree.
    fn measure(&mut self, graph: Graph) {
        if self.fit == Fit::None {
            self.fit_to(graph, |node| Aabb::of_point(node.position));
            // The search for contacts knows nothing of this tree.
            self.reuses_left = 0;
        }

        // Numbers that are not negative are in the same order as their bits.
        let drift_bits = AtomicU32::new(0);
        let speed_bits = AtomicU32::new(0);
        let boxes = &mut self.node_boxes;
        parallel::for_each_chunk(boxes, NODES_PER_JOB, MIN_SHARED_NODES, |first, boxes| {
            let mut drift = 0.0;
            let mut speed = 0.0;
            for (node_box, node) in boxes.iter().zip(&graph.nodes[first..]) {
                // A node with no links may be newer than its box.
                if let Some(node) = node
                    && node.link_count > 0
                {
                    drift = math::max(drift, node_box.distance_outside(node.position));
                    speed = math::max(speed, node.velocity.abs().max_element());
                }
            }
            drift_bits.fetch_max(drift.to_bits(), Ordering::Relaxed);
            speed_bits.fetch_max(speed.to_bits(), Ordering::Relaxed);
        });
        self.drift = f32::from_bits(drift_bits.into_inner());
        self.max_speed = f32::from_bits(speed_bits.into_inner());
        self.fit = Fit::Measured;
    }
}

impl Truss {
    /// In the order of their ids, the links that `keep` accepts among at least those that come
    /// within `margin` of the box with these corners, or could by moving for `seconds`.
    pub(super) fn candidate_links(
        &self,
        [a, b]: [Vec2; 2],
        margin: f32,
        seconds: f32,
        keep: impl Fn(LinkId) -> bool,
    ) -> Scratch<LinkId> {
        let graph = self.graph();
        if self.broad_phase.borrow().fit != Fit::Measured {
            self.broad_phase.borrow_mut().measure(graph);
        }
        let BroadPhase { tree, node_boxes, drift, max_speed, .. } = &*self.broad_phase.borrow();
        let area = Aabb::of_segment(a, b).grown(margin.abs() + drift + seconds * max_speed);

        let mut found = Scratch::default();
        let _never_broken_off = tree.visit_leaves(
            |tree_box| tree_box.bounds.overlaps(area),
            |leaf| {
                for (id, link) in tree.links_of(leaf, graph) {
                    if link_box(link, node_boxes).overlaps(area) && keep(id) {
                        found.push(id);
                    }
                }
                ControlFlow::Continue(())
            },
        );
        found.sort_unstable();
        found
    }
}
