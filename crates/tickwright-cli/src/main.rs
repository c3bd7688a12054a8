//! The `tickwright` tool.

mod cargo;
mod dev;
mod engine;
mod scaffold;

use clap::{Parser, Subcommand};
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
}

fn main() -> ExitCode {
    let done = match Arguments::parse().command {
        Command::New { folder, engine } => {
            scaffold::write(&folder, engine.as_deref()).map(|()| ExitCode::SUCCESS)
        }
        Command::Dev { build, arguments } => dev::run(&build, &arguments),
    };
    done.unwrap_or_else(|why| {
        eprintln!("error: {why}");
        ExitCode::FAILURE
    })
}
