//! Reading the commands that a person types, with history and completion.

use crate::devtools::vocabulary::Vocabulary;
use crate::process::shutdown;
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::history::MemHistory;
use rustyline::validate::Validator;
use rustyline::{CompletionType, Config, Context, Editor, Helper};
use std::cell::RefCell;
use std::sync::mpsc::{Receiver, SyncSender};

pub fn read_typed(
    lines: &SyncSender<String>,
    vocabularies: Receiver<Vocabulary>,
) -> Result<(), ReadlineError> {
    let config = Config::builder()
        .auto_add_history(true)
        .completion_type(CompletionType::List)
        .bracketed_paste(false)
        .build();
    let mut editor = Editor::with_history(config, MemHistory::default())?;
    editor.set_helper(Some(TabCompletion { vocabularies, newest: RefCell::default() }));
    loop {
        // With no prompt, since answers and the log come between lines at any time.
        match editor.readline("") {
            Ok(line) => {
                let _ = lines.send(line);
            }
            Err(ReadlineError::Interrupted) => {
                shutdown::interrupt();
                return Ok(());
            }
            Err(ReadlineError::Eof) => return Ok(()),
            Err(error) => return Err(error),
        }
    }
}

struct TabCompletion {
    vocabularies: Receiver<Vocabulary>,
    newest: RefCell<Vocabulary>,
}

impl Completer for TabCompletion {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        if let Some(vocabulary) = self.vocabularies.try_iter().last() {
            self.newest.replace(vocabulary);
        }
        Ok(self.newest.borrow().complete(&line[..cursor]))
    }
}

impl Hinter for TabCompletion {
    type Hint = String;
}

impl Highlighter for TabCompletion {}
impl Validator for TabCompletion {}
impl Helper for TabCompletion {}
