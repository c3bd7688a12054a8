//! How the match stands.

use super::{bold, color, gauge, icon, plate};
use crate::data::Data;
use crate::rules::{Treasury, vital_health, wind};
use crate::view::team_color;
use tickwright::egui::{Align2, Color32, FontId, Rect, Sense, Ui, vec2};
use tickwright::{Seat, View};

pub fn show_stores(view: &View, ui: &Ui, seat: Seat) {
    let Treasury { stock, capacity, income } = Treasury::of(view, seat);
    let rules = &view.data::<Data>().rules;
    let stores = [
        (
            "icon_metal",
            "Metal comes from mines",
            stock.metal,
            capacity.metal,
            income.metal,
            rules.unlimited_metal,
            Color32::from_rgb(178, 200, 224),
        ),
        (
            "icon_energy",
            "Energy comes from turbines",
            stock.energy,
            capacity.energy,
            income.energy,
            rules.unlimited_energy,
            Color32::from_rgb(255, 214, 74),
        ),
    ];
    plate(ui, "stores", Align2::LEFT_TOP, |ui| {
        for (name, source, stock, capacity, income, unlimited, fill) in stores {
            let (rect, response) = ui.allocate_exact_size(vec2(158.0, 40.0), Sense::hover());
            icon(name)
                .paint_at(ui, Rect::from_min_size(rect.min + vec2(0.0, 2.0), vec2(36.0, 36.0)));
            let amount = if unlimited { "Plenty".into() } else { format!("{:.0}", stock.floor()) };
            ui.painter().text(
                rect.min + vec2(42.0, 14.0),
                Align2::LEFT_CENTER,
                amount,
                bold(23.0),
                ui.visuals().text_color(),
            );
            let trend = if income < 0.0 {
                ui.visuals().error_fg_color
            } else {
                Color32::from_rgb(140, 224, 140)
            };
            if !unlimited {
                ui.painter().text(
                    rect.right_top() + vec2(-4.0, 17.0),
                    Align2::RIGHT_CENTER,
                    format!("{income:+.0}/s"),
                    FontId::proportional(15.0),
                    trend,
                );
            }
            gauge(
                ui,
                Rect::from_min_size(rect.min + vec2(42.0, 30.0), vec2(112.0, 6.0)),
                if capacity > 0.0 { stock / capacity } else { 0.0 },
                fill,
            );
            response.on_hover_text(format!("{source}. You can store {capacity:.0}."));
        }
        let (rect, response) = ui.allocate_exact_size(vec2(66.0, 40.0), Sense::hover());
        let speed = wind(view);
        icon("icon_wind")
            .paint_at(ui, Rect::from_center_size(rect.center() - vec2(0.0, 6.0), vec2(28.0, 28.0)));
        let reach = vec2((speed / 5.0).clamp(-60.0, 60.0), 0.0);
        ui.painter().arrow(
            rect.center_bottom() - vec2(0.0, 6.0) - reach / 2.0,
            reach,
            (2.0, ui.visuals().text_color()),
        );
        response.on_hover_text("Wind turns turbines, carries fire and bends mortar shells.");
    });
}

/// Each team's reactors, on either side of the clock.
pub fn show_reactors(view: &View, ui: &Ui) {
    let data = view.data::<Data>();
    let team = |ui: &mut Ui, team: u16, edge: Align2| {
        let seats: Vec<Seat> = view.seats().filter(|&seat| data.team(seat) == team).collect();
        let (rect, _) = ui.allocate_exact_size(vec2(130.0, 40.0), Sense::hover());
        let name = match seats[..] {
            [seat] => view.occupant(seat).to_string().chars().take(13).collect(),
            _ => format!("Team {team}"),
        };
        ui.painter().text(
            edge.pos_in_rect(&rect),
            edge,
            name,
            bold(17.0),
            ui.visuals().text_color(),
        );
        let width = rect.width() / seats.len() as f32;
        for (place, &seat) in seats.iter().enumerate() {
            let bar = Rect::from_min_size(
                rect.min + vec2(width * place as f32, 25.0),
                vec2(width - 2.0, 11.0),
            );
            gauge(ui, bar, vital_health(view, seat), color(team_color(view, Some(seat))));
        }
    };
    plate(
        ui,
        "reactors",
        if view.seat.is_some() { Align2::RIGHT_TOP } else { Align2::CENTER_TOP },
        |ui| {
            ui.with_layout(
                tickwright::egui::Layout::left_to_right(tickwright::egui::Align::Min),
                |ui| {
                    team(ui, 1, Align2::LEFT_TOP);
                    let (rect, _) = ui.allocate_exact_size(vec2(66.0, 40.0), Sense::hover());
                    let elapsed = view.tick().seconds();
                    let seconds = if data.rules.time_limit > 0.0 {
                        data.rules.time_limit - elapsed
                    } else {
                        elapsed
                    };
                    ui.painter().text(
                        rect.center(),
                        Align2::CENTER_CENTER,
                        clock(seconds),
                        bold(23.0),
                        ui.visuals().hyperlink_color,
                    );
                    team(ui, 2, Align2::RIGHT_TOP);
                },
            );
        },
    );
}

pub fn clock(seconds: f32) -> String {
    format!("{}:{:02}", seconds as u32 / 60, seconds as u32 % 60)
}
