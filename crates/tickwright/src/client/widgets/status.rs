//! The line under a menu that says what came of the player's last choice.

use crate::client::style::accent;
use egui::{Color32, RichText, Ui};
use std::fmt::Display;

/// Whether a [`StatusMessage`] is good or bad news.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// Something has worked, or is worth knowing.
    Info,
    /// Something has failed.
    Error,
}

impl Severity {
    /// The colour that the theme has for it.
    pub fn color(self, ui: &Ui) -> Color32 {
        match self {
            Self::Info => accent(ui),
            Self::Error => ui.visuals().error_fg_color,
        }
    }
}

/// A line that says what came of the player's last choice.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StatusMessage {
    /// What it says.
    pub text: String,
    /// Whether that is good or bad news.
    pub severity: Severity,
}

impl StatusMessage {
    /// Good news.
    pub fn info(text: impl Display) -> Self {
        Self { text: text.to_string(), severity: Severity::Info }
    }

    /// Bad news.
    pub fn error(text: impl Display) -> Self {
        Self { text: text.to_string(), severity: Severity::Error }
    }
}

/// Shows the message, if there is one.
pub fn status_label(ui: &mut Ui, message: Option<&StatusMessage>) {
    if let Some(message) = message {
        let color = message.severity.color(ui);
        ui.label(RichText::new(&message.text).color(color));
    }
}

/// Shows an error in the colour of one.
pub fn error_label(ui: &mut Ui, error: impl Display) {
    status_label(ui, Some(&StatusMessage::error(error)));
}
