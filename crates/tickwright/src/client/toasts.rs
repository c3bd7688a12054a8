//! Lines that show for a while over whichever scene there is, for trouble that belongs to none.

use super::text::as_sentence;
use super::widgets::Severity;
use egui::{Align2, Area, Frame, Id, Order, RichText, Ui};
use std::fmt::Display;

/// How many seconds a toast shows. Time in which no frame is built does not count.
const LIFETIME: f32 = 10.0;
const VISIBLE_LIMIT: usize = 4;
const WIDTH: f32 = 440.0;

#[derive(Default)]
pub struct Toasts {
    /// Oldest first.
    toasts: Vec<Toast>,
}

struct Toast {
    text: String,
    severity: Severity,
    seconds_left: f32,
}

impl Toasts {
    /// Shows a warning, and logs it.
    pub fn warn(&mut self, text: impl Display) {
        let text = text.to_string();
        if !self.contains(&text) {
            tracing::warn!("{text}");
        }
        self.add(text, Severity::Error);
    }

    pub fn warn_of_each(&mut self, warnings: impl IntoIterator<Item = impl Display>) {
        for warning in warnings {
            self.warn(warning);
        }
    }

    /// Shows a warning that has been logged already.
    pub fn warn_without_logging(&mut self, text: String) {
        self.add(text, Severity::Error);
    }

    /// Shows a warning that has to be given again for as long as it holds.
    pub fn warn_for_one_frame(&mut self, text: String) {
        self.toasts.retain(|toast| toast.text != text);
        self.toasts.push(Toast { text, severity: Severity::Error, seconds_left: 0.0 });
    }

    /// Shows good news, and logs it.
    pub fn inform(&mut self, text: impl Display) {
        let text = text.to_string();
        if !self.contains(&text) {
            tracing::info!("{text}");
        }
        self.add(text, Severity::Info);
    }

    fn contains(&self, text: &str) -> bool {
        self.toasts.iter().any(|toast| toast.text == text)
    }

    /// One that shows already only stays longer.
    fn add(&mut self, text: String, severity: Severity) {
        self.toasts.retain(|toast| toast.text != text);
        self.toasts.push(Toast { text, severity, seconds_left: LIFETIME });
    }

    pub fn age(&mut self, seconds: f32) {
        for toast in &mut self.toasts {
            toast.seconds_left -= seconds;
        }
        self.toasts.retain(|toast| toast.seconds_left > 0.0);
    }

    /// In a match they keep below the HUD's top bar, and else above a panel's contents.
    pub fn show(&self, ui: &Ui, is_playing: bool) {
        if self.toasts.is_empty() {
            return;
        }
        let area = Area::new(Id::unique("toasts"))
            .order(Order::Tooltip)
            .anchor(Align2::RIGHT_TOP, [-14.0, if is_playing { 70.0 } else { 8.0 }])
            .interactable(false);
        area.show(ui.ctx(), |ui| {
            Frame::window(ui.style()).show(ui, |ui| self.show_newest(ui));
        });
    }

    fn show_newest(&self, ui: &mut Ui) {
        ui.set_max_width(WIDTH.min(ui.ctx().content_rect().width() - 56.0));
        let hidden = self.toasts.len().saturating_sub(VISIBLE_LIMIT);
        for toast in &self.toasts[hidden..] {
            let color = toast.severity.color(ui);
            ui.label(RichText::new(as_sentence(&toast.text)).size(15.0).color(color));
        }
        if hidden > 0 {
            ui.small(format!("The log has {hidden} more"));
        }
    }
}
