//! What the window shows, as JSON, so that a test which drives it from outside can find a button
//! by its label and wait for its effect.

use crate::client::app::App;
use serde_json::json;
use tickwright_runtime::Error;

pub struct Readout {
    #[cfg(not(target_family = "wasm"))]
    path: std::path::PathBuf,
    frames_shown: u64,
}

#[cfg(not(target_family = "wasm"))]
impl Readout {
    /// `None` unless the environment names a file.
    pub fn if_asked_for() -> Option<Self> {
        let path = std::env::var_os("TICKWRIGHT_READOUT")?;
        if path.is_empty() {
            return None;
        }
        Some(Self { path: path.into(), frames_shown: 0 })
    }

    fn publish(&self, json: &str) -> Result<(), Error> {
        Ok(tickwright_files::replace(&self.path, tickwright_files::Kind::Report, json.as_bytes())?)
    }
}

#[cfg(target_family = "wasm")]
impl Readout {
    /// `None` unless the page's address has the key `readout`.
    pub fn if_asked_for() -> Option<Self> {
        let keys = crate::page::keys_of_address();
        keys.iter().any(|key| key.starts_with("readout=")).then_some(Self { frames_shown: 0 })
    }

    fn publish(&self, json: &str) -> Result<(), Error> {
        crate::page::publish_readout(json);
        Ok(())
    }
}

impl Readout {
    /// Call it after each frame that is shown.
    pub fn count_frame(&mut self) {
        self.frames_shown += 1;
    }

    pub fn write(&self, app: &App, refresh_millihertz: Option<u32>) -> Result<(), Error> {
        let mut texts = Vec::new();
        for visible in &app.texts {
            let pixel = visible.rect.center() * app.gui.pixels_per_point();
            texts.push(json!({ "text": visible.text, "x": pixel.x.round(), "y": pixel.y.round() }));
        }
        for shown in app.state.views.hud_texts() {
            let pixel = shown.rect.center().round();
            texts.push(json!({ "text": shown.galley.text(), "x": pixel.x, "y": pixel.y }));
        }
        let players = &app.state.input.couch.players;
        let cursors: Vec<_> = players.iter().map(|player| player.cursor()).collect();
        let status = app.state.game.as_ref().map(|game| game.status());
        let readout = json!({
            "picture": self.frames_shown,
            "size": app.state.viewport.to_array(),
            "millihertz": refresh_millihertz,
            "busy": app.state.input.is_busy() || app.is_settling(),
            "tick": status.map(|status| status.confirmed.0),
            "seat": status.and_then(|status| status.seat).map(|seat| seat.0),
            "texts": texts,
            "cursors": cursors,
        });
        self.publish(&readout.to_string())
    }
}
