//! Everything going wrong at once.

use crate::trek::{trek, trek_setup, trek_world};
use crate::*;

/// How many times there are, and how they are spread.
fn summarise(mut times: Vec<Duration>) -> String {
    times.sort();
    let at = |percent: usize| times.get(times.len().saturating_sub(1) * percent / 100).copied();
    let [median, high, longest] = [50, 99, 100].map(|percent| at(percent).unwrap_or_default());
    format!("{} times: median {median:.2?}, 99% {high:.2?}, longest {longest:.2?}", times.len())
}

/// Two seeds in five play a game that changes its level every 100 ticks.
fn torture(seed: u64) -> TortureReport {
    if seed % 5 < 2 {
        Lan::torture_in_detail(&trek(), seed, |seats| trek_world(&trek_setup("ring", seats)))
    } else {
        Lan::torture_in_detail(&toy(), seed, toy_world)
    }
}

/// `TORTURE_SEEDS=1000` runs more, and `--nocapture` shows the times.
#[test]
fn everything_going_wrong_at_once_changes_no_hash() {
    let seeds = std::env::var("TORTURE_SEEDS").map_or(40, |count| count.parse().unwrap());
    let reports: Vec<_> = (0..seeds).map(torture).collect();

    let compared: usize = reports.iter().map(|report| report.hashes_compared).sum();
    let faults: u32 = reports.iter().map(|report| report.host_faults).sum();
    let second_faults: u32 = reports.iter().map(|report| report.second_faults).sum();
    let divergences: u32 = reports.iter().map(|report| report.divergences).sum();
    println!("{seeds} seeds, {compared} hashes compared");
    println!("{faults} faults of hosts, {second_faults} in a migration; {divergences} divergences");
    for (links, are_dreadful) in [("ordinary", false), ("dreadful", true)] {
        let mut after_leave = Vec::new();
        let mut after_kill = Vec::new();
        for report in reports.iter().filter(|report| report.has_dreadful_links == are_dreadful) {
            after_leave.extend(&report.resumed_after_leave);
            after_kill.extend(&report.resumed_after_kill);
        }
        assert!(!after_leave.is_empty() && !after_kill.is_empty());
        println!("{links} links, after a leave, {}", summarise(after_leave));
        println!("{links} links, after a kill, {}", summarise(after_kill));
    }
    assert!(compared as u64 > 2500 * seeds, "{compared}");
    assert!(second_faults > 0 && divergences > 0);

    let shared: u32 = reports.iter().map(|report| report.shared_machines).sum();
    let levels: u32 = reports.iter().map(|report| report.level_changes).sum();
    let rematches: u32 = reports.iter().map(|report| report.rematches).sum();
    println!(
        "{shared} machines with several seats, {levels} changes of level, {rematches} rematches"
    );
    let has_all = |report: &TortureReport| {
        report.shared_machines > 0 && report.level_changes > 0 && report.rematches > 0
    };
    assert!(reports.iter().any(has_all));
}

/// A guest has changed its address, and the successor dies before its second plan is out.
#[test]
fn a_successors_first_plan_has_the_present_addresses() {
    assert!(Lan::torture(&toy(), 980, toy_world) > 0);
}
