//! A truss as part of the world: copied, hashed, encoded, and checked when decoded.

use super::graph::{Graph, Link, LinkDetails, Node, NodeDetails};
use super::{LinkId, MIN_SHARED_NODES, NodeId, Spring, Truss, check_rest_length};
use crate::Error;
use crate::range::{MAX_MAGNITUDE, check_range, check_vector};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use tickwright_sim::{Entity, State, StateHasher, Vec2, parallel};

/// The state of a truss, free of its layout in memory.
#[derive(Serialize, Deserialize)]
struct Stored {
    nodes: Vec<Option<StoredNode>>,
    links: Vec<Option<StoredLink>>,
    free_nodes: Vec<NodeId>,
    free_links: Vec<LinkId>,
}

#[derive(Serialize, Deserialize)]
struct StoredNode {
    position: Vec2,
    residue: Vec2,
    velocity: Vec2,
    mass: f32,
    pinned: bool,
    owner: Option<Entity>,
}

#[derive(Serialize, Deserialize)]
struct StoredLink {
    ends: [NodeId; 2],
    rest: f32,
    spring: Spring,
    /// Older files have it, and nothing depends on it.
    #[serde(rename = "colour", default, skip_serializing)]
    _colour: u8,
    group: u16,
    owner: Option<Entity>,
}

impl State for Truss {
    fn copy_from(&mut self, other: &Self) {
        let layout = &mut self.solver.layout;
        if layout.exists() {
            let mut note = |index| layout.note_changed_link(LinkId(index as u32));
            self.tables.links.visit_differences(&other.tables.links, &mut note);
            self.tables.link_builds.visit_differences(&other.tables.link_builds, &mut note);
            self.tables.link_limits.visit_differences(&other.tables.link_limits, &mut note);
            layout.note_new_nodes();
        }
        self.broad_phase.get_mut().note_new_links();

        parallel::copy(&mut self.nodes, &other.nodes);
        self.tables.node_details.copy_from(&other.tables.node_details);
        self.tables.links.copy_from(&other.tables.links);
        self.tables.link_builds.copy_from(&other.tables.link_builds);
        self.tables.link_limits.copy_from(&other.tables.link_limits);
        parallel::copy(&mut self.free_nodes, &other.free_nodes);
        parallel::copy(&mut self.free_links, &other.free_links);
    }

    fn hash(&self, hasher: &mut StateHasher) {
        let graph = self.graph();
        let digest_tables = || {
            [
                self.tables.node_details.digest(|details, hasher| hasher.value(details)),
                self.tables.links.digest(|links, hasher| hasher.value(links)),
                self.tables.link_limits.digest(|_, hasher| hasher.value(&AllLinkDetails(graph))),
            ]
        };
        let is_large = graph.nodes.len() >= MIN_SHARED_NODES;
        let (digests, ()) =
            parallel::alongside(is_large, digest_tables, || hasher.value(graph.nodes));
        hasher.value(&digests);
        hasher.value(&self.free_nodes);
        hasher.value(&self.free_links);
    }
}

/// Serialises as a list with the details of each link that exists, and `None` for each free id.
struct AllLinkDetails<'a>(Graph<'a>);

impl Serialize for AllLinkDetails<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let pieces = self.0.link_builds.iter().zip(self.0.link_limits);
        serializer
            .collect_seq(pieces.map(|(&build, &limits)| Some(LinkDetails::join(build?, limits))))
    }
}

impl Serialize for Truss {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = Stored {
            nodes: (0..self.nodes.len()).map(|index| self.stored_node(index)).collect(),
            links: (0..self.tables.links.len()).map(|index| self.stored_link(index)).collect(),
            free_nodes: self.free_nodes.clone(),
            free_links: self.free_links.clone(),
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Truss {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = Stored::deserialize(deserializer)?;
        restore(stored).map_err(de::Error::custom)
    }
}

impl Truss {
    fn stored_node(&self, index: usize) -> Option<StoredNode> {
        let Node { position, residue, velocity, mass, pinned, .. } = self.nodes[index]?;
        let owner = self.tables.node_details[index].owner;
        Some(StoredNode { position, residue, velocity, mass, pinned, owner })
    }

    fn stored_link(&self, index: usize) -> Option<StoredLink> {
        let Link { ends, group } = self.tables.links[index]?;
        let LinkDetails { rest, spring, owner } = self.graph().link_details(LinkId(index as u32));
        Some(StoredLink { ends, rest, spring, _colour: 0, group, owner })
    }

    fn restore_node(&mut self, id: NodeId, stored: &StoredNode) -> Result<(), Error> {
        let StoredNode { position, residue, velocity, mass, pinned, owner } = *stored;
        check_vector("a node's position", position)?;
        check_vector("a node's position", residue)?;
        check_vector("a node's velocity", velocity)?;
        check_range("a node's mass", mass, 0.0..=MAX_MAGNITUDE)?;

        let mut node = Node { residue, velocity, mass, ..Node::new(position, pinned) };
        node.update_inverse_mass();
        self.nodes[id.index()] = Some(node);
        *self.tables.node_details.edit(id.index()) = NodeDetails::new(owner);
        Ok(())
    }

    fn restore_link(&mut self, id: LinkId, stored: &StoredLink) -> Result<(), Error> {
        let StoredLink { ends, rest, spring, group, owner, .. } = *stored;
        self.check_ends(ends)?;
        spring.check()?;
        check_rest_length(rest)?;
        self.insert_link(id, Link { ends, group }, LinkDetails { rest, spring, owner });
        Ok(())
    }
}

#[derive(Debug, thiserror::Error)]
enum RestoreError {
    #[error("a list of free ids is wrong")]
    FreeList,
    #[error(transparent)]
    Invalid(#[from] Error),
}

fn restore(stored: Stored) -> Result<Truss, RestoreError> {
    let free_nodes = stored.free_nodes.iter().map(|id| id.index());
    let free_links = stored.free_links.iter().map(|id| id.index());
    if !is_free_list_of(free_nodes, &stored.nodes) || !is_free_list_of(free_links, &stored.links) {
        return Err(RestoreError::FreeList);
    }

    let mut truss = Truss::default();
    for node in &stored.nodes {
        let id = truss.allocate_node();
        if let Some(node) = node {
            truss.restore_node(id, node)?;
        }
    }
    for link in &stored.links {
        let id = truss.allocate_link();
        if let Some(link) = link {
            truss.restore_link(id, link)?;
        }
    }
    truss.free_nodes = stored.free_nodes;
    truss.free_links = stored.free_links;
    Ok(truss)
}

/// Whether `free` has the index of each empty slot once, and nothing else.
fn is_free_list_of<T>(free: impl Iterator<Item = usize>, slots: &[Option<T>]) -> bool {
    let mut free: Vec<usize> = free.collect();
    free.sort_unstable();
    let empty = (0..slots.len()).filter(|&index| slots[index].is_none());
    empty.eq(free)
}
