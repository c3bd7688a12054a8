//! The stock menus: a version of each screen, for any game.
//!
//! They use nothing of the engine that a game could not, so each file is also an example of how to
//! write that screen anew.

mod chat;
mod connecting;
mod controls;
mod couch;
mod files;
mod guests;
mod invitation;
mod join;
mod lobby;
mod main_menu;
mod match_rows;
mod mod_list;
mod outage;
mod pause;
mod play;
mod replay_bar;
mod results;
mod rooms;
mod scores;
mod seat_view;
mod settings;
mod setup;
mod stored_files;

use crate::session::{Menus, Screen, Session, widgets};
use chat::ChatLine;
use egui::Ui;
use guests::GuestList;
use join::JoinForm;
use rooms::RoomBrowser;
use settings::SettingsMenu;
use setup::SetupForm;
use stored_files::FileButtons;

#[derive(Default)]
pub struct StockMenus {
    /// These two stay as they were filled in for the last match of their kind.
    local_setup: SetupForm,
    hosted_setup: SetupForm,
    visit: Visit,
}

/// What lasts only until the screen changes.
#[derive(Default)]
struct Visit {
    screen: Option<Screen>,
    join: Option<JoinForm>,
    rooms: RoomBrowser,
    settings: SettingsMenu,
    guests: GuestList,
    chat: ChatLine,
    file_buttons: FileButtons,
}

impl Menus for StockMenus {
    fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let screen = session.screen();
        if session.is_new_screen() || self.visit.screen != Some(screen) {
            self.visit = Visit { screen: Some(screen), ..Visit::default() };
        }
        let visit = &mut self.visit;
        let is_hosting = session.is_open(Screen::HostSetup);
        let setup = if is_hosting { &mut self.hosted_setup } else { &mut self.local_setup };

        match screen {
            Screen::MainMenu => main_menu::show(ui, session),
            Screen::Own(name) => show_missing(ui, session, name),
            Screen::PlaySetup => setup.show_local(ui, session),
            Screen::HostSetup => setup.show_hosted(ui, session),
            Screen::Mods => mod_list::show(ui, session, &mut visit.file_buttons),
            Screen::Saves => {
                if let Some(save) = files::show_saves(ui, session, &mut visit.file_buttons) {
                    setup.start_saved(session, save);
                }
            }
            Screen::Replays => files::show_replays(ui, session, &mut visit.file_buttons),
            Screen::Join => {
                visit.join.get_or_insert_with(|| JoinForm::new(session)).show(ui, session)
            }
            Screen::Scores => scores::show(ui, session),
            Screen::Settings => visit.settings.show(ui, session),
            Screen::Guests => visit.guests.show(ui, session),
            Screen::Chat => play::show(ui, session, Some(&mut visit.chat)),
            Screen::Pause => pause::show(ui, session),
            Screen::Connecting => connecting::show(ui, session),
            Screen::Rooms => visit.rooms.show(ui, session),
            Screen::ChangedKey => connecting::ask_about_key(ui, session),
            Screen::OtherMods => connecting::ask_about_mods(ui, session),
            Screen::Lobby => lobby::show(ui, session, &mut visit.chat),
            Screen::Playing => play::show(ui, session, None),
            Screen::Outage => outage::show(ui, session),
            Screen::Results => results::show(ui, session),
        }
    }
}

/// The game has opened a screen of its own, and then left it to the stock menus.
fn show_missing(ui: &mut Ui, session: &mut Session, name: &str) {
    widgets::panel(ui, "A screen is missing", 440.0, |ui| {
        widgets::error_label(ui, format!("The game's menus do not show Screen::Own({name:?})."));
        if widgets::default_back_button(ui, "Back") {
            session.back();
        }
    });
}
