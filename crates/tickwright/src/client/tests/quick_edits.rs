//! Changes to a lobby's match that follow each other faster than the host answers.

use super::player::{Player, STOCK, shows, status};
use super::sprint::Sprint;
use crate::client::MenuMakers;
use crate::session::{Menus, Session};
use egui::{Key, Ui};
use tickwright_runtime::MatchConfig;

/// The stock screens, with keys that each ask for two sizes of match in one frame. The beach has
/// room for two.
struct QuickFingers;

impl Menus for QuickFingers {
    fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        for (key, sizes) in [(Key::A, [3, 2]), (Key::B, [1, 3])] {
            if ui.input(|input| input.key_pressed(key)) {
                for seats in sizes {
                    let setup = session.lobby().setup.unwrap();
                    session.configure(&setup.map("beach").seats(seats));
                }
            }
        }
        session.show_stock(ui);
    }
}

fn in_lobby_for_four() -> Player {
    let mut ann = Player::of::<Sprint>(MenuMakers { own: || Box::new(QuickFingers), ..STOCK });
    ann.host_on_loopback(&MatchConfig { players: Some(4), ..MatchConfig::default() });
    ann.find("The usual");
    ann
}

#[test]
fn a_refusal_does_not_show_once_a_later_change_is_in_force() {
    let mut ann = in_lobby_for_four();
    ann.type_key(Key::A);
    ann.wait_until(|app| status(app).roster.len() == 2);
    ann.find("Beach");
    assert!(!shows(&ann.app, "room for two"));
}

#[test]
fn a_refused_change_stays_chosen_although_the_one_before_it_was_made() {
    let mut ann = in_lobby_for_four();
    ann.type_key(Key::B);
    ann.wait_until(|app| status(app).roster.len() == 1);
    ann.wait_for_text("room for two");
    ann.run_frames(2);
    assert!(ann.app.texts.iter().any(|visible| visible.text == "3"));
}
