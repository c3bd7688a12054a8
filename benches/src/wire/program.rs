//! One of the release programs, running in a folder of its own.

use crate::Failure;
use serde_json::Value;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};
use tempfile::TempDir;
use tickwright_testkit::{Running, line_count};

/// The length of a match.
pub const TICKS: usize = 3600;
const START_LIMIT: Duration = Duration::from_secs(20);
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// It is killed when dropped.
pub struct Program {
    process: Running,
    command: Command,
    folder: TempDir,
}

impl Program {
    /// `place` turns the command into one that runs on the right machine.
    pub fn start(
        name: &str,
        arguments: &str,
        place: impl Fn(Command) -> Command,
    ) -> Result<Self, Failure> {
        let path = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../target/release").join(name);
        if !path.with_extension(std::env::consts::EXE_EXTENSION).exists() {
            return Err(format!("{} has not been built", path.display()).into());
        }
        let folder = tempfile::tempdir()?;
        let mut command = Command::new(path);
        command.args(arguments.split(' ')).current_dir(folder.path());
        let mut command = place(command);

        let log = File::create(folder.path().join("log"))?;
        Ok(Self { process: Running::with_stderr(&mut command, log), command, folder })
    }

    pub fn start_again(&mut self) -> Result<(), Failure> {
        let log = File::create(self.folder.path().join("log"))?;
        self.process = Running::with_stderr(&mut self.command, log);
        Ok(())
    }

    /// Starts a game, with a bot to play it.
    pub fn player(
        game: &str,
        arguments: &str,
        place: impl Fn(Command) -> Command,
    ) -> Result<Self, Failure> {
        let common = "--headless --bot --json --home home --hash-log hashes";
        Self::start(game, &format!("{arguments} {common} --ticks {TICKS}"), place)
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap_or_default()
    }

    /// Waits for a line that contains `text`, and returns the rest of it.
    pub fn wait_for_log(&self, text: &str) -> Result<String, Failure> {
        let began = Instant::now();
        while began.elapsed() < START_LIMIT {
            if let Some((_, rest)) = self.log().split_once(text)
                && let Some((rest_of_line, _)) = rest.split_once('\n')
            {
                return Ok(rest_of_line.trim().into());
            }
            std::thread::sleep(POLL_INTERVAL);
        }
        Err(format!("a program did not start:\n{}", self.log()).into())
    }

    pub fn confirmed_ticks(&self) -> usize {
        line_count(&self.folder.path().join("hashes"))
    }

    /// Whether the last that it has said of its way to the other player is that it is relayed.
    pub fn is_relayed(&self) -> bool {
        let log = self.log();
        let last = log.lines().rfind(|line| line.starts_with("the connection to "));
        last.is_some_and(|line| line.ends_with(" is relayed"))
    }

    /// Whether it has ended. That is an error unless it ended well.
    pub fn has_finished(&mut self) -> Result<bool, Failure> {
        match self.process.child.try_wait()? {
            None => Ok(false),
            Some(status) if status.success() => Ok(true),
            Some(_) => Err(format!("a game has failed:\n{}", self.log()).into()),
        }
    }

    /// What `--json` has printed, once it has finished.
    pub fn report(self) -> Value {
        self.process.wait().json()
    }
}
