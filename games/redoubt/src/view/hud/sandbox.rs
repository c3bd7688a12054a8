//! The sandbox's own controls: side, scenery, wind, and saving the map.

use super::{color, icon, plate};
use crate::Redoubt;
use crate::data::Map;
use crate::rules::{Command, Edit, field, survey_map};
use tickwright::egui::{self, Align2, Button, RichText, Ui, vec2};
use tickwright::{Orders, Seat, View};

const WINDS: [f32; 5] = [0.0, 60.0, 120.0, 180.0, 260.0];

#[derive(Default)]
pub struct Drafting {
    name: String,
    /// Why the map could not be saved.
    fault: Option<String>,
}

impl Drafting {
    pub fn show(&mut self, view: &View, ui: &Ui, seat: Seat, orders: &mut Orders<Redoubt>) {
        let map = &field(view).map;
        let scenery =
            Map::SCENERIES.iter().position(|name| *name == map.scenery).map_or(0, |at| at + 1);
        let wind = WINDS.into_iter().find(|&speed| speed > map.wind.abs()).unwrap_or(WINDS[0]);
        let side = RichText::new(format!("Fort {}", seat.0 + 1))
            .color(color(crate::view::team_color(view, Some(seat))));
        let edits = [
            (
                "icon_side",
                side,
                "Play the next fort",
                Edit::Play(Seat((seat.0 + 1) % view.seats().len() as u16)),
            ),
            (
                "icon_scenery",
                "Scenery".into(),
                "Try the next scenery",
                Edit::Scenery((scenery % Map::SCENERIES.len()) as u8),
            ),
            (
                "icon_wind",
                format!("{:.0}", map.wind.abs()).into(),
                "Change the wind",
                Edit::Wind(wind),
            ),
        ];
        let button = |ui: &mut Ui, picture: &str, label: RichText, tip: &str| {
            let button =
                Button::image_and_text(icon(picture).fit_to_exact_size(vec2(26.0, 26.0)), label);
            ui.add(button.sense(egui::Sense::CLICK)).on_hover_text(tip).clicked()
        };
        plate(ui, "sandbox", Align2::LEFT_TOP, |ui| {
            for (picture, label, tip, edit) in edits {
                if button(ui, picture, label, tip) {
                    orders.command(Command::Edit(edit));
                }
            }
            let name = egui::TextEdit::singleline(&mut self.name)
                .hint_text("My map")
                .char_limit(60)
                .margin(vec2(8.0, 9.0));
            let entered = ui.add(name.desired_width(140.0)).lost_focus()
                && ui.input(|input| input.key_pressed(egui::Key::Enter));
            if button(
                ui,
                "icon_save",
                "Save map".into(),
                "Save the land and the forts as they stand",
            ) || entered
            {
                let saved = survey_map(view).map(|map| {
                    orders.save_map(
                        if self.name.is_empty() { "My map" } else { &self.name },
                        map.to_json().into(),
                    )
                });
                self.fault = saved.err().map(|why| format!("Not saved: {why}"));
            }
        });
        if let Some(fault) = &self.fault {
            let area = egui::Area::new(egui::Id::unique("fault"))
                .fixed_pos([10.0, 76.0])
                .interactable(false);
            let text =
                egui::Label::new(RichText::new(fault).color(ui.visuals().error_fg_color)).extend();
            area.show(ui.ctx(), |ui| egui::Frame::window(ui.style()).show(ui, |ui| ui.add(text)));
        }
    }
}
