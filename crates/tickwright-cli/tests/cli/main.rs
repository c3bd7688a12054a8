//! The tool, on real projects that cargo builds.

mod dev;
mod layers;
mod mistakes;
mod modules;
mod new;
#[cfg(all(unix, feature = "relay"))]
mod relay;
mod ship;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};
use tickwright_testkit::Running;

const TOOL: &str = env!("CARGO_BIN_EXE_tickwright");
const TARGET: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/projects");

/// A new game outside the checkout. All share one target folder, and so take turns. They are built
/// with no window and no optimisation, which saves a first run many minutes.
struct Project {
    folder: tempfile::TempDir,
    _turn: MutexGuard<'static, ()>,
}

impl Project {
    fn new() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let project = Self {
            _turn: TURN.lock().unwrap_or_else(PoisonError::into_inner),
            folder: tempfile::tempdir().unwrap(),
        };
        let mut command = Command::new(TOOL);
        command.arg("new").arg(project.path(""));
        Running::new(command).wait().ok();
        project.edit("Cargo.toml", "opt-level = 2", "opt-level = 0");
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join("Coin Race").join(name)
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    /// Replaces a file in one step, so that nothing sees it half written.
    fn replace(&self, name: &str, bytes: impl AsRef<[u8]>) {
        self.write("draft", bytes);
        std::fs::rename(self.path("draft"), self.path(name)).unwrap();
    }

    #[track_caller]
    fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "{name} has no {old:?}");
        self.write(name, text.replace(old, new));
    }

    fn command(&self, program: impl AsRef<std::ffi::OsStr>, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(self.path(""));
        command.env("CARGO_TARGET_DIR", TARGET).env("CARGO_NET_OFFLINE", "true");
        command.env("CARGO_TERM_QUIET", "true").env("RUST_BACKTRACE", "0");
        // ring, and all that uses it, is built again whenever this has another value.
        command.env_remove("CARGO_MANIFEST_DIR");
        command
    }

    #[track_caller]
    fn cargo(&self, arguments: &str) {
        let output =
            self.command(env!("CARGO"), arguments).arg("--no-default-features").output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{stderr}");
    }

    /// Runs what the last `cargo build` made.
    fn start(&self, arguments: &str) -> Running {
        Running::new(self.command(Path::new(TARGET).join("debug/coin-race"), arguments))
    }
}
