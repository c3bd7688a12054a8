//! The `tickwright` tool.

mod cargo;
mod dev;
mod engine;
mod error;
#[cfg(feature = "relay")]
mod relay;
mod scaffold;
mod ship;
mod watcher;

use clap::{Parser, Subcommand};
use error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(Parser)]
#[command(name = "tickwright", version, about)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Make a small multiplayer game to start from
    New {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// A checkout or a git URL of the engine [default: where this tool came from]
        #[arg(long, value_name = "PATH|URL")]
        engine: Option<String>,
    },
    /// Run the game in this folder, and swap each saved edit into the match
    Dev {
        #[command(flatten)]
        build: cargo::Options,
        /// The game's command line [default: play]
        #[arg(last = true, value_name = "ARGS")]
        arguments: Vec<String>,
    },
    /// Pack a game for its players: a program for this system, or a web page
    Ship(ship::Options),
    /// Run a relay, through which players join by a code
    #[cfg(feature = "relay")]
    Relay(relay::Options),
}

fn main() -> ExitCode {
    let result = if ship::source_paths::is_rustc_wrapper() {
        ship::source_paths::run_rustc()
    } else {
        run(Arguments::parse().command)
    };
    match result {
        Ok(code) => code,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command) -> Result<ExitCode, Error> {
    match command {
        Command::New { folder, engine } => {
            scaffold::write(&folder, engine.as_deref())?;
            Ok(ExitCode::SUCCESS)
        }
        Command::Dev { build, arguments } => dev::run(&build, &arguments),
        Command::Ship(options) => {
            ship::run(&options)?;
            Ok(ExitCode::SUCCESS)
        }
        #[cfg(feature = "relay")]
        Command::Relay(options) => {
            relay::run(options)?;
            Ok(ExitCode::SUCCESS)
        }
    }
}
