//! `tickwright dev`: rebuilds a game's library into a folder that the running game watches.

use crate::cargo::{Game, Options};
use crate::error::Error;
use crate::watcher::SourceWatcher;
use std::fs;
use std::path::Path;
use std::process::{Child, Command, ExitCode};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use tempfile::TempDir;
use tickwright_files::{self as files, Kind};

/// Editors save in bursts, so a build starts only once there has been no edit for this long.
const QUIET_TIME: Duration = Duration::from_millis(40);
/// The game shows this file's first line as a title, and the rest below it.
const REPORT_FILE: &str = "build.txt";

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Runs the game with these arguments until it ends, and returns its exit code.
pub fn run(options: &Options, arguments: &[String]) -> Result<ExitCode, Error> {
    let game = Game::find(Path::new("."), options)?;
    if !game.package.has_library() {
        return Err(Error::NoLibrary { package: game.package.name });
    }
    // Each watcher is made before its build, so that an edit during the build causes another.
    let mut watcher = SourceWatcher::new(&game.source_folders)?;
    let program = game.build_program()?;
    // So that the first edit is as quick as the rest.
    game.build_library()?;

    let modules = create_modules_folder(&game.target_folder)?;
    let _ = ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed));
    let mut process = GameProcess::start(&program.file, arguments, modules.path())?;
    eprintln!("Save an edit to swap it in. Modules go in {}", modules.path().display());

    let mut needs_build = false;
    loop {
        if let Some(code) = process.exit_code()? {
            return Ok(code);
        }
        if INTERRUPTED.swap(false, Ordering::Relaxed) {
            process.ask_to_end();
        }
        if watcher.wait_for_edit(QUIET_TIME) {
            needs_build = true;
        } else if needs_build {
            needs_build = false;
            match SourceWatcher::new(&game.source_folders) {
                Ok(new_watcher) => watcher = new_watcher,
                Err(error) => eprintln!("warning: an edit may be missed: {error}"),
            }
            rebuild(&game, modules.path())?;
        }
    }
}

fn create_modules_folder(target_folder: &Path) -> Result<TempDir, Error> {
    tempfile::Builder::new()
        .prefix("modules-")
        .tempdir_in(target_folder)
        .map_err(|source| Error::WriteFolder { path: target_folder.into(), source })
}

/// Builds the library into `modules`, and tells the game how that went.
fn rebuild(game: &Game, modules: &Path) -> Result<(), Error> {
    write_report(modules, "Building")?;
    let problem = match game.build_library() {
        Ok(library) => {
            if !library.is_unchanged {
                copy_library(&library.file, modules)?;
            }
            return write_report(modules, "");
        }
        Err(Error::Build { summary, .. }) => summary,
        Err(error) => error.to_string(),
    };
    write_report(modules, &format!("The build failed, and the old code plays on\n{problem}"))
}

fn copy_library(library: &Path, modules: &Path) -> Result<(), Error> {
    let bytes = fs::read(library).map_err(|source| Error::Read { path: library.into(), source })?;
    let copy = modules.join(library.file_name().unwrap_or_default());
    Ok(files::replace(&copy, Kind::Code, &bytes)?)
}

fn write_report(modules: &Path, text: &str) -> Result<(), Error> {
    Ok(files::replace(&modules.join(REPORT_FILE), Kind::Report, text.as_bytes())?)
}

/// The running game. It is killed when this is dropped, so that it does not outlive the tool.
struct GameProcess {
    child: Child,
}

impl GameProcess {
    fn start(program: &Path, arguments: &[String], modules: &Path) -> Result<Self, Error> {
        let mut command = Command::new(program);
        if arguments.is_empty() {
            command.arg("play");
        }
        command.args(arguments).arg("--modules").arg(modules);
        match command.spawn() {
            Ok(child) => Ok(Self { child }),
            Err(source) => Err(Error::RunGame { path: program.into(), source }),
        }
    }

    /// `None` while it runs.
    fn exit_code(&mut self) -> Result<Option<ExitCode>, Error> {
        let Some(status) = self.child.try_wait().map_err(Error::WaitForGame)? else {
            return Ok(None);
        };
        // On Windows a crash has a code of 32 bits, whose lowest eight may be 0.
        match status.code().map(u8::try_from) {
            Some(Ok(code)) => Ok(Some(ExitCode::from(code))),
            _ => Ok(Some(ExitCode::FAILURE)),
        }
    }

    /// Asks it to finish its files and end. Ctrl-C reaches it by itself, but SIGTERM does not.
    fn ask_to_end(&self) {
        #[cfg(unix)]
        {
            use nix::sys::signal::{SIGTERM, kill};
            let pid = nix::unistd::Pid::from_raw(self.child.id() as i32);
            let _ = kill(pid, SIGTERM);
        }
    }
}

impl Drop for GameProcess {
    fn drop(&mut self) {
        if self.child.kill().is_ok() {
            let _ = self.child.wait();
        }
    }
}
