//! What the window shows, as a file, so that a test which drives it from outside can find a button
//! by its label and wait for its effect.

use crate::client::app::App;
use serde_json::json;
use std::path::PathBuf;
use tickwright_files::Kind;
use tickwright_runtime::Error;

const PATH_VARIABLE: &str = "TICKWRIGHT_READOUT";

pub struct Readout {
    path: PathBuf,
    frames_shown: u64,
}

impl Readout {
    /// `None` unless the environment names a file.
    pub fn from_environment() -> Option<Self> {
        let path = std::env::var_os(PATH_VARIABLE)?;
        if path.is_empty() {
            return None;
        }
        Some(Self { path: path.into(), frames_shown: 0 })
    }

    /// Call it after each frame that is shown.
    pub fn write(&mut self, app: &App, refresh_millihertz: Option<u32>) -> Result<(), Error> {
        self.frames_shown += 1;
        let mut texts = Vec::new();
        for visible in &app.texts {
            let pixel = visible.rect.center() * app.gui.pixels_per_point();
            texts.push(json!({ "text": visible.text, "x": pixel.x.round(), "y": pixel.y.round() }));
        }

        let readout = json!({
            "picture": self.frames_shown,
            "size": app.state.viewport.to_array(),
            "millihertz": refresh_millihertz,
            "busy": app.state.input.is_busy(),
            "texts": texts,
        });
        tickwright_files::replace(&self.path, Kind::Report, readout.to_string().as_bytes())?;
        Ok(())
    }
}
