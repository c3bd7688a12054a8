//! Side-by-side benchmarks. Each prints how many times longer a peer takes for the same work.
#![allow(clippy::disallowed_methods, reason = "benchmarks read the clock")]

mod battle;
mod bodies;
mod box2d;
mod collapse;
mod comparison;
mod components;
mod crowd;
mod ecs;
mod format;
mod grid;
mod heap;
mod load;
mod measure;
mod rapier;
mod rollback;
mod scripts;
mod snapshot;
#[cfg(feature = "gpu")]
mod sprites;
mod stopwatch;
mod truss;
mod wire;

use clap::{Parser, ValueEnum};
use format::Format;
use std::process::ExitCode;

/// Why a suite has no result. It is only ever printed.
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
    /// Towers of beams that stand or fall, against Box2D and Rapier.
    Truss,
    /// Rigid bodies that stand, fall, tumble and smash, stepped and rolled back, against Box2D.
    Bodies,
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
    /// Two processes of each game in rollback, over a bad link: by plain UDP, through the tunnel, and
    /// relayed. It takes seven minutes, and needs `cargo build --release --workspace` first.
    Wire,
}

fn main() -> ExitCode {
    // The load suite runs this program again as its server.
    if std::env::args().nth(1).is_some_and(|word| word == "serve") {
        return tickwright::run::<voidlance::Voidlance>();
    }
    // The wire suite runs it again in each of its namespaces.
    #[cfg(target_os = "linux")]
    if std::env::args().nth(1).is_some_and(|word| word == wire::namespaces::ADAPTER_COMMAND) {
        return exit_code(wire::namespaces::run_adapter());
    }

    let arguments = Arguments::parse();
    let format = if arguments.json { Format::Json } else { Format::Text };
    exit_code(run(arguments.suite, format))
}

fn exit_code(result: Result<(), Failure>) -> ExitCode {
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(suite: Suite, format: Format) -> Result<(), Failure> {
    match suite {
        Suite::Truss => truss::run(format),
        Suite::Bodies => bodies::run(format),
        Suite::Rollback => rollback::run(format),
        Suite::Battle => battle::run(format),
        Suite::Ecs => ecs::run(format),
        Suite::Snapshot => snapshot::run(format),
        Suite::Grid => grid::run(format),
        #[cfg(feature = "gpu")]
        Suite::Sprites => sprites::run(format),
        Suite::Scripts => scripts::run(format),
        Suite::Load => load::run(format),
        Suite::Crowd => crowd::run(format),
        Suite::Wire => wire::run(format),
    }
}
