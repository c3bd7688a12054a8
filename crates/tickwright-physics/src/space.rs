use crate::{Bodies, BodyId, LinkId, Terrain, Truss};
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;
use tickwright_sim::Vec2;

/// Something solid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Thing {
    /// The [`Terrain`].
    Ground,
    /// A link of the [`Truss`].
    Link(LinkId),
    /// One of the [`Bodies`].
    Body(BodyId),
}

/// Where a ray meets a [`Thing`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// What it meets.
    pub thing: Thing,
    /// How far along it, from 0 to 1.
    pub fraction: f32,
    /// The point at which they meet.
    pub point: Vec2,
    /// The direction out of the thing there.
    pub normal: Vec2,
}

impl Hit {
    pub(crate) fn on_path(
        [from, to]: [Vec2; 2],
        thing: Thing,
        fraction: f32,
        normal: Vec2,
    ) -> Self {
        Self { thing, fraction, point: from.lerp(to, fraction), normal }
    }

    fn compare_distance(&self, other: &Self) -> Ordering {
        self.fraction.total_cmp(&other.fraction)
    }
}

/// Asks about terrain, links and bodies together. A link counts as its centre line.
///
/// ```
/// # use tickwright_physics::*;
/// # use tickwright_sim::Vec2;
/// let terrain = Terrain::default();
/// let mut bodies = Bodies::default();
/// let circle = Collider::new(Form::Circle(Vec2::ZERO, 1.0), 100.0);
/// let boulder = bodies.add(Body::new(Vec2::new(5.0, 0.0), [circle]))?;
/// let space = Space::new(&terrain).with_bodies(&bodies);
///
/// let guard = Vec2::ZERO;
/// let thief = Vec2::new(10.0, 0.0);
/// assert!(!space.can_see(guard, thief, |_| true));
///
/// let hit = space.cast([guard, thief], |_| true).unwrap();
/// assert_eq!(hit.thing, Thing::Body(boulder));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Space<'a> {
    terrain: &'a Terrain,
    truss: Option<&'a Truss>,
    bodies: Option<&'a Bodies>,
}

impl<'a> Space<'a> {
    /// The terrain alone.
    pub fn new(terrain: &'a Terrain) -> Self {
        Self { terrain, truss: None, bodies: None }
    }

    /// Adds a truss's links.
    pub fn with_truss(self, truss: &'a Truss) -> Self {
        Self { truss: Some(truss), ..self }
    }

    /// Adds rigid bodies.
    pub fn with_bodies(self, bodies: &'a Bodies) -> Self {
        Self { bodies: Some(bodies), ..self }
    }

    /// The first thing on the straight path that `solid` accepts.
    pub fn cast(&self, path: [Vec2; 2], solid: impl Fn(Thing) -> bool) -> Option<Hit> {
        let ground = self.cast_at_ground(path, &solid);
        let link = self.cast_at_links(path, &solid);
        let body = self.cast_at_bodies(path, &solid);
        // Of hits that are equally near, the first in this list wins.
        [body, link, ground].into_iter().flatten().min_by(Hit::compare_distance)
    }

    fn cast_at_ground(&self, path: [Vec2; 2], solid: impl Fn(Thing) -> bool) -> Option<Hit> {
        let hit = self.terrain.cast(path[0], path[1])?;
        if !solid(Thing::Ground) {
            return None;
        }
        Some(Hit::on_path(path, Thing::Ground, hit.fraction, hit.normal))
    }

    fn cast_at_links(&self, path: [Vec2; 2], solid: impl Fn(Thing) -> bool) -> Option<Hit> {
        let hit = self.truss?.cast(path, 0.0, |link| solid(Thing::Link(link)))?;
        Some(Hit::on_path(path, Thing::Link(hit.link), hit.fraction, hit.normal))
    }

    fn cast_at_bodies(&self, path: [Vec2; 2], solid: impl Fn(Thing) -> bool) -> Option<Hit> {
        let hits = self.bodies?.ray_hits(path);
        hits.filter(|hit| solid(hit.thing)).min_by(Hit::compare_distance)
    }

    /// Whether nothing that `opaque` accepts lies between two points.
    pub fn can_see(&self, from: Vec2, to: Vec2, opaque: impl Fn(Thing) -> bool) -> bool {
        self.cast([from, to], opaque).is_none()
    }

    /// Everything within `radius` of `centre`, in a fixed order, each with its closest point.
    pub fn near(&self, centre: Vec2, radius: f32) -> impl Iterator<Item = (Thing, Vec2)> + use<'a> {
        let ground = self.terrain.nearest(centre, radius).map(|hit| (Thing::Ground, hit.point));
        let links = self.truss.into_iter().flat_map(move |truss| {
            truss.links_near(centre, radius).map(|(link, along)| {
                let [a, b] = truss.segment(link);
                (Thing::Link(link), a.lerp(b, along))
            })
        });
        let bodies = self.bodies.into_iter().flat_map(move |bodies| {
            bodies.near(centre, radius).map(|(body, point)| (Thing::Body(body), point))
        });
        ground.into_iter().chain(links).chain(bodies)
    }
}
