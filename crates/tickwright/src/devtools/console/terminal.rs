//! The console on standard input and output. Each has a thread, so that neither holds up a tick.

use crate::devtools::vocabulary::Vocabulary;
use crate::process::Spool;
use std::fmt::Display;
use std::io::{BufRead, ErrorKind, IsTerminal, Read, Write, stdin, stdout};
use std::sync::mpsc::{Receiver, Sender, SyncSender, TryRecvError, channel, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use tickwright_runtime::Error;

const LINE_LIMIT: u64 = 64 << 10;
/// With so many lines waiting, no more are read.
const BACKLOG: usize = 256;

/// Dropping it prints what is left, and gives the terminal back as it was.
pub struct Terminal {
    handle: TerminalHandle,
    is_flushed: bool,
    /// They are restored here, since the editor's thread cannot be stopped while it waits for a key.
    #[cfg(unix)]
    modes: Option<nix::sys::termios::Termios>,
}

/// The ends of the terminal's channels. Each match of the process has them in turn.
#[derive(Clone)]
pub struct TerminalHandle {
    lines: Arc<Mutex<Receiver<String>>>,
    output: Spool,
    vocabularies: Sender<Vocabulary>,
    is_typed: bool,
}

impl Terminal {
    pub fn start() -> Result<Self, Error> {
        let (line_sender, lines) = sync_channel(BACKLOG);
        let (vocabularies, vocabulary_receiver) = channel();
        let handle = TerminalHandle {
            lines: Arc::new(Mutex::new(lines)),
            output: Spool::start("console output", |line| stdout().write_all(line)),
            vocabularies,
            is_typed: stdin().is_terminal() && stdout().is_terminal(),
        };
        let terminal = Self {
            handle: handle.clone(),
            is_flushed: false,
            #[cfg(unix)]
            modes: nix::sys::termios::tcgetattr(stdin()).ok(),
        };
        std::thread::Builder::new()
            .name("console input".into())
            .spawn(move || read_input(&handle, &line_sender, vocabulary_receiver))
            .map_err(|error| Error::about("cannot start the console", error))?;
        Ok(terminal)
    }

    pub fn handle(&self) -> TerminalHandle {
        self.handle.clone()
    }

    /// Waits until every answer has been read, however slowly, and fails if one was not.
    pub fn finish(mut self) -> Result<(), Error> {
        self.flush()
    }

    fn flush(&mut self) -> Result<(), Error> {
        self.is_flushed = true;
        let output = &self.handle.output;
        let cause = match output.flush(Duration::MAX) {
            // A reader that has had enough, such as `head`, is no failure.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => return Ok(()),
            Err(error) => error.to_string(),
            Ok(()) => match output.take_dropped() {
                0 => return Ok(()),
                count => format!("nobody read it, and it lacks {count} lines"),
            },
        };
        Err(Error::about("cannot write to standard output", cause))
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if !self.is_flushed
            && let Err(error) = self.flush()
        {
            tracing::error!("{error}");
        }
        #[cfg(unix)]
        if let Some(modes) = &self.modes
            && stdout().is_terminal()
            && !is_in_background()
        {
            use nix::sys::termios::{SetArg, tcsetattr};
            let _ = tcsetattr(stdin(), SetArg::TCSANOW, modes);
        }
    }
}

impl TerminalHandle {
    /// Whether a person types the commands. Otherwise they come from a pipe or a file.
    pub fn is_typed(&self) -> bool {
        self.is_typed
    }

    fn lines(&self) -> MutexGuard<'_, Receiver<String>> {
        self.lines.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// It is disconnected once the input has ended and every line is taken.
    pub fn try_read_line(&self) -> Result<String, TryRecvError> {
        self.lines().try_recv()
    }

    pub fn read_line(&self, timeout: Duration) -> Option<String> {
        self.lines().recv_timeout(timeout).ok()
    }

    pub fn print(&self, line: &str) {
        self.output.push(format!("{line}\n").as_bytes());
    }

    pub fn print_reply(&self, reply: Result<String, impl Display>) {
        match reply {
            Ok(answer) if answer.is_empty() => {}
            Ok(answer) => self.print(&answer),
            Err(error) => self.print(&format!("error: {error}")),
        }
    }

    /// Whether so much is unread that the next command should wait.
    pub fn is_backed_up(&self) -> bool {
        self.output.is_backed_up()
    }

    /// Sets the words that Tab completes.
    pub fn set_vocabulary(&self, vocabulary: Vocabulary) {
        if self.is_typed {
            let _ = self.vocabularies.send(vocabulary);
        }
    }
}

/// A shell's background job is stopped, match and all, when it reads or sets up the terminal.
#[cfg(unix)]
fn is_in_background() -> bool {
    nix::unistd::tcgetpgrp(stdin()).is_ok_and(|foreground| foreground != nix::unistd::getpgrp())
}

#[cfg(not(unix))]
fn is_in_background() -> bool {
    false
}

/// The input thread.
fn read_input(
    terminal: &TerminalHandle,
    lines: &SyncSender<String>,
    vocabularies: Receiver<Vocabulary>,
) {
    while is_in_background() {
        std::thread::sleep(Duration::from_millis(100));
    }
    if !terminal.is_typed {
        read_piped(terminal, lines);
    } else if let Err(error) = super::line_editor::read_typed(lines, vocabularies) {
        tracing::warn!("the console is closed: {error}");
    }
}

fn read_piped(terminal: &TerminalHandle, lines: &SyncSender<String>) {
    let mut input = stdin().lock();
    loop {
        let mut line = Vec::new();
        let read = input.by_ref().take(LINE_LIMIT).read_until(b'\n', &mut line);
        if read.is_err() || line.is_empty() {
            return;
        }
        if line.len() as u64 == LINE_LIMIT && !line.ends_with(b"\n") {
            let _ = input.skip_until(b'\n');
            terminal.print_reply(Err("the line is longer than 64 KiB"));
        } else {
            let text = String::from_utf8_lossy(&line);
            let _ = lines.send(text.trim_start_matches('\u{feff}').into());
        }
    }
}
