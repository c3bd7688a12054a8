use super::{act_seconds, layer};
use crate::data::Data;
use crate::rules::{Act, Crew, FIELD, Progress, stage};
use tickwright::{Canvas, Color, Name, Rng, Stamp, TICK_SECONDS, Vec2, View, math};

const STARS: u32 = 140;
/// How dark the end of a match gets. Its last picture stays behind the results.
const LAST_DUSK: f32 = 0.45;

pub fn draw(view: &View, canvas: &mut Canvas) {
    let progress = *view.resource::<Progress>();
    let stage = stage(view);
    let seconds = (progress.clock + view.blend) * TICK_SECONDS;
    let folder = Name::from(&stage.scenery).then("/");
    let scrolled = seconds * stage.pace.0;
    let band = |canvas: &mut Canvas, name: &str, rate: f32| {
        let left = -(scrolled * rate).rem_euclid(FIELD.x);
        for tile in [0.5, 1.5] {
            canvas
                .sprite(folder.then(name), Vec2::new(left + tile * FIELD.x, FIELD.y / 2.0))
                .stretch(1.002, 1.02);
        }
    };
    band(canvas.layer(layer::BACKDROP), "far", 0.06);
    // Between stages the stars draw out into streaks.
    let warp =
        if progress.act == Act::Cleared { math::max(0.0, act_seconds(view) - 2.0) } else { 0.0 };
    let mut sky = Rng::new(progress.stage.into());
    let star = |_| {
        let near = sky.unit() * sky.unit();
        let start = Vec2::new(sky.unit(), sky.unit()) * FIELD;
        let x =
            (start.x - (scrolled + 900.0 * warp * warp) * (0.1 + 0.8 * near)).rem_euclid(FIELD.x);
        Stamp::new(Vec2::new(x, start.y))
            .scale(0.4 + 0.9 * near)
            .tint(Color::WHITE.faded(0.35 + near))
    };
    canvas.sprites("star", (0..STARS).map(star)).stretch(1.0 + 12.0 * warp, 1.0).additive();
    let share = seconds / math::max(1.0, stage.seconds.0);
    canvas
        .sprite(folder.then("landmark"), Vec2::new(1080.0 - 720.0 * math::min(share, 1.4), 390.0));
    band(canvas, "near", 0.4);
    let is_last = usize::from(progress.stage) + 1 >= view.data::<Data>().stages.len();
    let dusk = match progress.act {
        Act::Flight => 1.0 - act_seconds(view) / 0.8,
        Act::Cleared if is_last => math::min(LAST_DUSK, act_seconds(view) - 4.0),
        Act::Cleared => act_seconds(view) - 4.0,
        Act::Down if view.resource::<Crew>().is_out() => {
            math::min(LAST_DUSK, act_seconds(view) - 1.5)
        }
        Act::Down => act_seconds(view) - 1.5,
        Act::Boss => 0.0,
    };
    // The first picture of a match is not a dark one.
    if dusk > 0.0 && progress.since.0 > 0 {
        let veil = canvas.rect(FIELD / 2.0, FIELD + 100.0, Color::BLACK.faded(dusk));
        veil.layer(if progress.act == Act::Down { layer::HUD - 1 } else { layer::BACKDROP });
    }
}
