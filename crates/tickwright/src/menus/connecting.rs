//! The wait for a host, and the questions that can come up on the way to it.

use crate::session::text::as_sentence;
use crate::session::{Session, widgets};
use egui::Ui;

const ABOUT_KEYS: &str = "That is common where a router hands addresses out anew. It could also \
                          be somebody posing as that host. To be certain, ask for an invite.";
const ABOUT_MODS: &str = "Mods are images, sounds, data and scripts that can reach nothing outside \
                          the match. Your own stay as they are.";

pub fn show(ui: &mut Ui, session: &mut Session) {
    let title = if session.status().awaits_admission { "Asking the host" } else { "Connecting" };
    if widgets::panel(ui, title, 300.0, |ui| widgets::default_back_button(ui, "Cancel")) {
        session.leave();
    }
}

pub fn ask_about_key(ui: &mut Ui, session: &mut Session) {
    let Some(listed) = session.failed_join().and_then(|attempt| attempt.listed.clone()) else {
        return session.back();
    };
    widgets::panel(ui, "Another machine has this address", 520.0, |ui| {
        let name = &listed.name;
        let address = listed.address;
        ui.label(format!("{name} is not on the machine that you last joined at {address}."));
        ui.weak(ABOUT_KEYS);
        widgets::gap(ui);
        if widgets::button(ui, "Trust this machine, and join").clicked() {
            session.trust_and_join();
        }
        if widgets::default_back_button(ui, "Back") {
            session.back();
        }
        widgets::status_label(ui, session.message());
    });
}

pub fn ask_about_mods(ui: &mut Ui, session: &mut Session) {
    let Some(mods) = session.other_mods() else { return };
    let accept_label = match mods.bytes {
        0 => "Join with the host's mods".into(),
        bytes => format!("Download {} kB and join", bytes.div_ceil(1000)),
    };
    widgets::panel(ui, "This match has other mods", 480.0, |ui| {
        ui.label(format!("{}.", as_sentence(&mods.differences)));
        ui.weak(ABOUT_MODS);
        widgets::gap(ui);
        if widgets::default_button(ui, &accept_label) {
            session.accept_mods();
        }
        if widgets::back_button(ui, "Cancel") {
            session.leave();
        }
        widgets::status_label(ui, session.message());
    });
}
