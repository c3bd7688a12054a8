//! What `hitbox on` draws over the game's frame.

use tickwright_physics::{Bodies, Body, Form, Truss};
use tickwright_sim::{Canvas, Color, Presenter, Vec2, View};

const LAYER: i16 = i16::MAX - 1;
const SOLID: Color = Color::hex(0x5cff8a);
const TENSION: Color = Color::hex(0x40a0ff);
const COMPRESSION: Color = Color::hex(0xff4030);

/// Darkens the frame, and draws the engine's physics and the game's own hitboxes on it.
pub fn draw_hitboxes(view: &View, presenter: &mut dyn Presenter, canvas: &mut Canvas) {
    let [min, max] = canvas.layer(LAYER).visible();
    canvas.rect(min.midpoint(max), max - min, Color::BLACK.faded(0.45));

    if let Some(truss) = view.optional_resource::<Truss>() {
        draw_truss(&truss, canvas);
    }
    if let Some(bodies) = view.optional_resource::<Bodies>() {
        draw_colliders(&bodies, canvas);
        draw_joints(&bodies, canvas);
    }
    presenter.draw_hitboxes(view, canvas);
}

fn draw_truss(truss: &Truss, canvas: &mut Canvas) {
    let pixel = canvas.pixel();
    for link in truss.links() {
        let [from, to] = truss.segment(link);
        let stress = truss.stress(link);
        let full_color = if stress > 0.0 { TENSION } else { COMPRESSION };
        canvas.line(from, to, 2.0 * pixel, load_color(full_color, stress.abs()));
    }
    for node in truss.nodes() {
        let color = if truss.is_pinned(node) { SOLID } else { Color::WHITE };
        canvas.circle(truss.position(node), 3.0 * pixel, color);
    }
}

/// White at no load, and `full_color` at a load of 1. The root makes a light load visible.
fn load_color(full_color: Color, load: f32) -> Color {
    Color::WHITE.mix(full_color, load.sqrt())
}

fn draw_colliders(bodies: &Bodies, canvas: &mut Canvas) {
    for (_, body) in bodies.iter() {
        for collider in body.colliders() {
            draw_form(body, &collider.form, canvas);
        }
    }
}

fn draw_joints(bodies: &Bodies, canvas: &mut Canvas) {
    let pixel = canvas.pixel();
    for (_, joint) in bodies.joints() {
        let Some(first) = bodies.get(joint.bodies[0]) else { continue };
        let Some(second) = bodies.get(joint.bodies[1]) else { continue };
        let from = first.to_world(joint.anchors[0]);
        let to = second.to_world(joint.anchors[1]);

        let color = load_color(COMPRESSION, joint.force / joint.strength);
        canvas.line(from, to, 2.0 * pixel, color);
        canvas.circle(from, 5.0 * pixel, color).outline(2.0 * pixel);
        canvas.circle(to, 5.0 * pixel, color).outline(2.0 * pixel);
    }
}

fn draw_form(body: &Body, form: &Form, canvas: &mut Canvas) {
    let width = 1.5 * canvas.pixel();
    match *form {
        Form::Circle(centre, radius) => {
            // A spoke shows how it turns.
            let hub = body.to_world(centre);
            let rim = body.to_world(centre + Vec2::X * radius);
            canvas.circle(hub, radius, SOLID).outline(width);
            canvas.line(hub, rim, width, SOLID);
        }
        Form::Box(centre, size) => {
            canvas.rect(body.to_world(centre), size, SOLID).face(body.facing).outline(width);
        }
        Form::Capsule([from, to], radius) => {
            canvas.line(body.to_world(from), body.to_world(to), 2.0 * radius, SOLID).outline(width);
        }
        Form::Polygon(ref points) => {
            for &from in points {
                for &to in points {
                    if is_hull_edge(from, to, points) {
                        canvas.line(body.to_world(from), body.to_world(to), width, SOLID);
                    }
                }
            }
        }
        _ => {}
    }
}

/// The points are in any order. An edge of their convex hull has none of them to its right.
fn is_hull_edge(from: Vec2, to: Vec2, points: &[Vec2]) -> bool {
    from != to && points.iter().all(|&point| (to - from).perp_dot(point - from) >= 0.0)
}
