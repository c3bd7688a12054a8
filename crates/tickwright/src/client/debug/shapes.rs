//! What `hitbox on` draws over the game's picture.

use tickwright_physics::{Bodies, Body, Form, Truss};
use tickwright_sim::{Canvas, Color, Presenter, Vec2, View};

const SOLID: Color = Color::hex(0x5cff8a);
const PULLED: Color = Color::hex(0x40a0ff);
const PUSHED: Color = Color::hex(0xff4030);

pub fn draw_shapes(view: &View, presenter: &mut dyn Presenter, canvas: &mut Canvas) {
    let [min, max] = canvas.layer(i16::MAX - 1).visible();
    canvas.rect(min.midpoint(max), max - min, Color::BLACK.faded(0.45));
    view.optional_resource().into_iter().for_each(|truss| draw_truss(&truss, canvas));
    view.optional_resource().into_iter().for_each(|bodies| draw_bodies(&bodies, canvas));
    presenter.draw_hitboxes(view, canvas);
}

fn draw_truss(truss: &Truss, canvas: &mut Canvas) {
    let pixel = canvas.pixel();
    for link in truss.links() {
        let [from, to] = truss.segment(link);
        let stress = truss.stress(link);
        // The root makes a light load visible.
        let color =
            Color::WHITE.mix(if stress > 0.0 { PULLED } else { PUSHED }, stress.abs().sqrt());
        canvas.line(from, to, 2.0 * pixel, color);
    }
    for node in truss.nodes() {
        canvas.circle(
            truss.position(node),
            3.0 * pixel,
            if truss.is_pinned(node) { SOLID } else { Color::WHITE },
        );
    }
}

fn draw_bodies(bodies: &Bodies, canvas: &mut Canvas) {
    let pixel = canvas.pixel();
    for (_, body) in bodies.iter() {
        body.colliders().iter().for_each(|collider| draw_form(body, &collider.form, canvas));
    }
    for (_, joint) in bodies.joints() {
        let end = |end: usize| Some(bodies.get(joint.bodies[end])?.to_world(joint.anchors[end]));
        let Some((from, to)) = end(0).zip(end(1)) else { continue };
        let color = Color::WHITE.mix(PUSHED, (joint.force / joint.strength).sqrt());
        canvas.line(from, to, 2.0 * pixel, color);
        [from, to]
            .into_iter()
            .for_each(|at| _ = canvas.circle(at, 5.0 * pixel, color).outline(2.0 * pixel));
    }
}

fn draw_form(body: &Body, form: &Form, canvas: &mut Canvas) {
    let width = 1.5 * canvas.pixel();
    match *form {
        Form::Circle(centre, radius) => {
            canvas.circle(body.to_world(centre), radius, SOLID).outline(width);
            canvas.line(
                body.to_world(centre),
                body.to_world(centre + Vec2::X * radius),
                width,
                SOLID,
            );
        }
        Form::Box(centre, size) => {
            _ = canvas.rect(body.to_world(centre), size, SOLID).face(body.facing).outline(width)
        }
        Form::Capsule([a, b], radius) => {
            _ = canvas.line(body.to_world(a), body.to_world(b), 2.0 * radius, SOLID).outline(width)
        }
        Form::Polygon(ref points) => {
            // The points are in any order. An edge of their hull has none to its right.
            let pairs = points.iter().flat_map(|&a| points.iter().map(move |&b| (a, b)));
            for (a, b) in pairs.filter(|&(a, b)| {
                a != b && points.iter().all(|&it| (b - a).perp_dot(it - a) >= 0.0)
            }) {
                canvas.line(body.to_world(a), body.to_world(b), width, SOLID);
            }
        }
        _ => {}
    }
}
