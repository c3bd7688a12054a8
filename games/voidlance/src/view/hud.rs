//! Lives, scores, charge, the way through the stage, and banners.

use super::{act_seconds, layer, seat_color};
use crate::data::parts::Sprite;
use crate::data::{Data, ship_blueprint};
use crate::rules::{Act, Crew, FIELD, Pilot, Progress, Ship, ship_of, stage};
use tickwright::{Align, Canvas, Color, Name, Seat, Vec2, View, math};

const PANEL: Vec2 = Vec2::new(300.0, 44.0);
const INK: Color = Color::hex(0x070a18);
const PALE: Color = Color::hex(0xe8eef7);
const ALARM: Color = Color::hex(0xff4f6b);
const ACCENT: Color = Color::hex(0x6fe3ff);

/// `origin` is where the field's top left corner would be if it did not shake.
pub fn draw(view: &View, canvas: &mut Canvas, origin: Vec2) {
    let crew = view.resource::<Crew>();
    for (seat, pilot) in view.seats().zip(&crew.0) {
        let x = FIELD.x / 2.0
            + (f32::from(seat.0) - (crew.0.len() - 1) as f32 / 2.0) * (PANEL.x + 14.0);
        draw_pilot(view, canvas, seat, pilot, origin + Vec2::new(x, FIELD.y - PANEL.y / 2.0 - 7.0));
    }
    draw_course(view, canvas, origin + Vec2::new(FIELD.x / 2.0, 20.0));
    // The results take its place.
    if view.outcome().is_none() {
        draw_banner(view, canvas, origin + Vec2::new(FIELD.x / 2.0, 190.0), !crew.is_out());
    }
}

fn meter(canvas: &mut Canvas, left: Vec2, size: Vec2, share: f32, color: Color) {
    canvas.rect(left + Vec2::X * size.x / 2.0, size, PALE.faded(0.16)).round(size.y);
    let width = size.x * share.clamp(0.0, 1.0);
    canvas.rect(left + Vec2::X * width / 2.0, Vec2::new(width, size.y), color).round(size.y);
}

fn draw_pilot(view: &View, canvas: &mut Canvas, seat: Seat, pilot: &Pilot, centre: Vec2) {
    let (color, at) = (seat_color(seat).faded(if pilot.lives > 0 { 1.0 } else { 0.45 }), |x, y| {
        centre + Vec2::new(x, y)
    });
    let ship = ship_of(view, seat)
        .and_then(|(entity, _)| view.get::<Ship>(entity).map(|ship| *ship))
        .unwrap_or_default();
    let picture = |blueprint| {
        view.data::<Data>()
            .blueprints
            .get::<Sprite>(blueprint)
            .map(|sprite| Name::from(&*sprite.texture))
    };
    canvas.rect(centre, PANEL, INK.faded(0.78)).round(10.0);
    canvas.rect(centre, PANEL, color.faded(0.8)).round(10.0).outline(if view.seat == Some(seat) {
        2.0
    } else {
        0.8
    });
    picture(ship_blueprint(seat))
        .into_iter()
        .for_each(|name| _ = canvas.sprite(name, at(-122.0, 0.0)).scale(0.62));
    canvas.text(format!("×{}", pilot.lives), at(-98.0, 1.0), 18.0, color).align(Align::Left);
    let name: String = view.occupant(seat).to_string().chars().take(12).collect();
    canvas.text(name, at(-58.0, -9.0), 14.0, color).align(Align::Left);
    canvas.text(format!("{:07}", pilot.score), at(138.0, -8.0), 19.0, PALE).align(Align::Right);
    let level = ship.level(view);
    for cell in [0.0, 1.0, 2.0] {
        let color = if level >= cell + 1.0 { PALE } else { ACCENT };
        meter(canvas, at(-58.0 + 42.0 * cell, 11.0), Vec2::new(39.0, 7.0), level - cell, color);
    }
    let extras = [("pickup_missile", ship.missiles), ("pickup_speed", ship.boosts > 0)];
    let icons = ship
        .weapon
        .and_then(picture)
        .into_iter()
        .chain(extras.into_iter().filter(|(_, has)| *has).map(|(name, _)| name.into()));
    for (place, icon) in icons.enumerate() {
        canvas.sprite(icon, at(84.0 + 22.0 * place as f32, 11.0)).scale(0.48);
    }
}

/// How far the stage has come, or the boss's health.
fn draw_course(view: &View, canvas: &mut Canvas, centre: Vec2) {
    const WIDTH: f32 = 420.0;
    let progress = *view.resource::<Progress>();
    let stage = stage(view);
    let left = centre - Vec2::X * WIDTH / 2.0;
    let along = |ticks: f32| ticks / stage.seconds.ticks().max(1) as f32;
    canvas.rect(centre, Vec2::new(WIDTH + 28.0, 22.0), INK.faded(0.7)).round(11.0);
    let (share, color, marks): (_, _, Vec<f32>) = match progress.act {
        Act::Boss => (f32::from(progress.boss) / 100.0, ALARM, vec![0.34, 0.68]),
        _ => (
            along(progress.clock),
            ACCENT,
            stage.checkpoints.iter().map(|time| along(time.ticks() as f32)).collect(),
        ),
    };
    meter(
        canvas,
        left,
        Vec2::new(WIDTH, if progress.act == Act::Boss { 9.0 } else { 4.0 }),
        share,
        color,
    );
    for mark in marks.into_iter().filter(|mark| (0.0..=1.0).contains(mark)) {
        canvas.rect(left + Vec2::X * WIDTH * mark, Vec2::new(2.0, 12.0), PALE.faded(0.8));
    }
}

fn draw_banner(view: &View, canvas: &mut Canvas, centre: Vec2, has_lives: bool) {
    let progress = *view.resource::<Progress>();
    let age = act_seconds(view);
    let key = |action: &str| view.label(action);
    let (title, line, color, life) = match progress.act {
        Act::Flight if progress.since.0 == 0 && view.seat.is_some() => {
            let help = format!(
                "Tap {} to shoot, hold it for a lance.  {} launches and recalls the pod.",
                key("fire"),
                key("pod")
            );
            (stage(view).title.to_uppercase(), help, PALE, 6.0)
        }
        Act::Flight => (
            stage(view).title.to_uppercase(),
            format!("Stage {}", u32::from(progress.stage) + 1),
            PALE,
            3.0,
        ),
        Act::Boss => (
            "WARNING".into(),
            "Strike the core while its shutter is open".into(),
            ALARM.faded(0.75 + 0.25 * math::sin(age * 9.0)),
            3.5,
        ),
        Act::Cleared => ("STAGE CLEAR".into(), "Everyone gains a ship".into(), ACCENT, 4.5),
        Act::Down if has_lives => ("SHIP LOST".into(), "Back to the checkpoint".into(), PALE, 3.0),
        Act::Down => ("GAME OVER".into(), String::new(), ALARM, 9.0),
    };
    let opacity = math::min(4.0 * age + f32::from(progress.since.0 == 0), 2.0 * (life - age));
    if opacity > 0.0 {
        // The band is behind everything that flies, so that it dims no threat.
        canvas
            .rect(centre + Vec2::Y * 14.0, Vec2::new(FIELD.x, 112.0), INK.faded(0.5).faded(opacity))
            .layer(layer::BACKDROP);
        canvas.text(title, centre, 48.0, color.faded(opacity));
        canvas.text(line, centre + Vec2::Y * 46.0, 19.0, PALE.faded(0.85).faded(opacity));
    }
}
