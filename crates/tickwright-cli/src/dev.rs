//! `tickwright dev`: rebuilds a game's library into a folder that the running game watches.

use crate::cargo::{Game, Options};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::process::{Child, Command, ExitCode};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use tickwright_files::{self as files, Kind};

const INTERVAL: Duration = Duration::from_millis(40);
const SOURCES: [&str; 4] = ["src", "data", "Cargo.toml", "build.rs"];
/// The game shows this file's first line as a title, and the rest below it.
const REPORT: &str = "build.txt";

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// The game does not outlive the tool.
struct Running(Child);

impl Running {
    /// Asks it to finish its files and end. Ctrl-C reaches it by itself, but SIGTERM does not.
    fn interrupt(&self) {
        #[cfg(unix)]
        let _ = nix::sys::signal::kill(
            nix::unistd::Pid::from_raw(self.0.id() as i32),
            nix::sys::signal::SIGTERM,
        );
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn feed(path: &Path, hasher: &mut DefaultHasher) {
    let Ok(metadata) = path.symlink_metadata() else { return };
    if !metadata.is_dir() {
        return path.metadata().map(|it| (path, it.len(), it.modified().ok())).ok().hash(hasher);
    }
    let mut entries: Vec<_> =
        path.read_dir().into_iter().flatten().flatten().map(|it| it.file_name()).collect();
    // Such as an editor's backups.
    entries.retain(|name| {
        !name.as_encoded_bytes().starts_with(b".") && !name.as_encoded_bytes().ends_with(b"~")
    });
    entries.sort();
    entries.iter().for_each(|name| feed(&path.join(name), hasher));
}

fn stamp(game: &Game) -> u64 {
    let mut hasher = DefaultHasher::new();
    game.folders
        .iter()
        .flat_map(|it| SOURCES.map(|name| it.join(name)))
        .for_each(|path| feed(&path, &mut hasher));
    hasher.finish()
}

pub fn run(options: &Options, arguments: &[String]) -> Result<ExitCode, String> {
    let game = Game::find(options)?;
    let mut built = stamp(&game);
    let unbuilt = |_| format!("{} does not build", game.name);
    let program = game.build_program().map_err(unbuilt)?.file;
    // So that the first edit is as quick as the rest.
    game.build_library().map_err(unbuilt)?;
    let folder = tempfile::Builder::new().prefix("modules-").tempdir_in(&game.target);
    let folder =
        folder.map_err(|why| format!("cannot write to {}: {why}", game.target.display()))?;
    let _ = ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed));
    let mut command = Command::new(&program);
    command
        .args(arguments)
        .args(arguments.is_empty().then_some("play"))
        .arg("--modules")
        .arg(folder.path());
    let mut running =
        Running(command.spawn().map_err(|why| format!("cannot run {}: {why}", program.display()))?);
    eprintln!("Save an edit to swap it in. Modules go in {}", folder.path().display());
    let mut seen = built;
    loop {
        if let Some(status) = running.0.try_wait().map_err(|why| why.to_string())? {
            // On Windows a crash has a code of 32 bits, whose lowest eight may be 0.
            let code = status.code().and_then(|code| u8::try_from(code).ok());
            return Ok(code.map_or(ExitCode::FAILURE, ExitCode::from));
        }
        if INTERRUPTED.swap(false, Ordering::Relaxed) {
            running.interrupt();
        }
        std::thread::sleep(INTERVAL);
        if std::mem::replace(&mut seen, stamp(&game)) == seen
            && std::mem::replace(&mut built, seen) != seen
        {
            rebuild(&game, folder.path())?;
        }
    }
}

fn rebuild(game: &Game, folder: &Path) -> Result<(), String> {
    let write = |name: &Path, kind: Kind, bytes: &[u8]| {
        files::replace(&folder.join(name), kind, bytes).map_err(|error| error.to_string())
    };
    let report = |text: &str| write(REPORT.as_ref(), Kind::Report, text.as_bytes());
    report("Building")?;
    match game.build_library() {
        Ok(library) if library.is_unchanged => report(""),
        Ok(library) => {
            let bytes = fs::read(&library.file)
                .map_err(|why| format!("cannot read {}: {why}", library.file.display()))?;
            write(library.file.file_name().unwrap_or_default().as_ref(), Kind::Code, &bytes)?;
            report("")
        }
        Err(errors) => report(&format!("The build failed, and the old code plays on\n{errors}")),
    }
}
