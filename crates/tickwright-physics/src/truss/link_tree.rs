//! A tree of boxes over the links of a truss.
//!
//! Links are sorted into it now and then, and its boxes are fitted to them whenever they have
//! moved. Each branch is cut across the middle of its longer side, so it does not matter how the
//! links are spread, and one that is far from the rest is soon alone.

use super::graph::{Graph, Link};
use super::{LinkId, NodeId};
use crate::aabb::Aabb;
use std::ops::{ControlFlow, Range};
use tickwright_sim::{Vec2, math, parallel};

pub const MAX_LEAF_LINKS: usize = 16;
/// All links are sorted again once the leaves have grown by this factor, on average.
const MAX_GROWTH: f32 = 2.0;
/// A tree with fewer boxes is fitted by one thread.
const MIN_SHARED_BOXES: usize = 2048;
const BOXES_PER_JOB: usize = 512;
/// Takes the place of a link that has moved to another leaf.
const NO_LINK: LinkId = LinkId(u32::MAX);

/// The collision groups of some links, leaving out group 0.
#[derive(Clone, Copy, PartialEq)]
pub struct Groups(u32);

impl Groups {
    pub const NONE: Self = Self(0);
    pub const SEVERAL: Self = Self(u32::MAX);

    #[inline]
    pub fn of(link: &Link) -> Self {
        Self(link.group.into())
    }

    /// It has no branches.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        let is_one = (self == Self::NONE) | (other == Self::NONE) | (self == other);
        if is_one { Self(self.0 | other.0) } else { Self::SEVERAL }
    }

    /// Whether a link of these and a link of those may be of two groups.
    #[inline]
    pub fn may_collide(self, other: Self) -> bool {
        let may_differ = (self != other) | (self == Self::SEVERAL);
        (self != Self::NONE) & (other != Self::NONE) & may_differ
    }
}

/// A branch or a leaf. A branch is followed by its two halves.
#[derive(Clone, Copy)]
pub struct TreeBox {
    pub bounds: Aabb,
    pub groups: Groups,
    /// The index of the first box that is not within this one.
    pub next: u32,
    first_link: u32,
    /// 0 for a branch.
    link_count: u32,
}

impl TreeBox {
    #[inline]
    pub fn is_leaf(&self) -> bool {
        self.link_count > 0
    }

    #[inline]
    fn link_range(&self) -> Range<usize> {
        self.first_link as usize..(self.first_link + self.link_count) as usize
    }
}

/// Where a link's id is in the tree, and between which nodes it was when it was put there.
#[derive(Clone, Copy)]
struct Listing {
    index: u32,
    ends: [NodeId; 2],
}

/// A link that is being sorted.
#[derive(Clone, Copy)]
struct Item {
    centre: Vec2,
    link: LinkId,
}

/// It is two trees, one after the other. The small second one has the links that were added since
/// the first was sorted.
#[derive(Default)]
pub struct LinkTree {
    boxes: Vec<TreeBox>,
    /// The links of each leaf in turn. Some may have been removed.
    links: Vec<LinkId>,
    /// By the index of a link.
    listings: Vec<Option<Listing>>,
    /// The half perimeter of each box of the first tree, when that was sorted.
    sorted_sizes: Vec<f32>,
    /// Whether those are yet to be measured.
    is_newly_sorted: bool,
    /// How many of `links` the first tree has.
    sorted_link_count: usize,
    items: Vec<Item>,
}

impl LinkTree {
    /// The links of a leaf that still exist.
    #[inline]
    pub fn links_of<'a>(
        &'a self,
        leaf: &TreeBox,
        graph: Graph<'a>,
    ) -> impl Iterator<Item = (LinkId, &'a Link)> {
        self.links[leaf.link_range()].iter().filter_map(move |&id| Some((id, graph.find_link(id)?)))
    }

    /// Visits each leaf that `accepts` accepts along with all the branches that hold it, until a
    /// visit breaks off.
    #[inline]
    pub fn visit_leaves(
        &self,
        accepts: impl Fn(&TreeBox) -> bool,
        mut visit: impl FnMut(&TreeBox) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut index = 0;
        while let Some(tree_box) = self.boxes.get(index) {
            if !accepts(tree_box) {
                index = tree_box.next as usize;
                continue;
            }
            if tree_box.is_leaf() {
                visit(tree_box)?;
            }
            index += 1;
        }
        ControlFlow::Continue(())
    }

    /// Takes in the links that it lacks. [`fit`](Self::fit) must follow.
    pub fn add_new_links(&mut self, graph: Graph) {
        let old_count = self.links.len();
        self.listings.resize(self.listings.len().max(graph.links.len()), None);
        for (index, (link, listing)) in graph.links.iter().zip(&mut self.listings).enumerate() {
            let Some(link) = link else { continue };
            if let Some(old) = listing {
                if old.ends == link.ends {
                    continue;
                }
                self.links[old.index as usize] = NO_LINK;
            }
            *listing = Some(Listing { index: self.links.len() as u32, ends: link.ends });
            self.links.push(LinkId(index as u32));
        }

        // Sorting the second tree at each addition then costs as much as sorting the first does.
        let max_recent_count = 4 * self.sorted_link_count.isqrt();
        if self.links.len() - self.sorted_link_count > max_recent_count {
            self.sort_all(graph);
        } else if self.links.len() > old_count {
            self.boxes.truncate(self.sorted_sizes.len());
            self.sort_from(self.sorted_link_count, graph);
        }
    }

    /// Makes each box hold the `node_boxes` of the ends of its links.
    pub fn fit(&mut self, graph: Graph, node_boxes: &[Aabb]) {
        self.fit_boxes(graph, node_boxes);
        if !self.is_newly_sorted && self.has_grown_loose() {
            self.sort_all(graph);
            self.fit_boxes(graph, node_boxes);
        }
        if std::mem::take(&mut self.is_newly_sorted) {
            for (size, tree_box) in self.sorted_sizes.iter_mut().zip(&self.boxes) {
                *size = math::max(f32::MIN_POSITIVE, tree_box.bounds.half_perimeter());
            }
        }
    }

    fn fit_boxes(&mut self, graph: Graph, node_boxes: &[Aabb]) {
        let links = &self.links;
        parallel::for_each_chunk(&mut self.boxes, BOXES_PER_JOB, MIN_SHARED_BOXES, |_, boxes| {
            for leaf in boxes {
                let mut bounds = Aabb::EMPTY;
                let mut groups = Groups::NONE;
                for link in links[leaf.link_range()].iter().filter_map(|&id| graph.find_link(id)) {
                    bounds = bounds.union(link_box(link, node_boxes));
                    groups = groups.union(Groups::of(link));
                }
                leaf.bounds = bounds;
                leaf.groups = groups;
            }
        });

        for index in (0..self.boxes.len()).rev() {
            if !self.boxes[index].is_leaf() {
                let first = self.boxes[index + 1];
                let second = self.boxes[first.next as usize];
                self.boxes[index].bounds = first.bounds.union(second.bounds);
                self.boxes[index].groups = first.groups.union(second.groups);
            }
        }
    }

    /// Whether the links of its leaves have moved so far apart that sorting them again will pay.
    fn has_grown_loose(&self) -> bool {
        // A few links that fly off do not add up to that, however far they go.
        let box_count = self.sorted_sizes.len() as f32;
        let limit_for_one = 2.0 * MAX_GROWTH + box_count / 16.0;

        let mut total_growth = 0.0;
        for (tree_box, size) in self.boxes.iter().zip(&self.sorted_sizes) {
            total_growth += math::min(tree_box.bounds.half_perimeter() / size, limit_for_one);
        }
        total_growth > MAX_GROWTH * box_count
    }

    fn sort_all(&mut self, graph: Graph) {
        self.boxes.clear();
        self.sort_from(0, graph);
        self.sorted_link_count = self.links.len();
        self.sorted_sizes.resize(self.boxes.len(), 0.0);
        self.is_newly_sorted = true;
    }

    /// Adds a tree for the links from this index on, and forgets those that have been removed.
    fn sort_from(&mut self, first_link: usize, graph: Graph) {
        self.items.clear();
        for id in self.links.drain(first_link..) {
            if let Some(link) = graph.find_link(id) {
                let [a, b] = link.ends.map(|end| graph.node(end).position);
                self.items.push(Item { centre: a.midpoint(b), link: id });
            } else if let Some(listing) = self.listings.get_mut(id.index()) {
                *listing = None;
            }
        }
        if !self.items.is_empty() {
            add_boxes(&mut self.boxes, &mut self.items, first_link);
        }

        for &Item { link, .. } in &self.items {
            let index = self.links.len() as u32;
            self.listings[link.index()] = Some(Listing { index, ends: graph.link(link).ends });
            self.links.push(link);
        }
    }
}

/// The box around those of a link's ends.
#[inline]
pub fn link_box(link: &Link, node_boxes: &[Aabb]) -> Aabb {
    let [first, second] = link.ends;
    node_boxes[first.index()].union(node_boxes[second.index()])
}

/// Sorts `items`, which are to be the links from `first_link` on, and adds a tree for them.
fn add_boxes(boxes: &mut Vec<TreeBox>, items: &mut [Item], first_link: usize) {
    let index = boxes.len();
    let is_leaf = items.len() <= MAX_LEAF_LINKS;
    boxes.push(TreeBox {
        bounds: Aabb::EMPTY,
        groups: Groups::NONE,
        next: 0,
        first_link: first_link as u32,
        link_count: if is_leaf { items.len() as u32 } else { 0 },
    });

    if !is_leaf {
        let middle = partition(items);
        let (first, second) = items.split_at_mut(middle);
        add_boxes(boxes, first, first_link);
        add_boxes(boxes, second, first_link + middle);
    }
    boxes[index].next = boxes.len() as u32;
}

/// Puts first the items in one half of their box, and returns how many. Both halves get some.
fn partition(items: &mut [Item]) -> usize {
    let mut bounds = Aabb::EMPTY;
    for item in &*items {
        bounds = bounds.union(Aabb::of_point(item.centre));
    }
    let size = bounds.max() - bounds.min();
    let axis = if size.x >= size.y { 0 } else { 1 };
    let middle = bounds.min()[axis] + size[axis] / 2.0;

    // Swapping every item avoids a branch that could not be predicted.
    let mut count = 0;
    for index in 0..items.len() {
        let is_first = items[index].centre[axis] < middle;
        items.swap(index, count);
        count += usize::from(is_first);
    }
    if count == 0 || count == items.len() { items.len() / 2 } else { count }
}
