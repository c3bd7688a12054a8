//! The main menu, under the game's logo.

use crate::session::{IS_PAGE, MatchSetup, Screen, Session, widgets};
use egui::Ui;

pub fn show(ui: &mut Ui, session: &mut Session) {
    widgets::dim_background(ui, 40);
    let screen = widgets::TitleScreen::new(ui);
    screen.show_title(ui, session.about().name, session.has_sprite("logo"));
    screen.show_menu(ui, |ui| show_buttons(ui, session));
}

fn show_buttons(ui: &mut Ui, session: &mut Session) {
    if widgets::default_button(ui, "Play") {
        session.open(Screen::PlaySetup);
    }
    show_link(ui, session, "Host a match", Screen::HostSetup);
    show_link(ui, session, "Join a match", Screen::Join);
    for &(label, map) in session.about().shortcuts {
        if widgets::button(ui, label).clicked() {
            session.play(&MatchSetup::new().map(map));
        }
    }
    show_link(ui, session, "Replays", Screen::Replays);
    show_link(ui, session, "Scores", Screen::Scores);
    show_link(ui, session, "Settings", Screen::Settings);
    if !IS_PAGE && widgets::button(ui, "Quit").clicked() {
        session.quit();
    }
    widgets::status_label(ui, session.message());
}

fn show_link(ui: &mut Ui, session: &mut Session, label: &str, screen: Screen) {
    if widgets::button(ui, label).clicked() {
        session.open(screen);
    }
}
