//! What the players at this machine see of a match, and how they steer it: the calls of the game's
//! `control`, `draw`, `sound` and `hud`.
//!
//! There is one view of the whole window, unless several play a game that splits the screen.

mod controls;
mod drawing;
mod hud;
mod layout;
mod split_hud;

use super::input::ScreenPart;
use super::live_match::LiveMatch;
use super::state::AppState;
pub use controls::read_controls;
pub use drawing::{draw, mix, paint_canvas, show_preview};
use egui::Rect;
pub use hud::show_hud;
use split_hud::{HudText, SplitHud};
use std::sync::Arc;
use tickwright_media::{Pane, Sprites};
use tickwright_sim::{Canvas, Program, Vec2};

pub struct Views {
    /// There is always one.
    views: Vec<PlayerView>,
    /// What the views' HUDs were made for.
    program: Option<Arc<dyn Program>>,
    sprites: Sprites,
    /// Whether the HUDs have been shown in this frame.
    has_shown_huds: bool,
    /// Whether the match was paused for a missing gamepad, and is to go on when there is one.
    has_paused_for_pad: bool,
}

struct PlayerView {
    /// In the window's pixels.
    area: Rect,
    canvas: Canvas,
    /// `None` unless the screen is split. One view has its HUD among the menus.
    hud: Option<SplitHud>,
}

impl Default for PlayerView {
    fn default() -> Self {
        Self { area: Rect::ZERO, canvas: Canvas::new(Vec2::ONE), hud: None }
    }
}

impl PlayerView {
    fn size(&self) -> Vec2 {
        Vec2::new(self.area.width(), self.area.height())
    }
}

impl Default for Views {
    fn default() -> Self {
        Self {
            views: vec![PlayerView::default()],
            program: None,
            sprites: Sprites::default(),
            has_shown_huds: false,
            has_paused_for_pad: false,
        }
    }
}

impl Views {
    /// What the game has drawn in the last frame, for the first player.
    #[cfg(test)]
    pub fn canvas(&self) -> &Canvas {
        &self.views[0].canvas
    }

    /// The same, to draw on. It covers the window while no match is shown.
    pub fn canvas_mut(&mut self) -> &mut Canvas {
        &mut self.views[0].canvas
    }

    /// The last frame of each view, for the renderer.
    pub fn panes(&mut self) -> Vec<Pane<'_>> {
        let mut panes = Vec::new();
        for PlayerView { area, canvas, hud } in &mut self.views {
            let corner = Vec2::new(area.left(), area.top());
            panes.push(Pane { corner, canvas, overlay: hud.as_mut().map(|hud| &mut hud.overlay) });
        }
        panes
    }

    /// The texts of a split screen's HUDs in the last frame.
    pub fn hud_texts(&self) -> impl Iterator<Item = &HudText> {
        self.views.iter().flat_map(|view| &view.hud).flat_map(|hud| &hud.texts)
    }

    /// The size in pixels of the view that a player has, or shares.
    fn viewport_of(&self, player: usize) -> Vec2 {
        self.views.get(player).unwrap_or(&self.views[0]).size()
    }
}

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
