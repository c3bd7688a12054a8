//! Rigid bodies on a hinge, a slider, a weld and a rope. Click to set off a blast.
//!
//! `cargo run -p tickwright --example joints -- play --players 1`

use std::sync::LazyLock;
use tickwright::physics::{Bodies, Body, Collider, Environment, Form, JointKind, Terrain};
use tickwright::*;

/// The outline of the floor and the walls. Lengths are in metres, and the y axis points down.
const FLOOR: [Vec2; 8] = [
    Vec2::new(-12.0, -12.0),
    Vec2::new(-9.0, -12.0),
    Vec2::new(-9.0, 0.0),
    Vec2::new(9.0, 0.0),
    Vec2::new(9.0, -12.0),
    Vec2::new(12.0, -12.0),
    Vec2::new(12.0, 2.0),
    Vec2::new(-12.0, 2.0),
];
const GRAVITY: Vec2 = Vec2::new(0.0, 10.0);
const CAMERA: Camera = Camera::new(Vec2::new(0.0, -4.0), 10.5);

/// Where each joint is fixed.
const HINGE: Vec2 = Vec2::new(-6.0, -6.5);
const SLIDER: Vec2 = Vec2::new(-2.0, -6.5);
const WELD: Vec2 = Vec2::new(2.0, -6.5);
const ROPE: Vec2 = Vec2::new(6.0, -6.5);
const SLIDER_AXIS: Vec2 = Vec2::new(0.3, 1.0);
const SLIDER_TRAVEL: f32 = 3.0;
const ROPE_LENGTH: f32 = 2.5;
/// The forces above which joints break. A blast is enough for the weak one.
const STRONG: f32 = 30_000.0;
const WEAK: f32 = 1500.0;

const BLAST_RADIUS: f32 = 3.0;
const BLAST_IMPULSE: f32 = 90.0;

const FLOOR_COLOR: Color = Color::hex(0x232c48);
const POST_COLOR: Color = Color::hex(0x46527a);
const STRAIN_COLOR: Color = Color::hex(0xff3020);
const BLAST_COLOR: Color = Color::hex(0xffb050);

/// Terrain never changes, so it need not be in the world.
static GROUND: LazyLock<Terrain> =
    LazyLock::new(|| Terrain::new([FLOOR.as_slice()]).expect("it has an area"));

#[derive(Default)]
struct Joints;

impl Game for Joints {
    const NAME: &str = "joints";
    const ACTIONS: &[(&str, &str)] = &[("blast", "MouseLeft")];

    type Input = ();
    /// Where to set off a blast.
    type Command = Vec2;

    fn rules(rules: &mut Rules<Self>) {
        rules.state::<Bodies>("bodies");
        rules.setup(build_scene);
        rules.system(simulate);
    }

    fn control(&mut self, view: &View, actions: &Actions, orders: &mut Orders<Self>) {
        if actions.pressed("blast")
            && let Some(pixel) = actions.pointer
        {
            orders.command(CAMERA.to_world(pixel, view.viewport));
        }
    }

    fn draw(&mut self, view: &View, canvas: &mut Canvas) {
        let bodies = view.resource::<Bodies>();
        canvas.camera = CAMERA;
        draw_room(canvas);
        draw_bodies(&bodies, canvas);
        draw_joints(&bodies, canvas);
        draw_cues(view, canvas);
    }
}

fn main() -> ExitCode {
    run::<Joints>()
}

fn build_scene(step: &Step<Joints>) {
    let mut bodies = step.resource_mut::<Bodies>();
    add_jointed_bodies(&mut bodies).expect("the numbers are in range");
    add_pyramid(&mut bodies).expect("the numbers are in range");
}

fn add_jointed_bodies(bodies: &mut Bodies) -> Result<(), physics::Error> {
    let plank = Vec2::new(2.0, 0.3);

    let door = block(HINGE + Vec2::X, plank, 10.0);
    hang(bodies, HINGE, door, JointKind::Hinge(HINGE), STRONG)?;

    let carriage = block(SLIDER, Vec2::splat(0.9), 10.0);
    let slider = JointKind::Slider(SLIDER, SLIDER_AXIS, [0.0, SLIDER_TRAVEL]);
    hang(bodies, SLIDER, carriage, slider, STRONG)?;

    let shelf = block(WELD + Vec2::X, plank, 10.0);
    hang(bodies, WELD, shelf, JointKind::Weld(WELD), WEAK)?;

    let ball_at = ROPE + Vec2::new(1.0, 2.0);
    let bouncy_circle = Collider::new(Form::Circle(Vec2::ZERO, 0.45), 10.0).surface(0.6, 0.5);
    let ball = Body::new(ball_at, [bouncy_circle]);
    hang(bodies, ROPE, ball, JointKind::Rope([ROPE, ball_at], ROPE_LENGTH), STRONG)
}

/// Adds a fixed post, and a body that is joined to it.
fn hang(
    bodies: &mut Bodies,
    post_at: Vec2,
    body: Body,
    joint: JointKind,
    strength: f32,
) -> Result<(), physics::Error> {
    let post = bodies.add(block(post_at, Vec2::splat(0.5), 1.0).fixed())?;
    let body = bodies.add(body)?;
    bodies.join([post, body], joint, strength)?;
    Ok(())
}

fn add_pyramid(bodies: &mut Bodies) -> Result<(), physics::Error> {
    const ROWS: u8 = 4;
    for row in 0..ROWS {
        for column in row..ROWS {
            let x = 1.5 + 0.85 * (f32::from(column) - f32::from(row) / 2.0);
            let y = -0.4 - 0.8 * f32::from(row);
            bodies.add(block(Vec2::new(x, y), Vec2::splat(0.8), 5.0))?;
        }
    }
    Ok(())
}

fn block(at: Vec2, size: Vec2, mass: f32) -> Body {
    Body::new(at, [Collider::new(Form::Box(Vec2::ZERO, size), mass)])
}

fn simulate(step: &Step<Joints>) {
    let mut bodies = step.resource_mut::<Bodies>();
    for (_seat, at) in step.commands() {
        // Commands come from other machines, so they may hold anything.
        if at.is_finite() {
            bodies.explode(at, BLAST_RADIUS, BLAST_IMPULSE);
            step.cue(Cue::new("blast", at).strength(BLAST_RADIUS));
        }
    }

    bodies.step(&GROUND, &Environment::new(GRAVITY, 0.1));

    for (_, joint) in bodies.broken() {
        let [_post, body] = joint.bodies;
        let [_, anchor] = joint.anchors;
        if let Some(body) = bodies.get(body) {
            step.cue(Cue::new("snap", body.to_world(anchor)));
        }
    }
}

fn draw_room(canvas: &mut Canvas) {
    canvas.polygon(&FLOOR, None, FLOOR_COLOR);
    for (name, post) in [("Hinge", HINGE), ("Slider", SLIDER), ("Weld", WELD), ("Rope", ROPE)] {
        canvas.text(name, post - Vec2::Y * 1.5, 0.5, Color::WHITE);
    }
    canvas.text("Click for a blast", Vec2::new(0.0, 0.6), 0.4, Color::WHITE.faded(0.6));
}

fn draw_bodies(bodies: &Bodies, canvas: &mut Canvas) {
    for (number, (_, body)) in (0..).zip(bodies.iter()) {
        let color = if body.fixed { POST_COLOR } else { Color::distinct(number) };
        for collider in body.colliders() {
            match collider.form {
                Form::Box(centre, size) => {
                    canvas.rect(body.to_world(centre), size, color).round(0.06).face(body.facing);
                }
                Form::Circle(centre, radius) => {
                    canvas.circle(body.to_world(centre), radius, color);
                }
                _ => {}
            }
        }
    }
}

/// A joint turns red as it nears the force that breaks it.
fn draw_joints(bodies: &Bodies, canvas: &mut Canvas) {
    for (_, joint) in bodies.joints() {
        let Some(post) = bodies.get(joint.bodies[0]) else { continue };
        let Some(body) = bodies.get(joint.bodies[1]) else { continue };
        let from = post.to_world(joint.anchors[0]);
        let to = body.to_world(joint.anchors[1]);

        let color = Color::WHITE.mix(STRAIN_COLOR, joint.force / joint.strength);
        canvas.line(from, to, 0.05, color);
        canvas.circle(to, 0.1, color);
    }
}

fn draw_cues(view: &View, canvas: &mut Canvas) {
    for live in view.cues {
        let radius = live.cue.strength * 3.0 * live.age;
        let color = BLAST_COLOR.faded(1.0 - 3.0 * live.age);
        canvas.circle(live.cue.at, radius, color).outline(0.08);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Where the jointed bodies are.
    struct Places {
        door: Vec2,
        carriage: Vec2,
        shelf: Vec2,
        ball: Vec2,
    }

    fn places(world: &World) -> Places {
        let bodies = world.resource::<Bodies>();
        let all: Vec<Vec2> = bodies.iter().map(|(_, body)| body.position).collect();
        // Each was added just after its post.
        Places { door: all[1], carriage: all[3], shelf: all[5], ball: all[7] }
    }

    fn joint_count(world: &World) -> usize {
        world.resource::<Bodies>().joints().count()
    }

    #[test]
    fn each_joint_allows_its_own_motion_alone_and_a_blast_breaks_the_weld() {
        let mut table = testing::Table::<Joints>::new(data::MapChoice::Any, 1, 0).unwrap();
        let mut lowest_door = f32::MIN;
        let mut leftmost_ball = f32::MAX;
        for _ in 0..300 {
            table.run(1);
            let Places { door, carriage, shelf, ball } = places(&table.world);
            assert!((door.distance(HINGE) - 1.0).abs() < 0.01);
            assert!((carriage - SLIDER).perp_dot(SLIDER_AXIS).abs() < 0.01);
            assert!(shelf.distance(WELD + Vec2::X) < 0.01);
            assert!(ball.distance(ROPE) < 2.52);
            lowest_door = math::max(lowest_door, door.y);
            leftmost_ball = math::min(leftmost_ball, ball.x);
        }
        assert!(lowest_door > -5.51, "the door swings");
        assert!(leftmost_ball < 5.5, "the ball swings");
        let slid = places(&table.world).carriage.distance(SLIDER);
        assert!((slid - SLIDER_TRAVEL).abs() < 0.02);
        assert_eq!(joint_count(&table.world), 4);

        table.command(Seat(0), Vec2::new(2.6, -7.0));
        table.run(200);
        assert_eq!(joint_count(&table.world), 3);
        assert!(places(&table.world).shelf.y > -4.0);
    }
}
