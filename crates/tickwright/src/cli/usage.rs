//! Which options each command acts on. One that it would ignore is refused.

use super::arguments::{Command, MatchOptions, ModCommand, RunOptions};
use tickwright_runtime::{Error, MatchConfig};

/// The main menu, which leads to matches of every kind.
const MENU: &str = "the menu";

/// One option, for one command.
struct OptionUse {
    option: &'static str,
    is_given: bool,
    is_acted_on: bool,
}

pub fn check(command: Option<&Command>, run: &RunOptions) -> Result<(), Error> {
    let name = command_name(command);
    let options = command.and_then(match_options).cloned().unwrap_or_default();
    for OptionUse { option, is_given, is_acted_on } in option_uses(name, run, &options) {
        if is_given && !is_acted_on {
            return Err(Error::Usage(format!("`{name}` has no use for {option}")));
        }
    }

    match command {
        Some(Command::Serve { .. }) if run.json && run.ticks.is_none() => {
            Err(Error::usage("`serve` has a match to report only with --ticks"))
        }
        Some(Command::Join(join)) if join.spectate && run.local_players.is_some() => {
            Err(Error::usage("a spectator has no use for --local-players"))
        }
        Some(Command::Play(_)) => {
            check_bots_fill_seats(name, &options.into(), run.local_players.unwrap_or(1).into())
        }
        Some(Command::Sim(_)) => check_bots_fill_seats(name, &options.into(), 0),
        Some(Command::Replay { seek: Some(seek), .. }) => match run.ticks {
            Some(ticks) if ticks < *seek => {
                Err(Error::Usage(format!("--ticks {ticks} is before --seek {seek}")))
            }
            _ => Ok(()),
        },
        _ => Ok(()),
    }
}

fn check_bots_fill_seats(name: &str, config: &MatchConfig, people: u16) -> Result<(), Error> {
    let free_seats = config.seats().saturating_sub(people);
    if config.load.is_none() && (1..free_seats).contains(&config.bots) {
        return Err(Error::Usage(format!(
            "`{name}` gives bots every free seat; say how many with --players, not --bots"
        )));
    }
    Ok(())
}

fn option_uses(command: &str, run: &RunOptions, options: &MatchOptions) -> Vec<OptionUse> {
    let is_one_of = |names: &[&str]| names.contains(&command);
    let shows_match = is_one_of(&[MENU, "play", "host", "join", "sim", "replay"]);
    let runs_match = shows_match || command == "serve";
    let is_check = command == "mod check";
    let row = |option, is_given, is_acted_on| OptionUse { option, is_given, is_acted_on };
    vec![
        row("--record", run.record.is_some(), runs_match),
        row("--save", run.save.is_some(), runs_match),
        row("--hash-log", run.hash_log.is_some(), runs_match),
        row("--sync-test", run.sync_test, runs_match),
        row("--console", run.console, runs_match),
        row("--screenshot", run.screenshot.is_some(), shows_match),
        row("--threads", run.threads.is_some(), shows_match),
        row("--ticks", run.ticks.is_some(), runs_match || is_check),
        row("--json", run.json, !is_one_of(&["diff", "mod new"])),
        row("--bot", run.bot, is_one_of(&[MENU, "play", "host", "join", "sim", "mod check"])),
        row(
            "--local-players",
            run.local_players.is_some(),
            is_one_of(&[MENU, "play", "host", "join"]),
        ),
        row("--accept-mods", run.accept_mods, is_one_of(&[MENU, "join"])),
        row("--relay", run.relay.is_some(), is_one_of(&[MENU, "host", "join", "serve"])),
        row("--mod", !run.mods.is_empty(), !is_one_of(&["scores", "hello", "find"])),
        row("--password", options.password.is_some(), is_one_of(&["host", "serve"])),
        row("--load", options.load.is_some(), !is_check),
        row("--net", options.net.is_some(), !is_check),
        row("--bots", options.bots > 0, !is_check),
        row("--input-delay", options.input_delay.is_some(), !is_check),
    ]
}

fn command_name(command: Option<&Command>) -> &'static str {
    let Some(command) = command else { return MENU };
    match command {
        Command::Play(_) => "play",
        Command::Host { .. } => "host",
        Command::Join(_) => "join",
        Command::Find => "find",
        Command::Serve { .. } => "serve",
        Command::Sim(_) => "sim",
        Command::Replay { .. } => "replay",
        Command::Diff { .. } => "diff",
        Command::Data(_) => "data",
        Command::Scores => "scores",
        Command::Hello => "hello",
        Command::Mod(ModCommand::New { .. }) => "mod new",
        Command::Mod(ModCommand::Check { .. }) => "mod check",
    }
}

fn match_options(command: &Command) -> Option<&MatchOptions> {
    match command {
        Command::Play(options)
        | Command::Sim(options)
        | Command::Data(options)
        | Command::Host { options, .. }
        | Command::Serve { options, .. }
        | Command::Mod(ModCommand::Check { options, .. }) => Some(options),
        _ => None,
    }
}
