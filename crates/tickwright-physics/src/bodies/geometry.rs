//! The geometry of a collider, in its body's own coordinates.

use super::{Collider, Form};
use parry2d::mass_properties::MassProperties;
use parry2d::query::{PointQuery, Ray, RayCast};
use parry2d::shape::{Ball, Capsule, ConvexPolygon, Cuboid};
use tickwright_sim::{Vec2, math};

/// A collider of a body that has been added.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub collider: &'a Collider,
    /// That of a polygon.
    pub hull: Option<&'a ConvexPolygon>,
}

/// How a part's area is spread.
pub struct Spread {
    pub centroid: Vec2,
    /// Its moment of inertia about the centroid, for each unit of mass.
    pub inertia: f32,
    /// The radius of the largest circle around the centroid that it holds.
    pub inner_radius: f32,
}

impl<'a> Part<'a> {
    pub fn hull(self) -> &'a ConvexPolygon {
        self.hull.expect("a polygon has a hull")
    }

    pub fn spread(self) -> Spread {
        let (offset, unit_density, inner_radius) = match self.collider.form {
            Form::Circle(centre, radius) => {
                (centre, MassProperties::from_ball(1.0, radius), radius)
            }
            Form::Box(centre, size) => {
                (centre, MassProperties::from_cuboid(1.0, size / 2.0), size.min_element() / 2.0)
            }
            Form::Capsule([a, b], radius) => {
                (Vec2::ZERO, MassProperties::from_capsule(1.0, a, b, radius), radius)
            }
            Form::Polygon(_) => {
                let hull = self.hull();
                let properties = MassProperties::from_convex_polygon(1.0, hull.points());
                let sides = hull.points().iter().zip(hull.normals());
                let depths = sides.map(|(&point, normal)| normal.dot(point - properties.local_com));
                (Vec2::ZERO, properties, depths.fold(f32::MAX, math::min))
            }
        };
        Spread {
            centroid: offset + unit_density.local_com,
            inertia: unit_density.principal_inertia() * unit_density.inv_mass,
            inner_radius: math::max(0.0, inner_radius),
        }
    }

    /// How far from `point` it reaches.
    pub fn reach_from(self, point: Vec2) -> f32 {
        let furthest = |points: &[Vec2]| {
            points.iter().map(|corner| corner.distance(point)).fold(0.0, math::max)
        };
        match self.collider.form {
            Form::Circle(centre, radius) => centre.distance(point) + radius,
            Form::Box(centre, size) => ((centre - point).abs() + size / 2.0).length(),
            Form::Capsule(ends, radius) => furthest(&ends) + radius,
            Form::Polygon(_) => furthest(self.hull().points()),
        }
    }

    /// Its closest point to `target`, which is `target` itself inside it.
    pub fn closest_point(self, target: Vec2) -> Vec2 {
        self.with_shape(|shape, centre| {
            centre + shape.project_local_point(target - centre, true).point
        })
    }

    /// How far along the path it is met, and its normal there.
    pub fn cast(self, start: Vec2, travel: Vec2) -> Option<(f32, Vec2)> {
        self.with_shape(|shape, centre| {
            let ray = Ray::new(start - centre, travel);
            let hit = shape.cast_local_ray_and_get_normal(&ray, 1.0, true)?;
            Some((hit.time_of_impact, hit.normal))
        })
    }

    /// Calls `query` with it as parry has it, and with where the origin of that is.
    fn with_shape<R>(self, query: impl FnOnce(&dyn Queries, Vec2) -> R) -> R {
        match self.collider.form {
            Form::Circle(centre, radius) => query(&Ball::new(radius), centre),
            Form::Box(centre, size) => query(&Cuboid::new(size / 2.0), centre),
            Form::Capsule([a, b], radius) => query(&Capsule::new(a, b, radius), Vec2::ZERO),
            Form::Polygon(_) => query(self.hull(), Vec2::ZERO),
        }
    }
}

/// All that is asked of parry's shapes. Its own `Shape` would bring in much more code.
trait Queries: PointQuery + RayCast {}

impl<T: PointQuery + RayCast> Queries for T {}
