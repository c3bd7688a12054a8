//! The time that each system takes, on the thread that asks.

use std::cell::RefCell;
use std::time::Duration;
use tickwright_runtime::tracy;
use tickwright_sim::Probe;
use web_time::Instant;

pub static PROFILER: Profiler = Profiler;

pub struct Profiler;

#[derive(Default)]
struct Times {
    is_enabled: bool,
    /// The system that is running, and when it began.
    running: Option<(&'static str, Instant)>,
    zone: Option<tracy::Zone>,
    totals: Vec<(&'static str, Duration)>,
}

thread_local! {
    static TIMES: RefCell<Times> = RefCell::default();
}

/// `game::rules::fire::burn` as `fire::burn`. A name with no path is a stage's or a module's.
fn title(name: &str) -> String {
    let path = name.trim_end_matches("::{{closure}}");
    if path.starts_with("tickwright_mods") {
        return "Lua scripts".into();
    }
    let Some((_, function)) = path.rsplit_once("::") else { return format!("({path})") };
    let is_closure = path != name;
    if is_closure {
        return format!("closures in {function}");
    }
    let without_generics = path.split('<').next().unwrap_or(path);
    match without_generics.rmatch_indices("::").nth(1) {
        Some((start, separator)) => without_generics[start + separator.len()..].into(),
        None => path.into(),
    }
}

impl Profiler {
    pub fn set_enabled(&self, is_enabled: bool) {
        TIMES.with_borrow_mut(|times| times.is_enabled = is_enabled);
    }

    /// The totals since the last call, in the order in which the systems first ran.
    pub fn take(&self) -> Vec<(String, Duration)> {
        let mut by_title = Vec::new();
        for (name, time) in TIMES.with_borrow_mut(|times| std::mem::take(&mut times.totals)) {
            add(&mut by_title, title(name), time);
        }
        by_title
    }
}

fn add<N: PartialEq>(totals: &mut Vec<(N, Duration)>, name: N, time: Duration) {
    match totals.iter_mut().find(|(known, _)| *known == name) {
        Some((_, total)) => *total += time,
        None => totals.push((name, time)),
    }
}

impl Probe for Profiler {
    fn begin(&self, name: &'static str) {
        TIMES.with_borrow_mut(|times| {
            // The zone of a system that panicked has to end before the next begins.
            times.zone = None;
            times.zone = tracy::zone(|| title(name));
            times.running = times.is_enabled.then(|| (name, Instant::now()));
        });
    }

    fn end(&self) {
        TIMES.with_borrow_mut(|times| {
            times.zone = None;
            if let Some((name, began)) = times.running.take() {
                add(&mut times.totals, name, began.elapsed());
            }
        });
    }
}
