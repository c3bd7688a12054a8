//! What goes to the browser's console.

use super::log_format;
use crate::page;
use std::io::{self, Write};

/// iroh logs what is routine here as warnings and errors. Each stands for the crates that begin so.
const TUNNEL_CRATES: [&str; 5] = ["iroh", "noq", "n0_", "netwatch", "ws_stream_wasm"];

/// Also has a panic, which ends the game, put into words on the page.
pub fn start() {
    log_format::install(|| ConsoleWriter, &TUNNEL_CRATES);
    std::panic::set_hook(Box::new(|panic| page::show_failure(&panic.to_string())));
}

/// It is given one whole line at a time.
struct ConsoleWriter;

impl Write for ConsoleWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let text = String::from_utf8_lossy(bytes);
        let line = text.trim_end();
        if line.starts_with("error: ") {
            page::error(line);
        } else if line.starts_with("warning: ") {
            page::warn(line);
        } else {
            page::log(line);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
