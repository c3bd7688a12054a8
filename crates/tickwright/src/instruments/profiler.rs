//! The time that each system takes, on the thread that asks.

use super::tracy;
use std::cell::RefCell;
use std::time::{Duration, Instant};
use tickwright_sim::Probe;

pub static PROFILER: Profiler = Profiler;

pub struct Profiler;

#[derive(Default)]
struct Times {
    is_on: bool,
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
    let plain = path.split('<').next().unwrap_or(path);
    match (plain.rmatch_indices("::").nth(1), path.rsplit_once("::")) {
        _ if path.starts_with("tickwright_mods") => "Lua scripts".into(),
        (_, Some((_, function))) if path != name => format!("closures in {function}"),
        (Some((at, _)), _) => plain[at + 2..].into(),
        (None, Some(_)) => path.into(),
        (None, None) => format!("({path})"),
    }
}

impl Profiler {
    pub fn switch(&self, is_on: bool) {
        TIMES.with_borrow_mut(|times| times.is_on = is_on);
    }

    /// The totals since the last call, in the order in which the systems first ran.
    pub fn take(&self) -> Vec<(String, Duration)> {
        let mut titled: Vec<(String, Duration)> = Vec::new();
        for (name, time) in TIMES.with_borrow_mut(|times| std::mem::take(&mut times.totals)) {
            add(&mut titled, title(name), time);
        }
        titled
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
            // That of a system that panicked has to end before the next begins.
            times.zone = None;
            times.zone = tracy::zone(|| title(name));
            times.running = times.is_on.then(|| (name, Instant::now()));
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
