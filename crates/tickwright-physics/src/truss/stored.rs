//! A truss as part of the world: copied, hashed, encoded, and checked when decoded.

use super::blocks::COLOURS;
use super::{Link, LinkId, Node, NodeId, NodeLinks, Truss, check_rest_length};
use crate::Error;
use crate::range::{MAX_MAGNITUDE, check_range, check_vector};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::borrow::Cow;
use std::sync::atomic::{AtomicU64, Ordering};
use tickwright_sim::{State, StateHasher};

/// The state of a truss, free of the solver's layout.
#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    nodes: Cow<'a, [Option<Node>]>,
    links: Cow<'a, [Option<Link>]>,
    free_nodes: Cow<'a, [NodeId]>,
    free_links: Cow<'a, [LinkId]>,
}

/// Names one state of a truss's links. None is given out twice.
#[derive(Clone, Copy, PartialEq)]
pub struct Revision {
    number: u64,
    /// Each library that is loaded has a counter of its own.
    counter_address: usize,
}

impl Revision {
    fn next() -> Self {
        static COUNTER: AtomicU64 = AtomicU64::new(0);
        Self {
            number: COUNTER.fetch_add(1, Ordering::Relaxed),
            counter_address: (&raw const COUNTER).addr(),
        }
    }
}

impl State for Truss {
    fn copy_from(&mut self, other: &Self) {
        self.nodes.clone_from(&other.nodes);
        self.free_nodes.clone_from(&other.free_nodes);
        self.free_links.clone_from(&other.free_links);

        if other.revision.get().is_none() {
            other.revision.set(Some(Revision::next()));
        }
        if self.revision != other.revision {
            self.revision.set(other.revision.get());
            self.links.clone_from(&other.links);
            self.node_links.clone_from(&other.node_links);
            self.blocks.copy_from(&other.blocks);
        }
        self.broad_phase.get_mut().invalidate();
    }

    fn hash(&self, hasher: &mut StateHasher) {
        hasher.value(self);
    }
}

impl Serialize for Truss {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = Stored {
            nodes: Cow::Borrowed(&self.nodes),
            links: Cow::Borrowed(&self.links),
            free_nodes: Cow::Borrowed(&self.free_nodes),
            free_links: Cow::Borrowed(&self.free_links),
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

#[derive(Debug, thiserror::Error)]
enum RestoreError {
    #[error("a list of free ids is wrong")]
    FreeList,
    #[error("link {0} has a colour that it cannot have")]
    Colour(usize),
    #[error(transparent)]
    Invalid(#[from] Error),
}

fn restore(stored: Stored) -> Result<Truss, RestoreError> {
    let free_nodes = stored.free_nodes.iter().map(|id| id.index());
    let free_links = stored.free_links.iter().map(|id| id.index());
    if !is_free_list_of(free_nodes, &stored.nodes) || !is_free_list_of(free_links, &stored.links) {
        return Err(RestoreError::FreeList);
    }
    for node in stored.nodes.iter().flatten() {
        check_vector("a node's position", node.position)?;
        check_vector("a node's position", node.residue)?;
        check_vector("a node's velocity", node.velocity)?;
        check_range("a node's mass", node.mass, 0.0..=MAX_MAGNITUDE)?;
    }

    let mut truss = Truss {
        node_links: vec![NodeLinks::default(); stored.nodes.len()],
        links: vec![None; stored.links.len()],
        nodes: stored.nodes.into_owned(),
        free_nodes: stored.free_nodes.into_owned(),
        free_links: stored.free_links.into_owned(),
        ..Truss::default()
    };
    let nodes: Vec<NodeId> = truss.nodes().collect();
    for node in nodes {
        truss.update_mass(node);
    }

    for (index, link) in stored.links.iter().enumerate() {
        let Some(link) = link else { continue };
        truss.check_ends(link.ends)?;
        link.spring.check()?;
        check_rest_length(link.rest)?;
        let taken_colours = truss.colours_at(link.ends);
        if usize::from(link.colour) >= COLOURS || taken_colours & (1 << link.colour) != 0 {
            return Err(RestoreError::Colour(index));
        }
        truss.insert_link(LinkId(index as u32), *link);
    }
    Ok(truss)
}

/// Whether `free` has the index of each empty slot once, and nothing else.
fn is_free_list_of<T>(free: impl Iterator<Item = usize>, slots: &[Option<T>]) -> bool {
    let mut free: Vec<usize> = free.collect();
    free.sort_unstable();
    let empty = (0..slots.len()).filter(|&index| slots[index].is_none());
    empty.eq(free)
}
