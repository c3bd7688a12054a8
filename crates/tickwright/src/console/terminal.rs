//! The console on standard input and output. Each has a thread, so that neither holds up a tick.

use super::{Asker, Desk, Input};
use crate::Error;
use crate::cli::Spool;
use rustyline::error::ReadlineError;
use rustyline::{CompletionType, Config, Context, Editor, Helper};
use rustyline::{completion::Completer, highlight::Highlighter, hint::Hinter, validate::Validator};
use std::io::{BufRead, ErrorKind, IsTerminal, Read, Write, stdin, stdout};
use std::thread::Builder;
use std::time::{Duration, Instant};

const LINE_LIMIT: u64 = 64 << 10;
/// With so many commands waiting, no more are read.
const BACKLOG: usize = 256;

/// How long a match that runs flat out waits for a script's next line.
pub(super) const PATIENCE: Duration = Duration::from_secs(2);

/// Dropping it prints what is left, and gives the terminal back as it was.
pub struct Terminal {
    desk: Desk,
    /// The editor's thread cannot be stopped while it waits for a key.
    #[cfg(unix)]
    modes: Option<nix::sys::termios::Termios>,
}

impl Terminal {
    pub fn start(desk: &Desk) -> Result<Self, Error> {
        let failed = |why| Error::about("cannot start the console", why);
        let print = |lines: &[u8]| stdout().write_all(lines);
        desk.board().stdout = Some(Spool::start("console output", print).map_err(failed)?);
        let terminal = Self {
            desk: desk.clone(),
            #[cfg(unix)]
            modes: nix::sys::termios::tcgetattr(stdin()).ok(),
        };
        let desk = desk.clone();
        let is_typed = stdin().is_terminal() && stdout().is_terminal();
        desk.board().input = if is_typed { Input::Typed } else { Input::Piped };
        let read = move || {
            while is_in_background() {
                std::thread::sleep(Duration::from_millis(100));
            }
            match is_typed {
                true => {
                    edit(&desk).unwrap_or_else(|why| tracing::warn!("the console is closed: {why}"))
                }
                false => read(&desk),
            }
            desk.board().input = Input::Ended;
        };
        Builder::new().name("console input".into()).spawn(read).map_err(failed)?;
        Ok(terminal)
    }

    /// For a match that runs flat out, which could be over before a script's first line is read.
    pub fn wait_for_script(&self) {
        self.desk.board().is_flat_out = true;
        let is_silent = || {
            let board = self.desk.board();
            board.input == Input::Piped && board.inbox.is_empty()
        };
        let began = Instant::now();
        while is_silent() && began.elapsed() < PATIENCE {
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// Waits until every answer has been read, however slowly, and fails if one was not.
    pub fn finish(self) -> Result<(), Error> {
        self.flush()
    }

    fn flush(&self) -> Result<(), Error> {
        let Some(stdout) = self.desk.board().stdout.take() else { return Ok(()) };
        let failed = |why: String| Err(Error::about("cannot write to standard output", why));
        match (stdout.flush(Duration::MAX), stdout.take_left_out()) {
            // A reader that has had enough, such as `head`, is no failure.
            (Err(why), _) if why.kind() == ErrorKind::BrokenPipe => Ok(()),
            (Err(why), _) => failed(why.to_string()),
            (Ok(()), 0) => Ok(()),
            (Ok(()), count) => failed(format!("nobody read it, and it lacks {count} lines")),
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

impl Drop for Terminal {
    fn drop(&mut self) {
        if let Err(error) = self.flush() {
            tracing::error!("{error}");
        }
        #[cfg(unix)]
        if let Some(modes) = &self.modes
            && stdout().is_terminal()
            && !is_in_background()
        {
            let _ =
                nix::sys::termios::tcsetattr(stdin(), nix::sys::termios::SetArg::TCSANOW, modes);
        }
    }
}

fn ask(desk: &Desk, line: String) {
    while desk.board().inbox.len() >= BACKLOG {
        std::thread::sleep(Duration::from_millis(10));
    }
    desk.board().inbox.push_back((Asker::Terminal, line));
}

fn read(desk: &Desk) {
    let mut input = stdin().lock();
    let mut line = Vec::new();
    while input.by_ref().take(LINE_LIMIT).read_until(b'\n', &mut line).is_ok_and(|size| size > 0) {
        if line.len() as u64 == LINE_LIMIT && !line.ends_with(b"\n") {
            let _ = input.skip_until(b'\n');
            desk.board().answer(Asker::Terminal, Err("the line is longer than 64 KiB".into()));
        } else {
            ask(desk, String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').into());
        }
        line.clear();
    }
}

fn edit(desk: &Desk) -> Result<(), ReadlineError> {
    let config = Config::builder()
        .auto_add_history(true)
        .completion_type(CompletionType::List)
        .bracketed_paste(false);
    let mut editor = Editor::<Desk, rustyline::history::MemHistory>::with_history(
        config.build(),
        Default::default(),
    )?;
    editor.set_helper(Some(desk.clone()));
    loop {
        // With no prompt, since answers and the log come between lines at any time.
        match editor.readline("") {
            Ok(line) => ask(desk, line),
            Err(ReadlineError::Interrupted) => break crate::run::interrupt(),
            Err(ReadlineError::Eof) => break,
            Err(why) => return Err(why),
        }
    }
    Ok(())
}

impl Completer for Desk {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        Ok(self.board().vocabulary.complete(&line[..at]))
    }
}

impl Hinter for Desk {
    type Hint = String;
}

impl Highlighter for Desk {}
impl Validator for Desk {}
impl Helper for Desk {}
