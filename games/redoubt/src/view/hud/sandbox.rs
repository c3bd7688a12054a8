//! The sandbox's own controls: the seat, the scenery, the wind, and saving the map.

use super::widgets::{error_label, icon, panel, seat_color};
use crate::Redoubt;
use crate::data::Map;
use crate::rules::{Command, Edit, ExportError, export_map, field};
use tickwright::egui::{Align2, Area, Button, Frame, Id, Key, RichText, Sense, TextEdit, Ui, vec2};
use tickwright::{Orders, Seat, View};

/// The speeds that the wind button goes through.
const WIND_SPEEDS: [f32; 5] = [0.0, 60.0, 120.0, 180.0, 260.0];
const DEFAULT_MAP_NAME: &str = "My map";
const MAX_MAP_NAME_CHARS: usize = 60;

#[derive(Default)]
pub struct SandboxBar {
    map_name: String,
    /// Why the map was not saved, the last time that was tried.
    save_error: Option<ExportError>,
}

impl SandboxBar {
    pub fn show(&mut self, view: &View, ui: &Ui, seat: Seat, orders: &mut Orders<Redoubt>) {
        panel(ui, "sandbox", Align2::LEFT_TOP, |ui| {
            show_edit_buttons(view, ui, seat, orders);
            self.show_save_controls(view, ui, orders);
        });

        if let Some(error) = &self.save_error {
            let text = format!("Not saved: {error}");
            let area =
                Area::new(Id::unique("save_error")).fixed_pos([10.0, 76.0]).interactable(false);
            area.show(ui.ctx(), |ui| {
                Frame::window(ui.style()).show(ui, |ui| error_label(ui, &text))
            });
        }
    }

    fn show_save_controls(&mut self, view: &View, ui: &mut Ui, orders: &mut Orders<Redoubt>) {
        let name_box = TextEdit::singleline(&mut self.map_name)
            .hint_text(DEFAULT_MAP_NAME)
            .char_limit(MAX_MAP_NAME_CHARS)
            .margin(vec2(8.0, 9.0))
            .desired_width(140.0);
        let entered =
            ui.add(name_box).lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        let clicked =
            button(ui, "icon_save", "Save map", "Save the land and the forts as they stand");
        if entered || clicked {
            self.save_error = self.save(view, orders).err();
        }
    }

    fn save(&self, view: &View, orders: &mut Orders<Redoubt>) -> Result<(), ExportError> {
        let map = export_map(view)?;
        let name = if self.map_name.is_empty() { DEFAULT_MAP_NAME } else { &self.map_name };
        orders.save_map(name, map.to_json().into());
        Ok(())
    }
}

fn show_edit_buttons(view: &View, ui: &mut Ui, seat: Seat, orders: &mut Orders<Redoubt>) {
    let map = &field(view).map;

    let fort = RichText::new(format!("Fort {}", seat.0 + 1)).color(seat_color(view, seat));
    if button(ui, "icon_side", fort, "Play the next fort") {
        let next_seat = Seat((seat.0 + 1) % view.seats().len() as u16);
        orders.command(Command::Edit(Edit::Play(next_seat)));
    }
    if button(ui, "icon_scenery", "Scenery", "Try the next scenery") {
        orders.command(Command::Edit(Edit::Scenery(next_scenery(map))));
    }
    if button(ui, "icon_wind", format!("{:.0}", map.wind.abs()), "Change the wind") {
        orders.command(Command::Edit(Edit::Wind(next_wind_speed(map))));
    }
}

/// After a mod's scenery comes the first of the game's.
fn next_scenery(map: &Map) -> u8 {
    match Map::SCENERIES.iter().position(|name| *name == map.scenery) {
        Some(index) => ((index + 1) % Map::SCENERIES.len()) as u8,
        None => 0,
    }
}

fn next_wind_speed(map: &Map) -> f32 {
    WIND_SPEEDS.into_iter().find(|&speed| speed > map.wind.abs()).unwrap_or(WIND_SPEEDS[0])
}

/// Returns whether it was clicked. It takes no keyboard focus.
fn button(ui: &mut Ui, sprite: &str, label: impl Into<RichText>, tooltip: &str) -> bool {
    let icon = icon(sprite).fit_to_exact_size(vec2(26.0, 26.0));
    let button = Button::image_and_text(icon, label.into()).sense(Sense::CLICK);
    ui.add(button).on_hover_text(tooltip).clicked()
}
