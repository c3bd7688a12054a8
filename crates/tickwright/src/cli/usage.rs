//! Which options each command acts on. One that it would ignore is refused.

use super::arguments::{Command, MatchOptions, ModCommand, RunOptions};
use crate::Error;

/// The main menu, which leads to matches of every kind.
const MENU: &str = "the menu";

fn name(command: Option<&Command>) -> &'static str {
    match command {
        None => MENU,
        Some(Command::Play(_)) => "play",
        Some(Command::Host { .. }) => "host",
        Some(Command::Join { .. }) => "join",
        Some(Command::Serve { .. }) => "serve",
        Some(Command::Sim(_)) => "sim",
        Some(Command::Replay { .. }) => "replay",
        Some(Command::Diff { .. }) => "diff",
        Some(Command::Data(_)) => "data",
        Some(Command::Scores) => "scores",
        Some(Command::Hello) => "hello",
        Some(Command::Mod(ModCommand::New { .. })) => "mod new",
        Some(Command::Mod(ModCommand::Check { .. })) => "mod check",
    }
}

fn match_options(command: Option<&Command>) -> Option<&MatchOptions> {
    match command? {
        Command::Play(options)
        | Command::Sim(options)
        | Command::Data(options)
        | Command::Host { options, .. }
        | Command::Serve { options, .. }
        | Command::Mod(ModCommand::Check { options, .. }) => Some(options),
        _ => None,
    }
}

pub fn check(command: Option<&Command>, run: &RunOptions) -> Result<(), Error> {
    let name = name(command);
    let is = |names: &[&str]| names.contains(&name);
    let shows_match = is(&[MENU, "play", "host", "join", "sim", "replay"]);
    let runs_match = shows_match || is(&["serve"]);
    let is_check = is(&["mod check"]);
    let usual = MatchOptions::default();
    let options = match_options(command).unwrap_or(&usual);
    // Each option, whether it was given, and whether this command acts on it.
    let table = [
        ("--record", run.record.is_some(), runs_match),
        ("--save", run.save.is_some(), runs_match),
        ("--hash-log", run.hash_log.is_some(), runs_match),
        ("--sync-test", run.sync_test, runs_match),
        ("--console", run.console, runs_match),
        ("--screenshot", run.screenshot.is_some(), shows_match),
        ("--ticks", run.ticks.is_some(), runs_match || is_check),
        ("--json", run.json, !is(&["diff", "mod new"])),
        ("--bot", run.bot, is(&[MENU, "play", "host", "join", "sim", "mod check"])),
        ("--accept-mods", run.accept_mods, is(&[MENU, "join"])),
        ("--mod", !run.mods.is_empty(), !is(&["scores", "hello"])),
        ("--password", options.password.is_some(), is(&["host", "serve"])),
        ("--load", options.load.is_some(), !is_check),
        ("--net", options.net.is_some(), !is_check),
        ("--bots", options.bots > 0, !is_check),
        ("--input-delay", options.input_delay.is_some(), !is_check),
    ];
    for (option, is_given, is_used) in table {
        if is_given && !is_used {
            return Err(Error::Usage(format!("`{name}` has no use for {option}")));
        }
    }

    if is(&["serve"]) && run.json && run.ticks.is_none() {
        return Err(Error::Usage("`serve` has a match to report only with --ticks".into()));
    }
    let free_seats = options.players.unwrap_or(2) - u16::from(is(&["play"]));
    if is(&["play", "sim"]) && options.load.is_none() && (1..free_seats).contains(&options.bots) {
        return Err(Error::Usage(format!(
            "`{name}` gives bots every free seat; say how many with --players, not --bots"
        )));
    }
    if let Some(Command::Replay { seek: Some(seek), .. }) = command
        && let Some(ticks) = run.ticks
        && ticks < *seek
    {
        return Err(Error::Usage(format!("--ticks {ticks} is before --seek {seek}")));
    }
    Ok(())
}
