//! Saying which host or server to join, or choosing one on the LAN.

use crate::session::text::{as_sentence, map_title};
use crate::session::widgets::{self, ListItem};
use crate::session::{IS_PAGE, JoinAttempt, LanMatch, Session, StatusMessage};
use egui::{Frame, Id, Ui};

/// The list keeps this height however many it has, so that nothing moves under the pointer.
const LIST_HEIGHT: f32 = 172.0;

pub struct JoinForm {
    /// Its `listed` is set only while the player types that match's password.
    attempt: JoinAttempt,
}

impl JoinForm {
    /// As the player left it, if their last attempt has come to nothing.
    pub fn new(session: &Session) -> Self {
        let mut attempt = match session.failed_join() {
            Some(failed) => failed.clone(),
            None => JoinAttempt::to(session.settings().last_server),
        };
        attempt.listed.take_if(|listed| !listed.has_password);
        Self { attempt }
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        widgets::panel(ui, "Join a match", 560.0, |ui| {
            let is_submitted = self.show_destination(ui, session);
            let mut settings = session.settings();
            if widgets::text_field(ui, "Your name", &mut settings.name, "").changed() {
                session.set_settings(&settings);
            }
            let password_field = widgets::password_field(ui, &mut self.attempt.password);
            widgets::toggle(ui, "Only watch", &mut self.attempt.spectate);
            let join = widgets::button(ui, "Join").clicked();

            widgets::gap(ui);
            let chosen = if IS_PAGE { None } else { show_lan(ui, session) };
            let back = widgets::back_button(ui, "Back");
            super::couch::show_players(ui, session);
            widgets::status_label(ui, session.message());

            if let Some(listed) = chosen {
                self.choose(session, listed);
                if self.attempt.listed.is_some() {
                    password_field.request_focus();
                }
            } else if join || is_submitted || widgets::submitted(&password_field) {
                session.join(&self.attempt);
            } else if back {
                session.back();
            }
        });
    }

    /// Returns whether Enter was pressed in it.
    fn show_destination(&mut self, ui: &mut Ui, session: &mut Session) -> bool {
        let hint = if IS_PAGE {
            "A code or a link"
        } else if session.about().has_codes {
            "A code, an address or an invite"
        } else {
            "An address or an invite"
        };
        let destination = &mut self.attempt.destination;
        let (field, paste) = widgets::field_with_button(ui, destination, hint, "Paste");
        let is_submitted = widgets::submitted(&field);
        widgets::focus_by_default(&field);
        if paste.clicked() {
            destination.clear();
            field.request_focus();
            session.paste();
        }
        if field.changed() || is_submitted {
            self.attempt.listed = None;
        }
        is_submitted
    }

    fn choose(&mut self, session: &mut Session, listed: LanMatch) {
        self.attempt.listed = None;
        if !listed.is_compatible {
            let name = &listed.name;
            let theirs = &listed.version;
            let ours = session.about().version;
            session.set_message(StatusMessage::error(if theirs == ours {
                format!("{name} has a build of the game that cannot play with yours.")
            } else {
                format!("{name} has version {theirs} of the game, and you have {ours}.")
            }));
        } else if listed.has_password && self.attempt.password.is_empty() {
            let text = "That match has a password. Type it, and then join.";
            session.set_message(StatusMessage::info(text));
            self.attempt.listed = Some(listed);
        } else {
            let mut attempt = self.attempt.clone();
            attempt.listed = Some(listed);
            session.join(&attempt);
        }
    }
}

/// Returns the match that the player has chosen.
fn show_lan(ui: &mut Ui, session: &mut Session) -> Option<LanMatch> {
    ui.weak("On your network");
    let well = Frame::new().fill(ui.visuals().extreme_bg_color).corner_radius(10);
    let shown = well.inner_margin(6).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.set_height(LIST_HEIGHT);
        let note = match session.lan_matches() {
            Ok(matches) if matches.is_empty() => "Looking for matches…".into(),
            Ok(matches) => return show_matches(ui, matches),
            Err(error) => format!("{}.", as_sentence(&error.to_string())),
        };
        ui.centered_and_justified(|ui| ui.weak(note));
        None
    });
    shown.inner
}

fn show_matches(ui: &mut Ui, matches: Vec<LanMatch>) -> Option<LanMatch> {
    let mut chosen = None;
    widgets::scroll_area(LIST_HEIGHT).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        for listed in matches {
            // The address tells two hosts with one name apart.
            let mut whereabouts = listed.address.to_string();
            if listed.map.is_some() {
                whereabouts += &format!(" · {}", map_title(listed.map.as_deref()));
            }
            let item = ListItem {
                id: Id::unique((listed.address, &listed.name)),
                title: &listed.name,
                subtitle: &whereabouts,
                value: &listed.activity,
                is_available: listed.is_compatible,
            };
            if widgets::list_item(ui, &item).clicked() {
                chosen = Some(listed);
            }
        }
    });
    chosen
}
