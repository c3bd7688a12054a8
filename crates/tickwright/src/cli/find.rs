//! `find`: the matches on the LAN.

use super::configuration::LAN_VARIABLE;
use super::output;
use crate::lan::{self, SearchError};
use serde_json::{Value, json};
use std::process::ExitCode;
use std::time::{Duration, Instant};
use tickwright_discovery::{Activity, FoundMatch};
use tickwright_runtime::{Error, Launcher};

/// Long enough to ask a second time, in case the first question or its answer is lost.
const SEARCH_TIME: Duration = Duration::from_secs(2);
const POLL_INTERVAL: Duration = Duration::from_millis(50);

pub fn run(launcher: &Launcher, as_json: bool) -> Result<ExitCode, Error> {
    let matches = match collect(launcher) {
        Ok(matches) => matches,
        Err(error @ SearchError::TurnedOff) => {
            let advice = format!("see the setting `network.lan`, and {LAN_VARIABLE}");
            return Err(Error::about(error, advice));
        }
        Err(error) => return Err(Error::front(error)),
    };
    if matches.is_empty() {
        tracing::info!("no match was found on the LAN");
    }
    for found in &matches {
        if as_json {
            output::print(to_json(found))?;
        } else {
            output::print(to_line(found))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn collect(launcher: &Launcher) -> Result<Vec<FoundMatch>, SearchError> {
    let mut search = lan::search(launcher)?;
    let began = Instant::now();
    while began.elapsed() < SEARCH_TIME {
        std::thread::sleep(POLL_INTERVAL);
        search.update()?;
    }
    let mut matches: Vec<FoundMatch> = search.matches().cloned().collect();
    matches.sort_by_key(|found| found.address);
    Ok(matches)
}

fn to_line(found: &FoundMatch) -> String {
    let mut words = lan::describe(found);
    if let Activity::Match { map: Some(map), .. } = &found.announcement.activity {
        words.push(format!("on {map}"));
    }
    format!("{:<21}  {}: {}", found.address, found.announcement.name, words.join(", "))
}

/// The address has no fingerprint, since that of an invite would overrule a known host's.
fn to_json(found: &FoundMatch) -> Value {
    let announcement = &found.announcement;
    let mut line = json!({
        "address": found.address.to_string(),
        "name": announcement.name,
        "game": announcement.build.game,
        "version": announcement.build.version,
        "compatible": found.is_compatible,
        "locked": announcement.is_locked,
        "fingerprint": announcement.fingerprint.to_string(),
    });
    match &announcement.activity {
        Activity::Match { map, players, seats, is_playing } => {
            line["state"] = json!(if *is_playing { "playing" } else { "lobby" });
            line["map"] = json!(map);
            line["players"] = json!(players);
            line["seats"] = json!(seats);
        }
        Activity::Server { rooms } => {
            line["state"] = json!("server");
            line["rooms"] = json!(rooms);
        }
    }
    line
}
