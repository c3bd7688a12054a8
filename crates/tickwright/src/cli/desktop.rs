//! From a command line to an exit code.

use super::arguments::{Arguments, Command, MatchOptions, ModCommand, RunOptions};
use super::window::MenuMakers;
use super::{find, output, tools, usage, window};
use crate::devtools::DevTools;
use crate::driver::{Driver, Headless};
use crate::process::signals::{self, OnSignal};
use crate::process::{self, log, shutdown};
use crate::serve;
use clap::{CommandFactory, FromArgMatches};
use std::process::ExitCode;
use std::sync::Arc;
use tickwright_files::{self as files, Kind};
use tickwright_runtime::saves::save_match;
use tickwright_runtime::{Error, Launcher, Summary, Venue};
use tickwright_sim::Program;

const USAGE_CODE: u8 = 2;

pub fn main(program: Arc<dyn Program>, menus: MenuMakers) -> ExitCode {
    let info = program.info();
    let matches = Arguments::command().name(info.name).version(info.version).get_matches();
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let _flush_log = log::start();
    tickwright_sim::install_panic_hook();
    signals::catch(match arguments.command {
        Some(
            Command::Diff { .. }
            | Command::Data(_)
            | Command::Scores
            | Command::Hello
            | Command::Find,
        ) => OnSignal::Exit,
        _ => OnSignal::Finish,
    });
    process::raise_timer_resolution();

    let code = execute(program, menus, arguments).unwrap_or_else(|error| report_failures(&[error]));

    // These were reported when they failed, which may be hours and matches ago.
    let unwritten = files::unwritten();
    if code == ExitCode::SUCCESS && !unwritten.is_empty() {
        for path in unwritten {
            tracing::error!("{} was not written", path.display());
        }
        return ExitCode::FAILURE;
    }
    code
}

/// Logs the failures, and gives the exit code of the first.
fn report_failures(failures: &[Error]) -> ExitCode {
    use tickwright_net::Error::{KeepsSecrets, NoSnapshots};

    for error in failures {
        tracing::error!("{error}");
    }
    match failures.first() {
        None => ExitCode::SUCCESS,
        Some(Error::Usage(_) | Error::Net(NoSnapshots(_) | KeepsSecrets(_))) => USAGE_CODE.into(),
        Some(Error::Interrupted) => shutdown::INTERRUPTED_CODE.into(),
        Some(_) => ExitCode::FAILURE,
    }
}

fn execute(
    program: Arc<dyn Program>,
    menus: MenuMakers,
    arguments: Arguments,
) -> Result<ExitCode, Error> {
    let Arguments { command, run } = arguments;
    let command = command.or_else(|| command_instead_of_menu(&run));
    usage::check(command.as_ref(), &run)?;
    let (mut launcher, mut devtools) = prepare(program, command.as_ref(), &run)?;
    let Some(command) = command else {
        return run_in_window(launcher, devtools, None, menus, &run);
    };
    check_prerequisites(&launcher, &command)?;

    let has_result_to_reach = matches!(command, Command::Sim(_) | Command::Replay { .. });
    let mut host = |options: MatchOptions, venue| {
        Driver::host(&mut launcher, &mut devtools, &options.into(), &venue)
    };
    let driver = match command {
        Command::Play(options) => host(options, Venue::Local)?,
        Command::Sim(options) => host(options, Venue::FlatOut)?,
        Command::Host { listen, code, options } => host(options, Venue::Online { listen, code })?,
        Command::Join(options) => Driver::join(&mut launcher, &mut devtools, options.try_into()?)?,
        Command::Replay { file, seek } => Driver::replay(&launcher, &mut devtools, &file, seek)?,
        Command::Serve { server, options } => {
            let program = launcher.program.clone();
            let terminal = devtools.take_terminal();
            if let Some(ended) = serve::run(launcher, terminal, &server.into(), &options.into())? {
                output::report(&*program, &ended.world, &ended.status, run.json)?;
            }
            return Ok(ExitCode::SUCCESS);
        }
        Command::Data(options) => return tools::data(&launcher, &options.into()),
        Command::Mod(ModCommand::New { folder }) => return tools::new_mod(&launcher, &folder),
        Command::Mod(ModCommand::Check { path, options }) => {
            return tools::check_mod(&launcher, &path, &options.into(), run.json);
        }
        Command::Find => return find::run(&launcher, run.json),
        Command::Hello => return tools::hello(&launcher),
        Command::Scores => return tools::scores(&launcher, run.json),
        Command::Diff { a, b } => return tools::diff(&launcher, &a, &b),
    };
    if launcher.config.has_window {
        return run_in_window(launcher, devtools, Some(driver), menus, &run);
    }
    let mut summary = driver.run(&mut Headless);
    // A signal is how a match in real time is meant to end.
    if has_result_to_reach && summary.was_interrupted {
        summary.failures.push(Error::Interrupted);
    }
    Ok(conclude(&launcher, devtools, Some(summary), &run))
}

/// With no command and no window, bots play.
fn command_instead_of_menu(run: &RunOptions) -> Option<Command> {
    if !run.headless {
        let cause = window::unavailable()?;
        tracing::info!("{cause}, so here is a match between bots (`sim`); see --help for more");
    }
    Some(Command::Sim(MatchOptions::default()))
}

/// Loads the code, the settings and the mods, and starts the console.
fn prepare(
    built_in: Arc<dyn Program>,
    command: Option<&Command>,
    run: &RunOptions,
) -> Result<(Launcher, DevTools), Error> {
    let mut devtools = DevTools::default();
    let program = devtools.load_program(built_in, run.modules.as_deref())?;
    if let Ok(executable) = std::env::current_exe() {
        files::protect(&executable, Kind::Code);
    }
    if run.console && cfg!(unix) {
        files::protect("/dev/stdin".as_ref(), Kind::Input);
    }

    let mut config = run.to_config()?;
    config.control_check = window::CONTROL_CHECK;
    config.has_window = !run.headless && command.is_none_or(Command::can_show_window);
    config.refuses_unused_mods = matches!(command, Some(Command::Sim(_) | Command::Data(_)));
    let launcher = Launcher::new(program, config)?;
    if run.console {
        devtools.open_terminal()?;
    }
    Ok((launcher, devtools))
}

/// Fails now, and not after a long match, for what this machine or its settings lack.
fn check_prerequisites(launcher: &Launcher, command: &Command) -> Result<(), Error> {
    if launcher.config.has_window {
        if let Some(cause) = window::unavailable() {
            return Err(Error::about(cause, "add --headless to run without a window"));
        }
    } else if let Some(path) = &launcher.config.outputs.screenshot {
        window::check_screenshot(path)?;
    }
    if command.listens_on_settings_port()
        && let Some(cause) = &launcher.settings.broken
    {
        return Err(Error::about("cannot tell which port to listen on", cause));
    }
    Ok(())
}

/// With no `driver`, the window opens at the main menu.
fn run_in_window(
    launcher: Launcher,
    devtools: DevTools,
    driver: Option<Driver>,
    menus: MenuMakers,
    run: &RunOptions,
) -> Result<ExitCode, Error> {
    let (launcher, devtools, summary) = window::show(launcher, devtools, driver, menus)?;
    Ok(conclude(&launcher, devtools, summary, run))
}

/// Writes and prints what the options ask for. One thing that fails does not cost the others.
fn conclude(
    launcher: &Launcher,
    mut devtools: DevTools,
    mut summary: Option<Summary>,
    run: &RunOptions,
) -> ExitCode {
    devtools.update();
    let mut failures = Vec::new();
    if let Some(summary) = &mut summary {
        failures.append(&mut summary.failures);
        failures.extend(write_final_files(launcher, &devtools, summary));
    }

    // The console's last answers come before the line of JSON, which cannot follow if they are stuck.
    let console_failure = devtools.take_terminal().and_then(|terminal| terminal.finish().err());
    if let Some(summary) = &summary
        && let Some(world) = &summary.world
    {
        let as_json = run.json && console_failure.is_none();
        failures.extend(output::report(&*summary.program, world, &summary.status, as_json).err());
    }
    failures.extend(console_failure);
    devtools.note_refused_save();
    report_failures(&failures)
}

/// Writes the save and the screenshot that were asked for, and returns what went wrong.
fn write_final_files(launcher: &Launcher, devtools: &DevTools, summary: &Summary) -> Vec<Error> {
    let mut failures = Vec::new();
    let Some(world) = &summary.world else { return failures };
    if !summary.is_saved
        && let Some(path) = &launcher.config.outputs.save
    {
        let info = summary.status.match_info.as_deref();
        let saved = save_match(summary.program.clone(), world, info, Some(path), &launcher.home);
        failures.extend(saved.err());
    }
    if let Some(path) = &launcher.config.outputs.screenshot {
        failures.extend(window::screenshot(launcher, devtools.options(), summary, path).err());
    }
    failures
}
