//! From a command line to an exit code.

mod arguments;
mod log;
mod output;
mod progress;
mod spool;
mod tools;

use crate::Error;
use crate::run::{Launcher, Match, OnSignal, Summary, Venue, Visit};
use arguments::{Arguments, Command, ModCommand};
pub use arguments::{MatchOptions, RunOptions, ServerOptions};
use clap::{CommandFactory, FromArgMatches};
#[cfg(feature = "client")]
pub use output::{clock, to_json};
pub use output::{print, report, shorten};
pub use progress::Progress;
pub use spool::Spool;
use std::process::ExitCode;
use std::sync::Arc;
use tickwright_net::Errand;
use tickwright_sim::Program;

pub fn main(program: Arc<dyn Program>) -> ExitCode {
    let info = program.info();
    let matches = Arguments::command().name(info.name).version(info.version).get_matches();
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let Ok(_log) = log::start().inspect_err(|why| eprintln!("error: cannot start the log: {why}"))
    else {
        return ExitCode::FAILURE;
    };
    tickwright_sim::hush_expected_panics();
    crate::run::catch_interrupts(match arguments.command {
        Some(Command::Diff { .. } | Command::Data(_) | Command::Scores | Command::Hello) => {
            OnSignal::Exit
        }
        _ => OnSignal::Finish,
    });
    crate::run::sharpen_timer();
    let code = execute(program, arguments).unwrap_or_else(|error| fail(&[error]));
    // These were reported when they failed, which may be hours and matches ago.
    let unwritten = tickwright_files::unwritten();
    if code == ExitCode::SUCCESS && !unwritten.is_empty() {
        for path in unwritten {
            tracing::error!("{} was not written", path.display());
        }
        return ExitCode::FAILURE;
    }
    code
}

/// Logs the failures, and gives the exit code of the first.
fn fail(failures: &[Error]) -> ExitCode {
    for error in failures {
        tracing::error!("{error}");
    }
    ExitCode::from(match failures.first() {
        None => 0,
        Some(Error::Usage(_) | Error::Net(tickwright_net::Error::NoSnapshots(_))) => 2,
        Some(Error::Net(tickwright_net::Error::KeepsSecrets(_))) => 2,
        Some(Error::Interrupted) => crate::run::INTERRUPTED_CODE,
        Some(_) => 1,
    })
}

/// For a process that is about to exit without returning from [`main`].
pub fn flush_log() {
    progress::clear();
    log::flush();
}

fn execute(
    program: Arc<dyn Program>,
    Arguments { command, run }: Arguments,
) -> Result<ExitCode, Error> {
    let mut launcher = Launcher::new(program, run)?;
    let command = match command {
        None if launcher.options.headless => Command::Sim(MatchOptions::default()),
        None => match why_no_window() {
            Some(why) => {
                tracing::info!(
                    "{why}, so here is a match between bots (`sim`); see --help for more"
                );
                Command::Sim(MatchOptions::default())
            }
            None => return show(launcher, None),
        },
        Some(command) => command,
    };
    let windowed = !launcher.options.headless
        && matches!(
            command,
            Command::Play(_) | Command::Host { .. } | Command::Join { .. } | Command::Replay { .. }
        );
    if let Some(why) = why_no_window().filter(|_| windowed) {
        return Err(Error::about(why, "add --headless to run without a window"));
    }
    launcher.windowed = windowed;
    let game = match command {
        Command::Play(options) => launcher.start(&options, &Venue::Local)?,
        Command::Sim(options) => launcher.start(&options, &Venue::FlatOut)?,
        Command::Host { listen, options } => launcher.start(&options, &Venue::Online(listen))?,
        Command::Join { address, spectate, room, open, password } => {
            let mut visit = Visit::parse(&address)?;
            (visit.spectate, visit.password) = (spectate, password);
            visit.errand = room.map_or(visit.errand, Errand::Join);
            if open && let Errand::Join(room) = visit.errand {
                visit.errand = Errand::Open(room);
            }
            launcher.join(visit)?
        }
        Command::Serve { server, options } => {
            return crate::run::serve(launcher, &server, options).map(|()| ExitCode::SUCCESS);
        }
        Command::Replay { file, seek } => launcher.replay(&file, seek)?,
        Command::Data(options) => return tools::data(&launcher, &options),
        Command::Mod(ModCommand::New { folder }) => return tools::new_mod(&launcher, &folder),
        Command::Mod(ModCommand::Check { path, options }) => {
            return tools::check_mod(&launcher, &path, &options);
        }
        Command::Hello => return tools::hello(&launcher),
        Command::Scores => return tools::scores(&launcher),
        Command::Diff { a, b } => return tools::diff(&launcher, [&a, &b]),
    };
    if windowed { show(launcher, Some(game)) } else { conclude(launcher, Some(game.run(&mut ()))) }
}

#[cfg(feature = "client")]
fn why_no_window() -> Option<&'static str> {
    let set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    (cfg!(all(unix, not(target_os = "macos"))) && !set("DISPLAY") && !set("WAYLAND_DISPLAY"))
        .then_some("there is no display")
}

#[cfg(feature = "client")]
fn show(launcher: Launcher, game: Option<Match>) -> Result<ExitCode, Error> {
    let (launcher, summary) = crate::client::show(launcher, game)?;
    conclude(launcher, summary)
}

#[cfg(feature = "client")]
use crate::client::screenshot;

#[cfg(not(feature = "client"))]
const NO_CLIENT: &str = "this build has no graphics";

#[cfg(not(feature = "client"))]
fn why_no_window() -> Option<&'static str> {
    Some(NO_CLIENT)
}

#[cfg(not(feature = "client"))]
fn show(_: Launcher, _: Option<Match>) -> Result<ExitCode, Error> {
    Err(Error::about("cannot open a window", NO_CLIENT))
}

#[cfg(not(feature = "client"))]
fn screenshot(_: &Launcher, _: &Summary, path: &std::path::Path) -> Result<(), Error> {
    Err(Error::writing(path, NO_CLIENT))
}

/// Writes and prints what the options ask for. One thing that fails does not cost the others.
fn conclude(mut launcher: Launcher, summary: Option<Summary>) -> Result<ExitCode, Error> {
    // Its last answers come before the line of JSON.
    launcher.terminal = None;
    let Some(mut summary) = summary else { return Ok(ExitCode::SUCCESS) };
    let mut failures = std::mem::take(&mut summary.failures);
    if let Some(world) = &summary.world {
        let options = &launcher.options;
        failures.extend(options.save.as_deref().and_then(|path| {
            crate::run::save(
                summary.program.clone(),
                world,
                summary.status.match_info.as_deref(),
                path,
            )
            .err()
        }));
        failures.extend(
            options
                .screenshot
                .as_deref()
                .and_then(|path| screenshot(&launcher, &summary, path).err()),
        );
        failures
            .extend(output::report(&*summary.program, world, &summary.status, options.json).err());
    }
    failures.iter().for_each(|error| tracing::error!("{error}"));
    Ok(ExitCode::from(u8::from(!failures.is_empty())))
}
