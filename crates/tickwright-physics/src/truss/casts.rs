//! Finding the links that lie near a point or across a path.

use super::{LinkId, Truss};
use tickwright_sim::{TICK_SECONDS, Vec2, math};

/// Where a path meets a link.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LinkHit {
    /// The link.
    pub link: LinkId,
    /// How far along the path, from 0 to 1.
    pub fraction: f32,
    /// How far along the link, from 0 to 1.
    pub along: f32,
    /// The point on the link's centre line.
    pub point: Vec2,
    /// The link's normal on the side that the path comes from.
    pub normal: Vec2,
}

impl Truss {
    /// The links that pass within `radius` of `centre`, each with how far along it is closest.
    pub fn links_near(&self, centre: Vec2, radius: f32) -> impl Iterator<Item = (LinkId, f32)> {
        let candidates = self.candidate_links([centre; 2], radius, 0.0, |_| true);
        (0..candidates.len()).filter_map(move |index| {
            let link = candidates[index];
            let [a, b] = self.segment(link);
            let along = math::closest_along(a, b, centre);
            let is_near = a.lerp(b, along).distance_squared(centre) <= radius * radius;
            is_near.then_some((link, along))
        })
    }

    /// The first link that `solid` accepts and that the path passes within `radius` of, as the
    /// links stand now.
    pub fn cast(
        &self,
        path: [Vec2; 2],
        radius: f32,
        solid: impl FnMut(LinkId) -> bool,
    ) -> Option<LinkHit> {
        self.first_hit(path, radius, 0.0, solid)
    }

    /// Like [`cast`](Self::cast), for something that travelled the path during the last tick:
    /// it also meets a link that moved across it, so nothing tunnels at any speed.
    pub fn sweep(
        &self,
        path: [Vec2; 2],
        radius: f32,
        solid: impl FnMut(LinkId) -> bool,
    ) -> Option<LinkHit> {
        self.first_hit(path, radius, TICK_SECONDS, solid)
    }

    /// The first hit of something that travelled `path` during the last `seconds`.
    fn first_hit(
        &self,
        path: [Vec2; 2],
        radius: f32,
        seconds: f32,
        mut solid: impl FnMut(LinkId) -> bool,
    ) -> Option<LinkHit> {
        let crossed = self.candidate_links(path, radius, seconds, |link| {
            let path = self.path_relative_to(link, path, seconds);
            let segment = self.segment(link);
            gap_between_boxes(path, segment) <= radius
                && math::sweep_capsule(path, segment, radius).is_some()
        });

        let mut first: Option<LinkHit> = None;
        for &link in &crossed {
            let [from, to] = self.path_relative_to(link, path, seconds);
            let [a, b] = self.segment(link);
            if let Some(fraction) = math::sweep_capsule([from, to], [a, b], radius)
                && first.is_none_or(|hit| fraction < hit.fraction)
                && solid(link)
            {
                let along = math::closest_along(a, b, from.lerp(to, fraction));
                let side = (b - a).perp().normalize_or(Vec2::Y);
                let normal = if side.dot(from - a) < 0.0 { -side } else { side };
                first = Some(LinkHit { link, fraction, along, point: a.lerp(b, along), normal });
            }
        }
        first
    }

    /// Seen from a moving link, a path began where the link has since carried its start.
    #[inline]
    fn path_relative_to(&self, link: LinkId, [from, to]: [Vec2; 2], seconds: f32) -> [Vec2; 2] {
        let [first, second] = self.ends(link);
        let carried = (self.velocity(first) + self.velocity(second)) * (0.5 * seconds);
        [from + carried, to]
    }
}

/// How far apart the bounding boxes of a path and a segment are, on the axis where that is greater.
#[inline]
fn gap_between_boxes([from, to]: [Vec2; 2], [a, b]: [Vec2; 2]) -> f32 {
    let gap_after_path = a.min(b) - from.max(to);
    let gap_before_path = from.min(to) - a.max(b);
    gap_after_path.max(gap_before_path).max_element()
}
