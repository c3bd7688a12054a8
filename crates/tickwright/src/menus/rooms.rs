//! A dedicated server's rooms: choosing one, or opening one.

use super::match_rows::{self, MatchKind};
use crate::session::{MatchSetup, Room, Server, Session, widgets};
use egui::Ui;

const LIST_HEIGHT: f32 = 310.0;

#[derive(Default)]
pub struct RoomBrowser {
    page: Page,
    /// For the room that is being joined or opened.
    password: String,
}

#[derive(Default)]
enum Page {
    #[default]
    List,
    Room(Room),
    NewRoom {
        name: String,
        setup: MatchSetup,
    },
}

impl RoomBrowser {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let Some(server) = session.server() else { return session.back() };
        let title = match &self.page {
            Page::List => "Rooms".into(),
            Page::Room(room) => room.name.clone(),
            Page::NewRoom { .. } => "Open a room".into(),
        };
        let is_at_list = matches!(self.page, Page::List);

        widgets::panel(ui, &title, 520.0, |ui| {
            let password = &mut self.password;
            match &mut self.page {
                Page::List => self.show_list(ui, session, &server),
                Page::Room(room) => show_room(ui, session, &server, room, password),
                Page::NewRoom { name, setup } => {
                    widgets::scroll_area(450.0).show(ui, |ui| {
                        widgets::text_field(ui, "Name", name, "");
                        show_options(ui, session, &server, setup, password);
                    });
                    widgets::gap(ui);
                    if widgets::default_button(ui, "Open") {
                        session.open_room(name, setup, password);
                    }
                }
            }
            let back = widgets::back_button(ui, "Back");
            widgets::status_label(ui, session.message());

            if back && is_at_list {
                session.back();
            } else if back {
                *self = Self::default();
                session.set_message(None);
            }
        });
    }

    fn show_list(&mut self, ui: &mut Ui, session: &mut Session, server: &Server) {
        ui.vertical_centered(|ui| ui.weak(&server.name));
        if server.rooms.is_empty() {
            ui.vertical_centered(|ui| ui.label("Nobody has opened a room yet."));
        }
        widgets::scroll_area(LIST_HEIGHT).show(ui, |ui| {
            for room in &server.rooms {
                if widgets::entry(ui, &room.name, &describe(room)).clicked() {
                    self.page = Page::Room(room.clone());
                }
            }
        });

        widgets::gap(ui);
        if widgets::default_button(ui, "Open a room") {
            let name = server.suggested_name.clone();
            self.page = Page::NewRoom { name, setup: server.usual_setup.clone() };
        }
        if widgets::button(ui, "Refresh").clicked() {
            session.refresh_rooms();
        }
    }
}

fn describe(room: &Room) -> String {
    let lock = if room.has_password { "password · " } else { "" };
    let phase = if room.is_playing { "playing" } else { "waiting" };
    format!("{lock}{phase} · {} of {}", room.players, room.setup.seats.unwrap_or_default())
}

fn show_room(
    ui: &mut Ui,
    session: &mut Session,
    server: &Server,
    room: &Room,
    password: &mut String,
) {
    match_rows::show_detail(ui, "Players", &describe(room));
    match_rows::describe(ui, session, &room.setup);
    if !room.setup.mods.is_empty() {
        match_rows::show_detail(ui, "Mods", &room.setup.mods.join(", "));
    }
    if room.has_password && !server.has_password {
        widgets::focus_by_default(&widgets::password_field(ui, password));
    }

    widgets::gap(ui);
    if widgets::default_button(ui, "Join") {
        session.join_room(&room.name, password);
    }
    if widgets::button(ui, "Watch").clicked() {
        session.watch_room(&room.name, password);
    }
}

fn show_options(
    ui: &mut Ui,
    session: &Session,
    server: &Server,
    setup: &mut MatchSetup,
    password: &mut String,
) {
    if !server.has_password {
        widgets::password_field(ui, password);
    }
    match_rows::edit(ui, session, setup, &server.limits, MatchKind::Online);
    for name in &server.usual_setup.mods {
        let mut is_on = setup.mods.contains(name);
        widgets::toggle(ui, &format!("Mod: {name}"), &mut is_on);
        setup.mods.retain(|other| other != name);
        if is_on {
            setup.mods.push(name.clone());
        }
    }
}
