//! The debug overlay: its pages, and the controls under them.

use super::data_editor::DataEditor;
use super::inspector::{self, Inspector};
use super::pane::pane;
use super::timeline::Timeline;
use super::{DebugContext, graphs, run_command};
use crate::client::live_match::LiveMatch;
use crate::client::widgets;
use crate::devtools::{DevTools, OptionChange};
use egui::{Align2, Ui, vec2};
use tickwright_sim::World;

const WIDTH: f32 = 400.0;
const PAGE_HEIGHT: f32 = 350.0;
const INSPECTION_REFUSED: &str = "Online, this page needs the host's leave. The host gives it in the \
                                  console, with `inspect on`.";

/// A page's tab shows the name of its variant.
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

impl Page {
    const ALL: [Self; 6] =
        [Self::Entities, Self::Resources, Self::Systems, Self::Network, Self::Graphs, Self::Data];

    fn shows_world(self) -> bool {
        !matches!(self, Self::Systems | Self::Network)
    }
}

#[derive(Default)]
pub struct DebugOverlay {
    page: Page,
    inspector: Inspector,
    data_editor: DataEditor,
    timeline: Timeline,
}

impl DebugOverlay {
    pub fn show(&mut self, ui: &Ui, context: &mut DebugContext) {
        pane(ui, "debug", Align2::RIGHT_TOP, vec2(-10.0, 76.0), |ui| {
            self.show_contents(ui, context);
        });
    }

    fn show_contents(&mut self, ui: &mut Ui, context: &mut DebugContext) {
        if context.game.world().is_none() {
            return;
        }
        ui.set_width(WIDTH);
        self.show_tabs(ui);
        ui.separator();

        let page_area = widgets::scroll_area(PAGE_HEIGHT).id_salt(self.page as u8);
        page_area.auto_shrink(false).show(ui, |ui| self.show_page(ui, context));
        ui.separator();

        self.timeline.show(ui, context.game.status(), context.devtools);
        ui.horizontal(|ui| show_switches(ui, context.devtools));
        if let Some(refusal) = &context.devtools.report.refusal {
            widgets::error_label(ui, refusal);
        }
    }

    fn show_tabs(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            for page in Page::ALL {
                ui.selectable_value(&mut self.page, page, format!("{page:?}"));
            }
        });
    }

    fn show_page(&mut self, ui: &mut Ui, context: &mut DebugContext) {
        if self.page.shows_world() && !context.game.inspect() {
            ui.label(INSPECTION_REFUSED);
            return;
        }

        let devtools = &mut *context.devtools;
        match self.page {
            Page::Entities => with_whole_world(context.game, |world| {
                self.inspector.show_entities(ui, world, devtools);
            }),
            Page::Resources => with_whole_world(context.game, |world| {
                inspector::show_resources(ui, world, devtools);
            }),
            Page::Systems => graphs::show_systems(ui, &devtools.report.readings),
            Page::Network => graphs::show_network(ui, devtools),
            Page::Graphs => graphs::show_gauges(ui, &devtools.report.readings),
            Page::Data => self.data_editor.show(ui, context),
        }
    }
}

/// The game may hide things from the host's player, but not from whoever debugs it.
fn with_whole_world(game: &LiveMatch, show: impl FnOnce(&World)) {
    let Some(shown) = game.world() else { return };
    // A snapshot client has only its partial world, and is told nothing of the match.
    let has_more_than_shown = shown.is_partial() && game.status().match_info.is_some();
    if has_more_than_shown && let Some(whole) = game.confirmed_world() {
        show(&whole);
    } else {
        show(shown);
    }
}

fn show_switches(ui: &mut Ui, devtools: &mut DevTools) {
    let mut options = devtools.options();
    if ui.checkbox(&mut options.hitboxes, "Shapes").changed() {
        devtools.change_option(OptionChange::Hitboxes(options.hitboxes));
    }
    if ui.checkbox(&mut options.metrics, "Metrics").changed() {
        devtools.change_option(OptionChange::Metrics(options.metrics));
    }
    if ui.button("Reload").on_hover_text("Load the mods and the map again").clicked() {
        run_command(devtools, "reload");
    }
}
