//! Which part each node and link is in, and where.
//!
//! The layout is not state, and no result depends on it. A link that is removed or changed keeps
//! its slot, so one that a rollback brings back finds it again. A new link has its parts laid out
//! anew.

use super::part::Part;
use crate::lanes::LANES;
use crate::truss::graph::Graph;
use crate::truss::{LinkId, NodeId};
use std::cmp::Reverse;

/// Structures are added to a part until it has this many nodes. Such a part about fills the
/// fastest cache.
const PART_NODES: usize = 320;
/// A part is laid out anew when one in this many of its links has been removed.
const LINKS_PER_REMOVAL: usize = 4;

/// A particle or a slot of some part.
#[derive(Clone, Copy, PartialEq)]
pub struct Place {
    pub part: u32,
    pub index: u32,
}

impl Place {
    const NOWHERE: Self = Self { part: u32::MAX, index: 0 };
}

/// How far a part is from what laying it out anew would give.
#[derive(Clone, Copy, Default)]
struct Wear {
    /// How many links it was laid out with.
    link_count: usize,
    removals: usize,
    /// Whether it cannot be used as it is.
    is_stale: bool,
}

/// A node with how many links begin and end at it.
#[derive(Clone, Copy)]
struct Member {
    beginning: u8,
    ending: u8,
    node: NodeId,
}

#[derive(Default)]
pub struct Layout {
    /// Some may be empty.
    pub parts: Vec<Part>,
    wear: Vec<Wear>,
    /// The particle of each node, by its index.
    pub particles: Vec<Place>,
    /// The slot that each link last had, by its index.
    slots: Vec<Place>,
    /// Whether the parts can be brought up to date from the two fields below.
    exists: bool,
    changed_links: Vec<LinkId>,
    may_have_new_nodes: bool,
    // Working space, for the part that is being laid out.
    members: Vec<Member>,
    first_pulls: Vec<usize>,
}

impl Layout {
    /// Whether it needs to be told of changes.
    pub fn exists(&self) -> bool {
        self.exists
    }

    pub fn note_new_nodes(&mut self) {
        self.may_have_new_nodes = true;
    }

    /// Notes that a link was added, removed or changed.
    pub fn note_changed_link(&mut self, link: LinkId) {
        // After so many changes it is cheaper to begin again.
        if self.changed_links.len() > self.slots.len() {
            self.exists = false;
        }
        if self.exists {
            self.changed_links.push(link);
        }
    }

    /// Makes the parts hold exactly the nodes and links of `graph`.
    pub fn update(&mut self, graph: Graph) {
        self.particles.resize(self.particles.len().max(graph.nodes.len()), Place::NOWHERE);
        self.slots.resize(self.slots.len().max(graph.links.len()), Place::NOWHERE);
        if self.exists {
            for index in 0..self.changed_links.len() {
                self.update_link(self.changed_links[index], graph);
            }
        } else {
            for wear in &mut self.wear {
                wear.is_stale = true;
            }
            self.may_have_new_nodes = true;
        }
        self.changed_links.clear();
        self.exists = true;

        let has_new_nodes = std::mem::take(&mut self.may_have_new_nodes)
            && (0..graph.nodes.len()).any(|index| self.is_unplaced(index, graph));
        if has_new_nodes || self.wear.iter().any(|wear| wear.is_stale) {
            self.empty_stale_parts();
            self.place_nodes(graph);
        }
    }

    fn is_unplaced(&self, node_index: usize, graph: Graph) -> bool {
        self.particles[node_index] == Place::NOWHERE && graph.nodes[node_index].is_some()
    }

    fn update_link(&mut self, id: LinkId, graph: Graph) {
        let link = graph.find_link(id);
        if let Some(&Place { part: part_index, index }) = self.slots.get(id.index())
            && let Some(part) = self.parts.get_mut(part_index as usize)
            && !part.nodes.is_empty()
            && let Some(particles) = part.springs.ends(index as usize, id)
        {
            let ends = particles.map(|particle| part.nodes[particle]);
            if link.is_some_and(|link| link.ends == ends) {
                part.springs.set_spring(index as usize, graph.link_details(id));
                return;
            }
            part.springs.clear_spring(index as usize);
            let wear = &mut self.wear[part_index as usize];
            wear.removals += 1;
            wear.is_stale |= wear.removals * LINKS_PER_REMOVAL > wear.link_count;
        }

        let Some(link) = link else { return };
        for end in link.ends {
            if let Some(wear) = self.wear.get_mut(self.particles[end.index()].part as usize) {
                wear.is_stale = true;
            }
        }
    }

    /// Small parts are emptied too, so that they do not grow in number.
    fn empty_stale_parts(&mut self) {
        for (part, wear) in self.parts.iter_mut().zip(&mut self.wear) {
            if wear.is_stale || part.nodes.len() < PART_NODES {
                *wear = Wear::default();
                for node in part.nodes.drain(..) {
                    self.particles[node.index()] = Place::NOWHERE;
                }
            }
        }
    }

    /// Fills empty parts with the nodes that are in none.
    fn place_nodes(&mut self, graph: Graph) {
        let mut part = self.next_empty_part(0);
        for index in 0..graph.nodes.len() {
            if !self.is_unplaced(index, graph) {
                continue;
            }
            self.add_structure(NodeId(index as u32), part, graph);
            if self.members.len() >= PART_NODES {
                self.lay_out(part, graph);
                part = self.next_empty_part(part);
            }
        }
        if !self.members.is_empty() {
            self.lay_out(part, graph);
        }
    }

    fn next_empty_part(&mut self, first: usize) -> usize {
        let empty = (first..self.parts.len()).find(|&part| self.parts[part].nodes.is_empty());
        empty.unwrap_or_else(|| {
            self.parts.push(Part::default());
            self.wear.push(Wear::default());
            self.parts.len() - 1
        })
    }

    /// Adds to `members` all the nodes that links join to `start`.
    fn add_structure(&mut self, start: NodeId, part: usize, graph: Graph) {
        let taken = Place { part: part as u32, index: 0 };
        let mut next = self.members.len();
        self.particles[start.index()] = taken;
        self.members.push(Member { beginning: 0, ending: 0, node: start });

        while let Some(&Member { node, .. }) = self.members.get(next) {
            let links = graph.links_at(node);
            let mut beginning = 0;
            for &link in links {
                let [first, second] = graph.link(link).ends;
                beginning += u8::from(first == node);
                let other = if first == node { second } else { first };
                if self.particles[other.index()] == Place::NOWHERE {
                    self.particles[other.index()] = taken;
                    self.members.push(Member { beginning: 0, ending: 0, node: other });
                }
            }
            self.members[next] = Member { beginning, ending: links.len() as u8 - beginning, node };
            next += 1;
        }
    }

    /// Makes a part of the nodes in `members`.
    fn lay_out(&mut self, part_index: usize, graph: Graph) {
        let part = &mut self.parts[part_index];
        let place = |index: usize| Place { part: part_index as u32, index: index as u32 };
        // Like nodes share a row, which leaves few lanes unused.
        self.members.sort_unstable_by_key(|member| {
            (Reverse((member.beginning, member.ending)), member.node)
        });
        for (particle, member) in self.members.iter().enumerate() {
            part.nodes.push(member.node);
            self.particles[member.node.index()] = place(particle);
        }

        part.particles.reset(part.nodes.len());
        part.springs.reset(part.particles.row_count());
        self.first_pulls.clear();
        let mut rows = self.members.chunks(LANES);
        for _ in 0..part.particles.row_count() {
            let row = rows.next().unwrap_or_default();
            let blocks = row.iter().map(|member| member.beginning).max().unwrap_or(0);
            let pulls = row.iter().map(|member| member.ending).max().unwrap_or(0);
            self.first_pulls.push(part.springs.add_row(blocks, pulls));
        }
        part.springs.finish();
        self.members.clear();

        // Each link gets its slot from its first end, and is then found there by its second.
        for (particle, &node) in part.nodes.iter().enumerate() {
            let mut layer = 0;
            for &link in graph.links_at(node) {
                let [first, second] = graph.link(link).ends;
                if first == node {
                    let slot = part.springs.slot(particle, layer);
                    part.springs.place(slot, link, self.particles[second.index()].index as usize);
                    part.springs.set_spring(slot, graph.link_details(link));
                    self.slots[link.index()] = place(slot);
                    self.wear[part_index].link_count += 1;
                    layer += 1;
                }
            }
        }
        for (particle, &node) in part.nodes.iter().enumerate() {
            let links =
                graph.links_at(node).iter().filter(|&&link| graph.link(link).ends[1] == node);
            for (pull, link) in (self.first_pulls[particle / LANES]..).zip(links) {
                part.springs.set_pull(pull, particle, self.slots[link.index()].index as usize);
            }
        }
    }
}
