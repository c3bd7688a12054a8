//! How far long work has come. It shows only in a terminal, and leaves nothing behind.

use indicatif::{ProgressBar, ProgressStyle};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

const REDRAW_INTERVAL: Duration = Duration::from_millis(100);

static SHOWN: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn shown() -> MutexGuard<'static, Option<ProgressBar>> {
    SHOWN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The last line of standard error, until it is dropped. One at a time.
pub struct Progress {
    bar: ProgressBar,
    total: Option<u64>,
    /// How it reads once it has a total.
    with_total: &'static str,
}

impl Progress {
    /// Without a total, it counts.
    pub fn ticks(label: &str, total: Option<u64>) -> Self {
        Self::start(label, total, "{prefix} {wide_bar} {human_pos}/{human_len} ticks, {eta} left")
    }

    pub fn items(label: &str, total: u64) -> Self {
        Self::start(label, Some(total), "{prefix} {wide_bar} {pos}/{len}")
    }

    pub fn bytes(label: &str, total: u64) -> Self {
        Self::start(label, Some(total), "{prefix} {wide_bar} {bytes}/{total_bytes}, {eta} left")
    }

    fn start(label: &str, total: Option<u64>, with_total: &'static str) -> Self {
        let template = if total.is_some() { with_total } else { "{prefix} tick {human_pos}" };
        let bar = ProgressBar::with_draw_target(total, indicatif::ProgressDrawTarget::stderr())
            .with_style(style(template))
            .with_prefix(label.to_owned());
        if !bar.is_hidden() {
            *shown() = Some(bar.clone());
            bar.force_draw();
            // On a thread of its own, so that a terminal that is held up holds up no tick.
            bar.enable_steady_tick(REDRAW_INTERVAL);
        }
        Self { bar, total, with_total }
    }

    pub fn set(&self, done: u64) {
        self.bar.set_position(done);
    }

    /// For work whose total is known only once it has begun.
    pub fn set_with_total(&mut self, done: u64, total: u64) {
        if self.total.replace(total) != Some(total) {
            self.bar.set_length(total);
            self.bar.set_style(style(self.with_total));
        }
        self.set(done);
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("it is a template").progress_chars("=> ")
}

impl Drop for Progress {
    fn drop(&mut self) {
        if !self.bar.is_hidden() {
            clear();
        }
    }
}

pub(super) fn clear() {
    let mut shown = shown();
    if let Some(bar) = shown.take() {
        bar.finish_and_clear();
    }
}

/// Takes the bar off the screen for as long as `write` writes whole lines to standard error.
pub(super) fn suspend<T>(write: impl FnOnce() -> T) -> T {
    // Not under the lock, which a signal's handler needs while a full pipe holds this up.
    let bar = shown().clone();
    match bar {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}
