//! Choosing a replay to watch, or a save to go on from.

use super::stored_files::{self, FileButtons};
use crate::session::text::{clock, map_title};
use crate::session::widgets::{self, ListItem};
use crate::session::{FileKind, IS_PAGE, ReplayOverview, Session, StoredFile};
use egui::{Id, Rect, Response, Ui, vec2};
use std::path::PathBuf;
use std::task::Poll;

/// A page's rows have buttons beside them.
const WIDTH: f32 = if IS_PAGE { 900.0 } else { 700.0 };
/// How many names a row has room for.
const NAME_LIMIT: usize = 4;

pub fn show_replays(ui: &mut Ui, session: &mut Session, buttons: &mut FileButtons) {
    let replays = session.replays();
    let chosen = widgets::panel(ui, "Replays", WIDTH, |ui| {
        show_list(ui, session, buttons, &replays, FileKind::Replay)
    });
    if let Some(path) = chosen {
        session.watch_replay(&path);
    }
}

/// Returns the save that the player has chosen.
pub fn show_saves(
    ui: &mut Ui,
    session: &mut Session,
    buttons: &mut FileButtons,
) -> Option<PathBuf> {
    let saves = session.saves();
    widgets::panel(ui, "Saved matches", WIDTH, |ui| {
        show_list(ui, session, buttons, &saves, FileKind::Save)
    })
}

fn show_list(
    ui: &mut Ui,
    session: &mut Session,
    buttons: &mut FileButtons,
    files: &[StoredFile],
    kind: FileKind,
) -> Option<PathBuf> {
    let mut chosen = None;
    widgets::scroll_area(420.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        for file in files {
            // Only those that are in sight are read.
            let is_in_sight =
                ui.is_rect_visible(Rect::from_min_size(ui.cursor().min, vec2(1.0, 50.0)));
            let overview = if is_in_sight { session.overview(file) } else { Poll::Pending };
            let row = buttons.show_row(ui, session, &file.path, |ui| show_file(ui, file, overview));
            widgets::focus_by_default(&row);
            if row.clicked() {
                chosen = Some(file.path.clone());
            }
        }
    });

    let place = match (IS_PAGE, files.is_empty()) {
        (true, true) => "None yet. They will be kept by this browser.".into(),
        (true, false) => "These are kept by this browser.".into(),
        (false, true) => format!("None yet. They will be in {}", session.folder(kind).display()),
        (false, false) => format!("In {}", session.folder(kind).display()),
    };
    stored_files::show_footer(ui, session, kind, &place, files.is_empty());
    chosen
}

fn show_file(
    ui: &mut Ui,
    file: &StoredFile,
    overview: Poll<Result<ReplayOverview, String>>,
) -> Response {
    let size = format!("{} kB", file.bytes.div_ceil(1000));
    let mut title = file.name.clone();
    let mut subtitle = size.clone();
    let mut value = String::new();
    match &overview {
        Poll::Ready(Ok(overview)) => {
            title = line_up(overview);
            subtitle = format!("{} · {} · {size}", clock(overview.length), file.name);
            if overview.map.is_some() {
                subtitle = format!("{} · {subtitle}", map_title(overview.map.as_deref()));
            }
            value = ending(overview);
        }
        Poll::Ready(Err(cause)) => {
            subtitle.clone_from(cause);
            value = "Cannot be read".into();
        }
        Poll::Pending => {}
    }
    let is_available = !matches!(overview, Poll::Ready(Err(_)));
    let id = Id::unique(&file.path);
    widgets::list_item(
        ui,
        &ListItem { id, title: &title, subtitle: &subtitle, value: &value, is_available },
    )
}

fn line_up(overview: &ReplayOverview) -> String {
    if overview.players.is_empty() { "Nobody".into() } else { names(&overview.players) }
}

fn ending(overview: &ReplayOverview) -> String {
    if !overview.is_finished {
        "Unfinished".into()
    } else if overview.winners.is_empty() {
        "No winner".into()
    } else {
        format!("Won by {}", names(&overview.winners))
    }
}

fn names(all: &[String]) -> String {
    if all.len() <= NAME_LIMIT {
        return all.join(", ");
    }
    format!("{} and {} more", all[..NAME_LIMIT - 1].join(", "), all.len() - (NAME_LIMIT - 1))
}
