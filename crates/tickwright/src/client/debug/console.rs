use super::pane;
use crate::client::widgets::{accent, scrolling};
use crate::console::{Asker, Desk, Tone};
use egui::text::{CCursor, CCursorRange};
use egui::{Align2, Event, Id, Key, Modifiers, RichText, TextEdit, Ui};

const HEIGHT: f32 = 250.0;
const HINTS: usize = 24;

#[derive(Default)]
pub struct Console {
    is_open: bool,
    line: String,
    history: Vec<String>,
    /// How far up the history the line is from.
    back: usize,
}

impl Console {
    pub fn show(&mut self, ui: &Ui, desk: &Desk, opens: bool) {
        // While it is open, its field has the keys that the game would have had.
        let closes = |event: &Event| {
            matches!(event, Event::Key { key, physical_key, pressed: true, repeat: false, .. }
                if *key == Key::Escape || *physical_key == Some(Key::Backtick))
        };
        self.is_open =
            opens || (self.is_open && !ui.input(|input| input.events.iter().any(closes)));
        if self.is_open {
            pane(ui, "console", (Align2::LEFT_TOP, [10.0, 10.0]), |ui| {
                ui.set_width(650.0);
                show_transcript(ui, desk);
                self.show_line(ui, desk);
            });
        }
    }

    fn show_line(&mut self, ui: &mut Ui, desk: &Desk) {
        let id = Id::unique("console line");
        let before = self.line.clone();
        let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let up = pressed(Key::ArrowUp);
        let down = pressed(Key::ArrowDown);
        if up || down {
            self.back =
                (self.back + usize::from(up)).saturating_sub(down.into()).min(self.history.len());
            self.line =
                self.history.get(self.history.len() - self.back).cloned().unwrap_or_default();
        }
        let (start, words) = desk.board().vocabulary.complete(&self.line);
        if let (true, Some(first), Some(last)) = (pressed(Key::Tab), words.first(), words.last()) {
            self.line.truncate(start);
            self.line.extend(
                first.chars().zip(last.chars()).take_while(|(a, b)| a == b).map(|(it, _)| it),
            );
            self.line.extend((words.len() == 1).then_some(' '));
        }
        if pressed(Key::Enter) && !self.line.trim().is_empty() {
            desk.board().inbox.push_back((Asker::Window, self.line.clone()));
            self.history.push(std::mem::take(&mut self.line));
            self.history.dedup();
            self.back = 0;
        }
        if let Some(mut state) = TextEdit::load_state(ui.ctx(), id).filter(|_| self.line != before)
        {
            state
                .cursor
                .set_char_range(Some(CCursorRange::one(CCursor::new(self.line.chars().count()))));
            state.store(ui.ctx(), id);
        }
        let field =
            TextEdit::singleline(&mut self.line).id(id).lock_focus(true).hint_text("Type help");
        let field = ui.add(field.desired_width(f32::INFINITY));
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        let hints = words.iter().take(HINTS).map(String::as_str).collect::<Vec<_>>().join("   ");
        ui.add(egui::Label::new(RichText::new(hints).weak()).truncate());
    }
}

fn show_transcript(ui: &mut Ui, desk: &Desk) {
    scrolling(HEIGHT).auto_shrink(false).stick_to_bottom(true).animated(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        let lines = desk.board().transcript.clone();
        for (tone, line) in lines {
            ui.label(match tone {
                Tone::Command => RichText::new(format!("> {line}")).color(accent(ui)),
                Tone::Answer => RichText::new(line),
                Tone::Refusal => RichText::new(line).color(ui.visuals().error_fg_color),
            });
        }
    });
}
