use super::{amounts, bold, icon, plate};
use crate::data::Data;
use crate::rules::{Goods, Treasury, lacking};
use crate::view::toolbox::{Page, Tool};
use crate::view::tools::Hand;
use tickwright::egui::{
    self, Align2, Color32, FontId, Rect, RichText, Sense, StrokeKind, Ui, vec2,
};
use tickwright::{Seat, View};

/// A material's cost is shown for a beam of this length.
const USUAL_LENGTH: f32 = 100.0;
/// How long a tool says how to use it, and for how much of that the hint is fading.
const HINT_SECONDS: f32 = 20.0;
const HINT_FADE: f32 = 1.5;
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
            let cost = Goods::for_beam(it, USUAL_LENGTH);
            let hint = "Drag from a joint for a beam, or from a beam for a box. Click a beam to convert it. Drag from a weapon to fire.";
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
                cost: Goods::for_device(it),
                hint,
            }
        }
        Tool::Land(spade) => {
            let [icon, name, hint] = spade.card();
            Card { icon, name, description: hint, cost: free, hint }
        }
        Tool::Upgrade => Card {
            icon: "icon_upgrade",
            name: "Upgrade",
            description: "Turns a mine, a turbine or a light weapon into a better one. Needs the upgrade centre.",
            cost: free,
            hint: "Click a device to upgrade it.",
        },
        Tool::Automate => Card {
            icon: "icon_auto",
            name: "Auto-fire",
            description: "Has a weapon repeat its last shot whenever it can.",
            cost: free,
            hint: "Click a weapon to turn auto-fire on or off.",
        },
        Tool::Repair => Card {
            icon: "icon_repair",
            name: "Repair",
            description: "Mends everything in a circle and puts out its fires, paying as it goes.",
            cost: free,
            hint: "Click or drag to repair an area.",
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

/// The name of what `seat` has to build before it can use `tool`.
fn lock<'a>(view: &'a View, seat: Seat, tool: Tool) -> Option<&'a str> {
    let data = view.world.data::<Data>();
    let missing = match tool {
        Tool::Material(id) => lacking(view, seat, &data.material(id).prerequisite),
        Tool::Device(id) => lacking(view, seat, &data.device(id).prerequisite),
        _ => None,
    }?;
    Some(
        data.find_device(missing)
            .map_or(missing, |id| named(&data.device(id).display_name, missing)),
    )
}

pub fn show(view: &View, ui: &Ui, seat: Seat, hand: &mut Hand) {
    let data = view.data::<Data>();
    let tools = hand.page.tools(view);
    let width = (WIDTH / tools.len() as f32 - 5.0).clamp(24.0, 76.0);
    plate(ui, "toolbar", Align2::CENTER_BOTTOM, |ui| {
        ui.spacing_mut().item_spacing = vec2(5.0, 2.0);
        tabs(view, ui, &mut hand.page);
        for (tool, action) in &tools {
            if *tool == Tool::Upgrade {
                ui.add_space(10.0);
            }
            let card = card(data, *tool);
            let lock = lock(view, seat, *tool);
            let usable = Treasury::covers(view, seat, card.cost).is_ok() && lock.is_none();
            if button(
                ui,
                &card,
                view.label(action),
                width,
                [*tool == hand.tool(data), usable],
                lock,
            ) {
                hand.pick(data, *tool);
            }
        }
    });
    // A screenshot has no frames before it in which the tool could age.
    let age = if hand.age == 0.0 { view.seconds() } else { hand.age };
    if age >= HINT_SECONDS {
        return;
    }
    let mut painter = ui.painter().clone();
    painter.multiply_opacity(((HINT_SECONDS - age) / HINT_FADE).clamp(0.0, 1.0));
    let at = ui.ctx().content_rect().center_bottom() - vec2(0.0, 110.0);
    let hint = painter.layout_no_wrap(
        card(data, hand.tool(data)).hint.into(),
        FontId::proportional(15.0),
        Color32::WHITE,
    );
    let rect = Align2::CENTER_BOTTOM.anchor_size(at, hint.size());
    painter.rect_filled(rect.expand2(vec2(10.0, 3.0)), 10.0, Color32::from_black_alpha(120));
    painter.galley(rect.min, hint, Color32::WHITE);
}

fn tabs(view: &View, ui: &mut Ui, open: &mut Page) {
    let (all, _) = ui.allocate_exact_size(vec2(128.0, 72.0), Sense::hover());
    let pages = Page::all(view.data());
    let height = all.height() / pages.len() as f32;
    for (row, &(page, action)) in pages.iter().enumerate() {
        let rect = Rect::from_min_size(
            all.min + vec2(0.0, height * row as f32),
            vec2(all.width() - 4.0, height),
        );
        let response = ui.interact(rect, ui.scope_id().with(action), Sense::CLICK);
        *open = if response.clicked() { page } else { *open };
        if *open == page || response.hovered() {
            ui.painter().rect_filled(
                rect,
                5.0,
                if *open == page {
                    ui.visuals().widgets.active.bg_fill
                } else {
                    ui.visuals().widgets.hovered.bg_fill
                },
            );
        }
        let text =
            if *open == page { ui.visuals().hyperlink_color } else { ui.visuals().text_color() };
        ui.painter().text(
            rect.left_center() + vec2(6.0, 0.0),
            Align2::LEFT_CENTER,
            view.label(action),
            bold(12.0),
            ui.visuals().hyperlink_color,
        );
        ui.painter().text(
            rect.left_center() + vec2(30.0, 0.0),
            Align2::LEFT_CENTER,
            format!("{page:?}"),
            bold(14.5),
            text,
        );
    }
}

fn button(
    ui: &mut Ui,
    card: &Card,
    key: &str,
    width: f32,
    [chosen, affordable]: [bool; 2],
    lock: Option<&str>,
) -> bool {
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
        FontId::proportional(if card.name.len() > 12 { 9.8 } else { 11.5 }),
        text,
    );
    ui.painter().text(
        rect.min + vec2(6.0, 3.0),
        Align2::LEFT_TOP,
        key,
        bold(13.0),
        ui.visuals().hyperlink_color,
    );
    if lock.is_some() {
        icon("icon_lock").paint_at(
            ui,
            Rect::from_min_size(rect.right_top() + vec2(-25.0, 3.0), vec2(22.0, 22.0)),
        );
    }
    let tip = |ui: &mut Ui| {
        ui.set_max_width(260.0);
        ui.label(RichText::new(card.name).font(bold(19.0)).color(ui.visuals().hyperlink_color));
        ui.label(RichText::new(card.description).size(15.0));
        lock.into_iter().for_each(|name| {
            _ = ui.colored_label(ui.visuals().error_fg_color, format!("Needs: {name}"))
        });
        if card.cost != Goods::default() {
            ui.horizontal(|ui| amounts(ui, card.cost));
        }
    };
    response.on_hover_ui(tip).clicked()
}
