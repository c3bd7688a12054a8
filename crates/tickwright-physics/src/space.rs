use crate::{Bodies, BodyId, LinkId, Terrain, Truss};
use serde::{Deserialize, Serialize};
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
    /// Where.
    pub point: Vec2,
    /// The direction out of the thing there.
    pub normal: Vec2,
}

/// Asks about terrain, links and bodies together. A link counts as its centre line.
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
        let ground = self.terrain.cast(path[0], path[1]).filter(|_| solid(Thing::Ground));
        let link =
            self.truss.and_then(|truss| truss.cast(path, 0.0, |link| solid(Thing::Link(link))));
        let bodies = self.bodies.into_iter().flat_map(|bodies| bodies.crossed(path));
        let (thing, fraction, normal) = bodies
            .map(|(body, fraction, normal)| (Thing::Body(body), fraction, normal))
            .filter(|(thing, ..)| solid(*thing))
            .chain(link.map(|hit| (Thing::Link(hit.link), hit.fraction, hit.normal)))
            .chain(ground.map(|hit| (Thing::Ground, hit.fraction, hit.normal)))
            .min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(Hit { thing, fraction, point: path[0].lerp(path[1], fraction), normal })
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
        let bodies = self.bodies.into_iter().flat_map(move |bodies| bodies.near(centre, radius));
        ground
            .into_iter()
            .chain(links)
            .chain(bodies.map(|(body, point)| (Thing::Body(body), point)))
    }
}
