//! A dedicated server's rooms: choosing one, or opening one.

use super::{Scene, Shell};
use crate::client::widgets::*;
use crate::run::Visit;
use egui::Ui;
use std::sync::Arc;
use tickwright_net::parts::{clean_line, clean_name};
use tickwright_net::{Errand, ListedRoom, Listing, Wishes, room_name};

const LIST_HEIGHT: f32 = 310.0;
/// The most maps and mods that are taken from a server's word.
const CHOICES: usize = 200;

pub struct Browser {
    listing: Arc<Listing>,
    /// How the server was reached.
    visit: Visit,
    page: Page,
    password: String,
}

enum Page {
    List,
    /// By its place in the listing.
    Room(usize),
    New(String, Wishes),
}

fn summary(room: &ListedRoom) -> String {
    let state = if room.playing { "playing" } else { "waiting" };
    let lock = if room.locked { "password · " } else { "" };
    format!("{lock}{state} · {} of {}", room.players, room.wishes.seats)
}

fn map_title(map: &Option<String>) -> String {
    map.as_deref().map_or("The usual".into(), |map| title_case(&clean_name(map)))
}

impl Browser {
    pub fn new(listing: Arc<Listing>, shell: &Shell) -> Self {
        Self {
            listing,
            visit: shell.launcher.joined.clone(),
            page: Page::List,
            password: String::new(),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, shell: &mut Shell) -> Option<Scene> {
        let title = match &self.page {
            Page::List => "Rooms".into(),
            Page::Room(at) => clean_line(&self.listing.rooms[*at].name),
            Page::New(..) => "Open a room".into(),
        };
        let is_list = matches!(self.page, Page::List);
        let (visit, back) = panel(ui, &title, 520.0, |ui| {
            let visit = match self.page {
                Page::List => self.show_list(ui, shell),
                Page::Room(at) => self.show_room(ui, at),
                Page::New(..) => self.show_form(ui, shell),
            };
            let back = back_button(ui, "Back");
            message(ui, &shell.message);
            (visit, back)
        });
        if back {
            self.page = Page::List;
            shell.message = None;
        }
        let entered = visit.is_some_and(|visit| {
            let game = shell.launcher.join(visit);
            shell.enter(game)
        });
        entered.then(Scene::lobby).or((back && is_list).then_some(Scene::Menu))
    }

    fn visit(&self, errand: Errand, spectate: bool) -> Visit {
        let password = if self.listing.locked {
            self.visit.password.clone()
        } else {
            Some(self.password.clone())
        };
        Visit { errand, password, spectate, takes_time: true, ..self.visit.clone() }
    }

    fn show_list(&mut self, ui: &mut Ui, shell: &Shell) -> Option<Visit> {
        ui.vertical_centered(|ui| ui.weak(&self.visit.address));
        if self.listing.rooms.is_empty() {
            ui.vertical_centered(|ui| ui.label("Nobody has opened a room yet."));
        }
        self.password.clear();
        scrolling(LIST_HEIGHT).show(ui, |ui| {
            for (at, room) in self.listing.rooms.iter().enumerate().take(CHOICES) {
                if entry(ui, &clean_name(&room.name), &summary(room)).clicked() {
                    self.page = Page::Room(at);
                }
            }
        });
        ui.add_space(8.0);
        if default_button(ui, "Open a room") {
            let name = room_name(&shell.launcher.settings.current.name).unwrap_or_default();
            self.page = Page::New(name, self.listing.usual.clone());
        }
        button(ui, "Refresh").clicked().then(|| self.visit.clone())
    }

    fn show_room(&mut self, ui: &mut Ui, at: usize) -> Option<Visit> {
        let room = &self.listing.rooms[at];
        let Wishes { map, variant, mode, mods, .. } = &room.wishes;
        let rules = variant.as_deref().map(|it| ("Rules", title_case(&clean_name(it))));
        let mods = (!mods.is_empty()).then(|| ("Mods", clean_line(&mods.join(", "))));
        let map = (!self.listing.maps.is_empty()).then(|| ("Map", map_title(map)));
        for (label, value) in [
            Some(("Players", summary(room))),
            map,
            rules,
            Some(("Netcode", format!("{mode:?}"))),
            mods,
        ]
        .into_iter()
        .flatten()
        {
            egui::Sides::new().shrink_right().truncate().show(
                ui,
                |ui| ui.weak(label),
                |ui| ui.label(value),
            );
        }
        if room.locked && !self.listing.locked {
            focus_by_default(secret_field(ui, "Password", &mut self.password));
        }
        ui.add_space(8.0);
        let join = default_button(ui, "Join");
        let watch = button(ui, "Watch").clicked();
        (join || watch).then(|| self.visit(Errand::Join(room.name.clone()), watch))
    }

    fn show_form(&mut self, ui: &mut Ui, shell: &mut Shell) -> Option<Visit> {
        let (Page::New(name, wishes), offer) = (&mut self.page, &self.listing) else { return None };
        let program = &*shell.launcher.program;
        let options = |ui: &mut Ui| {
            field(ui, "Name", name, "");
            if !offer.locked {
                secret_field(ui, "Password", &mut self.password);
            }
            let maps: Vec<_> = [None]
                .into_iter()
                .chain(offer.maps.iter().take(CHOICES).cloned().map(Some))
                .collect();
            if maps.len() > 1 {
                choice(ui, "Map", &mut wishes.map, &maps, map_title);
            }
            variant(ui, &mut wishes.variant, program);
            let seats: Vec<_> = (1..=offer.most_seats.clamp(1, program.info().max_seats)).collect();
            choice(ui, "Players", &mut wishes.seats, &seats, u16::to_string);
            wishes.bots = wishes.bots.min(wishes.seats.saturating_sub(1));
            choice(
                ui,
                "Of those, bots",
                &mut wishes.bots,
                &(0..wishes.seats.max(1)).collect::<Vec<_>>(),
                u16::to_string,
            );
            skill(ui, &mut wishes.skill);
            net_mode(ui, &mut wishes.mode, program);
            for name in offer.usual.mods.iter().take(CHOICES) {
                let mut is_on = wishes.mods.contains(name);
                toggle(ui, &format!("Mod: {}", clean_name(name)), &mut is_on);
                wishes.mods.retain(|it| it != name);
                wishes.mods.extend(is_on.then(|| name.clone()));
            }
        };
        scrolling(450.0).show(ui, options);
        ui.add_space(8.0);
        let name = default_button(ui, "Open").then(|| room_name(name))?;
        let errand = Errand::Create(
            name.map_err(|why| shell.message = Some((why, true))).ok()?,
            wishes.clone(),
        );
        Some(self.visit(errand, false))
    }
}
