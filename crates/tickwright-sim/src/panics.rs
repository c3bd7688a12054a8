//! Panics in a game's code, as errors.

use crate::{Error, Tick};
use std::any::Any;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

thread_local! {
    static IS_SILENCED: Cell<bool> = const { Cell::new(false) };
}

/// Runs a trial that is expected to panic at times, without printing its panics. `trial` has to
/// catch them itself. This takes effect only after [`install_panic_hook`].
pub fn silence_panics<R>(trial: impl FnOnce() -> R) -> R {
    let was_silenced = IS_SILENCED.replace(true);
    let result = trial();
    IS_SILENCED.set(was_silenced);
    result
}

/// Wraps the process's panic hook in one that skips the panics within [`silence_panics`].
pub fn install_panic_hook() {
    let previous_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !IS_SILENCED.get() {
            previous_hook(panic);
        }
    }));
}

/// Turns a panic into its message.
pub fn catch_panic<R>(run: impl FnOnce() -> R) -> Result<R, String> {
    catch_unwind(AssertUnwindSafe(run)).map_err(|payload| panic_message(&*payload))
}

/// Turns a panic in the game's code into an error, so that it costs one match and not the process.
pub(crate) fn catch_rules_panic<R>(tick: Tick, run: impl FnOnce() -> R) -> Result<R, Error> {
    catch_unwind(AssertUnwindSafe(run)).map_err(|payload| match payload.downcast::<Error>() {
        // A module's system unwinds with an error that names the module.
        Ok(error) => *error,
        Err(payload) => Error::Rules { tick, message: panic_message(&*payload) },
    })
}

fn panic_message(payload: &(dyn Any + Send)) -> String {
    if let Some(message) = payload.downcast_ref::<String>() {
        message.clone()
    } else if let Some(&message) = payload.downcast_ref::<&str>() {
        message.into()
    } else {
        "a panic without a message".into()
    }
}
