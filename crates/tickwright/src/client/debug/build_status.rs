//! The compiler's errors, or why the match waits for other code.

use super::pane::pane;
use crate::client::style::bold;
use crate::client::widgets::{self, Severity};
use crate::devtools::Report;
use egui::{Align2, Label, RichText, Ui, vec2};

pub fn show(ui: &Ui, report: &Report) {
    let (title, errors) = report.build.split_once('\n').unwrap_or((&report.build, ""));
    if !title.is_empty() {
        show_pane(ui, title, errors);
    } else if let Some(cause) = &report.halted {
        show_pane(ui, "Waiting for new code", cause);
    }
}

fn show_pane(ui: &Ui, title: &str, errors: &str) {
    pane(ui, "build", Align2::CENTER_TOP, vec2(0.0, 130.0), |ui| {
        let severity = if errors.is_empty() { Severity::Info } else { Severity::Error };
        let title = RichText::new(title).font(bold(17.0)).color(severity.color(ui));
        ui.add(Label::new(title).extend());
        if !errors.is_empty() {
            ui.set_width(640.0);
            widgets::scroll_area(300.0).show(ui, |ui| ui.label(errors.trim_end()));
        }
    });
}
