//! The broad phase: the pairs of shapes that may touch.

use super::shapes::{Role, Shapes};
use super::sweep::{Outline, separation};
use super::tree::Tree;
use crate::lanes::Lanes;
use crate::{Bodies, BodyId, LinkId, Thing};

#[derive(Default)]
pub struct Candidates {
    /// Indices of [`Shapes`], with the greater first. Sorted.
    pub pairs: Vec<[u32; 2]>,
    /// The bodies that still lie across a link that they were added across. Sorted.
    pub ignored_pairs: Vec<(BodyId, LinkId)>,
    pub tree: Tree,

    // Kept for their memory.
    half_sorted: Vec<[u32; 2]>,
    starts: Vec<[u32; 2]>,
    /// The bodies of each joint that keeps them from colliding, with the newer first. Sorted.
    joined: Vec<[BodyId; 2]>,
}

impl Candidates {
    pub fn find<L: Lanes>(&mut self, shapes: &Shapes, bodies: &Bodies) {
        self.tree.update::<L>(&shapes.keys, &shapes.boxes);
        self.tree.find_pairs::<L>(&mut self.pairs);
        self.pairs.retain(|&[other, own]| can_collide(shapes, other as usize, own as usize));
        self.sort(shapes.list.len());
        self.drop_joined(shapes, bodies);
        self.drop_ignored(shapes, bodies);
    }

    /// Whether a joint, or having been added across it, lets a body pass through something.
    pub fn passes_through(&self, body: BodyId, thing: Thing) -> bool {
        match thing {
            Thing::Body(other) => {
                self.joined.binary_search(&[body.max(other), body.min(other)]).is_ok()
            }
            Thing::Link(link) => self.ignored_pairs.binary_search(&(body, link)).is_ok(),
            Thing::Ground => false,
        }
    }

    /// A counting sort by the second index, and then one by the first.
    fn sort(&mut self, shape_count: usize) {
        self.starts.clear();
        self.starts.resize(shape_count + 1, [0; 2]);
        for &[first, second] in &self.pairs {
            self.starts[first as usize + 1][0] += 1;
            self.starts[second as usize + 1][1] += 1;
        }
        let mut totals = [0; 2];
        for start in &mut self.starts {
            totals = [totals[0] + start[0], totals[1] + start[1]];
            *start = totals;
        }

        self.half_sorted.resize(self.pairs.len(), [0; 2]);
        distribute::<1>(&self.pairs, &mut self.starts, &mut self.half_sorted);
        distribute::<0>(&self.half_sorted, &mut self.starts, &mut self.pairs);
    }

    fn drop_joined(&mut self, shapes: &Shapes, bodies: &Bodies) {
        self.joined.clear();
        for &slot in &bodies.awake_joints {
            let joint = &bodies.joints[slot].joint;
            let [a, b] = joint.bodies;
            if !joint.lets_bodies_collide() {
                self.joined.push([a.max(b), a.min(b)]);
            }
        }
        if self.joined.is_empty() {
            return;
        }
        self.joined.sort_unstable();

        // The joints of the present pair's newer body, among those that are still to come.
        let mut run = 0..0;
        self.pairs.retain(|pair| {
            let [newer, older] = pair.map(|shape| shapes.keys[shape as usize].body());
            while self.joined.get(run.start).is_some_and(|joint| joint[0] < newer) {
                run.start += 1;
            }
            while self.joined.get(run.end).is_some_and(|joint| joint[0] <= newer) {
                run.end += 1;
            }
            self.joined[run.clone()].binary_search(&[newer, older]).is_err()
        });
    }

    /// Lets each new body pass through the links that it lies across, until they have parted.
    fn drop_ignored(&mut self, shapes: &Shapes, bodies: &Bodies) {
        let body_and_link = |pair: &[u32; 2]| match shapes.keys[pair[0] as usize].thing() {
            Thing::Link(link) => Some((shapes.keys[pair[1] as usize].body(), link)),
            _ => None,
        };

        self.ignored_pairs.clear();
        let first_of_a_link = (self.pairs).partition_point(|pair| {
            matches!(shapes.keys[pair[0] as usize].thing(), Thing::Body(_))
        });
        for pair in &self.pairs[first_of_a_link..] {
            let Some((body, link)) = body_and_link(pair) else { break };
            let is_new = body.0 >= bodies.counters.first_new_id;
            if is_new || bodies.ignored_pairs.binary_search(&(body, link)).is_ok() {
                let [a, b] = pair.map(|shape| Outline::of(shapes, shape));
                if separation(a, b) <= 0.0 {
                    self.ignored_pairs.push((body, link));
                }
            }
        }
        if self.ignored_pairs.is_empty() {
            return;
        }

        self.ignored_pairs.sort_unstable();
        self.ignored_pairs.dedup();
        self.pairs.retain(|pair| {
            body_and_link(pair).is_none_or(|pair| self.ignored_pairs.binary_search(&pair).is_err())
        });
    }
}

/// `other` is the greater index. A link wakes a body that sleeps, so those two count.
#[inline]
fn can_collide(shapes: &Shapes, other: usize, own: usize) -> bool {
    let other = &shapes.list[other];
    let own = &shapes.list[own];
    let can_move = other.role.is_awake()
        | own.role.is_awake()
        | ((other.role == Role::Link) & (own.role == Role::Asleep));
    can_move & (other.mover != own.mover)
}

/// Puts each pair where `starts` says for its index `SIDE`, and keeps the order of equals.
fn distribute<const SIDE: usize>(pairs: &[[u32; 2]], starts: &mut [[u32; 2]], to: &mut [[u32; 2]]) {
    for &pair in pairs {
        let place = &mut starts[pair[SIDE] as usize][SIDE];
        to[*place as usize] = pair;
        *place += 1;
    }
}
