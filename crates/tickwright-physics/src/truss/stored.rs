//! A truss as part of the world: copied, hashed, encoded, and checked when decoded.

use super::blocks::COLOURS;
use super::{Link, LinkId, Neighbours, Node, NodeId, Truss};
use crate::range::{HUGE, moderate, within};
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

/// A number that is given out once, with the address of its counter, since each library has its own.
#[derive(Clone, Copy, PartialEq)]
pub struct Edition(u64, usize);

impl Edition {
    fn next() -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        Self(COUNT.fetch_add(1, Ordering::Relaxed), (&raw const COUNT).addr())
    }
}

impl State for Truss {
    fn copy_from(&mut self, other: &Self) {
        self.nodes.clone_from(&other.nodes);
        self.free_nodes.clone_from(&other.free_nodes);
        self.free_links.clone_from(&other.free_links);
        other.edition.update(|known| known.or_else(|| Some(Edition::next())));
        if self.edition.replace(other.edition.get()) != other.edition.get() {
            self.links.clone_from(&other.links);
            self.neighbours.clone_from(&other.neighbours);
            self.colours.copy_from(&other.colours);
        }
        self.strips.get_mut().is_current = false;
    }

    fn hash(&self, hasher: &mut StateHasher) {
        hasher.value(self);
    }
}

impl Serialize for Truss {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = Stored {
            nodes: (&self.nodes).into(),
            links: (&self.links).into(),
            free_nodes: (&self.free_nodes).into(),
            free_links: (&self.free_links).into(),
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Truss {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        rebuild(Stored::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

fn rebuild(stored: Stored) -> Result<Truss, Box<dyn std::error::Error>> {
    if !lists_the_gaps(stored.free_nodes.iter().map(|id| id.index()), &stored.nodes)
        || !lists_the_gaps(stored.free_links.iter().map(|id| id.index()), &stored.links)
    {
        return Err("a list of free ids is wrong".into());
    }
    for node in stored.nodes.iter().flatten() {
        moderate("a node's position", node.position)?;
        moderate("a node's position", node.residue)?;
        moderate("a node's velocity", node.velocity)?;
        within("a node's mass", node.mass, 0.0..=HUGE)?;
    }
    let mut truss = Truss {
        neighbours: vec![Neighbours::default(); stored.nodes.len()],
        links: vec![None; stored.links.len()],
        nodes: stored.nodes.into_owned(),
        free_nodes: stored.free_nodes.into_owned(),
        free_links: stored.free_links.into_owned(),
        ..Truss::default()
    };
    truss.nodes().collect::<Vec<_>>().into_iter().for_each(|node| truss.reweigh(node));
    for (id, link) in (0..).zip(&*stored.links) {
        let Some(link) = link else { continue };
        truss.check_ends(link.ends)?;
        link.spring.check()?;
        within("a link's length", link.rest, 1e-6..=HUGE)?;
        if usize::from(link.colour) >= COLOURS
            || truss.colours_at(link.ends) & 1 << link.colour != 0
        {
            return Err(format!("link {id} has a colour that it cannot have").into());
        }
        truss.attach(LinkId(id), *link);
    }
    Ok(truss)
}

fn lists_the_gaps<T>(free: impl Iterator<Item = usize>, slots: &[Option<T>]) -> bool {
    let mut free: Vec<usize> = free.collect();
    free.sort_unstable();
    (0..slots.len()).filter(|&at| slots[at].is_none()).eq(free)
}
