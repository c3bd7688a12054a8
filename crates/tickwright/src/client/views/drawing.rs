//! What is seen and heard of the match.

use super::arrange;
use crate::client::debug;
use crate::client::live_match::LiveMatch;
use crate::client::state::AppState;
use egui::{Rect, Ui};
use tickwright_media::{Mixer, paint_canvas};
use tickwright_net::Notice;
use tickwright_sim::{Canvas, LiveCue, Soundscape, Vec2};

/// Draws the match, or else `backdrop`. Returns what the match sounds like.
pub fn draw(state: &mut AppState, backdrop: Option<&mut LiveMatch>) -> Soundscape {
    // The menus may have left the match, or dismissed it.
    arrange(state);
    let labels = state.input.labels_of_players();
    let AppState { game, devtools, views, .. } = state;
    for view in &mut views.views {
        view.canvas.reset(view.size());
        if !views.has_shown_huds
            && let Some(hud) = &mut view.hud
        {
            hud.hide();
        }
    }

    let Some(game) = game.as_mut().filter(|game| game.world().is_some()) else {
        let canvas = views.canvas_mut();
        if let Some(backdrop) = backdrop
            && let Some((view, presenter)) = backdrop.view(canvas.viewport(), &labels)
        {
            presenter.draw(&view, canvas);
        }
        return Soundscape::default();
    };

    let shows_hitboxes = devtools.options().hitboxes && game.inspect();
    let mut soundscapes = Vec::new();
    for (index, canvas) in views.views.iter_mut().map(|view| &mut view.canvas).enumerate() {
        let Some((view, presenter)) = game.view_of(index, canvas.viewport(), &labels) else {
            break;
        };
        let mut soundscape = Soundscape::default();
        presenter.draw(&view, canvas);
        presenter.sound(&view, &mut soundscape);
        soundscapes.push(soundscape);
        if shows_hitboxes {
            debug::draw_hitboxes(&view, presenter, canvas);
        }
        if let Some(message) = presenter.take_fault() {
            devtools.report_presenter_panic(message);
        }
        if !canvas.items().is_empty() {
            game.remember_camera(index, canvas.camera);
        }
    }
    soundscapes.into_iter().reduce(merge).unwrap_or_default()
}

/// What two views sound like together. Nothing plays twice, and the effects are the first's.
fn merge(mut first: Soundscape, second: Soundscape) -> Soundscape {
    first.music = first.music.or(second.music);
    for name in second.play {
        if !first.play.contains(&name) {
            first.play.push(name);
        }
    }
    for (name, loudness) in second.ambience {
        match first.ambience.iter_mut().find(|(playing, _)| *playing == name) {
            Some((_, loudest)) => *loudest = loudest.max(loudness),
            None => first.ambience.push((name, loudness)),
        }
    }
    first
}

/// Has `mixer` play `soundscape` and the match's cues, as they are heard from what was just drawn.
pub fn mix(state: &AppState, mixer: &mut Mixer, soundscape: &Soundscape) {
    let cues: &[LiveCue] = state.game.as_ref().map_or(&[], LiveMatch::cues);
    let canvases: Vec<&Canvas> = state.views.views.iter().map(|view| &view.canvas).collect();
    mixer.set_volumes(state.volumes());
    mixer.update(soundscape, cues, &canvases);
}

/// An empty canvas with the pixels of `rect` in a menu.
pub fn canvas_for(ui: &Ui, rect: Rect) -> Canvas {
    let size = rect.size() * ui.ctx().pixels_per_point();
    Canvas::new(Vec2::new(size.x, size.y).max(Vec2::ONE))
}

/// Shows the lobby's world in `rect`, as the game draws it for a spectator.
pub fn show_preview(ui: &Ui, rect: Rect, game: &mut LiveMatch) {
    let mut canvas = canvas_for(ui, rect);
    let Some((view, presenter)) = game.preview(canvas.viewport()) else { return };
    presenter.draw(&view, &mut canvas);
    if let Some(panic) = presenter.take_fault() {
        game.add_to_log(Notice::Warning(format!("The map has no preview: {panic}")));
    }
    paint_canvas(ui.painter(), rect, canvas);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_views_play_each_sound_once_and_each_loop_at_its_loudest() {
        let soundscape = |play: [&str; 2], wind| {
            let mut soundscape = Soundscape::default();
            soundscape.play.extend(play.map(tickwright_sim::Name::from));
            soundscape.ambience.push(("wind".into(), wind));
            soundscape
        };
        let both = merge(soundscape(["alert", "click"], 0.2), soundscape(["alert", "refuse"], 0.7));
        assert_eq!(both.play, ["alert".into(), "click".into(), "refuse".into()]);
        assert_eq!(both.ambience, [("wind".into(), 0.7)]);
    }
}
