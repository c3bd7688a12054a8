//! Runs a match beside the window, on a thread of its own.

use crate::driver::{Driver, Frontend, Waker};
use std::thread::JoinHandle;
use tickwright_runtime::{Error, Summary};

pub struct MatchRunner {
    waker: Waker,
    /// `None` once it has been joined.
    thread: Option<JoinHandle<Summary>>,
}

impl MatchRunner {
    pub fn start(
        driver: Driver,
        mut frontend: impl Frontend + Send + 'static,
    ) -> Result<Self, Error> {
        let waker = driver.waker();
        let thread = std::thread::Builder::new()
            .name("match".into())
            .spawn(move || driver.run(&mut frontend))
            .map_err(|error| Error::about("cannot start the match", error))?;
        Ok(Self { waker, thread: Some(thread) })
    }

    /// Has the match be polled soon.
    pub fn wake(&self) {
        self.waker.wake();
    }

    /// Has the match be polled even if the caller then blocks.
    pub fn hurry(&self) {
        self.wake();
    }

    pub fn is_finished(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Waits for the match to end. Only the first call has a summary.
    pub fn finish(&mut self) -> Option<Summary> {
        self.thread.take()?.join().ok()
    }
}
