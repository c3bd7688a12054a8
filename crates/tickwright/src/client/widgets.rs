//! The parts that every menu is made of. Each works by mouse, keyboard and gamepad.

use super::style::bold;
use egui::{
    Align2, Color32, FontId, Id, Key, Rect, Response, RichText, Sense, StrokeKind, Ui, vec2,
};
use tickwright_sim::{Mode, Name, Program, Skill};

const ROW_HEIGHT: f32 = 38.0;
/// Where a row's value begins, as a share of its width.
const VALUE_FROM: f32 = 0.42;

pub fn accent(ui: &Ui) -> Color32 {
    ui.visuals().hyperlink_color
}

/// `replay_pause` as "Replay pause".
pub fn title_case(name: &str) -> String {
    let mut letters = name.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Darkens the picture, and shows `contents` in a box in the middle of it.
pub fn panel<R>(ui: &mut Ui, title: &str, width: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.painter().rect_filled(ui.ctx().content_rect(), 0.0, Color32::from_black_alpha(90));
    let area = egui::Area::new(Id::unique(("panel", title)))
        .anchor(Align2::CENTER_CENTER, [0.0, 0.0])
        .fade_in(false);
    let inside = |ui: &mut Ui| {
        ui.set_width(width);
        ui.vertical_centered(|ui| ui.label(RichText::new(title).heading().color(accent(ui))));
        ui.add_space(6.0);
        contents(ui)
    };
    area.show(ui.ctx(), |ui| {
        egui::Frame::window(ui.style()).inner_margin(22).show(ui, inside).inner
    })
    .inner
}

/// A message under a menu, in red if it is a failure.
pub fn message(ui: &mut Ui, message: &Option<(String, bool)>) {
    if let Some((text, failure)) = message {
        ui.label(RichText::new(text).color(if *failure {
            ui.visuals().error_fg_color
        } else {
            accent(ui)
        }));
    }
}

/// The frame of a full-width widget.
fn row(ui: &mut Ui, label: &str) -> Response {
    let response = ui.allocate_response(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    let look = ui.style().interact(&response);
    ui.painter().rect(
        response.rect,
        look.corner_radius,
        look.bg_fill,
        look.bg_stroke,
        StrokeKind::Inside,
    );
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
    let noticed = response.hovered() || response.has_focus();
    let was_noticed = ui.data_mut(|data| {
        std::mem::replace(data.get_temp_mut_or(response.id.with(label), noticed), noticed)
    });
    if response.clicked() {
        response.request_focus();
        sound(ui, "click");
    } else if noticed && !was_noticed {
        sound(ui, "hover");
    }
    response
}

fn sound(ui: &Ui, name: &str) {
    ui.data_mut(|data| {
        data.get_temp_mut_or_default::<Vec<Name>>(Id::unique("sounds")).push(name.into())
    });
}

/// The sounds that widgets have made since the last call.
pub fn take_sounds(context: &egui::Context) -> Vec<Name> {
    context.data_mut(|data| std::mem::take(data.get_temp_mut_or_default(Id::unique("sounds"))))
}

fn paint_label(ui: &Ui, rect: Rect, label: &str) {
    ui.painter().text(
        rect.left_center() + vec2(14.0, 0.0),
        Align2::LEFT_CENTER,
        label,
        FontId::proportional(17.0),
        ui.visuals().text_color(),
    );
}

pub fn button(ui: &mut Ui, label: &str) -> Response {
    let response = row(ui, label);
    let color = if response.has_focus() { accent(ui) } else { ui.visuals().text_color() };
    ui.painter().text(response.rect.center(), Align2::CENTER_CENTER, label, bold(19.0), color);
    response
}

/// The button that has the focus until the player moves it.
pub fn default_button(ui: &mut Ui, label: &str) -> bool {
    focus_by_default(button(ui, label)).clicked()
}

pub fn focus_by_default(response: Response) -> Response {
    if response.ctx.memory(|memory| memory.focused().is_none()) && response.enabled() {
        response.request_focus();
    }
    response
}

/// A list that scrolls once it is taller than `height`.
pub fn scrolling(height: f32) -> egui::ScrollArea {
    egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height)
}

pub fn escaped(ui: &Ui) -> bool {
    ui.input(|input| input.key_pressed(Key::Escape))
}

/// A button that Escape also presses.
pub fn back_button(ui: &mut Ui, label: &str) -> bool {
    button(ui, label).clicked() || escaped(ui)
}

/// A button with a name on the left and a value on the right.
pub fn entry(ui: &mut Ui, label: &str, value: &str) -> Response {
    let response = row(ui, label);
    paint_label(ui, response.rect, label);
    ui.painter().text(
        response.rect.right_center() - vec2(14.0, 0.0),
        Align2::RIGHT_CENTER,
        value,
        bold(15.0),
        accent(ui),
    );
    response
}

/// A value between two arrows. Returns -1 or 1 when the player asks for the one before or after.
pub fn stepper(ui: &mut Ui, label: &str, value: &str) -> isize {
    let response = row(ui, label);
    paint_label(ui, response.rect, label);
    let area = response.rect.split_left_right_at_fraction(VALUE_FROM).1.shrink2(vec2(16.0, 0.0));
    ui.painter().text(area.center(), Align2::CENTER_CENTER, value, bold(17.0), accent(ui));
    for (tip, back) in [(area.left_center(), 9.0), (area.right_center(), -9.0)] {
        let corners = vec![tip, tip + vec2(back, -0.8 * back), tip + vec2(back, 0.8 * back)];
        ui.painter().add(egui::Shape::convex_polygon(
            corners,
            ui.visuals().weak_text_color(),
            egui::Stroke::NONE,
        ));
    }
    let mut step = 0;
    if response.has_focus() {
        let filter = egui::EventFilter { horizontal_arrows: true, ..Default::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));
        step = ui.input(|input| {
            input.num_presses(Key::ArrowRight) as isize - input.num_presses(Key::ArrowLeft) as isize
        });
    }
    if response.clicked() {
        let on_left_arrow = response
            .interact_pointer_pos()
            .is_some_and(|at| (area.left() - 24.0..area.center().x - 30.0).contains(&at.x));
        step = if on_left_arrow { -1 } else { 1 };
    }
    step
}

/// Steps through `options`, and round again.
pub fn choice<T: PartialEq + Clone>(
    ui: &mut Ui,
    label: &str,
    value: &mut T,
    options: &[T],
    name: impl Fn(&T) -> String,
) {
    let step = stepper(ui, label, &name(value));
    if step != 0 {
        let at =
            options.iter().position(|option| option == value).map_or(0, |at| at as isize + step);
        *value = options[at.rem_euclid(options.len() as isize) as usize].clone();
    }
}

pub fn skill(ui: &mut Ui, value: &mut Skill) {
    choice(ui, "Bots play", value, &[Skill::Easy, Skill::Normal, Skill::Hard], |it| {
        format!("{it:?}")
    });
}

/// Among those that the game can run in.
pub fn net_mode(ui: &mut Ui, value: &mut Mode, program: &dyn Program) {
    let mut modes = vec![Mode::Lockstep, Mode::Rollback, Mode::Snapshot];
    modes.retain(|&mode| tickwright_net::Session::check_mode(program, mode, true).is_ok());
    choice(ui, "Netcode", value, &modes, |it| format!("{it:?}"));
}

/// `None` is the game's first. Nothing shows if it has none.
pub fn variant(ui: &mut Ui, value: &mut Option<String>, program: &dyn Program) {
    if let [usual, rest @ ..] = program.info().variants {
        let all: Vec<_> =
            [None].into_iter().chain(rest.iter().map(|it| Some(it.to_string()))).collect();
        choice(ui, "Rules", value, &all, |it| title_case(it.as_deref().unwrap_or(usual)));
    }
}

pub fn toggle(ui: &mut Ui, label: &str, value: &mut bool) {
    choice(ui, label, value, &[false, true], |on| if *on { "On" } else { "Off" }.into());
}

/// A line to type in.
pub fn field(ui: &mut Ui, label: &str, text: &mut String, hint: &str) -> Response {
    line(ui, label, egui::TextEdit::singleline(text).hint_text(hint))
}

/// The same for a password, which may be left out.
pub fn secret_field(ui: &mut Ui, label: &str, text: &mut String) -> Response {
    line(ui, label, egui::TextEdit::singleline(text).hint_text("None").password(true))
}

fn line(ui: &mut Ui, label: &str, edit: egui::TextEdit) -> Response {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::hover());
    paint_label(ui, rect, label);
    let edit = edit.char_limit(200).margin(vec2(10.0, 8.0)).id_salt(label);
    let response = ui.put(
        rect.split_left_right_at_fraction(if label.is_empty() { 0.0 } else { VALUE_FROM }).1,
        edit,
    );
    // One line has no use for up and down, and a gamepad has no other way out.
    for (key, direction) in
        [(Key::ArrowUp, egui::FocusDirection::Up), (Key::ArrowDown, egui::FocusDirection::Down)]
    {
        if response.has_focus()
            && !response.gained_focus()
            && ui.input(|input| input.key_pressed(key))
        {
            ui.memory_mut(|memory| memory.move_focus(direction));
        }
    }
    response
}

/// Whether Enter was just pressed in a [`field`].
pub fn submitted(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(Key::Enter))
}

/// A gamepad's pointer.
pub fn cursor(ui: &Ui, at: egui::Pos2) {
    let painter =
        ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Tooltip, Id::unique("cursor")));
    painter.circle_stroke(at, 9.0, (5.0, Color32::from_black_alpha(160)));
    painter.circle_stroke(at, 10.0, (2.5, accent(ui)));
    painter.circle_filled(at, 1.8, Color32::WHITE);
}

/// The lines that scripts keep at the top of the screen.
pub fn banners(ui: &Ui, world: &tickwright_sim::World, status: &tickwright_net::Status) {
    let text = if world.is_partial() {
        status.banners.join("\n")
    } else {
        tickwright_mods::Scripts::banners(world).join("\n")
    };
    if !text.is_empty() {
        let line =
            |ui: &mut Ui| ui.add(egui::Label::new(RichText::new(text).font(bold(17.0))).extend());
        let area = egui::Area::new(Id::unique("banners"))
            .anchor(Align2::CENTER_TOP, [0.0, 78.0])
            .interactable(false);
        area.show(ui.ctx(), |ui| {
            egui::Frame::window(ui.style()).inner_margin(vec2(14.0, 5.0)).show(ui, line)
        });
    }
}
