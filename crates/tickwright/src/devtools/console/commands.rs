//! What each command means. Those that change the world are the game's, and go into a frame.

use super::action::{Action, number, on_or_off};
use super::error::{CommandError, Reply};
use super::{inspection, moderation};
use crate::devtools::options::{DebugOptions, OptionChange};
use tickwright_net::{DebugCommand, Request, Status};
use tickwright_sim::{Name, Program, TICK_RATE, Tick, World};

const DEFAULT_REWIND_SECONDS: f64 = 10.0;

/// The name and the help of each command that every match has.
const BUILT_IN: [(&str, &str); 18] = [
    ("help", "[COMMAND]: lists the commands"),
    ("entities", "[COMPONENT...]: lists entities, or those that have these"),
    ("get", "ENTITY [COMPONENT[.FIELD]], or RESOURCE[.FIELD]: prints it as JSON"),
    ("pause", "[on|off]: stops or restarts time"),
    ("resume", "restarts time"),
    ("step", "[TICKS]: runs one tick, or so many, and pauses"),
    ("rewind", "[SECONDS]: goes back 10 seconds, or so many; the same inputs then play again"),
    ("seek", "TICK: goes back or forward to that tick"),
    ("branch", "takes over from the inputs that are playing again"),
    ("save", "[FILE]: saves the match"),
    ("reload", "loads the mods and the map again"),
    ("quit", "leaves the match and ends the program, in good order"),
    ("debug", "on|off: shows the debug overlay"),
    ("metrics", "on|off: shows the time of a tick and the state of the network"),
    ("hitbox", "on|off: draws what collides, joints and stress"),
    ("playSound", "NAME: plays a sound effect"),
    ("lag", "MS: adds to the round trip of this machine's packets"),
    ("loss", "PERCENT: drops that share of them, each way"),
];

/// The match as a command finds it.
pub struct Context<'a> {
    pub program: &'a dyn Program,
    pub world: &'a World,
    pub status: &'a Status,
    pub options: &'a DebugOptions,
    /// The names of the game's sound effects.
    pub sounds: &'a [String],
    pub has_window: bool,
}

/// The name and the help of every command of this match.
pub fn list(program: &dyn Program, world: &World) -> Vec<(String, String)> {
    let of_game = program.commands(world);
    let mut commands = Vec::new();
    for (name, help) in BUILT_IN {
        commands.push((name.into(), help.into()));
    }
    for (name, help) in moderation::COMMANDS {
        // These are common words, so a game's own command of the same name comes first.
        if !has_command(&of_game, name) {
            commands.push((name.into(), help.into()));
        }
    }
    commands.extend(of_game);
    commands
}

fn has_command(commands: &[(String, String)], wanted: &str) -> bool {
    commands.iter().any(|(name, _)| name == wanted)
}

/// Understands the command `name`, whose arguments are `rest`.
pub fn parse(context: &Context, name: &str, rest: &str) -> Result<Action, CommandError> {
    let Context { program, world, status, options, .. } = *context;
    let inspected = |answer| Action::Request { request: Request::Inspect, answer };
    let action = match name {
        "help" => Action::Answer(help(&list(program, world), rest)?),
        "entities" | "get" | "hitbox" if status.is_inspection_refused => {
            return Err(CommandError::InspectionRefused);
        }
        "entities" => inspected(inspection::entities(world, rest)?),
        "get" => inspected(inspection::get(world, rest)?),
        "pause" => Action::Debug(DebugCommand::Pause(on_or_off(rest, !status.paused)?)),
        "resume" => Action::Debug(DebugCommand::Pause(false)),
        "step" if rest.is_empty() => Action::Debug(DebugCommand::Step(1)),
        "step" => Action::Debug(DebugCommand::Step(number(rest, 1.0, 1e6)? as u32)),
        "rewind" if rest.is_empty() => rewind(world, DEFAULT_REWIND_SECONDS),
        "rewind" => rewind(world, number(rest, 0.0, 1e6)?),
        "seek" => Action::Debug(DebugCommand::Seek(Tick(number(rest, 0.0, 1e12)? as u64))),
        "branch" => Action::Debug(DebugCommand::Branch),
        "save" if rest.is_empty() => Action::Save(None),
        "save" => Action::Save(Some(rest.into())),
        "reload" => Action::Reload,
        "quit" => Action::Quit,
        "debug" => switch(context, name, on_or_off(rest, !options.overlay)?, OptionChange::Overlay),
        "metrics" => {
            switch(context, name, on_or_off(rest, !options.metrics)?, OptionChange::Metrics)
        }
        "hitbox" => {
            switch(context, name, on_or_off(rest, !options.hitboxes)?, OptionChange::Hitboxes)
        }
        "playSound" => play_sound(context, rest)?,
        "lag" => {
            let lag = number(rest, 0.0, 2000.0)? as f32;
            let answer = format!("lag is {lag} ms");
            Action::ChangeOption { change: OptionChange::LagMs(lag), answer }
        }
        "loss" => {
            let loss = number(rest.trim_end_matches('%'), 0.0, 100.0)? as f32;
            let answer = format!("loss is {loss}%");
            Action::ChangeOption { change: OptionChange::LossPercent(loss), answer }
        }
        _ if has_command(&program.commands(world), name) => {
            Action::Debug(DebugCommand::RunLine(format!("{name} {rest}").trim().into()))
        }
        _ if moderation::is_command(name) => moderation::parse(status, name, rest)?,
        _ => return Err(unknown_command(&list(program, world), name)),
    };
    Ok(action)
}

fn rewind(world: &World, seconds: f64) -> Action {
    let ticks = (seconds * f64::from(TICK_RATE)).round() as u64;
    Action::Debug(DebugCommand::Seek(world.tick() - ticks))
}

fn switch(context: &Context, name: &str, is_on: bool, change: fn(bool) -> OptionChange) -> Action {
    let mut answer = format!("{name} is {}", if is_on { "on" } else { "off" });
    // With no window, `metrics` prints to the terminal.
    if is_on && name != "metrics" {
        answer += window_caveat(context);
    }
    Action::ChangeOption { change: change(is_on), answer }
}

fn play_sound(context: &Context, name: &str) -> Result<Action, CommandError> {
    if !context.sounds.contains(&name.to_lowercase()) {
        let known = context.sounds.iter().map(String::as_str);
        return Err(CommandError::unknown("sound", name, known));
    }
    let answer = format!("playing {name}{}", window_caveat(context));
    Ok(Action::PlaySound { name: Name::from(name), answer })
}

fn window_caveat(context: &Context) -> &'static str {
    if context.has_window { "" } else { ", but there is no window" }
}

/// The help of the command `wanted`, or with no name that of all.
fn help(commands: &[(String, String)], wanted: &str) -> Reply {
    let mut lines = Vec::new();
    for (name, help) in commands {
        if wanted.is_empty() || name == wanted {
            let starts_with_arguments = help.contains(": ");
            let separator = if starts_with_arguments { " " } else { ": " };
            lines.push(format!("{name}{separator}{help}"));
        }
    }
    if lines.is_empty() {
        return Err(unknown_command(commands, wanted));
    }
    Ok(lines.join("\n"))
}

fn unknown_command(commands: &[(String, String)], name: &str) -> CommandError {
    CommandError::unknown("command", name, commands.iter().map(|(known, _)| known.as_str()))
}
