//! Rigid bodies on a hinge, a slider, a weld and a rope. Click to set off a blast.
//!
//! `cargo run -p tickwright --example joints -- play --players 1`

use tickwright::physics::{Bodies, Body, Collider, Environment, Form, JointKind, Terrain};
use tickwright::*;

/// In metres, with y down.
const FLOOR: [[f32; 2]; 8] = [
    [-12., -12.],
    [-9., -12.],
    [-9., 0.],
    [9., 0.],
    [9., -12.],
    [12., -12.],
    [12., 2.],
    [-12., 2.],
];
const CAMERA: Camera = Camera::new(Vec2::new(0.0, -4.0), 10.5);
const BLAST_RADIUS: f32 = 3.0;

static GROUND: std::sync::LazyLock<Terrain> = std::sync::LazyLock::new(|| {
    Terrain::new([&FLOOR.map(Vec2::from)[..]]).expect("it has an area")
});

#[derive(Default)]
struct Joints;

impl Game for Joints {
    const NAME: &str = "joints";
    const ACTIONS: &[(&str, &str)] = &[("blast", "MouseLeft")];
    type Input = ();
    type Command = Vec2;

    fn rules(rules: &mut Rules<Self>) {
        rules.state::<Bodies>("bodies").system(advance);
        rules.setup(|step| build(&mut step.resource_mut()).expect("the numbers are in range"));
    }

    fn control(&mut self, view: &View, actions: &Actions, orders: &mut Orders<Self>) {
        if let Some(pixel) = actions.pointer.filter(|_| actions.pressed("blast")) {
            orders.command(CAMERA.to_world(pixel, view.viewport));
        }
    }

    fn draw(&mut self, view: &View, canvas: &mut Canvas) {
        let bodies = view.resource::<Bodies>();
        let steel = Color::hex(0x46527a);
        canvas.camera = CAMERA;
        canvas.polygon(&FLOOR.map(Vec2::from), None, Color::hex(0x232c48));
        for (name, x) in [("Hinge", -6.0), ("Slider", -2.0), ("Weld", 2.0), ("Rope", 6.0)] {
            canvas.text(name, Vec2::new(x, -8.0), 0.5, Color::WHITE);
        }
        canvas.text("Click for a blast", Vec2::new(0.0, 0.6), 0.4, Color::WHITE.faded(0.6));
        for (number, (_, body)) in (0..).zip(bodies.iter()) {
            let color = if body.fixed { steel } else { Color::distinct(number) };
            for collider in body.colliders() {
                match collider.form {
                    Form::Box(centre, size) => canvas
                        .rect(body.to_world(centre), size, color)
                        .round(0.06)
                        .face(body.facing),
                    Form::Circle(centre, radius) => {
                        canvas.circle(body.to_world(centre), radius, color)
                    }
                    _ => continue,
                };
            }
        }
        for (_, joint) in bodies.joints() {
            let end =
                |end: usize| Some(bodies.get(joint.bodies[end])?.to_world(joint.anchors[end]));
            let Some((a, b)) = end(0).zip(end(1)) else { continue };
            let color = Color::WHITE.mix(Color::hex(0xff3020), joint.force / joint.strength);
            canvas.line(a, b, 0.05, color);
            canvas.circle(b, 0.1, color);
        }
        for LiveCue { cue, age, .. } in view.cues {
            let color = Color::hex(0xffb050).faded(1.0 - 3.0 * age);
            canvas.circle(cue.at, cue.strength * 3.0 * age, color).outline(0.08);
        }
    }
}

fn build(bodies: &mut Bodies) -> Result<(), physics::Error> {
    let at = Vec2::new;
    let block =
        |place, size, mass| Body::new(place, [Collider::new(Form::Box(Vec2::ZERO, size), mass)]);
    let ball = Collider::new(Form::Circle(Vec2::ZERO, 0.45), 10.0).surface(0.6, 0.5);
    let rigs = [
        (-6.0, block(at(-5.0, -6.5), at(2.0, 0.3), 10.0), JointKind::Hinge(at(-6.0, -6.5))),
        (
            -2.0,
            block(at(-2.0, -6.5), at(0.9, 0.9), 10.0),
            JointKind::Slider(at(-2.0, -6.5), at(0.3, 1.0), [0.0, 3.0]),
        ),
        (2.0, block(at(3.0, -6.5), at(2.0, 0.3), 10.0), JointKind::Weld(at(2.0, -6.5))),
        (
            6.0,
            Body::new(at(7.0, -4.5), [ball]),
            JointKind::Rope([at(6.0, -6.5), at(7.0, -4.5)], 2.5),
        ),
    ];
    for (x, body, kind) in rigs {
        let post = bodies.add(block(at(x, -6.5), at(0.5, 0.5), 1.0).fixed())?;
        let body = bodies.add(body)?;
        bodies.join(
            [post, body],
            kind,
            if matches!(kind, JointKind::Weld(_)) { 1500.0 } else { 30_000.0 },
        )?;
    }
    for (row, column) in
        (0..4).flat_map(|row| (row..4).map(move |column| (row as f32, column as f32)))
    {
        bodies.add(block(
            at(1.5 + 0.85 * (column - row / 2.0), -0.4 - 0.8 * row),
            at(0.8, 0.8),
            5.0,
        ))?;
    }
    Ok(())
}

fn advance(step: &Step<Joints>) {
    let mut bodies = step.resource_mut::<Bodies>();
    for (_, at) in step.commands().filter(|(_, at)| at.is_finite()) {
        bodies.explode(at, BLAST_RADIUS, 90.0);
        step.cue(Cue::new("blast", at).strength(BLAST_RADIUS));
    }
    bodies.step(&GROUND, &Environment::new(Vec2::Y * 10.0, 0.1));
    for (_, joint) in bodies.broken() {
        if let Some(body) = bodies.get(joint.bodies[1]) {
            step.cue(Cue::new("snap", body.to_world(joint.anchors[1])));
        }
    }
}

fn main() -> ExitCode {
    run::<Joints>()
}

#[test]
fn each_joint_allows_its_own_motion_alone_and_a_blast_breaks_the_weld() {
    let mut table = testing::Table::<Joints>::new(data::MapChoice::Any, 1, 0).unwrap();
    let places = |world: &World| {
        let bodies = world.resource::<Bodies>();
        bodies.iter().skip(1).step_by(2).take(4).map(|(_, body)| body.position).collect::<Vec<_>>()
    };
    let mut lowest = f32::MIN;
    let mut leftmost = f32::MAX;
    table.run_until(300, |world| {
        let [door, carriage, shelf, ball] = places(world)[..] else { unreachable!() };
        assert!((door.distance(Vec2::new(-6.0, -6.5)) - 1.0).abs() < 0.01);
        assert!((carriage - Vec2::new(-2.0, -6.5)).perp_dot(Vec2::new(0.3, 1.0)).abs() < 0.01);
        assert!(shelf.distance(Vec2::new(3.0, -6.5)) < 0.01);
        assert!(ball.distance(Vec2::new(6.0, -6.5)) < 2.52);
        lowest = math::max(lowest, door.y);
        leftmost = math::min(leftmost, ball.x);
        false
    });
    assert!(lowest > -5.51 && leftmost < 5.5, "the door and the ball swing");
    assert!((places(&table.world)[1].distance(Vec2::new(-2.0, -6.5)) - 3.0).abs() < 0.02);
    assert_eq!(table.world.resource::<Bodies>().joints().count(), 4);

    table.command(Seat(0), Vec2::new(2.6, -7.0));
    table.run(200);
    assert_eq!(table.world.resource::<Bodies>().joints().count(), 3);
    assert!(places(&table.world)[2].y > -4.0);
}
