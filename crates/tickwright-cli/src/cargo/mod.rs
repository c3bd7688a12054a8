//! Finding and building a game with cargo.

mod message;
mod metadata;

use crate::error::Error;
use message::Message;
use metadata::Metadata;
use std::env::consts::{DLL_SUFFIX, EXE_SUFFIX};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};

#[derive(clap::Args)]
pub struct Options {
    /// The game's package, in a workspace of several
    #[arg(short, long, value_name = "NAME")]
    package: Option<String>,
    /// Features to build it with
    #[arg(short = 'F', long, value_name = "LIST")]
    features: Vec<String>,
    /// Build it without its default features, and so with no window
    #[arg(long)]
    no_default_features: bool,
}

/// A game's package, and how to build it.
pub struct Game<'a> {
    options: &'a Options,
    package: String,
    binary: String,
    /// The folders of the packages whose edits can be swapped in.
    pub source_folders: Vec<PathBuf>,
    pub target_folder: PathBuf,
}

/// The result of a build that succeeded.
pub struct Built {
    pub file: PathBuf,
    /// Whether cargo found nothing to do.
    pub is_unchanged: bool,
}

fn cargo() -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command.stdin(Stdio::null());
    command
}

impl<'a> Game<'a> {
    pub fn find(options: &'a Options) -> Result<Self, Error> {
        let metadata = Metadata::read()?;
        let package = metadata.find_game(options.package.as_deref())?;
        if !package.has_library() {
            return Err(Error::NoLibrary { package: package.name.clone() });
        }
        Ok(Self {
            options,
            package: package.name.clone(),
            binary: package.main_binary().into(),
            source_folders: metadata.source_folders(package),
            target_folder: metadata.target_directory.clone(),
        })
    }

    pub fn build_program(&self) -> Result<Built, Error> {
        let command = self.command(&["build", "--bin", &self.binary]);
        self.build(command, "bin", EXE_SUFFIX)
    }

    /// The manifest need not ask for a `cdylib`, which every other build would then link too.
    pub fn build_library(&self) -> Result<Built, Error> {
        let mut command = self.command(&["rustc", "--lib", "--crate-type=cdylib"]);
        // Even at `opt-level = 1`, rustc otherwise optimises across all of a crate's parts each time.
        command.args(["--", "-Clto=off"]);
        self.build(command, "cdylib", DLL_SUFFIX)
    }

    /// A cargo command for this package, with the features that were asked for.
    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = cargo();
        command.args(arguments).args(["--package", &self.package, "--message-format=json"]);
        for features in &self.options.features {
            command.arg(format!("--features={features}"));
        }
        if self.options.no_default_features {
            command.arg("--no-default-features");
        }
        command
    }

    /// Runs `command`, prints what the compiler says, and finds the file of this crate type.
    fn build(&self, mut command: Command, crate_type: &str, suffix: &str) -> Result<Built, Error> {
        let mut child = command.stdout(Stdio::piped()).spawn().map_err(Error::RunCargo)?;
        let stdout = BufReader::new(child.stdout.take().expect("it is piped"));

        let mut built = None;
        let mut summary = String::new();
        for line in stdout.lines().map_while(Result::ok) {
            match serde_json::from_str(&line) {
                Ok(Message::CompilerMessage { message }) => {
                    eprint!("{}", message.rendered.as_deref().unwrap_or_default());
                    if message.is_error() {
                        summary += &message.summary();
                    }
                }
                Ok(Message::CompilerArtifact(artifact)) => {
                    if let Some(file) = artifact.file(crate_type, suffix) {
                        built = Some(Built { file: file.into(), is_unchanged: artifact.fresh });
                    }
                }
                // Another kind of message, or something that a macro printed.
                Err(_) => {}
            }
        }

        let status = child.wait().map_err(Error::RunCargo)?;
        if status.success()
            && let Some(built) = built
        {
            return Ok(built);
        }
        if summary.is_empty() {
            summary = "Cargo has printed why.".into();
        }
        Err(Error::Build { package: self.package.clone(), summary })
    }
}
