//! Runs a match between a page's events, on timers that go on while its tab is hidden.

use crate::driver::{Driver, Frontend, Waker};
use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;
use tickwright_runtime::{Error, Summary};

pub struct MatchRunner {
    waker: Waker,
    task: Rc<RefCell<Task>>,
}

struct Task {
    /// `None` once the match is over.
    running: Option<Running>,
    summary: Option<Summary>,
}

struct Running {
    driver: Driver,
    frontend: Box<dyn Frontend>,
}

impl Task {
    /// Returns how long to sleep, or `None` once the match is over.
    fn run_slice(&mut self) -> Option<Duration> {
        let Running { driver, frontend } = self.running.as_mut()?;
        let sleep = driver.run_slice(&mut **frontend);
        if sleep.is_none() {
            self.summary = self.running.take().map(|running| running.driver.finish());
        }
        sleep
    }
}

impl MatchRunner {
    pub fn start(driver: Driver, frontend: impl Frontend + 'static) -> Result<Self, Error> {
        let waker = driver.waker();
        let running = Running { driver, frontend: Box::new(frontend) };
        let task = Rc::new(RefCell::new(Task { running: Some(running), summary: None }));
        n0_future::task::spawn(run(task.clone(), waker.clone()));
        Ok(Self { waker, task })
    }

    /// Has the match be polled soon.
    pub fn wake(&self) {
        self.waker.wake();
    }

    /// Polls the match now.
    pub fn hurry(&self) {
        self.task.borrow_mut().run_slice();
        self.wake();
    }

    pub fn is_finished(&self) -> bool {
        self.task.borrow().running.is_none()
    }

    /// A page cannot wait. So a match that has goodbyes to say goes on with them, and has no summary.
    pub fn finish(&mut self) -> Option<Summary> {
        self.hurry();
        self.task.borrow_mut().summary.take()
    }
}

async fn run(task: Rc<RefCell<Task>>, waker: Waker) {
    loop {
        let Some(sleep) = task.borrow_mut().run_slice() else { return };
        waker.sleep(sleep).await;
    }
}
