use super::{input::Input, stage::age_cues, style};
use crate::Error;
use crate::run::{Launcher, Summary};
use std::path::Path;
use tickwright_files::Kind;
use tickwright_media::{Gpu, Overlay, Renderer, Sprites};
use tickwright_sim::{Canvas, Seat, Vec2, View};

/// egui measures in one pass what it places in the next.
const HUD_PASSES: u8 = 4;

/// Draws the last tick of a match as a player would see it, with no window. Where nobody had a
/// seat, that is the player of the first.
pub fn screenshot(launcher: &Launcher, summary: &Summary, path: &Path) -> Result<(), Error> {
    let Some(world) = summary.view.as_ref().or(summary.world.as_ref()) else { return Ok(()) };
    let resolution = launcher.settings.current.resolution;
    let viewport = Vec2::new(resolution.0 as f32, resolution.1 as f32);
    let sprites = Sprites::load(&launcher.shelf.files_with(world.content().mods()))?;
    let labels = Input::new(launcher)?.labels();
    for flaw in sprites.flaws() {
        tracing::warn!("{flaw}");
    }
    let cues: Vec<_> = age_cues(&summary.cues, world.tick(), 1.0).collect();
    let mut view = View::new(world, viewport);
    view.seat = summary.status.seat.or(Some(Seat(0)));
    view.cues = &cues;
    view.labels = &labels;

    let mut presenter = summary.program.presenter();
    let mut canvas = Canvas::new(viewport);
    let mut overlay = Overlay::default();
    presenter.draw(&view, &mut canvas);
    if launcher.desk.board().hitbox && !summary.status.is_inspection_refused {
        super::debug::draw_shapes(&view, &mut *presenter, &mut canvas);
    }
    let ui = style::context(launcher.program.info().theme, &sprites);
    for pass in 0..HUD_PASSES {
        let output = ui.run_ui(style::offscreen_input(viewport, pass.into()), |ui| {
            drop(presenter.hud(&view, ui));
            super::widgets::banners(ui, world, &summary.status);
        });
        overlay.update(&ui, output);
    }
    if let Some(why) = presenter.take_fault() {
        return Err(Error::writing(path, format_args!("the game's drawing panicked: {why}")));
    }
    let picture =
        Renderer::new(Gpu::offscreen()?, None, &sprites)?.capture(&canvas, &mut overlay)?;
    Ok(tickwright_files::replace(path, Kind::Screenshot, &tickwright_media::encode_png(&picture))?)
}
