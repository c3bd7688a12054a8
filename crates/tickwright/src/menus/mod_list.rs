//! Choosing mods for a match.

use super::stored_files::{self, FileButtons};
use crate::session::{FileKind, IS_PAGE, ListedMod, Session, widgets};
use egui::Ui;

/// A page's rows have buttons beside them.
const WIDTH: f32 = if IS_PAGE { 820.0 } else { 520.0 };

pub fn show(ui: &mut Ui, session: &mut Session, buttons: &mut FileButtons) {
    let mods = session.mods();
    let how_to_install = if IS_PAGE {
        "Open a mod's zip file, or drop it here.".into()
    } else {
        format!("Put a mod's folder or zip file in {}", session.folder(FileKind::Mod).display())
    };
    widgets::panel(ui, "Mods", WIDTH, |ui| {
        widgets::scroll_area(380.0).show(ui, |ui| {
            for listed in &mods {
                show_mod(ui, session, buttons, listed);
            }
        });
        stored_files::show_footer(ui, session, FileKind::Mod, &how_to_install, mods.is_empty());
    });
}

fn show_mod(ui: &mut Ui, session: &mut Session, buttons: &mut FileButtons, listed: &ListedMod) {
    let title = match &listed.category {
        Some(category) => format!("{} ({category})", listed.title),
        None => listed.title.clone(),
    };
    // One that is in use is not offered for deleting.
    let row = if listed.is_on {
        widgets::entry(ui, &title, "On")
    } else {
        buttons.show_row(ui, session, &listed.path, |ui| widgets::entry(ui, &title, "Off"))
    };
    widgets::focus_by_default(&row);
    if row.clicked() {
        session.set_mod(&listed.path, !listed.is_on);
    }
}
