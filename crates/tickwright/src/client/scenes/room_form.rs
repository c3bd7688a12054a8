//! The options of a room that the player is opening on a dedicated server.

use crate::client::text::title_case;
use crate::client::widgets;
use egui::Ui;
use tickwright_net::parts::clean_name;
use tickwright_net::{Listing, RoomOptions};
use tickwright_sim::Program;

/// The most rooms, maps or mods of a server's listing that are shown.
pub const LISTING_LIMIT: usize = 200;

pub struct RoomForm {
    /// As it is typed, and not yet checked.
    pub name: String,
    pub options: RoomOptions,
}

impl RoomForm {
    /// Shows a row for each option, with the values that the server's `listing` offers.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        password: &mut String,
        listing: &Listing,
        program: &dyn Program,
    ) {
        widgets::text_field(ui, "Name", &mut self.name, "");
        if !listing.locked {
            widgets::password_field(ui, password);
        }
        if !listing.maps.is_empty() {
            self.show_map(ui, &listing.maps);
        }
        widgets::variant_choice(ui, &mut self.options.variant, program);
        self.show_seats(ui, listing.max_seats.clamp(1, program.info().max_seats));
        widgets::skill_choice(ui, &mut self.options.skill);
        widgets::net_mode_choice(ui, &mut self.options.mode, program);
        for name in listing.defaults.mods.iter().take(LISTING_LIMIT) {
            self.show_mod(ui, name);
        }
    }

    fn show_map(&mut self, ui: &mut Ui, offered: &[String]) {
        let mut maps = vec![None];
        for map in offered.iter().take(LISTING_LIMIT) {
            maps.push(Some(map.clone()));
        }
        widgets::choice(ui, "Map", &mut self.options.map, &maps, map_title);
    }

    fn show_seats(&mut self, ui: &mut Ui, seat_limit: u16) {
        let options = &mut self.options;
        widgets::number_choice(ui, "Players", &mut options.seats, 1..=seat_limit);

        // One seat is the player's own.
        let bot_limit = options.seats.saturating_sub(1);
        options.bots = options.bots.min(bot_limit);
        widgets::number_choice(ui, "Of those, bots", &mut options.bots, 0..=bot_limit);
    }

    /// Called for each mod in turn, it leaves those that are on in the server's order.
    fn show_mod(&mut self, ui: &mut Ui, name: &str) {
        let chosen = &mut self.options.mods;
        let mut is_on = chosen.iter().any(|other| other == name);
        widgets::toggle(ui, &format!("Mod: {}", clean_name(name)), &mut is_on);

        chosen.retain(|other| other != name);
        if is_on {
            chosen.push(name.into());
        }
    }
}

/// For a map that a server has named.
pub fn map_title(map: &Option<String>) -> String {
    match map {
        Some(map) => title_case(&clean_name(map)),
        None => "The usual".into(),
    }
}
