//! How friends get into the match: its code, its link and its invite.

use crate::session::text::as_sentence;
use crate::session::{CodeState, Invitation, Session, StatusMessage, widgets};
use egui::{Frame, RichText, Ui};

const CODE_SIZE: f32 = 32.0;

/// Shows what there is to pass on, if anything.
pub fn show(ui: &mut Ui, session: &mut Session) {
    // It has a scope even while it is empty. So the buttons after it keep their ids, and the focus.
    ui.scope(|ui| {
        let invitation = session.invitation();
        let has_code_button = invitation.code != CodeState::Unavailable;
        let button_count = usize::from(has_code_button)
            + usize::from(invitation.link.is_some())
            + usize::from(invitation.invite.is_some());
        if button_count == 0 {
            return;
        }

        ui.vertical_centered(|ui| show_heading(ui, &invitation));
        ui.columns(button_count, |columns| {
            if has_code_button {
                show_code_button(&mut columns[0], session, &invitation.code);
            }
            if let Some(link) = &invitation.link
                && widgets::button(&mut columns[1], "Copy a link").clicked()
            {
                copy(&columns[0], session, link, "The link is copied. A friend opens it to join.");
            }
            if let Some(invite) = &invitation.invite
                && widgets::button(&mut columns[button_count - 1], "Copy an invite").clicked()
            {
                copy(
                    &columns[0],
                    session,
                    invite,
                    "The invite is copied. A friend pastes it to join.",
                );
            }
        });
        ui.separator();
    });
}

fn show_heading(ui: &mut Ui, invitation: &Invitation) {
    ui.spacing_mut().item_spacing.y = 2.0;
    if let CodeState::Open(code) = &invitation.code {
        show_code(ui, code);
        match &invitation.address {
            Some(address) => ui.weak(format!("Friends can join by this code, or at {address}")),
            None => ui.weak("Friends can join by this code"),
        };
        return;
    }
    if let CodeState::Failed(cause) = &invitation.code {
        widgets::error_label(ui, as_sentence(cause));
    }
    if let Some(address) = &invitation.address {
        ui.weak(format!("Friends can join at {address}"));
    }
}

fn show_code(ui: &mut Ui, code: &str) {
    let text = RichText::new(code).font(widgets::bold(CODE_SIZE)).extra_letter_spacing(2.0);
    let well = Frame::new().fill(ui.visuals().extreme_bg_color).corner_radius(10).inner_margin(4);
    well.show(ui, |ui| ui.vertical_centered(|ui| ui.label(text)));
}

/// One button, which goes from asking for a code to copying it.
fn show_code_button(ui: &mut Ui, session: &mut Session, state: &CodeState) {
    let label = match state {
        CodeState::Opening => "Opening…",
        CodeState::Open(_) => "Copy the code",
        CodeState::Failed(_) => "Try again",
        _ => "Get a code",
    };
    if !widgets::button(ui, label).clicked() {
        return;
    }
    match state {
        CodeState::Opening => {}
        CodeState::Open(code) => {
            copy(ui, session, code, "The code is copied. A friend pastes it to join.");
        }
        _ => session.ask_for_code(),
    }
}

fn copy(ui: &Ui, session: &mut Session, text: &str, message: &str) {
    ui.ctx().copy_text(text.into());
    session.set_message(StatusMessage::info(message));
}
