//! The console on standard input and output. Each has a thread, so that neither holds up a tick.

use super::{Asker, Desk, Input};
use crate::Error;
use rustyline::error::ReadlineError;
use rustyline::{CompletionType, Config, Context, Editor, Helper};
use rustyline::{completion::Completer, highlight::Highlighter, hint::Hinter, validate::Validator};
use std::io::{BufRead, IsTerminal, Read, stdin, stdout};
use std::thread::{Builder, JoinHandle};
use std::time::{Duration, Instant};

const LINE_LIMIT: u64 = 64 << 10;
/// With so many commands waiting, no more are read.
const BACKLOG: usize = 256;

/// How long a script gets to give its first line, and a reader to take the last.
const PATIENCE: Duration = Duration::from_secs(2);

/// Dropping it prints what is left, and gives the terminal back as it was.
pub struct Terminal {
    desk: Desk,
    printer: JoinHandle<()>,
    /// The editor's thread cannot be stopped while it waits for a key.
    #[cfg(unix)]
    modes: Option<nix::sys::termios::Termios>,
}

impl Terminal {
    pub fn start(desk: &Desk) -> Result<Self, Error> {
        let failed = |why| Error::about("cannot start the console", why);
        let (lines, unprinted) = std::sync::mpsc::channel();
        desk.board().stdout = Some(lines);
        let print = move || unprinted.into_iter().for_each(|line| _ = crate::cli::print(line));
        let terminal = Self {
            desk: desk.clone(),
            printer: Builder::new().name("console output".into()).spawn(print).map_err(failed)?,
            #[cfg(unix)]
            modes: nix::sys::termios::tcgetattr(stdin()).ok(),
        };
        let (desk, is_typed) = (desk.clone(), stdin().is_terminal() && stdout().is_terminal());
        desk.board().input = if is_typed { Input::Typed } else { Input::Piped };
        let read = move || {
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
        wait_until(|| {
            let board = self.desk.board();
            board.input != Input::Piped || !board.inbox.is_empty()
        });
    }
}

fn wait_until(is_done: impl Fn() -> bool) {
    let began = Instant::now();
    while !is_done() && began.elapsed() < PATIENCE {
        std::thread::sleep(Duration::from_millis(1));
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.desk.board().stdout = None;
        wait_until(|| self.printer.is_finished());
        #[cfg(unix)]
        if let Some(modes) = self.modes.as_ref().filter(|_| stdout().is_terminal()) {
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
    let (mut input, mut line) = (stdin().lock(), Vec::new());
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
