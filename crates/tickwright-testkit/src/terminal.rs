//! The game with a terminal for its standard error.

use crate::Folder;
use nix::pty::{Winsize, openpty};
use std::io::Read;
use std::process::Stdio;

pub struct Shown {
    /// Every byte.
    pub written: String,
    /// The lines that are left at the end.
    pub screen: String,
}

impl Folder {
    /// Runs it to a successful end.
    pub fn run_in_terminal(&self, arguments: &str) -> Shown {
        let size = Winsize { ws_row: 50, ws_col: 100, ws_xpixel: 0, ws_ypixel: 0 };
        let pty = openpty(&size, None).unwrap();
        // A copy is closed in the children of other tests, which would keep the terminal open.
        let stderr = pty.slave.try_clone().unwrap();
        drop(pty.slave);
        let mut command = self.command(arguments);
        command.env("TERM", "xterm").stdin(Stdio::null()).stdout(Stdio::null()).stderr(stderr);
        let mut child = command.spawn().unwrap();
        drop(command);
        let mut bytes = Vec::new();
        // On Linux the end of a terminal is an error.
        let _ = std::fs::File::from(pty.master).read_to_end(&mut bytes);
        let written = String::from_utf8(bytes).unwrap();
        assert!(child.wait().unwrap().success(), "{written}");
        Shown { screen: screen(&written), written }
    }
}

/// Knows only how a single line is erased.
fn screen(written: &str) -> String {
    let written = written.replace("\r\n", "\n");
    written.split_inclusive('\n').filter_map(|line| line.rsplit("\r\x1b[2K").next()).collect()
}
