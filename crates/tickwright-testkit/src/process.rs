//! The game as a process of its own.

use serde_json::Value;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::Duration;

/// Only so that a test that has failed ends. It leaves time for a process that compiles a game.
const LINE_TIMEOUT: Duration = Duration::from_secs(900);
/// With `off` in it, a game neither announces matches on its LAN nor searches for them.
pub const LAN_VARIABLE: &str = "TICKWRIGHT_LAN";

/// A process that runs. It is killed when dropped, so that a failed test leaves nothing running.
pub struct Running {
    pub child: Child,
    stderr: PipeLines,
    stdout: PipeLines,
    /// What has been read of standard error so far.
    log: String,
}

/// A process that has ended.
pub struct Ended {
    /// `None` if a signal has ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Running {
    pub fn new(mut command: Command) -> Self {
        Self::with_stderr(&mut command, Stdio::piped())
    }

    /// It does not ignore SIGHUP even if the tests do, as they do under `nohup`.
    #[cfg(unix)]
    #[expect(unsafe_code, reason = "no safe call stops a child from ignoring a signal")]
    pub fn heeding_hangups(mut command: Command) -> Self {
        use nix::sys::signal::{SigHandler, Signal, signal};
        use std::os::unix::process::CommandExt;
        let heed_hangups = || {
            // SAFETY: it installs no function, and the one that it may return is never called.
            unsafe { signal(Signal::SIGHUP, SigHandler::SigDfl) }?;
            Ok(())
        };
        // SAFETY: `signal` may be called between a fork and an exec.
        unsafe { command.pre_exec(heed_hangups) };
        Self::new(command)
    }

    /// Unless `stderr` is piped, the log stays empty. The LAN is off, unless the command sets or
    /// removes that variable itself.
    pub fn with_stderr(command: &mut Command, stderr: impl Into<Stdio>) -> Self {
        if !command.get_envs().any(|(name, _)| name == LAN_VARIABLE) {
            command.env(LAN_VARIABLE, "off");
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(stderr);
        let mut child = command.spawn().unwrap();

        let stdout = PipeLines::new(child.stdout.take().unwrap());
        let stderr = match child.stderr.take() {
            Some(pipe) => PipeLines::new(pipe),
            None => PipeLines::new(std::io::empty()),
        };
        Self { child, stderr, stdout, log: String::new() }
    }

    /// Gives a console command, and does not wait.
    pub fn tell(&mut self, line: &str) {
        let stdin = self.child.stdin.as_mut().unwrap();
        writeln!(stdin, "{line}").unwrap();
    }

    /// Gives a console command, and returns its answer.
    pub fn ask(&mut self, line: &str) -> String {
        // Answers come in order, so the complaint about an unknown command marks the end of this one's.
        self.tell(&format!("{line}\nover"));
        let mut answer = Vec::new();
        loop {
            let line = self.read_line();
            if line.contains("command `over`") {
                return answer.join("\n");
            }
            answer.push(line);
        }
    }

    /// The next line of standard output.
    pub fn read_line(&mut self) -> String {
        let Some(line) = self.stdout.next() else {
            self.log.extend(&mut self.stderr);
            panic!("it has ended:\n{}", self.log);
        };
        line.trim_end().into()
    }

    /// Reads standard error up to a line that contains `text`, and returns the rest of that line.
    pub fn wait_for_log(&mut self, text: &str) -> String {
        for line in &mut self.stderr {
            self.log += &line;
            if let Some((_, rest)) = line.split_once(text) {
                return rest.trim().into();
            }
        }
        panic!("it never said {text:?}:\n{}", self.log);
    }

    /// Discards what has been read of standard error, such as a panic that was meant.
    pub fn clear_log(&mut self) {
        self.log.clear();
    }

    /// Sends it a signal. `name` is such as `TERM`.
    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        send_signal(&self.child, name).unwrap();
    }

    /// Sends it SIGTERM, and waits for its end.
    #[cfg(unix)]
    pub fn terminate(self) -> Ended {
        self.signal("TERM");
        self.wait()
    }

    /// Waits for its end, and fails if its log tells of a panic.
    pub fn wait(mut self) -> Ended {
        let stdout = self.stdout.by_ref().collect();
        self.log.extend(&mut self.stderr);
        assert!(!self.log.contains("panicked"), "{}", self.log);

        let status = self.child.wait().unwrap();
        Ended { code: status.code(), stdout, stderr: std::mem::take(&mut self.log) }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        kill_and_wait(&mut self.child);
    }
}

impl Ended {
    /// Fails unless its exit code was 0.
    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.code, Some(0), "{}", self.stderr);
        self
    }

    /// The last line of standard output, as JSON. It fails unless the exit code was 0.
    #[track_caller]
    pub fn json(self) -> Value {
        let stdout = self.ok().stdout;
        serde_json::from_str(stdout.lines().last().unwrap()).unwrap()
    }
}

/// `name` is such as `TERM`.
#[cfg(unix)]
pub fn send_signal(child: &Child, name: &str) -> nix::Result<()> {
    use nix::sys::signal::{Signal, kill};
    let signal: Signal = format!("SIG{name}").parse().unwrap();
    kill(nix::unistd::Pid::from_raw(child.id() as i32), signal)
}

pub fn kill_and_wait(child: &mut Child) {
    let _ = child.kill();
    let _ = child.wait();
}

/// The lines that a process writes to a pipe, each with its ending. A thread reads them, so that
/// waiting for one can have a time limit.
struct PipeLines {
    receiver: Receiver<String>,
}

impl PipeLines {
    fn new(pipe: impl Read + Send + 'static) -> Self {
        // With no buffer, the pipe fills up if the test does not read.
        let (sender, receiver) = sync_channel(0);
        std::thread::spawn(move || {
            let mut pipe = BufReader::new(pipe);
            loop {
                let mut line = String::new();
                let is_at_end = pipe.read_line(&mut line).unwrap() == 0;
                if is_at_end || sender.send(line).is_err() {
                    break;
                }
            }
        });
        Self { receiver }
    }
}

impl Iterator for PipeLines {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        match self.receiver.recv_timeout(LINE_TIMEOUT) {
            Ok(line) => Some(line),
            Err(RecvTimeoutError::Disconnected) => None,
            Err(RecvTimeoutError::Timeout) => panic!("the process has fallen silent"),
        }
    }
}

/// Has `wrapper` run `inner`, in its folder and with its variables.
pub fn pass_on(inner: &Command, wrapper: &mut Command) {
    wrapper.arg(inner.get_program()).args(inner.get_args());
    if let Some(folder) = inner.get_current_dir() {
        wrapper.current_dir(folder);
    }
    for (name, value) in inner.get_envs() {
        match value {
            Some(value) => wrapper.env(name, value),
            None => wrapper.env_remove(name),
        };
    }
}

/// `tickwright relay` at this address. The tool is looked for beside the program of a `game`.
pub fn relay_command(game: &str, address: &str) -> Command {
    let tool = std::path::Path::new(game).with_file_name("tickwright");
    assert!(tool.exists(), "run the tests with --workspace, which builds {}", tool.display());
    let mut command = Command::new(tool);
    command.args(["relay", "--listen", address]);
    command
}
