//! What the players at this machine see of a match, and how they steer it: the calls of the game's
//! `control`, `draw`, `sound` and `hud`.
//!
//! There is one view of the whole window, unless several play a game that splits the screen.

mod controls;
mod drawing;
mod hud;
mod layout;

use super::input::ScreenPart;
use super::live_match::LiveMatch;
use super::state::AppState;
use super::view_list::PlayerView;
use super::view_list::split_hud::SplitHud;
pub use controls::read_controls;
pub use drawing::{canvas_for, draw, mix, show_preview};
pub use hud::show_hud;
use std::sync::Arc;

/// Gives the match as many views as it has now, and tells the devices whose is where.
fn arrange(state: &mut AppState) {
    let AppState { game, input, views, launcher, sprites, viewport, .. } = state;
    let is_same_code =
        views.program.as_ref().is_some_and(|old| Arc::ptr_eq(old, &launcher.program));
    if !is_same_code || !views.sprites.is_same_as(sprites) {
        views.program = Some(launcher.program.clone());
        views.sprites = sprites.clone();
        views.views.clear();
        input.couch.needs_bindings = true;
    }

    input.set_seated(game.as_ref().map_or(0, |game| game.seats().len()));
    let count = game.as_ref().map_or(1, LiveMatch::view_count);
    views.views.resize_with(count, PlayerView::default);
    for (view, area) in views.views.iter_mut().zip(layout::split(*viewport, count)) {
        view.area = area;
        if count == 1 {
            view.hud = None;
        } else if view.hud.is_none() {
            view.hud = Some(SplitHud::new(launcher.program.info().theme, sprites));
        }
    }

    for (index, player) in input.couch.players.iter_mut().enumerate() {
        let part = views.views.get(index).and_then(|view| {
            Some(ScreenPart { area: view.area, hud: view.hud.as_ref()?.gui.clone() })
        });
        player.set_part(part);
    }
}
