//! Side-by-side benchmarks. Each prints how many times longer a peer takes for the same work.
#![allow(clippy::disallowed_methods, reason = "benchmarks read the clock")]

mod box2d;
mod grid;
mod race;
mod scripts;
mod truss;
mod wire;

use clap::{Parser, ValueEnum};
use std::process::ExitCode;

#[derive(Parser)]
#[command(about = "Times Tickwright beside its peers")]
struct Arguments {
    suite: Suite,
    /// Print a line of JSON for each comparison.
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Suite {
    /// Towers of beams, against Box2D.
    Truss,
    /// Many colliders in one grid, against as many in grids of 1,000.
    Grid,
    /// A battle of 2,000 beams, against the same with ten script mods.
    Scripts,
    /// Two processes of each game in rollback, over a bad link. It takes two minutes, and needs
    /// `cargo build --release --workspace` first.
    Wire,
}

fn main() -> ExitCode {
    let Arguments { suite, json } = Arguments::parse();
    let done = match suite {
        Suite::Truss => {
            truss::run().map(|results| results.iter().for_each(|result| result.print(json)))
        }
        Suite::Grid => {
            grid::run().iter().for_each(|result| result.print(json));
            Ok(())
        }
        Suite::Scripts => scripts::run()
            .map(|results| results.iter().for_each(|result| result.print(json)))
            .map_err(|why| why.to_string()),
        Suite::Wire => wire::run(json).map_err(|why| why.to_string()),
    };
    match done {
        Ok(()) => ExitCode::SUCCESS,
        Err(why) => {
            eprintln!("error: {why}");
            ExitCode::FAILURE
        }
    }
}
