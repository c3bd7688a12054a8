//! The matches on the LAN, as they come and go.

use crate::client::text::{as_sentence, title_case};
use crate::client::widgets::{self, ListItem};
use crate::lan::{self, SearchError};
use egui::{Frame, Id, Ui};
use tickwright_discovery::{Activity, FoundMatch, Search};
use tickwright_runtime::Launcher;

/// It keeps this height however many there are, so that nothing moves under the pointer.
const HEIGHT: f32 = 172.0;

/// It searches from when it is first shown until it is dropped.
#[derive(Default)]
pub struct LanList {
    search: Option<Result<Search, SearchError>>,
}

impl LanList {
    /// Returns the match that the player has chosen.
    pub fn show(&mut self, ui: &mut Ui, launcher: &Launcher) -> Option<FoundMatch> {
        let search = self.search.get_or_insert_with(|| lan::search(launcher));
        if let Ok(running) = search
            && let Err(error) = running.update()
        {
            *search = Err(error.into());
        }

        ui.weak("On your network");
        let well = Frame::new().fill(ui.visuals().extreme_bg_color).corner_radius(10);
        let shown = well.inner_margin(6).show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.set_height(HEIGHT);
            match search {
                Ok(search) => show_matches(ui, search),
                Err(error) => {
                    show_note(ui, &format!("{}.", as_sentence(&error.to_string())));
                    None
                }
            }
        });
        shown.inner
    }
}

fn show_matches(ui: &mut Ui, search: &Search) -> Option<FoundMatch> {
    if search.matches().next().is_none() {
        show_note(ui, "Looking for matches…");
        return None;
    }
    let mut chosen = None;
    widgets::scroll_area(HEIGHT).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        for found in search.matches() {
            let item = ListItem {
                id: Id::unique((found.address, found.announcement.fingerprint.to_string())),
                title: &found.announcement.name,
                subtitle: &whereabouts(found),
                value: &lan::describe(found).join(" · "),
                is_available: found.is_compatible,
            };
            if widgets::list_item(ui, &item).clicked() {
                chosen = Some(found.clone());
            }
        }
    });
    chosen
}

/// The address tells two hosts with one name apart.
fn whereabouts(found: &FoundMatch) -> String {
    match &found.announcement.activity {
        Activity::Match { map: Some(map), .. } => {
            format!("{} · {}", found.address, title_case(map))
        }
        _ => found.address.to_string(),
    }
}

fn show_note(ui: &mut Ui, text: &str) {
    ui.centered_and_justified(|ui| ui.weak(text));
}
