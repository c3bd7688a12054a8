//! The scenes, described for any engine. They are in metres and kilograms, with y up.

use tickwright_physics::{Body, Collider, Form};
use tickwright_sim::{Rng, Vec2};

const GRAVITY: Vec2 = Vec2::new(0.0, -10.0);

/// A revolute joint between two of a scene's bodies.
pub struct Hinge {
    pub bodies: [usize; 2],
    pub point: Vec2,
}

pub struct Scene {
    pub kind: &'static str,
    pub gravity: Vec2,
    /// The outline of the ground, if there is any.
    pub ground: Vec<Vec2>,
    pub bodies: Vec<Body>,
    pub hinges: Vec<Hinge>,
    /// What no body may leave.
    pub enclosure: Enclosure,
    /// Whether its bodies are meant to stay where they are.
    pub is_stack: bool,
}

pub enum Enclosure {
    Open,
    /// Above 0, and within this of the y axis.
    Bin {
        half_width: f32,
    },
    /// A square that turns with the first body.
    Square {
        half_side: f32,
    },
}

/// Each makes a scene of about so many bodies.
pub const KINDS: [fn(usize) -> Scene; 6] = [pyramid, heap, tumbler, smash, joint_grid, ragdolls];

impl Scene {
    fn new(kind: &'static str) -> Self {
        Self {
            kind,
            gravity: GRAVITY,
            ground: Vec::new(),
            bodies: Vec::new(),
            hinges: Vec::new(),
            enclosure: Enclosure::Open,
            is_stack: false,
        }
    }

    /// With a floor at a height of 0, between two high walls.
    fn in_bin(kind: &'static str, half_width: f32) -> Self {
        let inner = half_width;
        let outer = half_width + 5.0;
        let top = 5.0 * half_width;
        let right = [[inner, 0.0], [inner, top], [outer, top], [outer, -5.0]].map(Vec2::from);
        let left = right.iter().rev().map(|point| Vec2::new(-point.x, point.y));
        let ground = right.into_iter().chain(left).collect();
        Self { ground, enclosure: Enclosure::Bin { half_width }, ..Self::new(kind) }
    }

    pub fn name(&self) -> String {
        format!("{}_{}", self.kind, self.bodies.len())
    }

    /// Returns its index.
    fn add(&mut self, body: Body) -> usize {
        self.bodies.push(body);
        self.bodies.len() - 1
    }
}

/// With a mass of 1 for each square metre.
fn block(position: Vec2, side: f32) -> Body {
    Body::new(position, [Collider::new(Form::Box(Vec2::ZERO, Vec2::splat(side)), side * side)])
}

fn ball(position: Vec2, radius: f32, mass: f32) -> Body {
    Body::new(position, [Collider::new(Form::Circle(Vec2::ZERO, radius), mass)])
}

/// The points of a square grid of about `count`, with its middle at the origin.
fn grid(count: usize) -> impl Iterator<Item = Vec2> {
    let side = side_of(count);
    let middle = (side - 1) as f32 / 2.0;
    (0..side * side)
        .map(move |index| Vec2::new((index % side) as f32, (index / side) as f32) - middle)
}

fn side_of(count: usize) -> usize {
    (count as f32).sqrt().round() as usize
}

/// Four walls around a square.
fn frame(half_side: f32, thickness: f32, mass: f32) -> Body {
    let walls = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|outwards| {
        let size =
            outwards.abs() * thickness + outwards.perp().abs() * 2.0 * (half_side + thickness);
        Collider::new(Form::Box(outwards * (half_side + thickness / 2.0), size), mass / 4.0)
    });
    Body::new(Vec2::ZERO, walls)
}

/// Unit boxes that stand.
pub fn pyramid(count: usize) -> Scene {
    let rows = side_of(2 * count);
    let mut scene = Scene { is_stack: true, ..Scene::in_bin("pyramid", rows as f32) };
    for row in 0..rows {
        for column in row..rows {
            let x = column as f32 - (row + rows) as f32 / 2.0;
            scene.add(block(Vec2::new(x, row as f32 + 0.5), 1.0));
        }
    }
    scene
}

/// Unit boxes that fall on each other.
fn heap(count: usize) -> Scene {
    const SPACING: f32 = 1.5;
    let size = SPACING * side_of(count) as f32;
    let mut scene = Scene::in_bin("heap", 0.75 * size);
    let mut rng = Rng::new(1);
    for point in grid(count) {
        let position = point * SPACING + Vec2::Y * (size / 2.0 + 0.5);
        scene.add(block(position, 1.0).facing(Vec2::from_angle(rng.range(-0.8..0.8))));
    }
    scene
}

/// Boxes in a drum that turns on a hinge. It is heavy enough to keep its speed.
fn tumbler(count: usize) -> Scene {
    const SIDE: f32 = 0.5;
    const SPACING: f32 = 0.6;
    let half_side = 0.8 * SPACING * side_of(count) as f32;
    let mut scene = Scene { enclosure: Enclosure::Square { half_side }, ..Scene::new("tumbler") };

    let drum = scene.add(frame(half_side, 1.0, 100.0 * count as f32).moving(Vec2::ZERO, 0.45));
    let axle = scene.add(ball(Vec2::ZERO, 0.05, 1.0).fixed());
    scene.hinges.push(Hinge { bodies: [axle, drum], point: Vec2::ZERO });
    for point in grid(count) {
        scene.add(block(point * SPACING, SIDE));
    }
    scene
}

/// A heavy block and a stream of bullets hit weightless boxes, inside thin walls.
fn smash(count: usize) -> Scene {
    const SPACING: f32 = 0.81;
    let size = SPACING * side_of(count) as f32;
    let half_side = 1.5 * size;
    let mut scene = Scene::new("smash");
    scene.gravity = Vec2::ZERO;
    scene.enclosure = Enclosure::Square { half_side };

    scene.add(frame(half_side, 0.1, 1.0).fixed());
    for point in grid(count) {
        scene.add(block(point * SPACING, 0.8));
    }
    let ram = Collider::new(Form::Box(Vec2::ZERO, Vec2::splat(size / 5.0)), size * size / 3.0);
    scene.add(Body::new(Vec2::NEG_X * size, [ram]).moving(Vec2::X * 40.0, 0.0));

    let mut rng = Rng::new(2);
    let bullet_count = count / 20;
    for number in 0..bullet_count {
        let height = size * (number as f32 / bullet_count as f32 - 0.5);
        let position = Vec2::new(rng.range(0.7..1.4) * size, height);
        let velocity = Vec2::NEG_X * rng.range(100.0..200.0);
        let shot = Collider::new(Form::Circle(Vec2::ZERO, 0.05), 0.5);
        scene.add(Body::new(position, [shot]).moving(velocity, 0.0).bullet());
    }
    scene
}

/// A net of balls, each hinged to its neighbours, that hangs from the middle of its top row.
fn joint_grid(count: usize) -> Scene {
    let side = side_of(count);
    let mut scene = Scene::new("joints");
    for point in grid(count) {
        let is_hook = point.y > side as f32 / 2.0 - 1.0 && point.x.abs() < side as f32 / 8.0;
        let knot = ball(point, 0.4, 0.5);
        let index = scene.add(if is_hook { knot.fixed() } else { knot });
        if !index.is_multiple_of(side) {
            scene.hinges.push(Hinge { bodies: [index - 1, index], point: point - Vec2::X / 2.0 });
        }
        if index >= side {
            scene
                .hinges
                .push(Hinge { bodies: [index - side, index], point: point - Vec2::Y / 2.0 });
        }
    }
    scene
}

/// A ragdoll's bone, which is hinged at its start to an earlier one.
struct Bone {
    parent: Option<usize>,
    ends: [[f32; 2]; 2],
    radius: f32,
}

const SKELETON: [Bone; 10] = [
    Bone { parent: None, ends: [[0.0, 0.0], [0.0, 0.9]], radius: 0.2 },
    Bone { parent: Some(0), ends: [[0.0, 1.25], [0.0, 1.4]], radius: 0.17 },
    Bone { parent: Some(0), ends: [[-0.3, 0.9], [-0.8, 0.7]], radius: 0.1 },
    Bone { parent: Some(2), ends: [[-0.8, 0.7], [-1.0, 0.2]], radius: 0.09 },
    Bone { parent: Some(0), ends: [[0.3, 0.9], [0.8, 0.7]], radius: 0.1 },
    Bone { parent: Some(4), ends: [[0.8, 0.7], [1.0, 0.2]], radius: 0.09 },
    Bone { parent: Some(0), ends: [[-0.16, -0.1], [-0.3, -0.8]], radius: 0.13 },
    Bone { parent: Some(6), ends: [[-0.3, -0.8], [-0.3, -1.5]], radius: 0.11 },
    Bone { parent: Some(0), ends: [[0.16, -0.1], [0.3, -0.8]], radius: 0.13 },
    Bone { parent: Some(8), ends: [[0.3, -0.8], [0.3, -1.5]], radius: 0.11 },
];

/// Figures of ten capsules that fall on each other.
fn ragdolls(count: usize) -> Scene {
    const SPACING: f32 = 3.6;
    let dolls = count / SKELETON.len();
    let size = SPACING * side_of(dolls) as f32;
    let mut scene = Scene::in_bin("ragdolls", 0.55 * size);
    let mut rng = Rng::new(3);
    for point in grid(dolls) {
        let hips = point * SPACING + Vec2::Y * (size / 2.0 + 0.5);
        let facing = Vec2::from_angle(rng.range(-3.0..3.0));
        let torso = scene.bodies.len();
        for Bone { parent, ends, radius } in SKELETON {
            let [start, end] = ends.map(|end| hips + facing.rotate(end.into()));
            let half = (end - start) / 2.0;
            let mass = 2.0 * radius * (start.distance(end) + 1.6 * radius);
            let capsule = Collider::new(Form::Capsule([-half, half], radius), mass);
            let bone = scene.add(Body::new(start + half, [capsule]));
            if let Some(parent) = parent {
                scene.hinges.push(Hinge { bodies: [torso + parent, bone], point: start });
            }
        }
    }
    scene
}
