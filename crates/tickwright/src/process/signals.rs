//! Ctrl-C, SIGTERM, and the closing of the terminal.

use super::{log, progress, shutdown};
use std::time::{Duration, Instant};
use tickwright_runtime::Error;

/// Signals this close to the first count as the same: `timeout` and some shells send two at once.
const DUPLICATE_WINDOW: Duration = Duration::from_millis(500);

/// What the first signal does. A later one ends the process at once.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnSignal {
    /// Asks matches to end in good order.
    Finish,
    /// For work that leaves nothing to finish.
    Exit,
}

pub fn catch(on_signal: OnSignal) {
    let mut first_signal = None;
    let handler = move || {
        shutdown::interrupt();
        if on_signal == OnSignal::Exit {
            tracing::error!("{}", Error::Interrupted);
            progress::clear();
            log::flush();
            std::process::exit(shutdown::INTERRUPTED_CODE.into());
        }
        if first_signal.get_or_insert_with(Instant::now).elapsed() > DUPLICATE_WINDOW {
            std::process::exit(shutdown::INTERRUPTED_CODE.into());
        }
    };
    if let Err(error) = set_handler(handler) {
        tracing::warn!("an interrupt will not end the match in good order: {error}");
    }
}

/// A SIGHUP that the process was started to ignore, as by `nohup`, stays ignored.
#[cfg(unix)]
#[expect(unsafe_code, reason = "no safe call tells whether a signal is ignored")]
fn set_handler(handler: impl FnMut() + Send + 'static) -> Result<(), ctrlc::Error> {
    use nix::sys::signal::{SigHandler, Signal, signal};
    // SAFETY: it installs no function, and the one that it may return is never called.
    let ignore_hangups = || unsafe { signal(Signal::SIGHUP, SigHandler::SigIgn) };
    let was_ignored = matches!(ignore_hangups(), Ok(SigHandler::SigIgn));
    ctrlc::set_handler(handler)?;
    if was_ignored {
        ignore_hangups().map_err(|error| ctrlc::Error::System(error.into()))?;
    }
    Ok(())
}

/// When its console is closed, Windows ends a process as soon as a handler returns, and the handler
/// of `ctrlc` returns at once. This one runs before it, and waits for `main` to end the process.
#[cfg(windows)]
#[expect(unsafe_code, reason = "the standard library does not offer it")]
fn set_handler(handler: impl FnMut() + Send + 'static) -> Result<(), ctrlc::Error> {
    const CTRL_C_EVENT: u32 = 0;
    const CTRL_BREAK_EVENT: u32 = 1;
    // SAFETY: this is its signature in `consoleapi.h`, and a function lasts as long as the process.
    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn SetConsoleCtrlHandler(handler: extern "system" fn(u32) -> i32, add: i32) -> i32;
    }
    extern "system" fn on_close(event: u32) -> i32 {
        if matches!(event, CTRL_C_EVENT | CTRL_BREAK_EVENT) {
            return 0;
        }
        shutdown::interrupt();
        loop {
            std::thread::park();
        }
    }
    ctrlc::set_handler(handler)?;
    match SetConsoleCtrlHandler(on_close, 1) {
        0 => Err(ctrlc::Error::System(std::io::Error::last_os_error())),
        _ => Ok(()),
    }
}
