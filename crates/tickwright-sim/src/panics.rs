//! Panics in a game's code, as errors.

use crate::{Error, Tick};
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

thread_local! {
    static IS_EXPECTED: Cell<bool> = const { Cell::new(false) };
}

/// Runs a trial whose panic is an answer, and no fault.
pub fn quietly<R>(trial: impl FnOnce() -> R) -> R {
    let before = IS_EXPECTED.replace(true);
    (trial(), IS_EXPECTED.set(before)).0
}

/// Keeps the panics of [`quietly`] from being printed.
pub fn hush_expected_panics() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| _ = (!IS_EXPECTED.get()).then(|| usual(panic))));
}

fn message(panic: &(dyn std::any::Any + Send)) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic without a message").into()
}

/// Turns a panic into its message.
pub fn caught<R>(run: impl FnOnce() -> R) -> Result<R, String> {
    catch_unwind(AssertUnwindSafe(run)).map_err(|panic| message(&*panic))
}

/// Turns a panic in the game's code into an error, so that it costs one match and not the process.
pub(crate) fn guarded<R>(tick: Tick, run: impl FnOnce() -> R) -> Result<R, Error> {
    catch_unwind(AssertUnwindSafe(run)).map_err(|panic| match panic.downcast::<Error>() {
        Ok(error) => *error,
        Err(panic) => Error::Rules { tick, message: message(&*panic) },
    })
}
