//! The game with a terminal for its standard error.

use crate::folder::Folder;
use nix::pty::{Winsize, openpty};
use std::io::Read;
use std::process::Stdio;

/// A carriage return, and the escape sequence that erases a line.
const ERASE_LINE: &str = "\r\x1b[2K";

pub struct TerminalOutput {
    /// All that was written, escape sequences included.
    pub written: String,
    /// The lines that are left at the end.
    pub screen: String,
}

impl Folder {
    /// Runs the game to its end, and fails unless its exit code is 0.
    pub fn run_in_terminal(&self, arguments: &str) -> TerminalOutput {
        let size = Winsize { ws_row: 50, ws_col: 100, ws_xpixel: 0, ws_ypixel: 0 };
        let pty = openpty(&size, None).unwrap();
        // A copy is closed in the children of other tests, which would keep the terminal open.
        let stderr = pty.slave.try_clone().unwrap();
        drop(pty.slave);

        let mut command = self.command(arguments);
        command.env("TERM", "xterm").stdin(Stdio::null()).stdout(Stdio::null()).stderr(stderr);
        let mut child = command.spawn().unwrap();
        // The command has our copy of the terminal, which would keep it open too.
        drop(command);

        let mut bytes = Vec::new();
        // On Linux the end of a terminal is an error.
        let _ = std::fs::File::from(pty.master).read_to_end(&mut bytes);
        let written = String::from_utf8(bytes).unwrap();
        assert!(child.wait().unwrap().success(), "{written}");
        TerminalOutput { screen: screen(&written), written }
    }
}

/// What is left of `written` on a terminal. It knows only how a single line is erased.
fn screen(written: &str) -> String {
    let mut screen = String::new();
    for line in written.replace("\r\n", "\n").split_inclusive('\n') {
        screen += match line.rsplit_once(ERASE_LINE) {
            Some((_erased, left)) => left,
            None => line,
        };
    }
    screen
}
