//! Finding the nodes that may meet the links of other groups in a tick.

use super::broad_phase::BroadPhase;
use super::graph::{Graph, Link, Node};
use super::link_tree::{Groups, MAX_LEAF_LINKS, TreeBox, link_box};
use super::{LinkId, NodeId, Truss};
use crate::Environment;
use crate::aabb::Aabb;
use std::ops::ControlFlow;
use tickwright_sim::{Scratch, TICK_SECONDS, Vec2, math, parallel};

/// How many leaves of the tree one thread searches at a time.
const LEAVES_PER_JOB: usize = 64;
/// Fewer jobs than this are not shared among threads.
const MIN_SHARED_JOBS: usize = 6;
/// How far a node may stray before the tree has to be fitted again, in node radii.
const SLACK: f32 = 0.25;

/// A node that ran into something during the last step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// The node.
    pub node: NodeId,
    /// The link that it met; `None` for the ground.
    pub link: Option<LinkId>,
    /// How fast the two were closing when the tick began.
    pub speed: f32,
}

/// A node and a link that may meet in this tick.
#[derive(Clone, Copy)]
pub struct LinkContact {
    pub node: NodeId,
    pub link: LinkId,
    /// How far along the link the node is nearest.
    pub along: f32,
    /// Points towards the node.
    pub normal: Vec2,
    /// How far apart their surfaces are, which is negative where they overlap.
    pub clearance: f32,
    /// How fast they are closing.
    pub speed: f32,
}

impl LinkContact {
    /// How far apart they would be at the end of the tick, if nothing changed their speeds.
    fn final_clearance(&self) -> f32 {
        self.clearance - self.speed * TICK_SECONDS
    }

    /// Ties go to the link with the lower id, since the tree has them in no fixed order.
    fn is_deeper_than(&self, other: &Self) -> bool {
        if self.final_clearance() == other.final_clearance() {
            return self.link < other.link;
        }
        self.final_clearance() < other.final_clearance()
    }
}

/// The contacts of a tick, and the lists that are used to find them.
#[derive(Default)]
pub struct ContactFinder {
    contacts: Vec<LinkContact>,
    /// The leaves that may be near links of another group, shared out among jobs.
    jobs: Vec<Job>,
    /// How many of those are in use.
    job_count: usize,
}

/// What one thread searches at a time.
#[derive(Default)]
struct Job {
    leaves: Vec<TreeBox>,
    found: Vec<LinkContact>,
}

impl ContactFinder {
    /// What the last search found, in the order of their nodes.
    pub fn contacts(&self) -> &[LinkContact] {
        &self.contacts
    }

    /// Finds for each node the one link of another group that it would press deepest into.
    pub fn find(&mut self, graph: Graph, broad_phase: &mut BroadPhase, environment: &Environment) {
        self.contacts.clear();
        if !environment.groups_collide {
            return;
        }

        let radius = environment.node_radius;
        let speed_limit = environment.speed_limit.abs();
        // A contact is between what may come within three radii, of which each side takes half.
        let reach_of = |node: &Node| {
            let speed = math::min(speed_limit, node.velocity.abs().element_sum());
            Aabb::of_point(node.position).grown(1.5 * radius + TICK_SECONDS * speed)
        };
        let is_same_tree = broad_phase.keep_fit(graph, reach_of);
        if !is_same_tree {
            broad_phase.fit_to(graph, |node| reach_of(node).padded(SLACK * radius));
        }

        let search = Search { graph, broad_phase, radius, speed_limit };
        if !is_same_tree {
            self.share_out_leaves(&search);
        }
        parallel::for_each(&mut self.jobs[..self.job_count], MIN_SHARED_JOBS, |_, job| {
            if !is_same_tree {
                job.leaves.retain(|leaf| search.is_near_other_group(leaf));
            }
            for leaf in &job.leaves {
                search.search_leaf(leaf, &mut job.found);
            }
        });

        for job in &mut self.jobs[..self.job_count] {
            self.contacts.append(&mut job.found);
        }
        self.contacts.sort_unstable_by_key(|contact| contact.node);
    }

    /// Gives the jobs all the leaves but those of branches that are clear of other groups.
    fn share_out_leaves(&mut self, search: &Search) {
        for job in &mut self.jobs {
            job.leaves.clear();
        }
        let mut leaf_count = 0;
        let _never_broken_off = search.broad_phase.tree.visit_leaves(
            |tree_box| {
                tree_box.is_leaf()
                    || tree_box.groups == Groups::SEVERAL
                    || search.is_near_other_group(tree_box)
            },
            |leaf| {
                let job = leaf_count / LEAVES_PER_JOB;
                if job == self.jobs.len() {
                    let leaves = Vec::with_capacity(LEAVES_PER_JOB);
                    self.jobs.push(Job { leaves, found: Vec::new() });
                }
                self.jobs[job].leaves.push(*leaf);
                leaf_count += 1;
                ControlFlow::Continue(())
            },
        );
        self.job_count = leaf_count.div_ceil(LEAVES_PER_JOB);
    }
}

/// A node whose contact is being looked for.
#[derive(Clone, Copy)]
struct Seeker {
    node: NodeId,
    group: Groups,
    bounds: Aabb,
}

/// What a search for contacts reads.
struct Search<'a> {
    graph: Graph<'a>,
    broad_phase: &'a BroadPhase,
    radius: f32,
    speed_limit: f32,
}

impl Search<'_> {
    fn is_near_other_group(&self, tree_box: &TreeBox) -> bool {
        let is_near = |other: &TreeBox| may_touch(tree_box, other);
        self.broad_phase.tree.visit_leaves(is_near, |_| ControlFlow::Break(())).is_break()
    }

    /// Adds the contacts of the nodes that a leaf stands for.
    fn search_leaf(&self, leaf: &TreeBox, found: &mut Vec<LinkContact>) {
        let BroadPhase { tree, node_boxes, .. } = self.broad_phase;
        let unused = Seeker { node: NodeId(0), group: Groups::NONE, bounds: Aabb::EMPTY };
        let mut seekers = [unused; 2 * MAX_LEAF_LINKS];
        let seekers = self.list_seekers(leaf, &mut seekers);
        let mut reach = *leaf;
        reach.bounds = seekers.iter().fold(Aabb::EMPTY, |all, seeker| all.union(seeker.bounds));

        let mut deepest: [Option<LinkContact>; 2 * MAX_LEAF_LINKS] = [None; _];
        let search_other_leaf = |other: &TreeBox| {
            for (id, link) in tree.links_of(other, self.graph) {
                let bounds = link_box(link, node_boxes);
                let group = Groups::of(link);
                if !(bounds.overlaps(reach.bounds) & group.may_collide(reach.groups)) {
                    continue;
                }
                for (seeker, deepest) in seekers.iter().zip(&mut deepest) {
                    if bounds.overlaps(seeker.bounds) & group.may_collide(seeker.group)
                        && let Some(contact) = self.contact(seeker.node, id, link)
                        && deepest.is_none_or(|deepest| contact.is_deeper_than(&deepest))
                    {
                        *deepest = Some(contact);
                    }
                }
            }
            ControlFlow::Continue(())
        };
        let _never_broken_off =
            tree.visit_leaves(|other| may_touch(&reach, other), search_other_leaf);
        found.extend(deepest[..seekers.len()].iter().flatten());
    }

    /// The nodes that a leaf stands for. A node goes with the first of its links that is in a
    /// group, and is of that group.
    fn list_seekers<'s>(&self, leaf: &TreeBox, seekers: &'s mut [Seeker]) -> &'s [Seeker] {
        let mut count = 0;
        for (id, link) in self.broad_phase.tree.links_of(leaf, self.graph) {
            for node in link.ends {
                let mut links = self.graph.links_at(node).iter();
                if links.find(|&&link| self.graph.link(link).group > 0) == Some(&id) {
                    let bounds = self.broad_phase.node_boxes[node.index()];
                    seekers[count] = Seeker { node, group: Groups::of(link), bounds };
                    count += 1;
                }
            }
        }
        &seekers[..count]
    }

    /// The narrow phase: `None` unless the node and the link may meet in this tick.
    #[inline]
    fn contact(&self, node_id: NodeId, link_id: LinkId, link: &Link) -> Option<LinkContact> {
        if link.ends.contains(&node_id) {
            return None;
        }
        let node = self.graph.node(node_id);
        let first = self.graph.node(link.ends[0]);
        let second = self.graph.node(link.ends[1]);

        let along = math::closest_along(first.position, second.position, node.position);
        let offset = node.position - first.position.lerp(second.position, along);
        let normal = offset.try_normalize()?;
        let clearance = offset.length() - 2.0 * self.radius;

        let velocity_of = |node: &Node| node.velocity.clamp_length_max(self.speed_limit);
        let link_velocity = velocity_of(first).lerp(velocity_of(second), along);
        let speed = -normal.dot(velocity_of(node) - link_velocity);

        let contact = LinkContact { node: node_id, link: link_id, along, normal, clearance, speed };
        (contact.final_clearance() < self.radius).then_some(contact)
    }
}

#[inline]
fn may_touch(a: &TreeBox, b: &TreeBox) -> bool {
    a.bounds.overlaps(b.bounds) & a.groups.may_collide(b.groups)
}

impl Truss {
    /// Puts a link in a group. With [`Environment::groups_collide`], the nodes
    /// of one group's links cannot pass through another group's links. Links start in group 0,
    /// which meets nothing but the ground.
    #[inline]
    pub fn set_group(&mut self, id: LinkId, group: u16) {
        let link = *self.link(id);
        if link.group != group {
            *self.tables.links.edit(id.index()) = Some(Link { group, ..link });
            self.broad_phase.get_mut().note_changed_group();
        }
    }

    /// The links in any group that can enter the box in this tick, in the order of their ids.
    pub(crate) fn solid_links(&self, min: Vec2, max: Vec2) -> Scratch<LinkId> {
        self.candidate_links([min, max], 0.0, TICK_SECONDS, |id| {
            let link = self.link(id);
            let a = self.node(link.ends[0]);
            let b = self.node(link.ends[1]);
            let margin = TICK_SECONDS * a.velocity.abs().max(b.velocity.abs());
            let link_min = a.position.min(b.position) - margin;
            let link_max = a.position.max(b.position) + margin;
            link.group > 0 && link_min.cmple(max).all() && min.cmple(link_max).all()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Spring;
    use tickwright_sim::Rng;

    /// Short links of a few groups that move at random: a tall heap, and two that are far away.
    fn scattered_links(rng: &mut Rng) -> Truss {
        let mut truss = Truss::default();
        for number in 0..400 {
            let far = if number < 2 { 1e5 } else { 0.0 };
            let start = Vec2::new(far + rng.range(0.0..4.0), rng.range(0.0..100.0));
            let end = start + Vec2::from_angle(rng.range(0.0..7.0));
            let ends = [start, end].map(|at| truss.add_node(at, false, None).unwrap());
            let link = truss.add_link(ends, Spring::new(1e3, 1.0), None).unwrap();
            // Neighbours are often of one group, so that whole branches are.
            let group = if rng.chance(0.9) { 1 + start.y as u16 / 20 } else { rng.below(3) as u16 };
            truss.set_group(link, group);
            truss.push_link(link, rng.unit(), Vec2::new(rng.normal(), rng.normal()) * 10.0);
        }
        truss
    }

    /// The contacts that looking at every link gives.
    fn all_contacts(truss: &Truss, environment: &Environment) -> Vec<(NodeId, LinkId)> {
        let search = Search {
            graph: truss.graph(),
            broad_phase: &BroadPhase::default(),
            radius: environment.node_radius,
            speed_limit: environment.speed_limit,
        };
        let mut contacts = Vec::new();
        for node in truss.nodes() {
            let Some(&own_link) = truss.links_at(node).first() else { continue };
            let own_group = Groups::of(truss.link(own_link));
            let others =
                truss.links().filter(|&id| Groups::of(truss.link(id)).may_collide(own_group));
            let near = others.filter_map(|id| search.contact(node, id, truss.link(id)));
            let deepest = near.reduce(|a, b| if b.is_deeper_than(&a) { b } else { a });
            contacts.extend(deepest.map(|contact| (contact.node, contact.link)));
        }
        contacts
    }

    /// Changes one link, in one of the ways that can make the last search's tree wrong.
    fn disturb(truss: &mut Truss, rng: &mut Rng) {
        let links: Vec<_> = truss.links().collect();
        let link = links[rng.below(links.len() as u32) as usize];
        let [first, second] = truss.ends(link);
        match rng.below(6) {
            0 => truss.set_group(link, rng.below(8) as u16),
            1 => truss.push(first, Vec2::new(rng.normal(), rng.normal()) * 30.0),
            2 => truss.node_mut(first).position += Vec2::new(rng.normal(), rng.normal()),
            3 => truss.remove_link(link),
            4 => {
                let spring = truss.spring(link);
                truss.remove_link(link);
                let link = truss.add_link([second, first], spring, None).unwrap();
                truss.set_group(link, 9);
            }
            _ => {
                truss.broad_phase.get_mut().note_movement();
                let _near = truss.links_near(Vec2::ZERO, 1.0);
            }
        }
    }

    #[test]
    fn each_node_gets_the_link_that_looking_at_every_one_gives() {
        let mut rng = Rng::new(1);
        let mut truss = scattered_links(&mut rng);
        let environment = Environment { groups_collide: true, ..Environment::new(Vec2::ZERO, 0.1) };
        let mut finder = ContactFinder::default();
        for round in 0..100 {
            let expected = all_contacts(&truss, &environment);
            assert!(expected.len() > 50, "{}", expected.len());
            // The second search keeps the tree of the first.
            for _ in 0..2 {
                let mut broad_phase = truss.broad_phase.borrow_mut();
                finder.find(truss.graph(), &mut broad_phase, &environment);
                let found: Vec<_> =
                    finder.contacts().iter().map(|found| (found.node, found.link)).collect();
                assert_eq!(found, expected, "round {round}");
            }
            disturb(&mut truss, &mut rng);
        }
    }
}
