//! The scenery behind the field, and the fades between acts.

use super::{act_seconds, cover_field, layer};
use crate::rules::{Act, Crew, FIELD, Progress, stage};
use tickwright::{Canvas, Color, Name, Rng, Stamp, TICK_SECONDS, Vec2, View, math};

const STARS: u32 = 140;
/// How fast the two bands of scenery scroll, as a share of the stage's pace.
const FAR_PARALLAX: f32 = 0.06;
const NEAR_PARALLAX: f32 = 0.4;
/// How dark the end of a match gets. It stays on the screen, behind the results.
const FINAL_DARKNESS: f32 = 0.45;

pub fn draw(view: &View, canvas: &mut Canvas) {
    let progress = *view.resource::<Progress>();
    let stage = stage(view);
    let scenery = Name::from(&stage.scenery);
    let seconds = (progress.clock + view.blend) * TICK_SECONDS;
    let scrolled = seconds * stage.pace.0;

    canvas.layer(layer::BACKDROP);
    draw_band(canvas, scenery.then("/far"), scrolled * FAR_PARALLAX);
    draw_stars(view, canvas, &progress, scrolled);

    // The landmark crosses once in a stage, and stops during a long fight with the boss.
    let share_of_stage = seconds / math::max(1.0, stage.seconds.0);
    let landmark_x = 1080.0 - 720.0 * math::min(share_of_stage, 1.4);
    canvas.sprite(scenery.then("/landmark"), Vec2::new(landmark_x, 390.0));

    draw_band(canvas, scenery.then("/near"), scrolled * NEAR_PARALLAX);
    draw_fade(view, canvas, &progress);
}

/// A sprite as wide as the field, repeated without end.
fn draw_band(canvas: &mut Canvas, sprite: Name, scrolled: f32) {
    let left = -scrolled.rem_euclid(FIELD.x);
    for centre in [0.5 * FIELD.x, 1.5 * FIELD.x] {
        // A little too large, so that no seam shows.
        canvas.sprite(sprite, Vec2::new(left + centre, FIELD.y / 2.0)).stretch(1.002, 1.02);
    }
}

fn draw_stars(view: &View, canvas: &mut Canvas, progress: &Progress, scrolled: f32) {
    // Between stages they speed up, and draw out into streaks.
    let warp = match progress.act {
        Act::Cleared => math::max(0.0, act_seconds(view) - 2.0),
        _ => 0.0,
    };
    let scrolled = scrolled + 900.0 * warp * warp;

    let mut rng = Rng::new(progress.stage.into());
    let stars = (0..STARS).map(|_| random_star(&mut rng, scrolled));
    canvas.sprites("star", stars).stretch(1.0 + 12.0 * warp, 1.0).additive();
}

/// A nearer star is faster, larger and brighter.
fn random_star(rng: &mut Rng, scrolled: f32) -> Stamp {
    let nearness = rng.unit() * rng.unit();
    let start = Vec2::new(rng.unit(), rng.unit()) * FIELD;
    let x = (start.x - scrolled * (0.1 + 0.8 * nearness)).rem_euclid(FIELD.x);
    Stamp::new(Vec2::new(x, start.y))
        .scale(0.4 + 0.9 * nearness)
        .tint(Color::WHITE.faded(0.35 + nearness))
}

/// Fades in as a flight starts, and out after a stage or a defeat.
fn draw_fade(view: &View, canvas: &mut Canvas, progress: &Progress) {
    // A match does not start in the dark.
    if progress.since.0 == 0 {
        return;
    }
    let seconds = act_seconds(view);
    let mut darkness = match progress.act {
        Act::Flight => 1.0 - seconds / 0.8,
        Act::Cleared => seconds - 4.0,
        Act::Down => seconds - 1.5,
        Act::Boss => return,
    };
    let is_won = progress.act == Act::Cleared && progress.is_last_stage(view);
    let is_lost = progress.act == Act::Down && view.resource::<Crew>().is_out();
    if is_won || is_lost {
        darkness = math::min(FINAL_DARKNESS, darkness);
    }

    if darkness > 0.0 {
        // After a defeat it hides the enemies too.
        let layer = if progress.act == Act::Down { layer::HUD - 1 } else { layer::BACKDROP };
        cover_field(canvas, Color::BLACK.faded(darkness)).layer(layer);
    }
}
