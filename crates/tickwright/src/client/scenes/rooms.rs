//! A dedicated server's rooms: choosing one, or opening one.

use super::room_form::{LISTING_LIMIT, RoomForm, map_title};
use super::{Scene, enter_lobby};
use crate::client::state::AppState;
use crate::client::text::title_case;
use crate::client::widgets::{self, StatusMessage};
use crate::driver::Driver;
use egui::{Sides, Ui};
use std::sync::Arc;
use tickwright_net::parts::{clean_line, clean_name};
use tickwright_net::{ListedRoom, Listing, RoomRequest, room_name};
use tickwright_runtime::{Invite, JoinConfig};

const LIST_HEIGHT: f32 = 310.0;

pub struct RoomBrowser {
    listing: Arc<Listing>,
    /// How the server was reached. Joining by it again gives a new listing.
    server: JoinConfig,
    page: Page,
    /// For the room that is being joined or opened.
    password: String,
}

enum Page {
    List,
    Room {
        /// Its place in the listing.
        index: usize,
    },
    NewRoom(RoomForm),
}

impl RoomBrowser {
    pub fn new(listing: Arc<Listing>, server: JoinConfig) -> Self {
        Self { listing, server, page: Page::List, password: String::new() }
    }

    pub fn show(&mut self, ui: &mut Ui, state: &mut AppState) -> Option<Scene> {
        let title = match &self.page {
            Page::List => "Rooms".into(),
            Page::Room { index } => clean_line(&self.listing.rooms[*index].name),
            Page::NewRoom(_) => "Open a room".into(),
        };
        let is_at_list = matches!(self.page, Page::List);

        widgets::panel(ui, &title, 520.0, |ui| {
            let to_join = match self.page {
                Page::List => self.show_list(ui, state),
                Page::Room { index } => self.show_room(ui, index),
                Page::NewRoom(_) => self.show_form(ui, state),
            };
            let back = widgets::back_button(ui, "Back");
            widgets::status_label(ui, state.message.as_ref());

            if let Some(config) = to_join {
                let launched = Driver::join(&mut state.launcher, &mut state.devtools, config);
                return enter_lobby(state, launched);
            }
            if back && is_at_list {
                return Some(Scene::Menu);
            }
            if back {
                self.page = Page::List;
                state.message = None;
            }
            None
        })
    }

    fn show_list(&mut self, ui: &mut Ui, state: &AppState) -> Option<JoinConfig> {
        self.password.clear();
        ui.vertical_centered(|ui| ui.weak(server_name(&self.server.invite)));
        if self.listing.rooms.is_empty() {
            ui.vertical_centered(|ui| ui.label("Nobody has opened a room yet."));
        }
        widgets::scroll_area(LIST_HEIGHT).show(ui, |ui| {
            for (index, room) in self.listing.rooms.iter().enumerate().take(LISTING_LIMIT) {
                if widgets::entry(ui, &clean_name(&room.name), &describe(room)).clicked() {
                    self.page = Page::Room { index };
                }
            }
        });

        widgets::gap(ui);
        if widgets::default_button(ui, "Open a room") {
            let name = room_name(&state.launcher.settings.current.name).unwrap_or_default();
            self.page = Page::NewRoom(RoomForm { name, options: self.listing.defaults.clone() });
        }
        let refresh = widgets::button(ui, "Refresh").clicked();
        refresh.then(|| self.server.clone())
    }

    fn show_room(&mut self, ui: &mut Ui, index: usize) -> Option<JoinConfig> {
        let room = &self.listing.rooms[index];
        show_details(ui, room, &self.listing);
        if room.locked && !self.listing.locked {
            let field = widgets::password_field(ui, &mut self.password);
            widgets::focus_by_default(&field);
        }

        widgets::gap(ui);
        let join = widgets::default_button(ui, "Join");
        let watch = widgets::button(ui, "Watch").clicked();
        if !join && !watch {
            return None;
        }
        let config = self.join_config(RoomRequest::Join(room.name.clone()));
        Some(JoinConfig { spectate: watch, ..config })
    }

    fn show_form(&mut self, ui: &mut Ui, state: &mut AppState) -> Option<JoinConfig> {
        let Page::NewRoom(form) = &mut self.page else { return None };
        widgets::scroll_area(450.0).show(ui, |ui| {
            form.show(ui, &mut self.password, &self.listing, &*state.launcher.program);
        });

        widgets::gap(ui);
        if !widgets::default_button(ui, "Open") {
            return None;
        }
        match room_name(&form.name) {
            Ok(name) => {
                let options = form.options.clone();
                Some(self.join_config(RoomRequest::Create(name, options)))
            }
            Err(error) => {
                state.message = Some(StatusMessage::error(error));
                None
            }
        }
    }

    /// A server that has a password of its own has no others for its rooms.
    fn join_config(&self, room: RoomRequest) -> JoinConfig {
        let mut config = self.server.clone();
        config.invite.room = room;
        config.spectate = false;
        config.waits_for_ready = true;
        if !self.listing.locked {
            config.password = Some(self.password.clone());
        }
        config
    }
}

fn server_name(invite: &Invite) -> String {
    match invite.code {
        Some(code) => code.to_string(),
        None => invite.address.clone(),
    }
}

fn describe(room: &ListedRoom) -> String {
    let lock = if room.locked { "password · " } else { "" };
    let phase = if room.playing { "playing" } else { "waiting" };
    format!("{lock}{phase} · {} of {}", room.players, room.options.seats)
}

fn show_details(ui: &mut Ui, room: &ListedRoom, listing: &Listing) {
    let options = &room.options;
    show_detail(ui, "Players", &describe(room));
    if !listing.maps.is_empty() {
        show_detail(ui, "Map", &map_title(&options.map));
    }
    if let Some(variant) = &options.variant {
        show_detail(ui, "Rules", &title_case(&clean_name(variant)));
    }
    show_detail(ui, "Netcode", &format!("{:?}", options.mode));
    if !options.mods.is_empty() {
        show_detail(ui, "Mods", &clean_line(&options.mods.join(", ")));
    }
}

fn show_detail(ui: &mut Ui, label: &str, value: &str) {
    Sides::new().shrink_right().truncate().show(ui, |ui| ui.weak(label), |ui| ui.label(value));
}
