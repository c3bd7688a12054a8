//! `--screenshot`: one frame, drawn with no window.

use super::input::Input;
use super::live_match::live_cues;
use super::{debug, style, widgets};
use crate::devtools::DebugOptions;
use std::path::Path;
use tickwright_files::Kind;
use tickwright_media::{Gpu, Overlay, Renderer, Sprites};
use tickwright_net::Status;
use tickwright_runtime::{Error, Launcher, Summary};
use tickwright_sim::{Canvas, LiveCue, Presenter, Seat, Vec2, View};

/// egui measures in one pass what it places in the next.
const HUD_PASSES: u8 = 4;

/// Draws the last tick of a match as a player would see it, and writes it as a PNG. Where nobody had
/// a seat, that is the player of the first.
pub fn screenshot(
    launcher: &Launcher,
    options: DebugOptions,
    summary: &Summary,
    path: &Path,
) -> Result<(), Error> {
    let Some(world) = summary.view.as_ref().or(summary.world.as_ref()) else { return Ok(()) };
    let files = launcher.mods.files_with(world.content().mods());
    let sprites = Sprites::load(&files).map_err(Error::front)?;
    let labels = Input::new(launcher)?.labels();
    for warning in sprites.warnings() {
        tracing::warn!("{warning}");
    }

    let resolution = launcher.settings.current.resolution;
    let viewport = Vec2::new(resolution.width as f32, resolution.height as f32);
    let cues: Vec<LiveCue> = live_cues(&summary.cues, world.tick(), 1.0).collect();
    let mut view = View::new(world, viewport);
    view.seat = summary.status.seat.or(Some(Seat(0)));
    view.local_seats = &summary.status.seats;
    view.cues = &cues;
    view.labels = &labels;

    let mut presenter = summary.program.presenter();
    let mut canvas = Canvas::new(viewport);
    presenter.draw(&view, &mut canvas);
    if options.hitboxes && !summary.status.is_inspection_refused {
        debug::draw_hitboxes(&view, &mut *presenter, &mut canvas);
    }
    let gui = style::context(launcher.program.info().theme, &sprites);
    let mut overlay = lay_out_hud(&gui, &view, &mut *presenter, &summary.status);
    if let Some(panic) = presenter.take_fault() {
        return Err(Error::writing(path, format_args!("the game's drawing panicked: {panic}")));
    }

    let png = render_png(&sprites, &canvas, &mut overlay).map_err(Error::front)?;
    tickwright_files::replace(path, Kind::Screenshot, &png)?;
    Ok(())
}

fn lay_out_hud(
    gui: &egui::Context,
    view: &View,
    presenter: &mut dyn Presenter,
    status: &Status,
) -> Overlay {
    let mut overlay = Overlay::default();
    for pass in 0..HUD_PASSES {
        let input = style::offscreen_input(view.viewport, pass.into());
        let output = gui.run_ui(input, |ui| {
            presenter.hud(view, ui);
            widgets::banners(ui, view.world, status);
        });
        overlay.update(gui, output);
    }
    overlay
}

fn render_png(
    sprites: &Sprites,
    canvas: &Canvas,
    overlay: &mut Overlay,
) -> Result<Vec<u8>, tickwright_media::Error> {
    let mut renderer = Renderer::new(Gpu::offscreen()?, None, sprites)?;
    let image = renderer.capture(canvas, overlay)?;
    Ok(tickwright_media::encode_png(&image))
}
