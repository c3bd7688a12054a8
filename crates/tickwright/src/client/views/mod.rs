//! What the players at this machine see of a match, and how they steer it: the calls of the game's
//! `control`, `draw`, `sound` and `hud`.

use super::debug;
use super::live_match::LiveMatch;
use super::state::AppState;
use tickwright_media::Mixer;
use tickwright_net::{Notice, Request};
use tickwright_sim::{Actions, Canvas, HudOutput, Intent, LiveCue, MapToSave, Soundscape, Vec2};

pub struct Views {
    canvas: Canvas,
}

impl Default for Views {
    fn default() -> Self {
        Self { canvas: Canvas::new(Vec2::ONE) }
    }
}

impl Views {
    /// What the game has drawn in the last frame, for the first player.
    pub fn canvas(&self) -> &Canvas {
        &self.canvas
    }
}

/// Reads the devices, and sends the match the orders that the game makes of them. Returns the
/// actions for the engine's own use.
pub fn read_controls(state: &mut AppState) -> Actions {
    let AppState { input, game, viewport, .. } = state;
    let used_reading = match game {
        Some(game) if game.takes_orders() => game.used_reading(),
        // No tick is coming to take a tap, so none is kept for one.
        _ => u64::MAX,
    };
    let (actions, reading) = input.devices.read(&input.bindings, used_reading);

    if let Some(game) = game {
        let labels = input.labels();
        if let Some((view, presenter)) = game.view(*viewport, &labels) {
            let intent = presenter.control(&view, &actions);
            game.send_orders(intent, reading);
        }
    }
    actions
}

/// Shows the HUD, sends its commands, and saves the maps that it asks to.
pub fn show_hud(ui: &mut egui::Ui, state: &mut AppState) {
    let Some(game) = &mut state.game else { return };
    let labels = state.input.labels();
    let Some((view, presenter)) = game.view(state.viewport, &labels) else { return };
    let HudOutput { commands, maps } = presenter.hud(&view, ui);

    if !commands.is_empty() {
        game.request(Request::Orders(Intent { input: None, commands }));
    }
    for MapToSave { name, json } in maps {
        let notice = match state.launcher.home.save_map(&name, &json) {
            Ok(path) => Notice::Info(format!("Saved {}", path.display())),
            Err(error) => Notice::Warning(error.to_string()),
        };
        tracing::info!("{notice}");
        game.add_to_log(notice);
    }
}

/// Draws the match, or else `backdrop`. Returns what the match sounds like.
pub fn draw(state: &mut AppState, backdrop: Option<&mut LiveMatch>) -> Soundscape {
    let labels = state.input.labels();
    let AppState { game, devtools, viewport, views, .. } = state;
    let canvas = &mut views.canvas;
    canvas.reset(*viewport);
    let shows_hitboxes =
        devtools.options().hitboxes && game.as_mut().is_some_and(LiveMatch::inspect);

    let mut soundscape = Soundscape::default();
    if let Some(game) = game.as_mut()
        && let Some((view, presenter)) = game.view(*viewport, &labels)
    {
        presenter.draw(&view, canvas);
        presenter.sound(&view, &mut soundscape);
        if shows_hitboxes {
            debug::draw_hitboxes(&view, presenter, canvas);
        }
        if let Some(message) = presenter.take_fault() {
            devtools.report_presenter_panic(message);
        }
    } else if let Some(backdrop) = backdrop
        && let Some((view, presenter)) = backdrop.view(*viewport, &labels)
    {
        presenter.draw(&view, canvas);
    }

    if !canvas.items().is_empty()
        && let Some(game) = game
    {
        game.remember_camera(canvas.camera);
    }
    soundscape
}

/// Has `mixer` play `soundscape` and the match's cues, as they are heard from what was just drawn.
pub fn mix(state: &AppState, mixer: &mut Mixer, soundscape: &Soundscape) {
    let cues: &[LiveCue] = state.game.as_ref().map_or(&[], LiveMatch::cues);
    mixer.set_volumes(state.volumes());
    mixer.update(soundscape, cues, state.views.canvas());
}
