//! The game as a process of its own.

use serde_json::Value;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

/// A folder that the game runs in, with no display.
pub struct Folder(tempfile::TempDir, &'static str);

/// Killed when dropped, so that a failed test leaves nothing running.
pub struct Running {
    pub child: Child,
    stderr: Lines,
    stdout: Lines,
    heard: String,
}

/// What a process writes to a pipe. Each line keeps its ending.
struct Lines(Receiver<String>);

impl Lines {
    /// Only so that a failure ends. It leaves time for a process that compiles a game.
    const PATIENCE: Duration = Duration::from_secs(900);

    fn new(pipe: impl Read + Send + 'static) -> Self {
        let (sender, receiver) = sync_channel(0);
        std::thread::spawn(move || {
            let mut pipe = BufReader::new(pipe);
            let mut line = String::new();
            while pipe.read_line(&mut line).unwrap() > 0
                && sender.send(std::mem::take(&mut line)).is_ok()
            {}
        });
        Self(receiver)
    }
}

impl Iterator for Lines {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        let line = self.0.recv_timeout(Self::PATIENCE);
        assert_ne!(line, Err(RecvTimeoutError::Timeout), "the process has fallen silent");
        line.ok()
    }
}

pub struct Ended {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    /// `program` is `env!("CARGO_BIN_EXE_…")`.
    pub fn new(program: &'static str) -> Self {
        Self(tempfile::tempdir().unwrap(), program)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// Unless the arguments name a home, it is `home`.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(self.1);
        command.args(arguments.split_whitespace()).args(if arguments.contains("--home") {
            &[][..]
        } else {
            &["--home", "home"]
        });
        command.current_dir(self.0.path()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    pub fn start(&self, arguments: &str) -> Running {
        Running::new(self.command(arguments))
    }

    /// The same command, in a process that a line of shell has first set up.
    #[cfg(unix)]
    pub fn command_after(&self, setup: &str, arguments: &str) -> Command {
        let mut shell = Command::new("sh");
        shell.arg("-c").arg(format!("{setup}; exec \"$0\" \"$@\""));
        shell.arg(self.1).args(self.command(arguments).get_args());
        shell.current_dir(self.0.path()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        shell
    }

    #[cfg(unix)]
    pub fn start_after(&self, setup: &str, arguments: &str) -> Running {
        Running::new(self.command_after(setup, arguments))
    }

    /// Plays `ticks` ticks between a host and a guest, both bots, and returns what each reports.
    pub fn duel(&self, net: &str, ticks: u64) -> [Value; 2] {
        let both = format!("--headless --bot --ticks {ticks} --json");
        let mut host = self
            .start(&format!("host --listen 127.0.0.1:0 --net {net} --record {net}.replay {both}"));
        let guest = self.start(&format!("join {} --home guest {both}", host.hear("listening on ")));
        [host, guest].map(|peer| peer.wait().json())
    }

    pub fn run(&self, arguments: &str) -> Ended {
        self.start(arguments).wait()
    }
}

impl Running {
    pub fn new(mut command: Command) -> Self {
        Self::with_stderr(&mut command, Stdio::piped())
    }

    /// Unless `stderr` is piped, nothing is heard.
    pub fn with_stderr(command: &mut Command, stderr: impl Into<Stdio>) -> Self {
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(stderr).spawn().unwrap();
        let stdout = Lines::new(child.stdout.take().unwrap());
        let stderr = child.stderr.take().map_or_else(|| Lines::new(std::io::empty()), Lines::new);
        Self { stdout, stderr, child, heard: String::new() }
    }

    /// Gives a console command, and does not wait.
    pub fn tell(&mut self, line: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    /// Gives a console command, and returns its answer.
    pub fn ask(&mut self, line: &str) -> String {
        // Answers come in order, so that to the second marks the end of that to the first.
        self.tell(&format!("{line}\nover"));
        let lines = std::iter::repeat_with(|| self.printed())
            .take_while(|line| !line.contains("command `over`"));
        lines.collect::<Vec<_>>().join("\n")
    }

    /// The next line of standard output.
    pub fn printed(&mut self) -> String {
        let Some(line) = self.stdout.next() else {
            self.heard.extend(&mut self.stderr);
            panic!("it has ended:\n{}", self.heard);
        };
        line.trim_end().into()
    }

    /// Reads standard error up to a line that holds `text`, and returns the rest of that line.
    pub fn hear(&mut self, text: &str) -> String {
        loop {
            let Some(line) = self.stderr.next() else {
                panic!("it never said {text:?}:\n{}", self.heard);
            };
            self.heard += &line;
            if let Some((_, rest)) = line.split_once(text) {
                return rest.trim().into();
            }
        }
    }

    /// Forgets what it has said so far, such as a panic that was meant.
    pub fn forget(&mut self) {
        self.heard.clear();
    }

    /// `name` is such as `TERM`.
    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        let signal: nix::sys::signal::Signal = format!("SIG{name}").parse().unwrap();
        nix::sys::signal::kill(nix::unistd::Pid::from_raw(self.child.id() as i32), signal).unwrap();
    }

    #[cfg(unix)]
    pub fn terminate(self) -> Ended {
        self.signal("TERM");
        self.wait()
    }

    pub fn wait(mut self) -> Ended {
        let stdout = self.stdout.by_ref().collect();
        self.heard.extend(&mut self.stderr);
        assert!(!self.heard.contains("panicked"), "{}", self.heard);
        Ended {
            code: self.child.wait().unwrap().code(),
            stdout,
            stderr: std::mem::take(&mut self.heard),
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Ended {
    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.code, Some(0), "{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(self.ok().stdout.lines().last().unwrap()).unwrap()
    }
}

/// Waits for something that is sure to happen. The limit is only so that a failure ends.
#[track_caller]
#[expect(clippy::disallowed_methods, reason = "it waits for another process")]
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(result) = attempt() {
            return result;
        }
        assert!(began.elapsed() < Duration::from_secs(120), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

pub fn line_count(path: &Path) -> usize {
    std::fs::read_to_string(path).map_or(0, |text| text.lines().count())
}
