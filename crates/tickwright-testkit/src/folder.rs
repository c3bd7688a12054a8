//! A temporary folder to run a game in.

use crate::process::{Ended, LAN_VARIABLE, Running};
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

/// A folder that the game runs in, with no display and no LAN. It is deleted when dropped.
///
/// Arguments are given as one string, which is split at white space.
pub struct Folder {
    root: TempDir,
    program: &'static str,
}

impl Folder {
    /// `program` is `env!("CARGO_BIN_EXE_…")`.
    pub fn new(program: &'static str) -> Self {
        Self { root: tempfile::tempdir().unwrap(), program }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    /// Writes a file, and makes the folders above it.
    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// What a file holds. It is empty if the file cannot be read.
    pub fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// The game's command. Unless the arguments name a home folder, it is `home`.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.command_without_display(self.program);
        command.args(arguments.split_whitespace());
        if !arguments.contains("--home") {
            command.args(["--home", "home"]);
        }
        command
    }

    /// The same command, in a process that a line of shell has first set up.
    #[cfg(unix)]
    pub fn command_after(&self, shell_setup: &str, arguments: &str) -> Command {
        let mut shell = self.command_without_display("sh");
        shell.arg("-c").arg(format!("{shell_setup}; exec \"$0\" \"$@\""));
        shell.arg(self.program).args(self.command(arguments).get_args());
        shell
    }

    fn command_without_display(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.root.path()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command.env(LAN_VARIABLE, "off");
        command
    }

    pub fn start(&self, arguments: &str) -> Running {
        Running::new(self.command(arguments))
    }

    #[cfg(unix)]
    pub fn start_after(&self, shell_setup: &str, arguments: &str) -> Running {
        Running::new(self.command_after(shell_setup, arguments))
    }

    /// Runs the game to its end.
    pub fn run(&self, arguments: &str) -> Ended {
        self.start(arguments).wait()
    }

    /// Plays `ticks` ticks in the net mode `net`, between a host and a guest that are both bots.
    /// Returns the host's report and the guest's.
    pub fn duel(&self, net: &str, ticks: u64) -> [Value; 2] {
        let common = format!("--headless --bot --ticks {ticks} --json");
        let mut host = self.start(&format!(
            "host --listen 127.0.0.1:0 --net {net} --record {net}.replay {common}"
        ));
        let address = host.wait_for_log("listening on ");
        let guest = self.start(&format!("join {address} --home guest {common}"));
        [host.wait().json(), guest.wait().json()]
    }
}

/// How many lines a file has. It is 0 if the file cannot be read.
pub fn line_count(path: &Path) -> usize {
    fs::read_to_string(path).unwrap_or_default().lines().count()
}
