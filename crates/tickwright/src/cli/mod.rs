//! From a command line to an exit code.

mod arguments;
mod log;
mod output;
mod progress;
mod spool;
mod tools;
mod usage;

use crate::Error;
use crate::console::Terminal;
use crate::run::{Launcher, Match, OnSignal, Summary, Venue, Visit};
use arguments::{Arguments, Command, ModCommand};
pub use arguments::{MatchOptions, RunOptions, ServerOptions};
use clap::{CommandFactory, FromArgMatches};
#[cfg(feature = "client")]
pub use output::{clock, to_json};
pub use output::{report, shorten};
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
    Arguments { mut command, run }: Arguments,
) -> Result<ExitCode, Error> {
    if command.is_none() && (run.headless || why_no_window().is_some()) {
        if !run.headless
            && let Some(why) = why_no_window()
        {
            tracing::info!("{why}, so here is a match between bots (`sim`); see --help for more");
        }
        command = Some(Command::Sim(MatchOptions::default()));
    }
    usage::check(command.as_ref(), &run)?;
    let mut launcher = Launcher::new(program, run)?;
    let Some(command) = command else { return show(launcher, None) };
    let windowed = !launcher.options.headless
        && matches!(
            command,
            Command::Play(_) | Command::Host { .. } | Command::Join { .. } | Command::Replay { .. }
        );
    if let Some(why) = why_no_window().filter(|_| windowed) {
        return Err(Error::about(why, "add --headless to run without a window"));
    }
    launcher.windowed = windowed;
    launcher.has_other_use_for_mods = !matches!(command, Command::Sim(_) | Command::Data(_));
    if !windowed && let Some(path) = &launcher.options.screenshot {
        try_screenshot(path)?;
    }
    let listens_as_set = match &command {
        Command::Host { listen, .. } => listen.is_none(),
        Command::Serve { server, .. } => server.listen.is_none(),
        _ => false,
    };
    if listens_as_set && let Some(why) = &launcher.settings.broken {
        return Err(Error::about("cannot tell which port to listen on", why));
    }
    let is_flat_out = !windowed && matches!(command, Command::Sim(_) | Command::Replay { .. });
    let game = match command {
        Command::Play(options) => launcher.start(&options, &Venue::Local)?,
        Command::Sim(options) => {
            let mut game = launcher.start(&options, &Venue::FlatOut)?;
            game.progress = launcher.progress("Simulating", launcher.options.ticks);
            game
        }
        Command::Host { listen, options } => launcher.start(&options, &Venue::Online(listen))?,
        Command::Join { address, spectate, room, open, password } => {
            let mut visit = Visit::parse(&address)?;
            visit.spectate = spectate;
            visit.password = password;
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
    if windowed {
        return show(launcher, Some(game));
    }
    let mut summary = game.run(&mut ());
    // A signal is how a match in real time is meant to end, but these have a result to reach.
    if is_flat_out && summary.is_cut_short {
        summary.failures.push(Error::Interrupted);
    }
    Ok(conclude(launcher, Some(summary)))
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
    Ok(conclude(launcher, summary))
}

#[cfg(feature = "client")]
use crate::client::screenshot;

/// Fails now, and not after a long match, if there is nothing to draw with.
#[cfg(feature = "client")]
fn try_screenshot(_: &std::path::Path) -> Result<(), Error> {
    tickwright_media::Gpu::offscreen()?;
    Ok(())
}

#[cfg(not(feature = "client"))]
fn try_screenshot(path: &std::path::Path) -> Result<(), Error> {
    Err(Error::writing(path, NO_CLIENT))
}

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
fn conclude(mut launcher: Launcher, mut summary: Option<Summary>) -> ExitCode {
    let mut failures = summary.as_mut().map_or(Vec::new(), |it| std::mem::take(&mut it.failures));
    let played = summary.as_ref().and_then(|summary| Some((summary, summary.world.as_ref()?)));
    if let Some((summary, world)) = played {
        if !summary.is_saved
            && let Some(path) = &launcher.options.save
        {
            let program = summary.program.clone();
            let info = summary.status.match_info.as_deref();
            let saved = crate::run::save_match(program, world, info, Some(path), &launcher.home);
            failures.extend(saved.err());
        }
        if let Some(path) = &launcher.options.screenshot {
            failures.extend(screenshot(&launcher, summary, path).err());
        }
    }
    // Its last answers come before the line of JSON, which cannot follow if they are stuck.
    let answered = launcher.terminal.take().map_or(Ok(()), Terminal::finish);
    if let Some((summary, world)) = played {
        let as_json = launcher.options.json && answered.is_ok();
        failures.extend(output::report(&*summary.program, world, &summary.status, as_json).err());
    }
    failures.extend(answered.err());
    launcher.desk.board().note_refused_save();
    fail(&failures)
}
