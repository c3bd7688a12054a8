//! A guest that has lost its host: a banner at first, and then a choice.

use crate::session::{MatchStatus, Session, widgets};
use egui::Ui;
use std::time::Duration;

pub const RECONNECTING: &str = "Reconnecting…";
/// A shorter outage, as when a host hands over, is no cause for a banner.
const NOTICEABLE: Duration = Duration::from_millis(400);

/// Whether the player is to be told of an outage.
pub fn is_noticeable(status: &MatchStatus) -> bool {
    status.outage.is_some_and(|length| length >= NOTICEABLE)
}

pub fn show(ui: &mut Ui, session: &mut Session) {
    let seconds = session.status().outage.unwrap_or_default().as_secs();
    widgets::panel(ui, "The host does not answer", 440.0, |ui| {
        ui.vertical_centered(|ui| {
            ui.label(format!("Still trying, after {seconds} seconds."));
            ui.weak("If you play on alone, the match becomes yours, apart from the others.");
        });
        widgets::gap(ui);
        if widgets::default_button(ui, "Play on alone") {
            session.play_on_alone();
        }
        if widgets::button(ui, "Leave").clicked() {
            session.leave();
        }
    });
}
