//! Why a command failed.

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitStatus;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0} is neither a checkout of the engine nor a URL")]
    UnknownEngine(String),
    #[error("{} is not empty", .0.display())]
    FolderNotEmpty(PathBuf),

    /// Cargo or rustc, asked about the project, failed with this message.
    #[error("{0}")]
    Query(String),
    #[error("choose the game with --package; the programs here are: {}", .programs.join(", "))]
    AmbiguousPackage { programs: Vec<String> },
    #[error(
        "{package} has no library to swap; move the game to src/lib.rs, with `tickwright::export_game!`"
    )]
    NoLibrary { package: String },
    #[error("{package} does not build")]
    Build {
        package: String,
        /// A short form of the compiler's errors, which have been printed in full.
        summary: String,
    },

    #[error("{} is not a game's folder: it has no Cargo.toml", .0.display())]
    NoManifest(PathBuf),
    #[error("{package} does not depend on tickwright")]
    NoEngine { package: String },
    #[error(
        "Rust's WebAssembly target is missing; install it with `rustup target add wasm32-unknown-unknown`"
    )]
    NoWasmTarget,
    #[error("a page needs {tool}; install it with `{install}`, or give its path in {variable}")]
    NoTool { tool: &'static str, install: &'static str, variable: &'static str },
    #[error("{variable} is {value:?}, which cannot be run")]
    BadTool { variable: String, value: String },
    #[error(
        "the game's Cargo.lock has wasm-bindgen {locked}, and this tool binds only {supported}; \
        install the tool from the engine that the game uses, or run \
        `cargo update wasm-bindgen --precise {supported}`"
    )]
    BindgenVersion { locked: String, supported: &'static str },
    #[error("cannot bind {} to JavaScript: {message}", path.display())]
    Bind { path: PathBuf, message: String },
    #[error(
        "cannot read the files that the game embeds; install the tool from the engine that the game uses"
    )]
    EmbeddedFiles,
    #[error(
        "{} is in the way: ship did not write it, or it has changed since; move it, or choose another --out",
        .0.display()
    )]
    InTheWay(PathBuf),
    #[error(
        "{}, the list of what ship wrote there, is damaged; choose another --out",
        .0.display()
    )]
    DamagedRecord(PathBuf),
    #[error("cannot make the archive: {0}")]
    Archive(io::Error),
    #[error("cannot serve on {address}: {source}")]
    Serve { address: SocketAddr, source: io::Error },

    #[error("cannot run cargo: {0}")]
    RunCargo(io::Error),
    #[error("cannot run rustc: {0}")]
    RunRustc(io::Error),
    #[error("rustc has ended with {0}")]
    RustcEnded(ExitStatus),
    #[error("cannot run {}: {source}", path.display())]
    RunGame { path: PathBuf, source: io::Error },
    #[error(transparent)]
    WaitForGame(io::Error),
    #[error("cannot watch for edits: {0}")]
    Watch(#[from] notify::Error),

    #[error("cannot read {}: {source}", path.display())]
    Read { path: PathBuf, source: io::Error },
    #[error("cannot write to {}: {source}", path.display())]
    WriteFolder { path: PathBuf, source: io::Error },
    #[error(transparent)]
    WriteFile(#[from] tickwright_files::Error),

    #[cfg(feature = "relay")]
    #[error(transparent)]
    Relay(#[from] tickwright_relay::RelayError),
    #[cfg(feature = "relay")]
    #[error("cannot handle signals: {0}")]
    Signals(ctrlc::Error),
}
