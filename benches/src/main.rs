//! Side-by-side benchmarks. Each prints how many times longer a peer takes for the same work.
#![allow(clippy::disallowed_methods, reason = "benchmarks read the clock")]

mod battle;
mod box2d;
mod crowd;
mod ecs;
mod grid;
mod load;
mod race;
mod rapier;
mod scripts;
mod snapshot;
#[cfg(feature = "gpu")]
mod sprites;
mod things;
mod truss;
mod wire;

use clap::{Parser, ValueEnum};
use std::process::ExitCode;

type Failure = Box<dyn std::error::Error>;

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
    /// Towers of beams, against Box2D and Rapier.
    Truss,
    /// Eight ticks of a battle of 2,000 beams, run again and saved, against eight bare steps of Box2D.
    Rollback,
    /// The times of the ticks of a burning 4v4 of 10,000 beams, and how they grow with its size.
    Battle,
    /// Moving, changing and spawning entities, against plain Rust, hecs and bevy_ecs.
    Ecs,
    /// Saving and restoring 10,000 entities, against hecs.
    Snapshot,
    /// All pairs among moving boxes, against parry's BVH and against as many in grids of 1,000.
    Grid,
    /// A million moving sprites and a million particles at 1080p. It needs a GPU.
    #[cfg(feature = "gpu")]
    Sprites,
    /// A battle of 2,000 beams, against the same with ten script mods.
    Scripts,
    /// Rooms of Voidlance on a server with one core, more and more of them. It needs Linux and two cores.
    Load,
    /// A whole match of Arena between 256 guests on the simulated wire, in lockstep and in rollback.
    Crowd,
    /// Two processes of each game in rollback, over a bad link. It takes two minutes, and needs
    /// `cargo build --release --workspace` first.
    Wire,
}

fn main() -> ExitCode {
    // The load suite runs this program again as its server.
    if std::env::args().nth(1).is_some_and(|word| word == "serve") {
        return tickwright::run::<voidlance::Voidlance>();
    }
    let Arguments { suite, json } = Arguments::parse();
    let print =
        |results: Vec<race::Comparison>| results.iter().for_each(|result| result.print(json));
    let done = match suite {
        Suite::Truss => truss::run().map(print),
        Suite::Rollback => battle::against_box2d().map(print),
        Suite::Battle => battle::run(json),
        Suite::Ecs => ecs::run(json).map(print),
        Suite::Snapshot => snapshot::run().map(print),
        Suite::Grid => grid::run().map(print),
        #[cfg(feature = "gpu")]
        Suite::Sprites => sprites::run(json),
        Suite::Scripts => scripts::run().map(print),
        Suite::Load => load::run(json),
        Suite::Crowd => crowd::run(json),
        Suite::Wire => wire::run(json).map_err(|why| why.to_string().into()),
    };
    match done {
        Ok(()) => ExitCode::SUCCESS,
        Err(why) => {
            eprintln!("error: {why}");
            ExitCode::FAILURE
        }
    }
}
