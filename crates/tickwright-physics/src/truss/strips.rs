//! Finding links by place: they are listed in upright strips, by their middles.
//!
//! The lists are made when they are first needed after a change. They only rule links out, so no
//! result depends on when that was.

use super::{LinkId, Truss};
use std::cell::Ref;
use std::ops::Range;
use tickwright_sim::{Scratch, Vec2, math};

const LINKS_PER_STRIP: usize = 16;
const END: u32 = u32::MAX;
/// Stands for several groups.
const MIXED: u32 = u32::MAX;

/// Least x and y, and minus the greatest, so that one `min` joins two boxes.
#[derive(Clone, Copy)]
pub struct Bounds([f32; 4]);

impl Bounds {
    const EMPTY: Self = Self([f32::INFINITY; 4]);

    #[inline]
    pub fn around(a: Vec2, b: Vec2) -> Self {
        Self([a.x, a.y, -a.x, -a.y]).with(Self([b.x, b.y, -b.x, -b.y]))
    }

    #[inline]
    fn with(self, other: Self) -> Self {
        Self(std::array::from_fn(|side| math::min(self.0[side], other.0[side])))
    }

    /// Wider by `margin`, and by more than rounding can take from a distance.
    #[inline]
    pub fn grown(self, margin: f32) -> Self {
        let size = self.0.into_iter().fold(0.0, |size, side| math::max(size, side.abs()));
        Self(self.0.map(|side| side - (1.01 * margin + 1e-5 * size)))
    }

    #[inline]
    fn meets(self, other: Self) -> bool {
        let [left, top, right, bottom] = other.0;
        let far = [-right, -bottom, -left, -top];
        (0..4).fold(true, |all, side| all & (self.0[side] <= far[side]))
    }
}

#[derive(Clone, Copy)]
struct Strip {
    bounds: Bounds,
    first: u32,
    /// That of its links, leaving out group 0.
    group: u32,
    /// The first strip from here on by which two groups have been seen.
    mixed_from: u32,
}

#[derive(Clone, Copy)]
struct Listing {
    bounds: Bounds,
    next: u32,
    group: u16,
}

#[derive(Default)]
pub struct Strips {
    pub is_current: bool,
    /// No node's velocity has a greater x or y.
    pub fastest: f32,
    left: f32,
    per_unit: f32,
    /// The furthest that a link reaches sideways from its middle.
    overhang: f32,
    strips: Vec<Strip>,
    /// By link.
    listings: Vec<Listing>,
}

impl Strips {
    fn fill(&mut self, truss: &Truss) {
        let mut all = Bounds::EMPTY;
        let mut fastest = Vec2::ZERO;
        for node in truss.nodes.iter().flatten() {
            all = all.with(Bounds::around(node.position, node.position));
            fastest = fastest.max(node.velocity.abs());
        }
        let count = truss.link_count() / LINKS_PER_STRIP + 1;
        self.left = all.0[0];
        self.fastest = fastest.max_element();
        self.per_unit = count as f32 / math::max(1e-6, -all.0[2] - all.0[0]);
        self.strips.clear();
        self.strips
            .resize(count, Strip { bounds: Bounds::EMPTY, first: END, group: 0, mixed_from: 0 });
        self.listings
            .resize(truss.links.len(), Listing { bounds: Bounds::EMPTY, next: END, group: 0 });
        let mut widest = 0.0;
        let strip_at = self.finder();
        for ((id, link), listing) in (0..).zip(&truss.links).zip(&mut self.listings) {
            let Some(link) = link else { continue };
            let [a, b] = link.ends.map(|end| truss.node(end).position);
            let bounds = Bounds::around(a, b);
            let strip = &mut self.strips[strip_at(0.5 * (a.x + b.x))];
            widest = math::max(widest, (a.x - b.x).abs());
            *listing = Listing {
                bounds,
                next: std::mem::replace(&mut strip.first, id),
                group: link.group,
            };
            (strip.bounds, strip.group) =
                (strip.bounds.with(bounds), merge(strip.group, link.group.into()));
        }
        self.overhang = 0.51 * widest;
        let mut next_group = 0;
        let mut next_at = END;
        let mut mixed_from = END;
        for (at, strip) in self.strips.iter_mut().enumerate().rev() {
            if strip.group == MIXED {
                mixed_from = at as u32;
            } else if merge(strip.group, next_group) == MIXED {
                mixed_from = mixed_from.min(next_at);
            }
            if strip.group != 0 {
                next_group = strip.group;
                next_at = at as u32;
            }
            strip.mixed_from = mixed_from;
        }
        self.is_current = true;
    }

    /// From x to a strip.
    #[inline]
    fn finder(&self) -> impl Fn(f32) -> usize + use<> {
        let left = self.left;
        let per_unit = self.per_unit;
        let last = self.strips.len() as i32 - 1;
        move |x| (((x - left) * per_unit) as i32).min(last).max(0) as usize
    }

    #[inline]
    fn across(&self, area: Bounds) -> Range<usize> {
        let strip_at = self.finder();
        let first = strip_at(area.0[0] - self.overhang);
        first..first.max(strip_at(self.overhang - area.0[2]) + 1)
    }

    /// False only if the links that touch `area` are all of one group, or of group 0.
    #[inline]
    pub fn may_mix(&self, area: Bounds) -> bool {
        let across = self.across(area);
        (self.strips[across.start].mixed_from as usize) < across.end
    }

    /// In no order, each link whose box touches `area` and whose group is `wanted`. Links that have
    /// been removed may be among them.
    #[inline]
    pub fn visit(&self, area: Bounds, wanted: impl Fn(u32) -> bool, mut visit: impl FnMut(LinkId)) {
        for strip in self.strips[self.across(area)]
            .iter()
            .filter(|it| wanted(it.group) && it.bounds.meets(area))
        {
            let mut id = strip.first;
            while let Some(listing) = self.listings.get(id as usize) {
                if listing.bounds.meets(area) & wanted(listing.group.into()) {
                    visit(LinkId(id));
                }
                id = listing.next;
            }
        }
    }
}

#[inline]
fn merge(group: u32, other: u32) -> u32 {
    if (group == 0) | (other == 0) | (group == other) { group | other } else { MIXED }
}

impl Truss {
    pub(super) fn strips(&self) -> Ref<'_, Strips> {
        if !self.strips.borrow().is_current {
            self.strips.borrow_mut().fill(self);
        }
        self.strips.borrow()
    }

    /// In the order of their ids, the links that `keep` accepts among at least those that come
    /// within `margin` of the box with these corners, or could by moving for `seconds`.
    pub(crate) fn links_around(
        &self,
        [a, b]: [Vec2; 2],
        margin: f32,
        seconds: f32,
        keep: impl Fn(LinkId) -> bool,
    ) -> Scratch<LinkId> {
        let strips = self.strips();
        let mut found = Scratch::default();
        let area = Bounds::around(a, b).grown(margin.abs() + seconds * strips.fastest);
        strips.visit(
            area,
            |_| true,
            |link| found.extend((self.has_link(link) && keep(link)).then_some(link)),
        );
        found.sort_unstable();
        found
    }
}
