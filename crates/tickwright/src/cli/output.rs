//! What a run prints of its results.

use crate::format::{clock, to_json};
use serde_json::{Value, json};
use std::fmt::Display;
use tickwright_net::Status;
use tickwright_runtime::Error;
use tickwright_scores::Finished;
use tickwright_sim::{Program, Tick, World};

/// Prints a line. A reader that has had enough, such as `head`, is no failure.
#[cfg(not(target_family = "wasm"))]
pub fn print(line: impl Display) -> Result<(), Error> {
    use std::io::{ErrorKind, Write};

    // Where both go to one place, a result comes after what was logged on the way to it.
    crate::process::log::flush();
    match writeln!(std::io::stdout(), "{line}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::about("cannot write to standard output", error))
        }
        _ => Ok(()),
    }
}

#[cfg(target_family = "wasm")]
pub fn print(line: impl Display) -> Result<(), Error> {
    crate::page::log(&line.to_string());
    Ok(())
}

/// Says how the match stands at its last confirmed tick.
pub fn report(
    program: &dyn Program,
    world: &World,
    status: &Status,
    as_json: bool,
) -> Result<(), Error> {
    let tick = world.tick();
    let hash = if world.is_partial() { None } else { Some(format!("{:016x}", world.hash())) };
    let mut line = format!("{} at tick {tick} ({})", describe_outcome(program, world), clock(tick));
    if let Some(hash) = &hash {
        line += &format!(", hash {hash}");
    }
    tracing::info!("{line}");
    if !as_json {
        return Ok(());
    }

    let stats = match to_json(&status.results(program, world).stats) {
        Value::Null => json!({}),
        stats => stats,
    };
    print(json!({
        "ticks": tick.0,
        "hash": hash,
        "finished": world.outcome().is_some(),
        "winner": world.outcome().and_then(|outcome| outcome.winner),
        "entities": world.entity_count(),
        "desyncs": status.counters.desyncs,
        "rollbacks": status.counters.rollbacks,
        "late_inputs": status.counters.late_inputs,
        "stats": stats,
    }))
}

fn describe_outcome(program: &dyn Program, world: &World) -> String {
    let Some(outcome) = world.outcome() else { return "stopped".into() };
    match outcome.winner {
        Some(team) => format!("team {team} won"),
        None if program.info().cooperative => "lost".into(),
        None => "a draw".into(),
    }
}

pub fn scores(matches: &[Finished], as_json: bool) -> Result<(), Error> {
    if as_json {
        return print(matches.iter().map(Finished::to_json).collect::<Value>());
    }
    if matches.is_empty() {
        tracing::info!("no match has finished yet");
    }
    for finished in matches {
        let duration = clock(Tick(finished.ticks));
        let mut line = format!("{}  {duration:>6}  {}", finished.day(), finished.line_up());
        let remarks = finished.remarks();
        if !remarks.is_empty() {
            line += &format!("  [{remarks}]");
        }
        print(line)?;
    }
    Ok(())
}
