//! The broad phase: links are listed in upright strips, by their middles.
//!
//! The lists are made when they are first needed after a change. They only rule links out, so no
//! result depends on when that was.

use super::{LinkId, Truss};
use std::cell::Ref;
use std::ops::Range;
use tickwright_sim::{Scratch, Vec2, math};

const LINKS_PER_STRIP: usize = 16;
/// An index of no link and no strip, which ends a list.
const NONE: u32 = u32::MAX;
/// Stands for several groups.
const MIXED: u32 = u32::MAX;

/// An axis-aligned bounding box: its least x and y, and then minus its greatest, so that one
/// vector `min` joins two boxes.
#[derive(Clone, Copy)]
pub struct Aabb([f32; 4]);

impl Aabb {
    const EMPTY: Self = Self([f32::INFINITY; 4]);

    #[inline]
    pub fn of_point(point: Vec2) -> Self {
        Self([point.x, point.y, -point.x, -point.y])
    }

    #[inline]
    fn of_segment(a: Vec2, b: Vec2) -> Self {
        Self::of_point(a).union(Self::of_point(b))
    }

    #[inline]
    fn min_x(self) -> f32 {
        self.0[0]
    }

    #[inline]
    fn max_x(self) -> f32 {
        -self.0[2]
    }

    #[inline]
    fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|side| math::min(self.0[side], other.0[side])))
    }

    /// Wider by `margin`, and by more than rounding can take from a distance.
    #[inline]
    pub fn grown(self, margin: f32) -> Self {
        let mut largest_coordinate = 0.0;
        for side in self.0 {
            largest_coordinate = math::max(largest_coordinate, side.abs());
        }
        let growth = 1.01 * margin + 1e-5 * largest_coordinate;
        Self(self.0.map(|side| side - growth))
    }

    #[inline]
    fn overlaps(self, other: Self) -> bool {
        let [min_x, min_y, minus_max_x, minus_max_y] = other.0;
        let opposite_sides = [-minus_max_x, -minus_max_y, -min_x, -min_y];
        // With no early exit, this is one vector comparison.
        (0..4).fold(true, |all, side| all & (self.0[side] <= opposite_sides[side]))
    }
}

#[derive(Clone, Copy)]
struct Strip {
    bounds: Aabb,
    /// The head of its list of links.
    first_link: u32,
    /// The group of its links, or `MIXED`, leaving out group 0.
    group: u32,
    /// The first strip from here on by which two groups have been seen.
    mixed_by: u32,
}

impl Strip {
    const EMPTY: Self = Self { bounds: Aabb::EMPTY, first_link: NONE, group: 0, mixed_by: 0 };
}

/// A link in the list of its strip.
#[derive(Clone, Copy)]
struct Entry {
    bounds: Aabb,
    next_link: u32,
    group: u16,
}

impl Entry {
    const EMPTY: Self = Self { bounds: Aabb::EMPTY, next_link: NONE, group: 0 };
}

/// How the strips divide the x axis.
#[derive(Clone, Copy, Default)]
struct Division {
    left: f32,
    strips_per_unit: f32,
    last_strip: i32,
}

impl Division {
    /// The strip that is nearest to `x`.
    #[inline]
    fn strip_at(self, x: f32) -> usize {
        let strip = ((x - self.left) * self.strips_per_unit) as i32;
        strip.min(self.last_strip).max(0) as usize
    }
}

#[derive(Default)]
pub struct BroadPhase {
    is_current: bool,
    /// No node's velocity has a greater x or y.
    pub max_speed: f32,
    division: Division,
    /// The furthest that a link reaches sideways from its middle.
    overhang: f32,
    strips: Vec<Strip>,
    /// Indexed by link.
    entries: Vec<Entry>,
}

impl BroadPhase {
    /// Has the lists made again before their next use.
    #[inline]
    pub fn invalidate(&mut self) {
        self.is_current = false;
    }

    /// Keeps `max_speed` true when a node is given this velocity.
    #[inline(always)]
    pub fn allow_for_velocity(&mut self, velocity: Vec2) {
        let speed = velocity.abs().max_element();
        if speed > self.max_speed {
            self.max_speed = speed;
        }
    }

    fn rebuild(&mut self, truss: &Truss) {
        self.lay_out_strips(truss);
        self.list_links(truss);
        self.find_where_groups_mix();
        self.is_current = true;
    }

    /// Spreads empty strips over all the nodes.
    fn lay_out_strips(&mut self, truss: &Truss) {
        let mut bounds = Aabb::EMPTY;
        let mut max_velocity = Vec2::ZERO;
        for node in truss.nodes.iter().flatten() {
            bounds = bounds.union(Aabb::of_point(node.position));
            max_velocity = max_velocity.max(node.velocity.abs());
        }
        self.max_speed = max_velocity.max_element();

        let strip_count = truss.link_count() / LINKS_PER_STRIP + 1;
        let width = math::max(1e-6, bounds.max_x() - bounds.min_x());
        self.division = Division {
            left: bounds.min_x(),
            strips_per_unit: strip_count as f32 / width,
            last_strip: strip_count as i32 - 1,
        };
        self.strips.clear();
        self.strips.resize(strip_count, Strip::EMPTY);
    }

    fn list_links(&mut self, truss: &Truss) {
        self.entries.resize(truss.links.len(), Entry::EMPTY);
        let division = self.division;
        let mut widest_link = 0.0;
        for (index, (link, entry)) in truss.links.iter().zip(&mut self.entries).enumerate() {
            let Some(link) = link else { continue };
            let a = truss.node(link.ends[0]).position;
            let b = truss.node(link.ends[1]).position;
            let bounds = Aabb::of_segment(a, b);
            widest_link = math::max(widest_link, (a.x - b.x).abs());

            let strip = &mut self.strips[division.strip_at(0.5 * (a.x + b.x))];
            *entry = Entry { bounds, next_link: strip.first_link, group: link.group };
            strip.first_link = index as u32;
            strip.bounds = strip.bounds.union(bounds);
            strip.group = merge_groups(strip.group, link.group.into());
        }
        // Half of it, and a margin for rounding.
        self.overhang = 0.51 * widest_link;
    }

    /// Sets each strip's `mixed_by`, going from right to left.
    fn find_where_groups_mix(&mut self) {
        // The nearest strip to the right that has a group, and that group.
        let mut next_strip = NONE;
        let mut next_group = 0;
        let mut mixed_by = NONE;
        for (index, strip) in self.strips.iter_mut().enumerate().rev() {
            if strip.group == MIXED {
                mixed_by = index as u32;
            } else if merge_groups(strip.group, next_group) == MIXED {
                mixed_by = mixed_by.min(next_strip);
            }
            if strip.group != 0 {
                next_group = strip.group;
                next_strip = index as u32;
            }
            strip.mixed_by = mixed_by;
        }
    }

    /// The strips whose links could reach into `area`.
    #[inline]
    fn strips_near(&self, area: Aabb) -> Range<usize> {
        let first = self.division.strip_at(area.min_x() - self.overhang);
        let last = self.division.strip_at(area.max_x() + self.overhang);
        first..first.max(last + 1)
    }

    /// False only if the links that touch `area` are all of one group, or of group 0.
    #[inline]
    pub fn may_have_several_groups(&self, area: Aabb) -> bool {
        let strips = self.strips_near(area);
        (self.strips[strips.start].mixed_by as usize) < strips.end
    }

    /// Visits, in no order, each link whose box touches `area` and whose group is wanted. Links that
    /// have been removed may be among them.
    #[inline]
    pub fn visit_links(
        &self,
        area: Aabb,
        wants_group: impl Fn(u32) -> bool,
        mut visit: impl FnMut(LinkId),
    ) {
        for strip in &self.strips[self.strips_near(area)] {
            if !wants_group(strip.group) || !strip.bounds.overlaps(area) {
                continue;
            }
            let mut link = strip.first_link;
            while let Some(entry) = self.entries.get(link as usize) {
                if entry.bounds.overlaps(area) & wants_group(entry.group.into()) {
                    visit(LinkId(link));
                }
                link = entry.next_link;
            }
        }
    }
}

/// The one group that these two are, leaving out group 0, or else `MIXED`. It has no branches.
#[inline]
fn merge_groups(group: u32, other: u32) -> u32 {
    if (group == 0) | (other == 0) | (group == other) { group | other } else { MIXED }
}

impl Truss {
    pub(super) fn current_broad_phase(&self) -> Ref<'_, BroadPhase> {
        if !self.broad_phase.borrow().is_current {
            self.broad_phase.borrow_mut().rebuild(self);
        }
        self.broad_phase.borrow()
    }

    /// In the order of their ids, the links that `keep` accepts among at least those that come
    /// within `margin` of the box with these corners, or could by moving for `seconds`.
    pub(super) fn candidate_links(
        &self,
        [a, b]: [Vec2; 2],
        margin: f32,
        seconds: f32,
        keep: impl Fn(LinkId) -> bool,
    ) -> Scratch<LinkId> {
        let broad_phase = self.current_broad_phase();
        let area = Aabb::of_segment(a, b).grown(margin.abs() + seconds * broad_phase.max_speed);

        let mut found = Scratch::default();
        let any_group = |_| true;
        broad_phase.visit_links(area, any_group, |link| {
            if self.has_link(link) && keep(link) {
                found.push(link);
            }
        });
        found.sort_unstable();
        found
    }
}
