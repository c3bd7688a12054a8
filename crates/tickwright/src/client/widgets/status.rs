//! The line under a menu that says what came of the player's last choice.

use crate::client::style::accent;
use egui::{Color32, RichText, Ui};
use std::fmt::Display;

#[derive(Clone, Copy)]
pub enum Severity {
    Info,
    Error,
}

impl Severity {
    pub fn color(self, ui: &Ui) -> Color32 {
        match self {
            Self::Info => accent(ui),
            Self::Error => ui.visuals().error_fg_color,
        }
    }
}

pub struct StatusMessage {
    pub text: String,
    pub severity: Severity,
}

impl StatusMessage {
    pub fn info(text: impl Display) -> Self {
        Self { text: text.to_string(), severity: Severity::Info }
    }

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

pub fn error_label(ui: &mut Ui, error: impl Display) {
    status_label(ui, Some(&StatusMessage::error(error)));
}
