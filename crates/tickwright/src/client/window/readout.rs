//! What the window shows, as a file, so that a test which drives it from outside can find a button
//! by its label and wait for its effect.

use crate::client::app::App;
use serde_json::json;
use std::path::PathBuf;

pub struct Readout {
    path: PathBuf,
    pictures: u64,
}

impl Readout {
    pub fn if_asked_for() -> Option<Self> {
        let path = std::env::var_os("TICKWRIGHT_READOUT").filter(|path| !path.is_empty())?;
        Some(Self { path: path.into(), pictures: 0 })
    }

    pub fn write(&mut self, app: &App, millihertz: Option<u32>) -> Result<(), crate::Error> {
        self.pictures += 1;
        let text = |(text, place): &(String, egui::Rect)| {
            let centre = place.center() * app.ui.pixels_per_point();
            json!({ "text": text, "x": centre.x.round(), "y": centre.y.round() })
        };
        let readout = json!({
            "picture": self.pictures,
            "size": app.shell.viewport.to_array(),
            "millihertz": millihertz,
            "busy": app.shell.input.is_busy(),
            "texts": app.texts.iter().map(text).collect::<Vec<_>>(),
        });
        let bytes = readout.to_string().into_bytes();
        Ok(tickwright_files::replace(&self.path, tickwright_files::Kind::Report, &bytes)?)
    }
}
