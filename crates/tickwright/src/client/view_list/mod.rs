//! The canvas and the HUD that each view keeps from frame to frame. `views` fills them.

pub mod split_hud;

use egui::Rect;
use split_hud::{HudText, SplitHud};
use std::sync::Arc;
use tickwright_media::{Pane, Sprites};
use tickwright_sim::{Canvas, Program, Vec2};

pub struct Views {
    /// There is always one.
    pub views: Vec<PlayerView>,
    /// What the views' HUDs were made for.
    pub program: Option<Arc<dyn Program>>,
    pub sprites: Sprites,
    /// Whether the HUDs have been shown in this frame.
    pub has_shown_huds: bool,
    /// Whether the match was paused for a missing gamepad, and is to go on when there is one.
    pub has_paused_for_pad: bool,
}

pub struct PlayerView {
    /// In the window's pixels.
    pub area: Rect,
    pub canvas: Canvas,
    /// `None` unless the screen is split. One view has its HUD among the menus.
    pub hud: Option<SplitHud>,
}

impl Default for PlayerView {
    fn default() -> Self {
        Self { area: Rect::ZERO, canvas: Canvas::new(Vec2::ONE), hud: None }
    }
}

impl PlayerView {
    pub fn size(&self) -> Vec2 {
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
    pub fn viewport_of(&self, player: usize) -> Vec2 {
        self.views.get(player).unwrap_or(&self.views[0]).size()
    }
}
