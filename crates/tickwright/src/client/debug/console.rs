//! The console in the window: a transcript, and a line with completion and history.

use super::pane::pane;
use crate::client::style::accent;
use crate::client::widgets;
use crate::devtools::messages::{LineKind, Source};
use crate::devtools::{DevTools, Report};
use egui::text::{CCursor, CCursorRange};
use egui::{Align2, Event, Id, Key, Label, Modifiers, RichText, TextEdit, Ui, vec2};
use tickwright_sim::Actions;

const WIDTH: f32 = 650.0;
const TRANSCRIPT_HEIGHT: f32 = 250.0;
/// How many completions are listed under the line.
const HINT_LIMIT: usize = 24;

#[derive(Default)]
pub struct Console {
    is_open: bool,
    line: String,
    /// Oldest first.
    history: Vec<String>,
    /// How far up the history the line is from; 0 for a new one.
    lines_back: usize,
}

impl Console {
    pub fn show(&mut self, ui: &Ui, devtools: &DevTools, actions: &Actions) {
        if actions.pressed("console") {
            self.is_open = true;
        } else if ui.input(|input| input.events.iter().any(closes_console)) {
            self.is_open = false;
        }

        if self.is_open {
            pane(ui, "console", Align2::LEFT_TOP, vec2(10.0, 10.0), |ui| {
                ui.set_width(WIDTH);
                show_transcript(ui, &devtools.report);
                self.show_line(ui, devtools);
            });
        }
    }

    fn show_line(&mut self, ui: &mut Ui, devtools: &DevTools) {
        let line_before = self.line.clone();
        if take_key(ui, Key::ArrowUp) {
            self.recall(self.lines_back + 1);
        }
        if take_key(ui, Key::ArrowDown) {
            self.recall(self.lines_back.saturating_sub(1));
        }
        let (word_start, completions) = devtools.report.vocabulary.complete(&self.line);
        if take_key(ui, Key::Tab) {
            self.complete(word_start, &completions);
        }
        if take_key(ui, Key::Enter) && !self.line.trim().is_empty() {
            self.submit(devtools);
        }

        let id = Id::unique("console line");
        if self.line != line_before {
            move_cursor_to(ui, id, self.line.chars().count());
        }
        let edit = TextEdit::singleline(&mut self.line).id(id).lock_focus(true);
        let field = ui.add(edit.hint_text("Type help").desired_width(f32::INFINITY));
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }

        let hints = &completions[..completions.len().min(HINT_LIMIT)];
        ui.add(Label::new(RichText::new(hints.join("   ")).weak()).truncate());
    }

    fn recall(&mut self, lines_back: usize) {
        self.lines_back = lines_back.min(self.history.len());
        let index = self.history.len() - self.lines_back;
        self.line = self.history.get(index).cloned().unwrap_or_default();
    }

    /// Extends the last word as far as the completions agree. They are sorted, so what the first and
    /// the last have in common, all have.
    fn complete(&mut self, word_start: usize, completions: &[String]) {
        let Some(first) = completions.first() else { return };
        let last = &completions[completions.len() - 1];
        self.line.truncate(word_start);
        for (letter, other) in first.chars().zip(last.chars()) {
            if letter != other {
                break;
            }
            self.line.push(letter);
        }
        if completions.len() == 1 {
            self.line.push(' ');
        }
    }

    fn submit(&mut self, devtools: &DevTools) {
        let line = std::mem::take(&mut self.line);
        devtools.run_command(Source::Window, line.clone());
        self.history.push(line);
        self.history.dedup();
        self.lines_back = 0;
    }
}

/// No action can close it: while it is open, its field has the keys that the game would have had.
fn closes_console(event: &Event) -> bool {
    match event {
        Event::Key { key, physical_key, pressed: true, repeat: false, .. } => {
            *key == Key::Escape || *physical_key == Some(Key::Backtick)
        }
        _ => false,
    }
}

/// Whether the key was pressed. If so, the field does not see it.
fn take_key(ui: &Ui, key: Key) -> bool {
    ui.input_mut(|input| input.consume_key(Modifiers::NONE, key))
}

fn move_cursor_to(ui: &Ui, field: Id, character: usize) {
    if let Some(mut state) = TextEdit::load_state(ui.ctx(), field) {
        state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(character))));
        state.store(ui.ctx(), field);
    }
}

fn show_transcript(ui: &mut Ui, report: &Report) {
    let area = widgets::scroll_area(TRANSCRIPT_HEIGHT).auto_shrink(false);
    area.stick_to_bottom(true).animated(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        for line in &report.transcript {
            let text = match line.kind {
                LineKind::Command => RichText::new(format!("> {}", line.text)).color(accent(ui)),
                LineKind::Answer => RichText::new(&line.text),
                LineKind::Error => RichText::new(&line.text).color(ui.visuals().error_fg_color),
            };
            ui.label(text);
        }
    });
}
