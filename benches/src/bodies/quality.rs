//! How well an engine simulates a scene, judged from its bodies' poses alone.

use super::engine::Pose;
use super::scenes::{Enclosure, Scene};
use rapier2d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier2d::parry::math::{Pose as Isometry, Rotation};
use rapier2d::parry::query::contact;
use rapier2d::parry::shape::SharedShape;
use std::collections::BTreeSet;
use std::fmt;
use tickwright_physics::Form;
use tickwright_sim::Vec2;

/// In metres. A smaller difference between two engines does not count.
const TOLERANCE: f64 = 1e-4;

/// The errors at one moment, or their means over many. Lengths are in metres.
#[derive(Default)]
pub struct Quality {
    /// The depths of all overlaps, summed and divided by the number of bodies.
    overlap: f64,
    deepest_overlap: f64,
    /// The mean distance between a joint's two anchors.
    drift: f64,
    widest_drift: f64,
    /// In a stack, the furthest that any body has moved.
    slump: f64,
    /// The most bodies that have been outside the scene's enclosure.
    escaped: usize,
}

/// A collider or an edge of the ground, where it is.
struct Placed {
    /// `None` for the ground.
    body: Option<usize>,
    shape: SharedShape,
    /// How much wider it is than `shape`. Parry only approximates the depth of two capsules, so it
    /// is given their segments.
    rounding: f32,
    isometry: Isometry,
    bounds: Aabb,
}

impl Placed {
    fn new(body: Option<usize>, shape: SharedShape, rounding: f32, isometry: Isometry) -> Self {
        Self {
            body,
            bounds: shape.compute_aabb(&isometry).loosened(rounding),
            shape,
            rounding,
            isometry,
        }
    }
}

impl Pose {
    fn to_world(self, local: Vec2) -> Vec2 {
        self.position + self.facing.rotate(local)
    }

    fn to_local(self, point: Vec2) -> Vec2 {
        Vec2::new(self.facing.x, -self.facing.y).rotate(point - self.position)
    }
}

impl Quality {
    /// Adds one of `samples` moments to the means.
    pub fn add_sample(&mut self, scene: &Scene, poses: &[Pose], samples: usize) {
        let share = 1.0 / samples as f64;
        let overlaps = overlaps(scene, poses);
        self.overlap += share * overlaps.iter().sum::<f64>() / poses.len() as f64;
        self.deepest_overlap += share * greatest(overlaps);

        let drifts = drifts(scene, poses);
        self.drift += share * drifts.iter().sum::<f64>() / drifts.len().max(1) as f64;
        self.widest_drift += share * greatest(drifts);

        if scene.is_stack {
            let moves = scene.bodies.iter().zip(poses);
            let moves = moves.map(|(body, pose)| body.position.distance(pose.position).into());
            self.slump += share * greatest(moves);
        }
        let outside =
            poses.iter().filter(|pose| !is_inside(&scene.enclosure, poses[0], pose.position));
        self.escaped = self.escaped.max(outside.count());
    }

    /// The name of the first error that is greater than the peer's, or of an escape.
    pub fn fault_beside(&self, peer: &Self) -> Option<&'static str> {
        let errors = [
            ("the overlap", self.overlap, peer.overlap),
            ("the deepest overlap", self.deepest_overlap, peer.deepest_overlap),
            ("the joints' drift", self.drift, peer.drift),
            ("the joints' widest drift", self.widest_drift, peer.widest_drift),
            ("the stack's slump", self.slump, peer.slump),
            ("the number that escaped", self.escaped as f64, 0.0),
        ];
        let worse = errors.into_iter().find(|&(_, ours, theirs)| ours > theirs + TOLERANCE);
        worse.map(|(name, ..)| name)
    }
}

impl fmt::Display for Quality {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "overlap {:.2} mm, deepest {:.1}; drift {:.2}, widest {:.1}; slump {:.1}; {} escaped",
            1e3 * self.overlap,
            1e3 * self.deepest_overlap,
            1e3 * self.drift,
            1e3 * self.widest_drift,
            1e3 * self.slump,
            self.escaped,
        )
    }
}

fn greatest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(0.0, f64::max)
}

fn is_inside(enclosure: &Enclosure, first_body: Pose, point: Vec2) -> bool {
    match *enclosure {
        Enclosure::Open => true,
        Enclosure::Bin { half_width } => point.y > 0.0 && point.x.abs() < half_width,
        Enclosure::Square { half_side } => {
            first_body.to_local(point).abs().max_element() < half_side
        }
    }
}

fn drifts(scene: &Scene, poses: &[Pose]) -> Vec<f64> {
    let drifts = scene.hinges.iter().map(|hinge| {
        let [first, second] = hinge.bodies.map(|index| {
            let body = &scene.bodies[index];
            let anchor =
                Pose { position: body.position, facing: body.facing }.to_local(hinge.point);
            poses[index].to_world(anchor)
        });
        first.distance(second).into()
    });
    drifts.collect()
}

/// The depth of each overlap between things that should collide.
fn overlaps(scene: &Scene, poses: &[Pose]) -> Vec<f64> {
    let hinged: BTreeSet<_> = scene.hinges.iter().map(|hinge| hinge.bodies.map(Some)).collect();
    let is_fixed = |body: Option<usize>| body.is_none_or(|index| scene.bodies[index].fixed);
    let collide = |a: Option<usize>, b: Option<usize>| {
        let is_hinged = hinged.contains(&[a, b]) || hinged.contains(&[b, a]);
        a != b && !is_hinged && !(is_fixed(a) && is_fixed(b))
    };

    let mut shapes = placed_shapes(scene, poses);
    shapes.sort_by(|a, b| a.bounds.mins.x.total_cmp(&b.bounds.mins.x));
    let mut depths = Vec::new();
    for (index, a) in shapes.iter().enumerate() {
        for b in shapes[index + 1..].iter().take_while(|b| b.bounds.mins.x <= a.bounds.maxs.x) {
            let rounding = a.rounding + b.rounding;
            if a.bounds.intersects(&b.bounds)
                && collide(a.body, b.body)
                && let Ok(Some(found)) =
                    contact(&a.isometry, &*a.shape, &b.isometry, &*b.shape, rounding)
            {
                depths.push(f64::from(rounding - found.dist));
            }
        }
    }
    depths
}

fn placed_shapes(scene: &Scene, poses: &[Pose]) -> Vec<Placed> {
    let mut shapes = Vec::new();
    for (&start, &end) in scene.ground.iter().zip(scene.ground.iter().cycle().skip(1)) {
        shapes.push(Placed::new(None, SharedShape::segment(start, end), 0.0, Isometry::IDENTITY));
    }
    for (index, (body, pose)) in scene.bodies.iter().zip(poses).enumerate() {
        for collider in body.colliders() {
            let (shape, centre, rounding) = match collider.form {
                Form::Circle(centre, radius) => (SharedShape::ball(radius), centre, 0.0),
                Form::Box(centre, size) => {
                    (SharedShape::cuboid(size.x / 2.0, size.y / 2.0), centre, 0.0)
                }
                Form::Capsule([a, b], radius) => (SharedShape::segment(a, b), Vec2::ZERO, radius),
                _ => unreachable!("no scene has another form"),
            };
            let rotation = Rotation::from_cos_sin_unchecked(pose.facing.x, pose.facing.y);
            let isometry = Isometry::from_parts(pose.to_world(centre), rotation);
            shapes.push(Placed::new(Some(index), shape, rounding, isometry));
        }
    }
    shapes
}
