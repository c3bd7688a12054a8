//! What a run prints of its results.

use crate::Error;
use serde_json::{Value, json};
use std::fmt::Display;
use std::io::{ErrorKind, Write};
use tickwright_net::{Results, Status};
use tickwright_server::Finished;
use tickwright_sim::{Program, Tick, World};

/// Prints a line. A reader that has had enough, such as `head`, is no failure.
pub fn print(line: impl Display) -> Result<(), Error> {
    // Where both go to one place, a result comes after what was logged on the way to it.
    super::log::flush();
    match writeln!(std::io::stdout(), "{line}") {
        Err(why) if why.kind() != ErrorKind::BrokenPipe => {
            Err(Error::about("cannot write to standard output", why))
        }
        _ => Ok(()),
    }
}

/// Writes a number that was an `f32` as one: 0.9, not 0.8999999761581421.
pub fn shorten(value: &mut Value) {
    match value {
        Value::Number(number) => {
            let single = number
                .as_f64()
                .filter(|&double| number.is_f64() && f64::from(double as f32) == double);
            *number = single
                .and_then(|double| (double as f32).to_string().parse().ok())
                .unwrap_or(number.clone());
        }
        Value::Array(items) => items.iter_mut().for_each(shorten),
        Value::Object(fields) => fields.values_mut().for_each(shorten),
        _ => {}
    }
}

pub fn to_json(value: &Option<tickwright_sim::Value>) -> Value {
    let mut json = serde_json::to_value(value).unwrap_or_default();
    shorten(&mut json);
    json
}

/// Says how the match stands at its last confirmed tick.
pub fn report(
    program: &dyn Program,
    world: &World,
    status: &Status,
    as_json: bool,
) -> Result<(), Error> {
    let tick = world.tick();
    let hash = (!world.is_partial()).then(|| format!("{:016x}", world.hash()));
    let winner = world.outcome().map(|outcome| outcome.winner);
    let how = match winner {
        Some(Some(team)) => format!("team {team} won"),
        Some(None) if program.info().cooperative => "lost".into(),
        Some(None) => "a draw".into(),
        None => "stopped".into(),
    };
    let hashed = hash.as_ref().map(|hash| format!(", hash {hash}")).unwrap_or_default();
    tracing::info!("{how} at tick {tick} ({}){hashed}", clock(tick));
    if !as_json {
        return Ok(());
    }
    let results = Results::of(program, world, status);
    let stats = Some(to_json(&results.stats)).filter(|stats| !stats.is_null());
    print(json!({
        "ticks": tick.0,
        "hash": hash,
        "finished": winner.is_some(),
        "winner": winner.flatten(),
        "entities": world.entity_count(),
        "desyncs": status.counters.desyncs,
        "rollbacks": status.counters.rollbacks,
        "late_inputs": status.counters.late_inputs,
        "stats": stats.unwrap_or(json!({})),
    }))
}

/// Minutes and seconds.
pub fn clock(tick: Tick) -> String {
    let seconds = tick.seconds() as u64;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

pub fn scores(matches: &[Finished], as_json: bool) -> Result<(), Error> {
    if as_json {
        return print(matches.iter().map(Finished::to_json).collect::<serde_json::Value>());
    }
    if matches.is_empty() {
        tracing::info!("no match has finished yet");
    }
    for it in matches {
        let mut line = format!("{}  {:>6}  {}", it.day(), clock(Tick(it.ticks)), it.line_up());
        let remarks = it.remarks();
        if !remarks.is_empty() {
            line += &format!("  [{remarks}]");
        }
        print(line)?;
    }
    Ok(())
}
