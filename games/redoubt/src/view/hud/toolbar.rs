use super::{amounts, bold, icon, plate};
use crate::data::Data;
use crate::rules::{Goods, Treasury};
use crate::view::tools::{Hand, Tool};
use tickwright::egui::{
    self, Align2, Color32, FontId, Rect, RichText, Sense, StrokeKind, Ui, vec2,
};
use tickwright::{Seat, View};

/// A material's cost is shown for a beam of this length.
const USUAL_LENGTH: f32 = 100.0;
/// The widest that the whole bar gets, in points.
const WIDTH: f32 = 1040.0;

struct Card<'a> {
    icon: &'a str,
    name: &'a str,
    description: &'a str,
    cost: Goods,
    /// How to use it.
    hint: &'a str,
}

fn card(data: &Data, tool: Tool) -> Card<'_> {
    let free = Goods::default();
    match tool {
        Tool::Material(id) => {
            let it = data.material(id);
            let cost = Goods::new(it.metal_build_cost, it.energy_build_cost) * USUAL_LENGTH;
            let hint = "Drag from a joint to lay a beam, or from a beam to grow a box. Drag from a weapon to aim, and let go to fire.";
            Card {
                icon: &it.icon,
                name: named(&it.display_name, &it.save_name),
                description: &it.description,
                cost,
                hint,
            }
        }
        Tool::Device(id) => {
            let it = data.device(id);
            let hint = if it.build_on_ground_only {
                "Click to place it on the ground."
            } else {
                "Click a floor to place it."
            };
            Card {
                icon: &it.icon,
                name: named(&it.display_name, &it.save_name),
                description: &it.description,
                cost: Goods::new(it.metal_cost, it.energy_cost),
                hint,
            }
        }
        Tool::Repair => Card {
            icon: "icon_repair",
            name: "Repair",
            description: "Mends everything in a circle, paying as it goes.",
            cost: free,
            hint: "Click to repair an area.",
        },
        Tool::Scrap => Card {
            icon: "icon_scrap",
            name: "Scrap",
            description: "Gives back part of the cost; all of it if unfinished.",
            cost: free,
            hint: "Click a beam or a device to scrap it.",
        },
    }
}

fn named<'a>(display_name: &'a str, save_name: &'a str) -> &'a str {
    if display_name.is_empty() { save_name } else { display_name }
}

pub fn show(view: &View, ui: &Ui, seat: Seat, hand: &mut Hand) {
    let (data, tools) = (view.data::<Data>(), Tool::all(view.data()));
    let width = (WIDTH / tools.len() as f32 - 5.0).clamp(24.0, 72.0);
    plate(ui, "toolbar", Align2::CENTER_BOTTOM, |ui| {
        ui.spacing_mut().item_spacing.x = 5.0;
        for (tool, action) in &tools {
            let card = card(data, *tool);
            let affordable = Treasury::covers(view, seat, card.cost).is_ok();
            if button(ui, &card, view.label(action), width, *tool == hand.tool(data), affordable) {
                hand.pick(*tool);
            }
        }
    });
    let at = ui.ctx().content_rect().center_bottom() - vec2(0.0, 110.0);
    let hint = ui.painter().layout_no_wrap(
        card(data, hand.tool(data)).hint.into(),
        FontId::proportional(15.0),
        Color32::WHITE,
    );
    let rect = Align2::CENTER_BOTTOM.anchor_size(at, hint.size());
    ui.painter().rect_filled(rect.expand2(vec2(10.0, 3.0)), 10.0, Color32::from_black_alpha(120));
    ui.painter().galley(rect.min, hint, Color32::WHITE);
}

fn button(ui: &mut Ui, card: &Card, key: &str, width: f32, chosen: bool, affordable: bool) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(width, 72.0), Sense::CLICK);
    let look = if chosen { &ui.visuals().widgets.active } else { ui.style().interact(&response) };
    ui.painter().rect(rect, look.corner_radius, look.bg_fill, look.bg_stroke, StrokeKind::Inside);
    let picture = Rect::from_center_size(
        rect.center() - vec2(0.0, 8.0),
        egui::Vec2::splat((width - 6.0).clamp(0.0, 48.0)),
    );
    icon(card.icon)
        .tint(if affordable { Color32::WHITE } else { Color32::from_gray(110) })
        .paint_at(ui, picture);
    let text = if chosen { ui.visuals().hyperlink_color } else { ui.visuals().text_color() };
    ui.painter_at(rect).text(
        rect.center_bottom() - vec2(0.0, 4.0),
        Align2::CENTER_BOTTOM,
        card.name,
        FontId::proportional(11.5),
        text,
    );
    ui.painter().text(
        rect.min + vec2(6.0, 3.0),
        Align2::LEFT_TOP,
        key,
        bold(13.0),
        ui.visuals().hyperlink_color,
    );
    let tip = |ui: &mut Ui| {
        ui.set_max_width(260.0);
        ui.label(RichText::new(card.name).font(bold(19.0)).color(ui.visuals().hyperlink_color));
        ui.label(RichText::new(card.description).size(15.0));
        if card.cost != Goods::default() {
            ui.horizontal(|ui| amounts(ui, card.cost));
        }
    };
    response.on_hover_ui(tip).clicked()
}
