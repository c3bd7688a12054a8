//! The console and the debug overlay. Whatever they do to a match, they do by console commands.

mod console;
mod graphs;
mod inspector;
mod shapes;
mod timeline;

use super::widgets::{accent, scrolling};
use super::{shell::Shell, style::bold};
use crate::console::{Asker, Board, Desk};
use egui::{Align2, Area, FontId, Frame, Id, Order, RichText, TextStyle, Ui};
pub use shapes::draw_shapes;
use tickwright_sim::{Actions, Presenter, View, World};

const WIDTH: f32 = 400.0;
const PAGE_HEIGHT: f32 = 350.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Page {
    #[default]
    Entities,
    Resources,
    Systems,
    Network,
    Graphs,
    Data,
}

#[derive(Default)]
pub struct Debugger {
    console: console::Console,
    inspector: inspector::Inspector,
    timeline: timeline::Timeline,
    page: Page,
    mod_name: String,
    /// What came of the last export.
    exported: Option<(String, bool)>,
}

/// Gives a command. It takes the place of one that still waits and differs only in its last word,
/// so that dragging does not queue up every value on the way.
fn give(desk: &Desk, line: String) {
    let start = |line: &str| line.rsplit_once(' ').map(|(start, _)| start.to_string());
    let inbox = &mut desk.board().inbox;
    inbox.pop_back_if(|(asker, old)| {
        *asker == Asker::Overlay && start(old).is_some() && start(old) == start(&line)
    });
    inbox.push_back((Asker::Overlay, line));
}

/// The theme, set tighter.
fn compact(ui: &mut Ui) {
    let style = ui.style_mut();
    style
        .text_styles
        .extend([(TextStyle::Body, FontId::proportional(14.0)), (TextStyle::Button, bold(14.0))]);
    style.spacing.item_spacing = [5.0, 4.0].into();
    style.spacing.button_padding = [7.0, 2.0].into();
    style.spacing.scroll = egui::style::ScrollStyle::solid();
    let widgets = &mut style.visuals.widgets;
    for widget in
        [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active, &mut widgets.open]
    {
        widget.corner_radius = 4.into();
    }
}

fn pane(ui: &Ui, name: &str, place: (Align2, [f32; 2]), contents: impl FnOnce(&mut Ui)) {
    let area = Area::new(Id::unique(name))
        .anchor(place.0, place.1)
        .order(Order::Foreground)
        .fade_in(false);
    area.show(ui.ctx(), |ui| {
        compact(ui);
        Frame::window(ui.style()).inner_margin(10).show(ui, contents)
    });
}

pub fn show(ui: &mut Ui, shell: &mut Shell, actions: &Actions) {
    let desk = shell.launcher.desk.clone();
    desk.board().debug ^= actions.pressed("debug");
    if desk.board().debug {
        pane(ui, "debug", (Align2::RIGHT_TOP, [-10.0, 76.0]), |ui| overlay(ui, shell, &desk));
    }
    show_metrics(ui, &desk.board());
    show_build(ui, &desk.board());
    shell.debugger.console.show(ui, &desk, actions.pressed("console"));
}

fn overlay(ui: &mut Ui, shell: &mut Shell, desk: &Desk) {
    let Shell { stage: Some(stage), debugger, viewport, launcher, .. } = shell else { return };
    let status = stage.status().clone();
    let shows_world = !matches!(debugger.page, Page::Systems | Page::Network);
    let is_refused = shows_world && !stage.inspect();
    // The game may hide things from the host's player, but not from whoever debugs it.
    let is_view = status.match_info.is_some() && stage.world().is_some_and(World::is_partial);
    let whole = if shows_world && is_view { stage.confirmed_world() } else { None };
    let Some((view, presenter)) = stage.view(*viewport, &[]) else { return };
    let world = whole.as_ref().unwrap_or(view.world);
    ui.set_width(WIDTH);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        for page in [
            Page::Entities,
            Page::Resources,
            Page::Systems,
            Page::Network,
            Page::Graphs,
            Page::Data,
        ] {
            ui.selectable_value(&mut debugger.page, page, format!("{page:?}"));
        }
    });
    ui.separator();
    scrolling(PAGE_HEIGHT).id_salt(debugger.page as u8).auto_shrink(false).show(ui, |ui| {
        match debugger.page {
            _ if is_refused => {
                ui.label("Online, this page needs the host's leave. The host gives it in the console, with `inspect on`.");
            }
            Page::Entities => debugger.inspector.show_entities(ui, world, desk),
            Page::Resources => inspector::show_resources(ui, world, desk),
            Page::Systems => graphs::show_systems(ui, &desk.board().readings),
            Page::Network => graphs::show_network(ui, &mut desk.board()),
            Page::Graphs => graphs::show_gauges(ui, &desk.board().readings),
            Page::Data => debugger.show_data(ui, &view, presenter, launcher),
        }
    });
    ui.separator();
    debugger.timeline.show(ui, &status, desk);
    ui.horizontal(|ui| {
        ui.checkbox(&mut desk.board().hitbox, "Shapes");
        ui.checkbox(&mut desk.board().metrics, "Metrics");
        if ui.button("Reload").on_hover_text("Load the mods and the map again").clicked() {
            give(desk, "reload".into());
        }
    });
    super::widgets::message(ui, &desk.board().refusal.clone().map(|why| (why, true)));
}

impl Debugger {
    fn show_data(
        &mut self,
        ui: &mut Ui,
        view: &View,
        presenter: &mut dyn Presenter,
        launcher: &crate::run::Launcher,
    ) {
        let Some(mut tuning) = launcher.desk.board().tuning.clone() else {
            ui.label("Only the host of a new match can edit its data.");
            return;
        };
        ui.add_enabled_ui(!tuning.is_empty(), |ui| {
            ui.horizontal(|ui| {
                ui.add(
                    egui::TextEdit::singleline(&mut self.mod_name)
                        .hint_text("Name of the mod")
                        .desired_width(170.0),
                );
                if ui.button("Export").clicked() {
                    self.exported = Some(
                        match crate::mods::tuning::export(&launcher.home, &self.mod_name, &tuning) {
                            Ok(folder) => (format!("Wrote {}", folder.display()), false),
                            Err(error) => (error.to_string(), true),
                        },
                    );
                }
                if ui.button("Undo all").clicked() {
                    tuning.clear();
                }
            })
        });
        ui.scope(|ui| super::widgets::message(ui, &self.exported));
        presenter.tune(view, ui, &mut tuning);
        launcher.desk.board().tuning = Some(tuning);
    }
}

fn show_metrics(ui: &Ui, board: &Board) {
    if board.metrics {
        let rate = format!("pictures a second {:.0}", picture_rate(ui));
        let text = [vec![rate], board.readings.summary()].concat().join("\n");
        pane(ui, "metrics", (Align2::LEFT_TOP, [10.0, 130.0]), |ui| {
            _ = ui.add(egui::Label::new(text).extend())
        });
    }
}

/// Smoothed. egui's `stable_dt` is only a guess, unless egui itself asked for the picture.
fn picture_rate(ui: &Ui) -> f32 {
    let last = ui.input(|input| input.unstable_dt);
    let mean = ui.data_mut(|data| {
        let mean = data.get_temp_mut_or(egui::Id::unique("picture time"), last);
        *mean += 0.1 * (last - *mean);
        *mean
    });
    1.0 / mean.max(1e-3)
}

/// The compiler's errors, or why the match waits for other code.
fn show_build(ui: &Ui, board: &Board) {
    let (title, text) =
        match (&board.halted, board.build.split_once('\n').unwrap_or((&board.build, ""))) {
            (Some(why), ("", _)) => ("Waiting for new code", &**why),
            (None, ("", _)) => return,
            (_, report) => report,
        };
    pane(ui, "build", (Align2::CENTER_TOP, [0.0, 130.0]), |ui| {
        let color = if text.is_empty() { accent(ui) } else { ui.visuals().error_fg_color };
        ui.add(egui::Label::new(RichText::new(title).font(bold(17.0)).color(color)).extend());
        if !text.is_empty() {
            ui.set_width(640.0);
            scrolling(300.0).show(ui, |ui| ui.label(text.trim_end()));
        }
    });
}

#[test]
fn the_rate_of_pictures_is_the_real_one() {
    let context = egui::Context::default();
    let mut rate = 0.0;
    for picture in 0..60 {
        let input = egui::RawInput { time: Some(f64::from(picture) / 8.0), ..Default::default() };
        context.run_ui(input, |ui| rate = picture_rate(ui)).textures_delta.clear();
    }
    assert_eq!(rate.round(), 8.0);
}
