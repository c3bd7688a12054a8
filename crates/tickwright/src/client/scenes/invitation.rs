//! How friends get into the match: its code, its link and its invite.

use crate::client::live_match::LiveMatch;
use crate::client::style::bold;
use crate::client::text::as_sentence;
use crate::client::widgets::{self, StatusMessage};
use crate::driver::HAS_CODES;
use egui::{Frame, RichText, Ui};
use tickwright_net::tunnel::is_tunnelled;
use tickwright_net::{CodeState, DEFAULT_ROOM, JoinCode, Request, Status};
use tickwright_runtime::{Invite, Launcher};

const CODE_SIZE: f32 = 36.0;

/// Shows what there is to pass on, if anything. Returns what to say of a button that was pressed.
pub fn show(ui: &mut Ui, game: &LiveMatch, launcher: &Launcher) -> Option<StatusMessage> {
    // Each part has a scope even while it is empty. So the buttons keep their ids, and the focus.
    let shown = ui.scope(|ui| {
        let status = game.status();
        let invite = invite_for_friends(game, launcher);
        let has_code_button = may_ask_for_code(status) || matches!(status.code, CodeState::Open(_));
        let link = link_for_friends(game, launcher);
        let button_count = usize::from(has_code_button)
            + usize::from(link.is_some())
            + usize::from(invite.is_some());
        if button_count == 0 {
            return None;
        }

        ui.vertical_centered(|ui| show_heading(ui, status, invite.as_ref()));
        let mut message = None;
        ui.columns(button_count, |columns| {
            if has_code_button {
                message = show_code_button(&mut columns[0], game);
            }
            if let Some(link) = link
                && widgets::button(&mut columns[1], "Copy a link").clicked()
            {
                columns[1].ctx().copy_text(link);
                message =
                    Some(StatusMessage::info("The link is copied. A friend opens it to join."));
            }
            if let Some(invite) = &invite
                && widgets::button(&mut columns[button_count - 1], "Copy an invite").clicked()
            {
                columns[0].ctx().copy_text(invite.to_string());
                message = Some(copied("The invite"));
            }
        });
        ui.separator();
        message
    });
    shown.inner
}

fn may_ask_for_code(status: &Status) -> bool {
    HAS_CODES && status.may_open_code()
}

/// One that opens the game in a browser and joins, if the match has a code and the game a page.
fn link_for_friends(game: &LiveMatch, launcher: &Launcher) -> Option<String> {
    let invite = game.invite_by_code(launcher)?;
    #[cfg(target_family = "wasm")]
    let page = &crate::page::own_address();
    #[cfg(not(target_family = "wasm"))]
    let page = launcher.program.info().web_address;
    (!page.is_empty()).then(|| invite.to_link(page))
}

/// A host's own, or for a guest the address that it reaches its host at. A local match has none.
fn invite_for_friends(game: &LiveMatch, launcher: &Launcher) -> Option<Invite> {
    let status = game.status();
    if status.is_host {
        return game.invite().cloned();
    }
    let fingerprint = status.host?;
    let address = status.host_address?;
    let joined = &launcher.last_joined.invite;
    if is_tunnelled(address) {
        // A server's code does not say which room.
        let is_in_a_room = joined.room.room().is_some_and(|room| room != DEFAULT_ROOM);
        return is_in_a_room.then(|| joined.clone());
    }
    if status.migrations > 0 {
        return Some(Invite::to_host(address, fingerprint));
    }
    Some(Invite { fingerprint: Some(fingerprint), ..joined.clone() })
}

fn show_heading(ui: &mut Ui, status: &Status, invite: Option<&Invite>) {
    ui.spacing_mut().item_spacing.y = 2.0;
    let location = invite.map(|invite| Invite { fingerprint: None, ..invite.clone() });
    if let CodeState::Open(code) = &status.code {
        show_code(ui, *code);
        match location {
            Some(location) => ui.weak(format!("Friends can join by this code, or at {location}")),
            None => ui.weak("Friends can join by this code"),
        };
        return;
    }
    if let CodeState::Failed(error) = &status.code {
        widgets::error_label(ui, as_sentence(&error.to_string()));
    }
    if let Some(location) = location {
        ui.weak(format!("Friends can join at {location}"));
    }
}

fn show_code(ui: &mut Ui, code: JoinCode) {
    let text = RichText::new(code.to_string()).font(bold(CODE_SIZE)).extra_letter_spacing(2.0);
    let well = Frame::new().fill(ui.visuals().extreme_bg_color).corner_radius(10).inner_margin(4);
    well.show(ui, |ui| ui.vertical_centered(|ui| ui.label(text)));
}

/// One button, which goes from asking for a code to copying it.
fn show_code_button(ui: &mut Ui, game: &LiveMatch) -> Option<StatusMessage> {
    let state = &game.status().code;
    let label = match state {
        CodeState::None => "Get a code",
        CodeState::Opening => "Opening…",
        CodeState::Open(_) => "Copy the code",
        CodeState::Failed(_) => "Try again",
    };
    if !widgets::button(ui, label).clicked() {
        return None;
    }
    match state {
        CodeState::None | CodeState::Failed(_) => game.request(Request::OpenCode),
        CodeState::Opening => {}
        CodeState::Open(code) => {
            ui.ctx().copy_text(code.to_string());
            return Some(copied("The code"));
        }
    }
    None
}

fn copied(what: &str) -> StatusMessage {
    StatusMessage::info(format!("{what} is copied. A friend pastes it to join."))
}
