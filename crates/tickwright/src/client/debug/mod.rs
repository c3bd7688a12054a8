//! The console and the debug overlay. Whatever they do to a match, they do by console commands.

mod build_status;
mod console;
mod data_editor;
mod graphs;
mod hitboxes;
mod inspector;
mod metrics;
mod overlay;
mod pane;
mod timeline;

use super::live_match::LiveMatch;
use crate::devtools::messages::Source;
use crate::devtools::{DevTools, OptionChange};
use console::Console;
use egui::Ui;
pub use hitboxes::draw_hitboxes;
use overlay::DebugOverlay;
use tickwright_runtime::home::Home;
use tickwright_sim::{Actions, Vec2};

/// What the panes keep from frame to frame, and from match to match.
#[derive(Default)]
pub struct DebugUi {
    overlay: DebugOverlay,
    console: Console,
}

/// What the panes look at and act on.
pub struct DebugContext<'a> {
    pub game: &'a mut LiveMatch,
    pub devtools: &'a mut DevTools,
    /// Where edits to the game data are exported to.
    pub home: &'a Home,
    /// In pixels.
    pub viewport: Vec2,
}

impl DebugUi {
    /// Shows those panes that are open, and opens or closes them as `actions` ask.
    pub fn show(&mut self, ui: &Ui, mut context: DebugContext, actions: &Actions) {
        if actions.pressed("debug") {
            let is_open = context.devtools.options().overlay;
            context.devtools.change_option(OptionChange::Overlay(!is_open));
        }
        if context.devtools.options().overlay {
            self.overlay.show(ui, &mut context);
        }

        let devtools = &*context.devtools;
        if devtools.options().metrics {
            metrics::show(ui, &devtools.report.readings);
        }
        build_status::show(ui, &devtools.report);
        self.console.show(ui, devtools, actions);
    }
}

/// Runs a console command for the overlay, which shows no answer but a refusal.
fn run_command(devtools: &DevTools, line: impl Into<String>) {
    devtools.run_command(Source::Overlay, line.into());
}
