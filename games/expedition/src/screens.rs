//! Every screen of the game. None is left to the stock menus.

use super::{HEROES, Journal};
use tickwright::session::{IS_PAGE, MatchSetup, Menus, Screen, Session, Verdict, widgets};
use tickwright::{Camera, Canvas, Vec2, egui, egui::Ui};

#[derive(Default)]
pub struct Screens;

impl Menus for Screens {
    fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        match session.screen() {
            Screen::MainMenu => title(ui, session),
            Screen::Own(_) => widgets::panel(ui, "Who goes?", 640.0, |ui| heroes(ui, session)),
            Screen::Results => results(ui, session),
            Screen::Playing => {}
            _ => widgets::panel(ui, "A rest", 320.0, |ui| rest(ui, session)),
        }
    }

    fn backdrop(&mut self, _: &Session) -> Option<MatchSetup> {
        None
    }

    fn draw(&mut self, session: &Session, canvas: &mut Canvas) {
        canvas.camera = Camera::new(Vec2::ZERO, 540.0);
        canvas.sprite("camp", Vec2::ZERO);
        canvas.sprite("fire", Vec2::new(-250.0, 170.0)).animate(session.seconds(), 7.0);
    }
}

fn title(ui: &mut Ui, session: &mut Session) {
    let layout = widgets::TitleScreen::new(ui);
    layout.show_title(ui, "Expedition", false);
    layout.show_menu(ui, |ui| {
        if widgets::default_button(ui, "Set out") {
            session.open(Screen::Own("heroes"));
        }
        if !IS_PAGE && widgets::button(ui, "Go home").clicked() {
            session.quit();
        }
        ui.vertical_centered(|ui| ui.label(banked(session)));
    });
}

fn heroes(ui: &mut Ui, session: &mut Session) {
    let gems = session.profile::<Journal>(0).gems;
    ui.columns(HEROES.len(), |columns| {
        for (hero, (ui, (name, pace, hearts, price))) in (0..).zip(columns.iter_mut().zip(HEROES)) {
            let talents = format!("{hearts} hearts · pace {:.0}", 100.0 * pace);
            ui.add_enabled_ui(gems >= price, |ui| {
                let portrait = egui::Image::new(format!("sprite://{}", name.to_lowercase()));
                ui.vertical_centered(|ui| {
                    ui.add(portrait.fit_to_exact_size(egui::vec2(120.0, 150.0)));
                    ui.label(if gems < price { format!("Bank {price} gems") } else { talents });
                });
                if widgets::default_button(ui, name) {
                    session.update_profile(0, |journal: &mut Journal| journal.hero = hero);
                    session.play(&MatchSetup::new().seats(session.player_count()));
                }
            });
        }
    });
    if widgets::back_button(ui, "Not today") {
        session.back();
    }
}

/// The pause menu, and the lobby of an expedition that the command line hosts or joins.
fn rest(ui: &mut Ui, session: &mut Session) {
    if widgets::default_back_button(ui, "Onward") {
        session.set_ready(true);
        session.back();
    }
    if widgets::button(ui, "Back to camp").clicked() {
        session.leave();
    }
}

fn results(ui: &mut Ui, session: &mut Session) {
    let results = session.results();
    let title = if results.verdict == Verdict::Victory { "Daylight!" } else { "Turned back" };
    widgets::panel(ui, title, 380.0, |ui| {
        for row in &results.rows {
            let figures = row.figures.iter().map(|figure| format!("{}: {figure}", figure.label));
            ui.label(format!("{}   {}", row.occupant, figures.collect::<Vec<_>>().join("   ")));
        }
        for failure in &results.failures {
            widgets::error_label(ui, failure);
        }
        ui.colored_label(widgets::accent(ui), banked(session));
        if results.can_play_again && widgets::default_button(ui, "Once more") {
            session.play_again();
        }
        if widgets::default_button(ui, "Back to camp") {
            session.leave();
        }
    });
}

fn banked(session: &mut Session) -> String {
    format!("Gems in the bank: {}", session.profile::<Journal>(0).gems)
}
