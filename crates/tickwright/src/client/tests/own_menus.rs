//! A game's own screens, beside the stock ones.

use super::player::{Player, STOCK, is_playing, shows, status, world};
use super::sprint::{Career, Course, Sprint};
use crate::client::MenuMakers;
use crate::session::{Device, Hosting, MatchSetup, Menus, Screen, Session, widgets};
use egui::Ui;
use tickwright_sim::{Canvas, Color, Seat, Vec2};
use winit::keyboard::KeyCode;

/// It has a main menu and a shop of its own, and shows no messages.
#[derive(Default)]
struct Club {
    visits_to_shop: u32,
    has_backdrop: bool,
}

impl Menus for Club {
    fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        match session.screen() {
            Screen::MainMenu => {
                widgets::panel(ui, "Club", 400.0, |ui| self.show_title(ui, session))
            }
            Screen::Own("shop") => {
                self.visits_to_shop += u32::from(session.is_new_screen());
                widgets::panel(ui, "Shop", 400.0, |ui| show_shop(ui, session));
            }
            Screen::Own("briefing") => {
                widgets::panel(ui, "Briefing", 400.0, |ui| show_briefing(ui, session))
            }
            Screen::Playing => {}
            _ => session.show_stock(ui),
        }
    }

    fn backdrop(&mut self, _: &Session) -> Option<MatchSetup> {
        self.has_backdrop.then(|| MatchSetup::new().map("dunes"))
    }

    fn draw(&mut self, _: &Session, canvas: &mut Canvas) {
        canvas.text("banner", Vec2::ZERO, 20.0, Color::WHITE);
    }
}

impl Club {
    fn show_title(&mut self, ui: &mut Ui, session: &mut Session) {
        let wins = session.profile::<Career>(0).wins;
        ui.label(format!("{wins} wins, {} visits", self.visits_to_shop));
        widgets::toggle(ui, "Backdrop", &mut self.has_backdrop);
        for (label, wind) in [("Run", "gale"), ("Run in a storm", "storm")] {
            if widgets::button(ui, label).clicked() {
                session.play(&MatchSetup::new().map("cliff").option("wind", wind));
            }
        }
        if widgets::button(ui, "Get briefed").clicked() {
            session.play(&MatchSetup::new());
            session.open(Screen::Own("briefing"));
        }
        if widgets::button(ui, "Bring a friend").clicked() {
            session.add_player(Device::Gamepad);
        }
        for (label, screen) in [
            ("Shop", Screen::Own("shop")),
            ("Attic", Screen::Own("attic")),
            ("Options", Screen::Settings),
            ("No match", Screen::Pause),
        ] {
            if widgets::button(ui, label).clicked() {
                session.open(screen);
            }
        }
    }
}

fn show_shop(ui: &mut Ui, session: &mut Session) {
    if widgets::button(ui, "Buy shoes").clicked() {
        session.update_profile(0, |career: &mut Career| career.shoes += 1);
        session.back();
    }
    assert!(!widgets::button(ui, "Haggle").clicked(), "no discounts");
}

fn show_briefing(ui: &mut Ui, session: &mut Session) {
    if widgets::button(ui, "Change shoes").clicked() {
        session.update_profile(0, |career: &mut Career| career.shoes = 5);
        session.restart();
    }
    if widgets::button(ui, "Host on the moon").clicked() {
        let mut hosting = Hosting::new();
        hosting.listen = Some("127.0.0.1:0".into());
        session.host(&MatchSetup::new().option("wind", "none"), &hosting);
    }
}

fn at_club() -> Player {
    Player::of::<Sprint>(MenuMakers { own: || Box::new(Club::default()), ..STOCK })
}

#[test]
fn own_screens_outlast_a_match_and_lead_to_stock_ones_and_back() {
    let mut player = at_club();
    player.click("Shop");
    player.click("Buy shoes");
    player.click("Options");
    player.click("Back");
    player.wait_for_text("0 wins, 1 visits");

    player.click("Run");
    player.wait_until(is_playing);
    let running = player.wait_ticks(2);
    assert_eq!(running.data::<Course>().wind, "gale");
    assert_eq!(running.loadout::<Career>(Seat(0)), 1);

    player.tap_key(KeyCode::Escape);
    player.wait_until(|app| shows(app, "Paused") && status(app).paused);
    player.click("Resume");
    player.wait_until(|app| !status(app).paused);
    player.tap_key(KeyCode::KeyJ);
    player.wait_until(|app| world(app).outcome().is_some());
    player.click("Main menu");
    player.wait_for_text("1 wins, 1 visits");
}

#[test]
fn a_screen_over_a_match_that_has_yet_to_begin_pauses_it_and_can_change_the_next() {
    let mut player = at_club();
    player.click("Get briefed");
    player.wait_until(|app| status(app).paused);

    player.click("Host on the moon");
    player.wait_for_text("no choice `none`");
    assert_eq!(player.app.screen(), Screen::Own("briefing"));

    player.click("Change shoes");
    player.wait_until(|app| status(app).round == 1 && world(app).loadout::<Career>(Seat(0)) == 5);
}

#[test]
fn a_missing_gamepad_is_named_although_the_screen_does_not_ask() {
    let mut player = at_club();
    player.click("Bring a friend");
    player.click("Run");
    player.wait_for_text("Player 2 needs a gamepad");
}

#[test]
fn the_menus_choose_what_is_behind_them() {
    let mut player = at_club();
    assert_eq!(player.app.state.views.canvas().texts(), ["banner"]);
    player.click("Off");
    player.wait_until(|app| app.state.views.canvas().texts() == ["dunes for None", "banner"]);
    player.click("On");
    assert_eq!(player.app.state.views.canvas().texts(), ["banner"]);
}

#[test]
fn mistakes_are_named_although_the_screen_shows_no_messages() {
    let mut player = at_club();
    player.click("Run in a storm");
    player.wait_for_text("no choice `storm`; wind has calm, gale");
    player.click("No match");
    player.wait_for_text("Pause cannot be opened");
    assert_eq!(player.app.screen(), Screen::MainMenu);

    player.click("Attic");
    player.wait_for_text("do not show Screen::Own(\"attic\")");
    player.click("Back");
    player.find("Club");
}

#[test]
fn a_damaged_profile_is_named_and_left_alone() {
    let mut player = at_club();
    player.click("Shop");
    player.click("Buy shoes");
    let mut files = std::fs::read_dir(player.home.path().join("profiles")).unwrap();
    let path = files.next().unwrap().unwrap().path();
    std::fs::write(&path, "torn").unwrap();

    player.click("Shop");
    player.click("Buy shoes");
    player.wait_for_text(path.file_name().unwrap().to_str().unwrap());
    assert!(shows(&player.app, "0 wins"));
    assert_eq!(std::fs::read_to_string(path).unwrap(), "torn");
}

#[test]
fn menus_that_panic_give_way_to_the_stock_ones() {
    let mut player = at_club();
    player.click("Shop");
    player.click("Haggle");
    player.wait_for_text("no discounts");
    player.click("Play");
    player.click("Start");
    player.wait_until(is_playing);
}
