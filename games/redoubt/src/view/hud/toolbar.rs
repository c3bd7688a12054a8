//! The bar along the bottom, with a tab for each page and a button for each tool.

use super::tool_info::{ToolInfo, requirement};
use super::widgets::{ScreenShape, accent_color, bold, cost_row, heading, icon, panel};
use crate::data::Data;
use crate::rules::{Resources, Treasury};
use crate::view::tool_state::ToolState;
use crate::view::tools::{Page, Slot, Tool};
use tickwright::egui::text::LayoutJob;
use tickwright::egui::{
    Align, Align2, Color32, FontId, Painter, Rect, RichText, Sense, StrokeKind, Ui, Vec2, vec2,
};
use tickwright::{Seat, View, math};

/// How long a tool says how to use it, and for how much of that the hint is fading.
const HINT_SECONDS: f32 = 20.0;
const HINT_FADE_SECONDS: f32 = 1.5;
/// For how much of a match a player who has no mouse is told how to point.
const CURSOR_HINT_SECONDS: f32 = 45.0;

// Sizes are in points.
const HEIGHT: f32 = 72.0;
const TAB_WIDTH: f32 = 128.0;
/// That of the tabs when they are above the buttons: for a finger, and for a pointer.
const TAB_ROW_HEIGHT: f32 = 56.0;
const LOW_TAB_ROW_HEIGHT: f32 = 28.0;
/// What a phone's width loses to the space around the tabs and the buttons.
const PHONE_MARGINS: f32 = 50.0;
/// It sets off the tools that are on every page.
const GROUP_GAP: f32 = 10.0;
const MAX_ROW_WIDTH: f32 = 1040.0;
const MIN_BUTTON_WIDTH: f32 = 24.0;
const MAX_BUTTON_WIDTH: f32 = 76.0;
const BUTTON_SPACING: f32 = 5.0;
/// A name with more bytes than this is set in a smaller font.
const LONG_NAME: usize = 12;

pub fn show(view: &View, ui: &Ui, seat: Seat, tools: &mut ToolState) {
    let data = view.data();
    let shape = ScreenShape::of(ui);
    let screen_width = ui.ctx().content_rect().width();
    let page_count = Page::all(data).len();

    panel(ui, "toolbar", Align2::CENTER_BOTTOM, |ui| {
        ui.spacing_mut().item_spacing = vec2(BUTTON_SPACING, 2.0);
        match shape {
            ScreenShape::Window => {
                show_tabs(view, ui, &mut tools.page, vec2(TAB_WIDTH, HEIGHT), 1);
                show_tools(view, ui, seat, tools, MAX_ROW_WIDTH);
            }
            // A finger needs taller tabs, so they take more columns.
            ScreenShape::Low => {
                let columns = page_count.div_ceil(2);
                let size = vec2(TAB_WIDTH * columns as f32, HEIGHT);
                show_tabs(view, ui, &mut tools.page, size, columns);
                show_tools(view, ui, seat, tools, screen_width - size.x - PHONE_MARGINS);
            }
            ScreenShape::Narrow | ScreenShape::Half => {
                let size = vec2(screen_width - PHONE_MARGINS, tab_row_height(shape));
                ui.vertical(|ui| {
                    ui.spacing_mut().item_spacing.y = BUTTON_SPACING;
                    show_tabs(view, ui, &mut tools.page, size, page_count);
                    ui.horizontal(|ui| show_tools(view, ui, seat, tools, size.x - GROUP_GAP));
                });
            }
        }
    });

    // A screenshot has no frames before it in which the selection could age.
    let selected_for = tools.seconds_since_selection;
    let age = if selected_for == 0.0 { view.seconds() } else { selected_for };
    let hint = ToolInfo::of(data, tools.selected(data)).hint;
    let lacks_mouse = view.local_seats.len() > 1 && !view.label("use").starts_with("Mouse");
    if lacks_mouse && view.seconds() < CURSOR_HINT_SECONDS {
        show_hint(view, ui, &format!("{}\n{hint}", cursor_hint(view)), 0.0);
    } else if age < HINT_SECONDS {
        show_hint(view, ui, hint, age);
    }
}

fn cursor_hint(view: &View) -> String {
    if !view.label("use").starts_with("Pad") {
        return format!("I J K L: point  ·  [ {} ]: click and drag", view.label("use"));
    }
    let button = |action| view.label(action).trim_start_matches("Pad ");
    format!(
        "Right stick: point  ·  {}: click and drag  ·  {}: next tool  ·  {}: fire all",
        button("use"),
        button("next_tool"),
        button("fire_all"),
    )
}

/// 0 where the tabs are beside the buttons.
fn tab_row_height(shape: ScreenShape) -> f32 {
    match shape {
        ScreenShape::Narrow => TAB_ROW_HEIGHT,
        ScreenShape::Half => LOW_TAB_ROW_HEIGHT,
        ScreenShape::Window | ScreenShape::Low => 0.0,
    }
}

/// The buttons shrink so that together they are no wider than `row_width`.
fn show_tools(view: &View, ui: &mut Ui, seat: Seat, tools: &mut ToolState, row_width: f32) {
    let data = view.data();
    let slots = tools.page.slots(view);
    let fitting_width = row_width / slots.len() as f32 - BUTTON_SPACING;
    let width = fitting_width.clamp(MIN_BUTTON_WIDTH, MAX_BUTTON_WIDTH);

    for &Slot { tool, ref action } in &slots {
        if tool == Tool::Upgrade {
            ui.add_space(GROUP_GAP);
        }
        let info = ToolInfo::of(data, tool);
        let button = ToolButton {
            is_selected: tool == tools.selected(data),
            is_affordable: Treasury::check_funds(view, seat, info.cost).is_ok(),
            requirement: requirement(view, seat, tool),
            key: view.label(action),
            info,
        };
        if button.show(ui, width) {
            tools.select(data, tool);
        }
    }
}

fn show_hint(view: &View, ui: &Ui, hint: &str, age: f32) {
    let mut painter = ui.painter().clone();
    painter.multiply_opacity(((HINT_SECONDS - age) / HINT_FADE_SECONDS).clamp(0.0, 1.0));

    if view.local_seats.len() > 1 {
        return paint_hint_of_split_screen(view, &painter, ui.ctx().content_rect(), hint);
    }

    // On a phone it leaves the right side to the thumb's buttons.
    let screen = ui.ctx().content_rect();
    let shape = ScreenShape::of(ui);
    let width = match shape {
        ScreenShape::Window => f32::INFINITY,
        ScreenShape::Low => 0.7 * screen.width(),
        ScreenShape::Narrow | ScreenShape::Half => 0.47 * screen.width(),
    };
    let mut above_toolbar = screen.shrink2(vec2(20.0, 110.0));
    if tab_row_height(shape) > 0.0 {
        above_toolbar.max.y -= tab_row_height(shape) + BUTTON_SPACING;
    }
    let align =
        if shape == ScreenShape::Window { Align2::CENTER_BOTTOM } else { Align2::LEFT_BOTTOM };

    paint_hint(&painter, hint, above_toolbar, align, width);
}

/// It is under the top bar, since chat and the fort take what room there is above the toolbar.
fn paint_hint_of_split_screen(view: &View, painter: &Painter, screen: Rect, hint: &str) {
    let data = view.data::<Data>();
    let is_truce = view.seat.is_some_and(|seat| data.rules.truce(data.team(seat)) > view.seconds());
    let top = if is_truce || data.rules.sandbox { 146.0 } else { 82.0 };
    let area = screen.shrink2(vec2(20.0, top));
    paint_hint(painter, hint, area, Align2::CENTER_TOP, area.width());
}

fn paint_hint(painter: &Painter, hint: &str, area: Rect, align: Align2, width: f32) {
    let text = painter.layout(hint.into(), FontId::proportional(15.0), Color32::WHITE, width);
    let rect = align.align_size_within_rect(text.size(), area);
    painter.rect_filled(rect.expand2(vec2(10.0, 3.0)), 10.0, Color32::from_black_alpha(120));
    painter.galley(rect.min, text, Color32::WHITE);
}

fn show_tabs(view: &View, ui: &mut Ui, open_page: &mut Page, size: Vec2, columns: usize) {
    let (grid, _) = ui.allocate_exact_size(size, Sense::hover());
    let pages = Page::all(view.data());
    let rows = pages.len().div_ceil(columns);
    let cell = size / vec2(columns as f32, rows as f32);

    for (index, &page) in pages.iter().enumerate() {
        let corner = grid.min + cell * vec2((index % columns) as f32, (index / columns) as f32);
        let rect = Rect::from_min_size(corner, cell - vec2(4.0, 0.0));
        let response = ui.interact(rect, ui.scope_id().with(page.action()), Sense::CLICK);
        if response.clicked() {
            *open_page = page;
        }

        let is_open = *open_page == page;
        let painter = ui.painter();
        if is_open {
            painter.rect_filled(rect, 5.0, ui.visuals().widgets.active.bg_fill);
        } else if response.hovered() {
            painter.rect_filled(rect, 5.0, ui.visuals().widgets.hovered.bg_fill);
        }

        let key = view.label(page.action());
        let key_at = rect.left_center() + vec2(6.0, 0.0);
        let key_rect = painter.text(key_at, Align2::LEFT_CENTER, key, bold(12.0), accent_color(ui));

        let name_at = rect.left_center() + vec2(math::max(30.0, key_rect.width() + 10.0), 0.0);
        let color = if is_open { accent_color(ui) } else { ui.visuals().text_color() };
        painter.text(name_at, Align2::LEFT_CENTER, format!("{page:?}"), bold(14.5), color);
    }
}

fn wraps_names(ui: &Ui) -> bool {
    matches!(ScreenShape::of(ui), ScreenShape::Narrow | ScreenShape::Half)
}

struct ToolButton<'a> {
    info: ToolInfo<'a>,
    /// The name of the key that selects it.
    key: &'a str,
    is_selected: bool,
    is_affordable: bool,
    /// What it needs, while it is locked.
    requirement: Option<&'a str>,
}

impl ToolButton<'_> {
    /// Returns whether it was clicked.
    fn show(&self, ui: &mut Ui, width: f32) -> bool {
        let (rect, response) = ui.allocate_exact_size(vec2(width, HEIGHT), Sense::CLICK);
        let style = if self.is_selected {
            &ui.visuals().widgets.active
        } else {
            ui.style().interact(&response)
        };
        ui.painter().rect(
            rect,
            style.corner_radius,
            style.bg_fill,
            style.bg_stroke,
            StrokeKind::Inside,
        );

        self.paint_icon(ui, rect);
        self.paint_labels(ui, rect);
        if self.requirement.is_some() {
            let corner = rect.right_top() + vec2(-25.0, 3.0);
            icon("icon_lock").paint_at(ui, Rect::from_min_size(corner, vec2(22.0, 22.0)));
        }
        response.on_hover_ui(|ui| self.show_details(ui)).clicked()
    }

    /// It is greyed out while the tool cannot be used.
    fn paint_icon(&self, ui: &Ui, rect: Rect) {
        let is_usable = self.is_affordable && self.requirement.is_none();
        let tint = if is_usable { Color32::WHITE } else { Color32::from_gray(110) };
        // It leaves room for a name of two lines.
        let is_wrapped = wraps_names(ui) && self.info.name.contains(' ');
        let side = (rect.width() - 6.0).clamp(0.0, if is_wrapped { 40.0 } else { 48.0 });
        let lift = if is_wrapped { 12.0 } else { 8.0 };
        let icon_rect = Rect::from_center_size(rect.center() - vec2(0.0, lift), vec2(side, side));
        icon(self.info.icon).tint(tint).paint_at(ui, icon_rect);
    }

    fn paint_labels(&self, ui: &Ui, rect: Rect) {
        let name = self.info.name;
        let font = FontId::proportional(if name.len() > LONG_NAME { 9.8 } else { 11.5 });
        let color = if self.is_selected { accent_color(ui) } else { ui.visuals().text_color() };
        let name_at = rect.center_bottom() - vec2(0.0, 4.0);
        let width = if wraps_names(ui) { rect.width() } else { f32::INFINITY };
        let mut job = LayoutJob::simple(name.into(), font, color, width);
        job.halign = Align::Center;
        let text = ui.painter().layout_job(job);
        ui.painter_at(rect).galley(name_at - vec2(0.0, text.size().y), text, color);

        let key_at = rect.min + vec2(6.0, 3.0);
        let key = ui.painter().layout_no_wrap(self.key.into(), bold(13.0), accent_color(ui));
        // A long name reaches over the icon.
        if self.key.chars().count() > 1 {
            let backing = Rect::from_min_size(key_at, key.size()).expand2(vec2(2.0, 0.0));
            ui.painter_at(rect).rect_filled(backing, 3.0, ui.visuals().extreme_bg_color);
        }
        ui.painter_at(rect).galley(key_at, key, accent_color(ui));
    }

    fn show_details(&self, ui: &mut Ui) {
        ui.set_max_width(260.0);
        ui.label(heading(ui, self.info.name, 19.0));
        ui.label(RichText::new(self.info.description).size(15.0));
        if let Some(requirement) = self.requirement {
            ui.colored_label(ui.visuals().error_fg_color, format!("Needs: {requirement}"));
        }
        if self.info.cost != Resources::ZERO {
            ui.horizontal(|ui| cost_row(ui, self.info.cost));
        }
    }
}
