//! Setting up a local or a hosted match.

use super::couch;
use super::match_rows::{self, MatchKind};
use crate::session::{Hosting, IS_PAGE, MatchSetup, Screen, Session, widgets};
use egui::Ui;
use std::path::PathBuf;

#[derive(Default)]
pub struct SetupForm {
    setup: MatchSetup,
    password: String,
    /// A port, or an address and a port. It is `None` until it is first shown.
    listen: Option<String>,
}

impl SetupForm {
    pub fn show_local(&mut self, ui: &mut Ui, session: &mut Session) {
        let is_cooperative = session.about().is_cooperative;
        let title = if is_cooperative { "Play alone or with bots" } else { "Play against bots" };
        widgets::panel(ui, title, 440.0, |ui| {
            self.show_rules(ui, session, MatchKind::Local);
            show_mods(ui, session);
            widgets::gap(ui);
            if widgets::default_button(ui, "Start") {
                session.play(&self.setup);
            }
            show_load_button(ui, session);
            show_back_button(ui, session);
            couch::show_players(ui, session);
            widgets::status_label(ui, session.message());
        });
    }

    pub fn show_hosted(&mut self, ui: &mut Ui, session: &mut Session) {
        widgets::panel(ui, "Host a match", 860.0, |ui| {
            widgets::columns(ui, |ui, column| match column {
                0 => self.show_rules(ui, session, MatchKind::Online),
                _ => self.show_hosting(ui, session),
            });
            widgets::gap(ui);
            widgets::columns(ui, |ui, column| {
                if column == 0 {
                    show_mods(ui, session);
                    show_load_button(ui, session);
                    return;
                }
                if widgets::default_button(ui, "Start") {
                    let hosting = self.hosting(session);
                    session.host(&self.setup, &hosting);
                }
                show_back_button(ui, session);
            });
            widgets::status_label(ui, session.message());
        });
    }

    /// Goes on with a saved match, which says for itself how it is played.
    pub fn start_saved(&self, session: &mut Session, save: PathBuf) {
        let setup = MatchSetup::saved(save).bots(self.setup.bots);
        if session.is_open(Screen::HostSetup) {
            let hosting = self.hosting(session);
            session.host(&setup, &hosting);
        } else {
            session.play(&setup);
        }
    }

    fn show_rules(&mut self, ui: &mut Ui, session: &Session, kind: MatchKind) {
        let limits = session.setup_limits();
        // It may have come with a mod that is now off.
        self.setup.map.take_if(|map| !limits.maps.contains(map));
        match_rows::edit(ui, session, &mut self.setup, &limits, kind);
    }

    fn show_hosting(&mut self, ui: &mut Ui, session: &mut Session) {
        let mut settings = session.settings();
        if widgets::text_field(ui, "Your name", &mut settings.name, "").changed() {
            session.set_settings(&settings);
        }
        widgets::password_field(ui, &mut self.password);
        if !IS_PAGE {
            let listen = self.listen.get_or_insert_with(|| settings.udp_port.to_string());
            widgets::text_field(ui, "UDP port", listen, "port or address:port");
        }
        couch::show_players(ui, session);
    }

    /// A bare port goes into the settings, for later matches too.
    fn hosting(&self, session: &mut Session) -> Hosting {
        let hosting = Hosting::new().password(&self.password);
        let Some(listen) = &self.listen else { return hosting };
        let Ok(port) = listen.trim().parse() else { return hosting.listen(listen) };
        let mut settings = session.settings();
        settings.udp_port = port;
        session.set_settings(&settings);
        hosting
    }
}

fn show_mods(ui: &mut Ui, session: &mut Session) {
    let chosen = match &session.chosen_mods()[..] {
        [] => "None".into(),
        [only] => only.clone(),
        several => format!("{} chosen", several.len()),
    };
    if widgets::entry(ui, "Mods", &chosen).clicked() {
        session.open(Screen::Mods);
    }
}

fn show_load_button(ui: &mut Ui, session: &mut Session) {
    if widgets::button(ui, "Load a saved match").clicked() {
        session.open(Screen::Saves);
    }
}

fn show_back_button(ui: &mut Ui, session: &mut Session) {
    if widgets::back_button(ui, "Back") {
        session.back();
    }
}
