//! What lists of files have in common. In a page that is also what stands in for a file manager.

use crate::session::{FileKind, IS_PAGE, Session, widgets};
use egui::{Rect, Response, RichText, Ui, UiBuilder};
use std::path::{Path, PathBuf};

/// The share of a row that is not its buttons, and on a phone.
const ENTRY_SHARE: f32 = 0.72;
const PHONE_ENTRY_SHARE: f32 = 0.6;
/// The share of the buttons' room that the first has.
const DOWNLOAD_SHARE: f32 = 0.56;

/// The buttons beside the files in a page.
#[derive(Default)]
pub struct FileButtons {
    /// The file whose Delete has been pressed once.
    about_to_delete: Option<PathBuf>,
}

impl FileButtons {
    /// Shows `entry`, and in a page the file's buttons to its right.
    pub fn show_row(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        path: &Path,
        entry: impl FnOnce(&mut Ui) -> Response,
    ) -> Response {
        if !IS_PAGE {
            return entry(ui);
        }
        let share = if widgets::is_phone(ui.ctx()) { PHONE_ENTRY_SHARE } else { ENTRY_SHARE };
        let (left, right) = ui.available_rect_before_wrap().split_left_right_at_fraction(share);
        let row = ui.scope_builder(UiBuilder::new().max_rect(left), entry).inner;

        let (download, delete) = right.split_left_right_at_fraction(DOWNLOAD_SHARE);
        if button_in(ui, download, "Download") {
            session.download_file(path);
        }
        let is_confirming = self.about_to_delete.as_deref() == Some(path);
        if button_in(ui, delete, if is_confirming { "Sure?" } else { "Delete" }) {
            if is_confirming {
                session.delete_file(path);
            }
            self.about_to_delete = Some(path.into());
        }
        row
    }
}

fn button_in(ui: &mut Ui, mut area: Rect, label: &str) -> bool {
    area.min.x += ui.spacing().item_spacing.x;
    widgets::button(&mut ui.new_child(UiBuilder::new().max_rect(area)), label).clicked()
}

/// What is under a list. `place` says where its files are.
pub fn show_footer(
    ui: &mut Ui,
    session: &mut Session,
    kind: FileKind,
    place: &str,
    is_empty: bool,
) {
    ui.label(RichText::new(place).small().weak());
    if IS_PAGE && widgets::button(ui, "Open a file").clicked() {
        session.import_files(kind);
    }
    let back = if is_empty {
        widgets::default_back_button(ui, "Back")
    } else {
        widgets::back_button(ui, "Back")
    };
    widgets::status_label(ui, session.message());
    if back {
        session.back();
    }
}
