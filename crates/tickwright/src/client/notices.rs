//! Lines that show for a while over whichever scene there is, for trouble that belongs to none.

use super::widgets::accent;
use egui::{Align2, Order, RichText, Ui};
use std::fmt::Display;

/// How long a line shows. Time in which no picture is made does not count.
const SECONDS: f32 = 10.0;
const MOST_SHOWN: usize = 4;
const WIDTH: f32 = 440.0;

#[derive(Default)]
pub struct Notices(Vec<Line>);

struct Line {
    text: String,
    is_warning: bool,
    seconds_left: f32,
}

impl Notices {
    /// Shows a warning, and logs it.
    pub fn warn(&mut self, text: impl Display) {
        if self.add(text.to_string(), true) {
            tracing::warn!("{text}");
        }
    }

    /// The same for good news.
    pub fn inform(&mut self, text: impl Display) {
        if self.add(text.to_string(), false) {
            tracing::info!("{text}");
        }
    }

    /// Shows a warning that has been logged already.
    pub fn repeat(&mut self, text: String) {
        self.add(text, true);
    }

    /// Returns whether it is new. One that shows already only stays longer.
    fn add(&mut self, text: String, is_warning: bool) -> bool {
        let count = self.0.len();
        self.0.retain(|line| line.text != text);
        self.0.push(Line { text, is_warning, seconds_left: SECONDS });
        self.0.len() > count
    }

    pub fn age(&mut self, seconds: f32) {
        self.0.retain_mut(|line| {
            line.seconds_left -= seconds;
            line.seconds_left > 0.0
        });
    }

    pub fn show(&self, ui: &Ui) {
        if self.0.is_empty() {
            return;
        }
        let (older, newest) = self.0.split_at(self.0.len().saturating_sub(MOST_SHOWN));
        let lines = |ui: &mut Ui| {
            ui.set_max_width(WIDTH);
            for line in newest {
                let color = if line.is_warning { ui.visuals().error_fg_color } else { accent(ui) };
                let mut letters = line.text.chars();
                let is_sentence = line.text.split(' ').next().is_some_and(is_word);
                let text = match letters.next() {
                    Some(first) if is_sentence => first.to_uppercase().chain(letters).collect(),
                    _ => line.text.clone(),
                };
                ui.label(RichText::new(text).size(15.0).color(color));
            }
            if !older.is_empty() {
                ui.small(format!("The log has {} more", older.len()));
            }
        };
        egui::Area::new(egui::Id::unique("notices"))
            .order(Order::Tooltip)
            .anchor(Align2::RIGHT_TOP, [-14.0, 70.0])
            .interactable(false)
            .show(ui.ctx(), |ui| egui::Frame::window(ui.style()).show(ui, lines));
    }
}

/// As against a path, whose case matters.
fn is_word(text: &str) -> bool {
    text.chars().all(char::is_alphabetic)
}
