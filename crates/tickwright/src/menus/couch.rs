//! The players at this machine: who they are, how another joins, and whose gamepad is missing.

use crate::session::widgets::{self, accent, bold, paint_line};
use crate::session::{Device, Player, Session};
use egui::{
    Align2, Area, Color32, FontId, Frame, Id, Label, Pos2, Rect, RichText, Sense, Stroke, Ui, vec2,
};

const CARD_HEIGHT: f32 = 40.0;
const CARD_GAP: f32 = 6.0;
/// Two cards share a row if each can be this wide.
const LEAST_CARD_WIDTH: f32 = 185.0;

/// Lets players join and leave, and lists them once there are several.
pub fn show_players(ui: &mut Ui, session: &mut Session) {
    session.accept_joins();
    let players = session.players();
    if players.len() > 1
        && let Some(leaver) = show_cards(ui, &players)
    {
        session.remove_player(leaver);
    }

    // A phone has neither button, and no room to spare.
    if session.has_room_for_player() && !widgets::is_phone(ui.ctx()) {
        let hint = match session.free_keyboard_halves() {
            0 => "To join: West (X) on a spare gamepad",
            1 => "To join: West (X) on a spare gamepad, or F2 to share the keys",
            _ => "To join: West (X) on a spare gamepad, or F2",
        };
        ui.vertical_centered(|ui| ui.label(RichText::new(hint).small().weak()));
    }
}

/// Returns the place of a player whose cross was clicked.
fn show_cards(ui: &mut Ui, players: &[Player]) -> Option<usize> {
    ui.add_space(4.0);
    let width = ui.available_width();
    let columns = if width >= 2.0 * LEAST_CARD_WIDTH + CARD_GAP { 2 } else { 1 };
    let rows = players.len().div_ceil(columns);
    let stride = vec2((width + CARD_GAP) / columns as f32, CARD_HEIGHT + CARD_GAP);
    let (_, grid) = ui.allocate_space(vec2(width, stride.y * rows as f32 - CARD_GAP));

    let mut leaver = None;
    for (index, player) in players.iter().enumerate() {
        let corner = grid.min + stride * vec2((index % columns) as f32, (index / columns) as f32);
        let card = Rect::from_min_size(corner, stride - vec2(CARD_GAP, CARD_GAP));
        paint_card(ui, card, player);
        if player.can_leave && show_cross(ui, card, index) {
            leaver = Some(index);
        }
    }
    leaver
}

fn paint_card(ui: &Ui, card: Rect, player: &Player) {
    let visuals = ui.visuals();
    ui.painter().rect_filled(card, 8.0, visuals.extreme_bg_color);
    let color = if player.waits_for_gamepad { visuals.error_fg_color } else { accent(ui) };
    paint_device(ui, card.left_center() + vec2(26.0, 0.0), player.device, color);

    let text_area = card.shrink2(vec2(0.0, 3.0)).with_min_x(card.left() + 52.0);
    let (upper, lower) =
        text_area.with_max_x(card.right() - 26.0).split_top_bottom_at_fraction(0.55);
    paint_line(ui, upper, Align2::LEFT_CENTER, &player.name, bold(15.0), visuals.text_color());
    let font = FontId::proportional(13.0);
    paint_line(
        ui,
        lower,
        Align2::LEFT_CENTER,
        &device_text(player),
        font,
        visuals.weak_text_color(),
    );
}

pub fn device_text(player: &Player) -> String {
    if player.waits_for_gamepad { "No gamepad yet".into() } else { player.device.to_string() }
}

/// Returns whether it was clicked. It takes no focus, since a gamepad leaves by its own button.
fn show_cross(ui: &Ui, card: Rect, player: usize) -> bool {
    let area = card.with_min_x(card.right() - 30.0);
    let response = ui.interact(area, Id::unique(("leave", player)), Sense::CLICK);
    let color = if response.hovered() { accent(ui) } else { ui.visuals().weak_text_color() };
    for arm in [vec2(4.5, 4.5), vec2(4.5, -4.5)] {
        let ends = [area.center() - arm, area.center() + arm];
        ui.painter().line_segment(ends, Stroke::new(2.0, color));
    }
    response.on_hover_text("Leave").clicked()
}

fn paint_device(ui: &Ui, centre: Pos2, device: Device, color: Color32) {
    if device == Device::Gamepad {
        paint_gamepad(ui, centre, 1.0, color);
    } else {
        paint_keyboard(ui, centre, device, color);
    }
}

/// The keys that are the player's are lit.
fn paint_keyboard(ui: &Ui, centre: Pos2, device: Device, color: Color32) {
    let painter = ui.painter();
    let body = Rect::from_center_size(centre, vec2(36.0, 22.0));
    painter.rect_stroke(body, 4.0, Stroke::new(1.5, color), egui::StrokeKind::Inside);
    for column in 0..6 {
        let others_half = if column < 3 { Device::RightKeys } else { Device::LeftKeys };
        let key_color = if device == others_half { color.gamma_multiply(0.2) } else { color };
        for row in 0..3 {
            let at = centre + 5.0 * vec2(column as f32 - 2.5, row as f32 - 1.0);
            painter.rect_filled(Rect::from_center_size(at, vec2(3.4, 3.4)), 1.0, key_color);
        }
    }
}

fn paint_gamepad(ui: &Ui, centre: Pos2, scale: f32, color: Color32) {
    let painter = ui.painter();
    let at = |x: f32, y: f32| centre + scale * vec2(x, y);
    let bar = |middle, width: f32, height: f32| {
        Rect::from_center_size(middle, scale * vec2(width, height))
    };
    let dark = ui.visuals().extreme_bg_color;

    painter.rect_filled(bar(at(0.0, -2.0), 33.0, 17.0), 8.0 * scale, color);
    for side in [-1.0, 1.0] {
        painter.circle_filled(at(11.5 * side, 5.0), 6.0 * scale, color);
    }
    painter.rect_filled(bar(at(-9.0, -2.0), 8.5, 2.8), 0.5, dark);
    painter.rect_filled(bar(at(-9.0, -2.0), 2.8, 8.5), 0.5, dark);
    for button in [at(9.0, -5.2), at(9.0, 1.2), at(5.8, -2.0), at(12.2, -2.0)] {
        painter.circle_filled(button, 1.6 * scale, dark);
    }
}

/// Says over the match whose gamepad is missing.
pub fn show_notices(ui: &Ui, session: &Session) {
    let Some(missing) = session.missing_gamepad() else { return };
    let players = session.players();
    let name = &players[missing.player].name;
    let title = if missing.was_unplugged {
        format!("{name}'s gamepad is unplugged")
    } else {
        format!("{name} needs a gamepad")
    };
    let advice = if players.len() == 1 {
        "Plug it in, or press any key to play on."
    } else {
        "Plug one in or press a button on a spare one,\nor choose the keyboard under Settings, Controls."
    };

    let area = Area::new(Id::unique("missing gamepad")).anchor(Align2::CENTER_CENTER, [0.0, -60.0]);
    area.interactable(false).show(ui.ctx(), |ui| {
        Frame::window(ui.style()).inner_margin(18).show(ui, |ui| {
            ui.horizontal_top(|ui| {
                let (_, icon) = ui.allocate_space(vec2(84.0, 64.0));
                paint_gamepad(ui, icon.center(), 2.0, accent(ui));
                ui.vertical(|ui| {
                    let title = RichText::new(title).font(bold(22.0)).color(accent(ui));
                    ui.add(Label::new(title).extend());
                    ui.add(Label::new(advice).extend());
                });
            });
        });
    });
}
