//! Lives, scores, charge, the way through the stage, and banners.

use super::{act_seconds, layer, seat_color};
use crate::data::components::Sprite;
use crate::data::{blueprints, ship_blueprint};
use crate::rules::{Act, Crew, FIELD, Pilot, Progress, Ship, ship_of, stage};
use tickwright::data::Blueprint;
use tickwright::{Align, Canvas, Color, Name, Seat, Vec2, View, math};

/// The size of a pilot's panel, and the space between two.
const PANEL: Vec2 = Vec2::new(300.0, 44.0);
const PANEL_GAP: f32 = 14.0;
const MAX_NAME_LETTERS: usize = 12;
const PROGRESS_WIDTH: f32 = 420.0;
/// From one line of a banner to the next.
const LINE_HEIGHT: f32 = 26.0;

const DARK: Color = Color::hex(0x070a18);
const PALE: Color = Color::hex(0xe8eef7);
const ALARM: Color = Color::hex(0xff4f6b);
const ACCENT: Color = Color::hex(0x6fe3ff);

/// What is announced as an act begins.
struct Banner {
    title: String,
    subtitle: String,
    color: Color,
    /// How long it shows.
    seconds: f32,
}

/// `origin` is where the field's top left corner would be if it did not shake.
pub fn draw(view: &View, canvas: &mut Canvas, origin: Vec2) {
    let crew = view.resource::<Crew>();
    for (seat, pilot) in view.seats().zip(crew.pilots()) {
        let x = FIELD.x / 2.0 + crew.offset_from_middle(seat) * (PANEL.x + PANEL_GAP);
        let y = FIELD.y - PANEL.y / 2.0 - PANEL_GAP / 2.0;
        draw_panel(view, canvas, seat, pilot, origin + Vec2::new(x, y));
    }
    draw_progress(view, canvas, origin + Vec2::new(FIELD.x / 2.0, 20.0));
    draw_banner(view, canvas, origin + Vec2::new(FIELD.x / 2.0, 190.0));
}

/// A bar that is filled to `share` from its `left` end.
fn draw_meter(canvas: &mut Canvas, left: Vec2, size: Vec2, share: f32, color: Color) {
    canvas.rect(left + Vec2::X * size.x / 2.0, size, PALE.faded(0.16)).round(size.y);
    let width = size.x * share.clamp(0.0, 1.0);
    canvas.rect(left + Vec2::X * width / 2.0, Vec2::new(width, size.y), color).round(size.y);
}

fn draw_panel(view: &View, canvas: &mut Canvas, seat: Seat, pilot: &Pilot, centre: Vec2) {
    let opacity = if pilot.lives > 0 { 1.0 } else { 0.45 };
    let color = seat_color(seat).faded(opacity);
    let border = if view.is_local(seat) { 2.0 } else { 0.8 };
    canvas.rect(centre, PANEL, DARK.faded(0.78)).round(10.0);
    canvas.rect(centre, PANEL, color.faded(0.8)).round(10.0).outline(border);

    let at = |x, y| centre + Vec2::new(x, y);
    if let Some(icon) = icon_of(view, ship_blueprint(seat)) {
        canvas.sprite(icon, at(-122.0, 0.0)).scale(0.62);
    }
    let name = short_name(view, seat);
    canvas.text(format!("×{}", pilot.lives), at(-98.0, 1.0), 18.0, color).align(Align::Left);
    canvas.text(name, at(-58.0, -9.0), 14.0, color).align(Align::Left);
    canvas.text(format!("{:07}", pilot.score), at(138.0, -8.0), 19.0, PALE).align(Align::Right);

    let ship = ship_of(view, seat).map(|flying| flying.ship).unwrap_or_default();
    draw_charge(canvas, ship.level(view), at(-58.0, 11.0));
    draw_upgrades(view, canvas, &ship, at(84.0, 11.0));
}

fn short_name(view: &View, seat: Seat) -> String {
    view.occupant(seat).to_string().chars().take(MAX_NAME_LETTERS).collect()
}

/// One cell for each level of lance.
fn draw_charge(canvas: &mut Canvas, level: f32, left: Vec2) {
    for cell in [0.0, 1.0, 2.0] {
        let color = if level >= cell + 1.0 { PALE } else { ACCENT };
        let cell_left = left + Vec2::X * 42.0 * cell;
        draw_meter(canvas, cell_left, Vec2::new(39.0, 7.0), level - cell, color);
    }
}

fn draw_upgrades(view: &View, canvas: &mut Canvas, ship: &Ship, mut at: Vec2) {
    let mut add_icon = |icon: Name| {
        canvas.sprite(icon, at).scale(0.48);
        at.x += 22.0;
    };
    if let Some(weapon) = ship.weapon
        && let Some(icon) = icon_of(view, weapon)
    {
        add_icon(icon);
    }
    if ship.missiles {
        add_icon(Name::new("pickup_missile"));
    }
    if ship.boosts > 0 {
        add_icon(Name::new("pickup_speed"));
    }
}

fn icon_of(view: &View, blueprint: Blueprint) -> Option<Name> {
    let sprite = blueprints(view).get::<Sprite>(blueprint)?;
    Some(Name::from(&*sprite.texture))
}

/// The boss's health with its phases, or else how far the stage has come with its checkpoints.
fn draw_progress(view: &View, canvas: &mut Canvas, centre: Vec2) {
    let progress = *view.resource::<Progress>();
    let left = centre - Vec2::X * PROGRESS_WIDTH / 2.0;
    canvas.rect(centre, Vec2::new(PROGRESS_WIDTH + 28.0, 22.0), DARK.faded(0.7)).round(11.0);

    if progress.act == Act::Boss {
        let share = |health: u8| f32::from(health) / 100.0;
        draw_meter(canvas, left, Vec2::new(PROGRESS_WIDTH, 9.0), share(progress.boss), ALARM);
        draw_mark(canvas, left, share(Progress::PHASE_HEALTH));
        draw_mark(canvas, left, share(2 * Progress::PHASE_HEALTH));
    } else {
        let stage = stage(view);
        let length = stage.seconds.ticks().max(1) as f32;
        draw_meter(canvas, left, Vec2::new(PROGRESS_WIDTH, 4.0), progress.clock / length, ACCENT);
        for checkpoint in &stage.checkpoints {
            draw_mark(canvas, left, checkpoint.ticks() as f32 / length);
        }
    }
}

/// A tick mark across the progress bar, `share` of the way along it.
fn draw_mark(canvas: &mut Canvas, left: Vec2, share: f32) {
    if (0.0..=1.0).contains(&share) {
        let at = left + Vec2::X * PROGRESS_WIDTH * share;
        canvas.rect(at, Vec2::new(2.0, 12.0), PALE.faded(0.8));
    }
}

fn draw_banner(view: &View, canvas: &mut Canvas, centre: Vec2) {
    let progress = *view.resource::<Progress>();
    let age = act_seconds(view);
    let banner = banner(view, &progress, age);

    // The first banner of a match is there from the start.
    let head_start = if progress.since.0 == 0 { 1.0 } else { 0.0 };
    let fading_in = 4.0 * age + head_start;
    let fading_out = 2.0 * (banner.seconds - age);
    let opacity = math::min(fading_in, fading_out);
    if opacity <= 0.0 {
        return;
    }

    // The band is behind everything that flies, so that it dims no threat.
    let band = DARK.faded(0.5).faded(opacity);
    let is_first = progress.act == Act::Flight && progress.since.0 == 0;
    let told_seats = if is_first && view.local_seats.len() > 1 { view.local_seats } else { &[] };
    let added_height = LINE_HEIGHT * told_seats.len() as f32;
    let band_centre = centre + Vec2::Y * (14.0 + added_height / 2.0);
    canvas.rect(band_centre, Vec2::new(FIELD.x, 112.0 + added_height), band).layer(layer::BACKDROP);
    canvas.text(banner.title, centre, 48.0, banner.color.faded(opacity));

    let mut line_at = centre + Vec2::Y * 46.0;
    canvas.text(banner.subtitle, line_at, 19.0, PALE.faded(0.85).faded(opacity));
    for &seat in told_seats {
        line_at.y += LINE_HEIGHT;
        canvas.text(controls_of(view, seat), line_at, 19.0, seat_color(seat).faded(opacity));
    }
}

/// What one of several players at this machine presses.
fn controls_of(view: &View, seat: Seat) -> String {
    format!(
        "{}:  [ {} ] shoots,  [ {} ] for the pod",
        short_name(view, seat),
        view.label_for(seat, "fire"),
        view.label_for(seat, "pod")
    )
}

fn banner(view: &View, progress: &Progress, age: f32) -> Banner {
    match progress.act {
        Act::Flight if progress.since.0 == 0 && view.local_seats.len() > 1 => Banner {
            title: stage(view).title.to_uppercase(),
            subtitle: "Tap to shoot, hold for a lance.  Launch the pod, and recall it.".into(),
            color: PALE,
            seconds: 8.0,
        },
        Act::Flight if progress.since.0 == 0 && view.seat.is_some() => Banner {
            title: stage(view).title.to_uppercase(),
            subtitle: format!(
                "Tap {} to shoot, hold it for a lance.  {} launches and recalls the pod.",
                view.label("fire"),
                view.label("pod")
            ),
            color: PALE,
            seconds: 6.0,
        },
        Act::Flight => Banner {
            title: stage(view).title.to_uppercase(),
            subtitle: format!("Stage {}", u32::from(progress.stage) + 1),
            color: PALE,
            seconds: 3.0,
        },
        Act::Boss => Banner {
            title: "WARNING".into(),
            subtitle: "Strike the core while its shutter is open".into(),
            color: ALARM.faded(0.75 + 0.25 * math::sin(age * 9.0)),
            seconds: 3.5,
        },
        Act::Cleared => Banner {
            title: "STAGE CLEAR".into(),
            subtitle: "Everyone gains a ship".into(),
            color: ACCENT,
            seconds: 4.5,
        },
        Act::Down if view.resource::<Crew>().is_out() => Banner {
            title: "GAME OVER".into(),
            subtitle: String::new(),
            color: ALARM,
            seconds: 9.0,
        },
        Act::Down => Banner {
            title: "SHIP LOST".into(),
            subtitle: "Back to the checkpoint".into(),
            color: PALE,
            seconds: 3.0,
        },
    }
}
