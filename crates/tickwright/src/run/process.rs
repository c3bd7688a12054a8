//! What is set once for the whole process: interrupts, and the timer.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// The exit code of a run that a signal cut short.
pub const INTERRUPTED_CODE: u8 = 130;

static SIGNALLED: AtomicBool = AtomicBool::new(false);
static QUITTING: AtomicBool = AtomicBool::new(false);

/// What the first signal does. A later one ends the process at once.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnSignal {
    /// Sets [`interrupted`], for matches to end in good order.
    Finish,
    /// For work that leaves nothing to finish.
    Exit,
}

/// Catches Ctrl-C, SIGTERM, and the closing of the terminal.
pub fn catch_interrupts(on_signal: OnSignal) {
    let mut first: Option<Instant> = None;
    let handler = move || {
        interrupt();
        // `timeout` and some shells send two at once.
        let is_later =
            first.get_or_insert_with(Instant::now).elapsed() > Duration::from_millis(500);
        if on_signal == OnSignal::Exit {
            tracing::error!("{}", crate::Error::Interrupted);
            crate::cli::flush_log();
        }
        if is_later || on_signal == OnSignal::Exit {
            std::process::exit(INTERRUPTED_CODE.into());
        }
    };
    if let Err(why) = set_handler(handler) {
        tracing::warn!("an interrupt will not end the match in good order: {why}");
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
        ignore_hangups().map_err(|why| ctrlc::Error::System(why.into()))?;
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
        interrupt();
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

/// Does what a signal does.
pub fn interrupt() {
    SIGNALLED.store(true, Ordering::Relaxed);
}

/// Ends the match and the process, as the player has asked.
pub fn quit() {
    QUITTING.store(true, Ordering::Relaxed);
}

pub fn signalled() -> bool {
    SIGNALLED.load(Ordering::Relaxed)
}

/// Whether the process is to end, for a signal or because it was asked to.
pub fn interrupted() -> bool {
    signalled() || QUITTING.load(Ordering::Relaxed)
}

/// By default Windows ends a wait on a multiple of 15.6 ms, which is nearly a whole tick.
#[cfg(windows)]
#[expect(unsafe_code, reason = "the standard library does not offer it")]
pub fn sharpen_timer() {
    // SAFETY: this is its signature in `timeapi.h`, and it refuses a period that it cannot keep.
    #[link(name = "winmm")]
    unsafe extern "system" {
        safe fn timeBeginPeriod(milliseconds: u32) -> u32;
    }
    timeBeginPeriod(1);
}

#[cfg(not(windows))]
pub fn sharpen_timer() {}
