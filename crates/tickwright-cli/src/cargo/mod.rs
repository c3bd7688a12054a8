//! Finding and building a game with cargo.

mod message;
mod metadata;

use crate::error::Error;
use message::Message;
use metadata::Metadata;
pub use metadata::Package;
use std::env::consts::{DLL_SUFFIX, EXE_SUFFIX};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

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

impl Options {
    fn feature_arguments(&self) -> Vec<String> {
        self.features.iter().map(|features| format!("--features={features}")).collect()
    }
}

/// A game's package, and how to build it.
pub struct Game<'a> {
    /// Where cargo runs, which decides its configuration and its toolchain.
    pub folder: &'a Path,
    options: &'a Options,
    pub package: Package,
    pub binary: String,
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

fn cargo(folder: &Path) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command.current_dir(folder).stdin(Stdio::null());
    command
}

/// What cargo or rustc has printed, if it succeeded.
pub fn answer(output: Output) -> Result<String, Error> {
    if !output.status.success() {
        let stderr = String::from_utf8_lossy(&output.stderr);
        return Err(Error::Query(stderr.trim().trim_start_matches("error: ").into()));
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim().into())
}

impl<'a> Game<'a> {
    pub fn find(folder: &'a Path, options: &'a Options) -> Result<Self, Error> {
        let metadata = Metadata::read(folder, &["--no-deps".into()])?;
        let package = metadata.find_game(options.package.as_deref())?;
        Ok(Self {
            folder,
            options,
            package: package.clone(),
            binary: package.main_binary().into(),
            source_folders: metadata.source_folders(package),
            target_folder: metadata.target_directory.clone(),
        })
    }

    /// The packages that its program for `target` is made from, itself included, in order of name.
    /// Those of build scripts count, since some hold the source of a C library.
    pub fn packages(&self, host: &str, target: &str) -> Result<Vec<Package>, Error> {
        // `cargo metadata` joins the features of the whole workspace, and so lists too many.
        let mut command = self.command(&["tree", "--target", target]);
        command.args(["--edges=normal,build,no-proc-macro", "--prefix=none", "--color=never"]);
        let tree = answer(command.output().map_err(Error::RunCargo)?)?;

        let mut options = self.options.feature_arguments();
        options.push(format!("--filter-platform={host}"));
        options.push(format!("--filter-platform={target}"));
        let mut packages = Vec::new();
        for package in Metadata::read(self.folder, &options)?.packages {
            let version = format!("v{}", package.version);
            if tree.lines().any(|line| line.split(' ').take(2).eq([&package.name, &version])) {
                packages.push(package);
            }
        }
        packages.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(packages)
    }

    pub fn build_program(&self) -> Result<Built, Error> {
        let command = self.build_command(&["build", "--bin", &self.binary]);
        self.build(command, "bin", EXE_SUFFIX)
    }

    /// The manifest need not ask for a `cdylib`, which every other build would then link too.
    pub fn build_library(&self) -> Result<Built, Error> {
        let mut command = self.build_command(&["rustc", "--lib", "--crate-type=cdylib"]);
        // Even at `opt-level = 1`, rustc otherwise optimises across all of a crate's parts each time.
        command.args(["--", "-Clto=off"]);
        self.build(command, "cdylib", DLL_SUFFIX)
    }

    /// A command for [`Self::build`].
    pub fn build_command(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(arguments);
        command.arg("--message-format=json");
        command
    }

    /// A cargo command for this package, with the features that were asked for.
    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = cargo(self.folder);
        command.args(arguments).args(["--package", &self.package.name]);
        command.args(self.options.feature_arguments());
        if self.options.no_default_features {
            command.arg("--no-default-features");
        }
        command
    }

    /// Runs `command`, prints what the compiler says, and finds the file of this crate type.
    pub fn build(
        &self,
        mut command: Command,
        crate_type: &str,
        suffix: &str,
    ) -> Result<Built, Error> {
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
        Err(Error::Build { package: self.package.name.clone(), summary })
    }
}
