//! How the match stands: resources, wind, reactors and the clock.

use super::widgets::{
    ScreenShape, accent_color, bar, bold, icon, lowered_panel, panel, seat_color,
};
use crate::data::Data;
use crate::rules::{Treasury, vital_health, wind};
use crate::view::player_name;
use tickwright::egui::{Align, Align2, Color32, FontId, Layout, Rect, Sense, Ui, vec2};
use tickwright::{Seat, View};

/// The height of everything in the top bar, in points.
const HEIGHT: f32 = 40.0;
const METAL_COLOR: Color32 = Color32::from_rgb(178, 200, 224);
const ENERGY_COLOR: Color32 = Color32::from_rgb(255, 214, 74);
const GAIN_COLOR: Color32 = Color32::from_rgb(140, 224, 140);

/// The sizes of what is in the top bar.
struct Sizes {
    meter_width: f32,
    icon: f32,
    wind_width: f32,
    team_width: f32,
    max_name_chars: usize,
    /// What the sizes of fonts are multiplied by.
    text_scale: f32,
}

impl Sizes {
    const USUAL: Self = Self {
        meter_width: 158.0,
        icon: 36.0,
        wind_width: 66.0,
        team_width: 130.0,
        max_name_chars: 13,
        text_scale: 1.0,
    };
    /// With these the bar is one row in half a window.
    const COMPACT: Self = Self {
        meter_width: 134.0,
        icon: 30.0,
        wind_width: 46.0,
        team_width: 92.0,
        max_name_chars: 11,
        text_scale: 0.85,
    };

    fn of(ui: &Ui) -> Self {
        if ScreenShape::of(ui) == ScreenShape::Half { Self::COMPACT } else { Self::USUAL }
    }
}

/// The readout for metal, or for energy.
struct Meter {
    icon: &'static str,
    /// Says where it comes from.
    tooltip: &'static str,
    color: Color32,
    stock: f32,
    capacity: f32,
    income: f32,
    is_unlimited: bool,
}

pub fn show_resources(view: &View, ui: &Ui, seat: Seat) {
    let Treasury { stock, capacity, income } = Treasury::of(view, seat);
    let rules = &view.data::<Data>().rules;
    let metal = Meter {
        icon: "icon_metal",
        tooltip: "Metal comes from mines",
        color: METAL_COLOR,
        stock: stock.metal,
        capacity: capacity.metal,
        income: income.metal,
        is_unlimited: rules.unlimited_metal,
    };
    let energy = Meter {
        icon: "icon_energy",
        tooltip: "Energy comes from turbines",
        color: ENERGY_COLOR,
        stock: stock.energy,
        capacity: capacity.energy,
        income: income.energy,
        is_unlimited: rules.unlimited_energy,
    };

    panel(ui, "resources", Align2::LEFT_TOP, |ui| {
        metal.show(ui);
        energy.show(ui);
        show_wind(ui, wind(view));
    });
}

impl Meter {
    fn show(&self, ui: &mut Ui) {
        let sizes = Sizes::of(ui);
        let (rect, response) =
            ui.allocate_exact_size(vec2(sizes.meter_width, HEIGHT), Sense::hover());
        let icon_rect =
            Align2::LEFT_CENTER.align_size_within_rect(vec2(sizes.icon, sizes.icon), rect);
        let indent = sizes.icon + 6.0;
        icon(self.icon).paint_at(ui, icon_rect);

        let stock =
            if self.is_unlimited { "Plenty".into() } else { format!("{:.0}", self.stock.floor()) };
        let stock_at = rect.min + vec2(indent, 14.0);
        ui.painter().text(
            stock_at,
            Align2::LEFT_CENTER,
            stock,
            bold(23.0 * sizes.text_scale),
            ui.visuals().text_color(),
        );

        if !self.is_unlimited {
            let income = format!("{:+.0}/s", self.income);
            let income_at = rect.right_top() + vec2(-4.0, 17.0);
            let color = if self.income < 0.0 { ui.visuals().error_fg_color } else { GAIN_COLOR };
            let font = FontId::proportional(15.0 * sizes.text_scale);
            ui.painter().text(income_at, Align2::RIGHT_CENTER, income, font, color);
        }

        let fullness = if self.capacity > 0.0 { self.stock / self.capacity } else { 0.0 };
        let bar_size = vec2(rect.width() - indent - 4.0, 6.0);
        let bar_rect = Rect::from_min_size(rect.min + vec2(indent, 30.0), bar_size);
        bar(ui, bar_rect, fullness, self.color);
        response.on_hover_text(format!("{}. You can store {:.0}.", self.tooltip, self.capacity));
    }
}

fn show_wind(ui: &mut Ui, speed: f32) {
    let width = Sizes::of(ui).wind_width;
    let (rect, response) = ui.allocate_exact_size(vec2(width, HEIGHT), Sense::hover());
    let icon_rect = Rect::from_center_size(rect.center() - vec2(0.0, 6.0), vec2(28.0, 28.0));
    icon("icon_wind").paint_at(ui, icon_rect);

    let arrow = vec2((speed / 5.0).clamp(6.0 - width, width - 6.0), 0.0);
    let tail = rect.center_bottom() - vec2(0.0, 6.0) - arrow / 2.0;
    ui.painter().arrow(tail, arrow, (2.0, ui.visuals().text_color()));
    response.on_hover_text("Wind turns turbines, carries fire and bends mortar shells.");
}

/// Each team's reactors, on either side of the clock.
pub fn show_reactors(view: &View, ui: &Ui) {
    let anchor = if view.seat.is_some() { Align2::RIGHT_TOP } else { Align2::CENTER_TOP };
    let is_sandbox = view.data::<Data>().rules.sandbox;
    let drop = if view.seat.is_some() { ScreenShape::of(ui).second_row(is_sandbox) } else { 0.0 };
    lowered_panel(ui, "reactors", anchor, drop, |ui| {
        ui.with_layout(Layout::left_to_right(Align::Min), |ui| {
            show_team(view, ui, 1, Align2::LEFT_TOP);
            show_clock(view, ui);
            show_team(view, ui, 2, Align2::RIGHT_TOP);
        });
    });
}

/// A team's name, over a health bar for each of its seats.
fn show_team(view: &View, ui: &mut Ui, team: u16, name_anchor: Align2) {
    let data = view.data::<Data>();
    let seats: Vec<Seat> = view.seats().filter(|&seat| data.team(seat) == team).collect();
    let sizes = Sizes::of(ui);
    let (rect, _) = ui.allocate_exact_size(vec2(sizes.team_width, HEIGHT), Sense::hover());

    let name = match seats[..] {
        [only_seat] => player_name(view, only_seat, sizes.max_name_chars),
        _ => format!("Team {team}"),
    };
    let name_at = name_anchor.pos_in_rect(&rect);
    let font = bold(17.0 * sizes.text_scale);
    ui.painter().text(name_at, name_anchor, name, font, ui.visuals().text_color());

    let width = rect.width() / seats.len() as f32;
    for (index, &seat) in seats.iter().enumerate() {
        let corner = rect.min + vec2(width * index as f32, 25.0);
        let bar_rect = Rect::from_min_size(corner, vec2(width - 2.0, 11.0));
        bar(ui, bar_rect, vital_health(view, seat), seat_color(view, seat));
    }
}

/// It counts down if the match has a time limit, and otherwise up.
fn show_clock(view: &View, ui: &mut Ui) {
    let time_limit = view.data::<Data>().rules.time_limit;
    let elapsed = view.tick().seconds();
    let text = format_clock(if time_limit > 0.0 { time_limit - elapsed } else { elapsed });

    let (rect, _) = ui.allocate_exact_size(vec2(66.0, HEIGHT), Sense::hover());
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, text, bold(23.0), accent_color(ui));
}

/// As minutes and whole seconds, such as `4:05`.
pub fn format_clock(seconds: f32) -> String {
    let seconds = seconds as u32;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}
