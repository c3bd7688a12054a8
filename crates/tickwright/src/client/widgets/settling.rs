//! The moment for which a menu that has come up by itself ignores presses.

use egui::{Id, Ui};

/// In seconds. The player may still be tapping fire.
const SETTLING_TIME: f64 = 1.2;

/// An unbroken run of egui's passes in which a menu was shown.
#[derive(Clone, Copy)]
struct Showing {
    /// In egui's seconds.
    began_at: f64,
    last_pass: u64,
}

/// Whether the menu of this name has been up long enough to take presses. Call it in every pass
/// that shows the menu.
pub fn has_settled(ui: &Ui, name: &str) -> bool {
    let now = ui.input(|input| input.time);
    let pass = ui.ctx().cumulative_pass_nr();
    ui.data_mut(|data| {
        let new_showing = Showing { began_at: now, last_pass: pass };
        let showing = data.get_temp_mut_or(Id::unique(("settling", name)), new_showing);
        if pass > showing.last_pass + 1 {
            showing.began_at = now;
        }
        showing.last_pass = pass;
        now - showing.began_at >= SETTLING_TIME
    })
}
