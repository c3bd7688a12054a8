//! From a page's address to a running game.

use super::arguments::{Arguments, Command, MatchOptions, RunOptions};
use super::{address, output, usage};
use crate::client::{self, Launch, MenuMakers, check_control};
use crate::devtools::DevTools;
use crate::driver::{Driver, Headless};
use crate::page;
use crate::process::log;
use clap::Parser;
use std::process::ExitCode;
use std::sync::Arc;
use tickwright_runtime::{Error, Launcher, Summary, Venue};
use tickwright_sim::Program;

/// Returns at once. The game goes on between the page's events.
pub fn main(program: Arc<dyn Program>, menus: MenuMakers) -> ExitCode {
    log::start();
    n0_future::task::spawn(async move {
        tickwright_files::load_storage(program.info().name).await;
        if let Err(error) = start(program, menus).await {
            page::show_failure(&error.to_string());
        }
    });
    ExitCode::SUCCESS
}

async fn start(program: Arc<dyn Program>, menus: MenuMakers) -> Result<(), Error> {
    DevTools::time_systems(&*program);
    let Arguments { command, run } = match parse_address() {
        Ok(arguments) => arguments,
        Err(error) => {
            let launcher = prepare(program, None, &RunOptions::default())?;
            return client::show(launcher, menus, Some(Box::new(|_, _| Err(error))), |_| {});
        }
    };
    let mut launcher = prepare(program, command.as_ref(), &run)?;
    let on_match_end = move |summary: &Summary| report(summary, run.json);
    let Some(command) = command else { return client::show(launcher, menus, None, on_match_end) };
    if launcher.config.has_window {
        let launch: Launch = Box::new(|launcher, devtools| launch(launcher, devtools, command));
        return client::show(launcher, menus, Some(launch), on_match_end);
    }

    let driver = launch(&mut launcher, &mut DevTools::default(), command)?;
    on_match_end(&driver.run(&mut Headless).await);
    page::show_end("The match is over. Its result is in the browser's console.");
    Ok(())
}

fn parse_address() -> Result<Arguments, Error> {
    let last_match = page::keys_of_last_match();
    let words = address::command_line(&page::keys_of_address(), last_match.as_deref());
    let arguments = Arguments::try_parse_from([String::new()].into_iter().chain(words));
    let arguments = arguments.map_err(|error| {
        // The lines after the first are about a terminal.
        let text = error.to_string();
        let first_line = text.lines().next().unwrap_or_default();
        Error::about("this page's address", first_line.trim_start_matches("error: "))
    })?;
    usage::check(arguments.command.as_ref(), &arguments.run)?;
    Ok(arguments)
}

fn prepare(
    program: Arc<dyn Program>,
    command: Option<&Command>,
    run: &RunOptions,
) -> Result<Launcher, Error> {
    let mut config = run.to_config()?;
    config.overrides.lan = Some(false);
    if let Some(relay) = page::shipped_relay() {
        config.overrides.relay = Some(relay);
    }
    config.control_check = Some(check_control);
    config.has_window = command.is_none_or(Command::can_show_window);
    Launcher::new(program, config)
}

fn launch(
    launcher: &mut Launcher,
    devtools: &mut DevTools,
    command: Command,
) -> Result<Driver, Error> {
    let mut host =
        |options: MatchOptions, venue| Driver::host(launcher, devtools, &options.into(), &venue);
    match command {
        Command::Play(options) => host(options, Venue::Local),
        Command::Sim(options) => host(options, Venue::FlatOut),
        Command::Host { options, .. } => host(options, Venue::Online { listen: None, code: true }),
        Command::Join(options) => Driver::join(launcher, devtools, options.try_into()?),
        _ => Err(Error::usage("that command needs a desktop")),
    }
}

fn report(summary: &Summary, as_json: bool) {
    for failure in &summary.failures {
        tracing::warn!("{failure}");
    }
    if let Some(world) = &summary.world {
        // The console takes any line.
        let _ = output::report(&*summary.program, world, &summary.status, as_json);
    }
}
