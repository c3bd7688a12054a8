//! What a page has in place of a file manager: opening, downloading and deleting stored files.

use crate::client::widgets;
use egui::{Response, Ui, UiBuilder};
use std::path::{Path, PathBuf};
use tickwright_files::{self as files, Kind};

/// The share of a row that is not its buttons.
const ENTRY_SHARE: f32 = 0.6;
/// The share of the buttons' room that the first has.
const DOWNLOAD_SHARE: f32 = 0.56;

/// The buttons of a list of files of one kind.
pub struct StoredFiles {
    pub extension: &'static str,
    listed_version: u32,
    /// The file whose Delete has been pressed once.
    about_to_delete: Option<PathBuf>,
}

impl StoredFiles {
    pub fn new(extension: &'static str) -> Self {
        Self { extension, listed_version: files::listing_version(), about_to_delete: None }
    }

    /// Whether a file has come or gone since the list was made.
    pub fn has_changed(&self) -> bool {
        self.listed_version != files::listing_version()
    }

    pub fn show_open_button(&self, ui: &mut Ui) {
        if widgets::button(ui, "Open a file").clicked() {
            files::choose_files(&format!(".{}", self.extension));
        }
    }

    /// Shows `entry`, with the file's buttons to its right.
    pub fn show_row(
        &mut self,
        ui: &mut Ui,
        path: &Path,
        entry: impl FnOnce(&mut Ui) -> Response,
    ) -> Response {
        let gap = ui.spacing().item_spacing.x;
        let (left, right) =
            ui.available_rect_before_wrap().split_left_right_at_fraction(ENTRY_SHARE);
        let (mut download, mut delete) = right.split_left_right_at_fraction(DOWNLOAD_SHARE);
        download.min.x += gap;
        delete.min.x += gap;
        let row = ui.scope_builder(UiBuilder::new().max_rect(left), entry).inner;

        let mut button = |area, label| {
            widgets::button(&mut ui.new_child(UiBuilder::new().max_rect(area)), label).clicked()
        };
        if button(download, "Download") {
            files::download(path);
        }
        let is_confirming = self.about_to_delete.as_deref() == Some(path);
        if button(delete, if is_confirming { "Sure?" } else { "Delete" }) {
            if is_confirming {
                // In a page it cannot fail, whatever the kind.
                let _ = files::remove(path, Kind::Input);
            }
            self.about_to_delete = Some(path.into());
        }
        row
    }
}
