//! The threads that share a calling thread's work.
//!
//! Rayon hands out the jobs. It lets an idle thread sleep after some microseconds, and waking one
//! takes about as long as a job of a tick does. So here the threads do their own waiting.
#![expect(unsafe_code)]
#![expect(clippy::disallowed_methods, reason = "the clock decides only when a worker sleeps")]

use rayon_core::{ThreadPool, ThreadPoolBuilder, Yield};
use std::cell::{Cell, OnceCell};
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, Thread, ThreadId};
use std::time::{Duration, Instant};

/// How long a worker looks for another job before it sleeps: longer than most systems take, and
/// much shorter than the time between ticks.
const MAX_IDLE_TIME: Duration = Duration::from_millis(1);

thread_local! {
    /// It holds `None` if the system gave no threads, or if this one is in another pool.
    static POOL: OnceCell<Option<Pool>> = const { OnceCell::new() };
    static IS_WORKER: Cell<bool> = const { Cell::new(false) };
}

struct Pool {
    _threads: ThreadPool,
    workers: Vec<Thread>,
    is_closed: Arc<AtomicBool>,
}

impl Pool {
    /// The calling thread is one of the pool, since handing in work from outside allocates.
    fn start(threads: NonZeroUsize) -> Option<Self> {
        let is_closed = Arc::new(AtomicBool::new(false));
        let workers_flag = is_closed.clone();
        let mut workers = Vec::new();
        let built = ThreadPoolBuilder::new()
            .num_threads(threads.get())
            .use_current_thread()
            .start_handler(move |_| take_jobs_until(&workers_flag))
            .spawn_handler(|worker| {
                let handle =
                    thread::Builder::new().name("parallel".into()).spawn(|| worker.run())?;
                workers.push(handle.thread().clone());
                Ok(())
            })
            .build();
        match built {
            Ok(threads) => Some(Self { _threads: threads, workers, is_closed }),
            Err(_) => {
                close(&is_closed, &workers);
                None
            }
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        close(&self.is_closed, &self.workers);
    }
}

fn close(is_closed: &AtomicBool, workers: &[Thread]) {
    is_closed.store(true, Ordering::Release);
    wake(workers);
}

fn wake(workers: &[Thread]) {
    for worker in workers {
        worker.unpark();
    }
}

/// The life of a worker.
fn take_jobs_until(is_closed: &AtomicBool) {
    IS_WORKER.set(true);
    let mut idle_since = Instant::now();
    while !is_closed.load(Ordering::Acquire) {
        if take_job() {
            idle_since = Instant::now();
        } else if idle_since.elapsed() > MAX_IDLE_TIME {
            thread::park();
            idle_since = Instant::now();
        }
    }
}

/// Does a job if there is one, or else lets any other thread have the core.
fn take_job() -> bool {
    let found_job = rayon_core::yield_now() == Some(Yield::Executed);
    if !found_job {
        thread::yield_now();
    }
    found_job
}

/// Whether the calling thread may share work. The others are started if need be.
pub fn is_available() -> bool {
    if IS_WORKER.get() {
        return true;
    }
    let threads = super::threads();
    threads.get() > 1 && POOL.with(|pool| pool.get_or_init(|| Pool::start(threads)).is_some())
}

/// Wakes the pool that this thread has started. A worker has started none.
fn wake_own_workers() {
    POOL.with(|pool| {
        if let Some(Some(pool)) = pool.get() {
            wake(&pool.workers);
        }
    });
}

/// Calls `here` on this thread, and `anywhere` on any. Call it only if [`is_available`].
pub fn join<A, B: Send>(here: impl FnOnce() -> A, anywhere: impl FnOnce() -> B + Send) -> (A, B) {
    let is_done = AtomicBool::new(false);
    let mut result = None;
    let local_job = ThreadBound::new(|| {
        // The other job has been queued by now, so no worker can miss it and sleep on.
        wake_own_workers();
        result = Some(here());
        while !is_done.load(Ordering::Acquire) {
            take_job();
        }
    });
    let shared_job = || {
        let _even_after_a_panic = SetOnDrop(&is_done);
        anywhere()
    };
    let ((), other_result) = rayon_core::join(|| local_job.call(), shared_job);
    (result.expect("both jobs were done"), other_result)
}

struct SetOnDrop<'a>(&'a AtomicBool);

impl Drop for SetOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Release);
    }
}

/// A closure that only the thread that made it can call. A thread of the pool does the first job
/// of a `rayon_core::join` itself, although the signature asks for `Send`.
struct ThreadBound<F> {
    /// It is not dropped unless it is called, since that might be on another thread.
    closure: std::mem::ManuallyDrop<F>,
    thread: ThreadId,
}

// SAFETY: no other thread can call the closure, drop it, or get at it in any other way.
unsafe impl<F> Send for ThreadBound<F> {}

impl<F: FnOnce()> ThreadBound<F> {
    fn new(closure: F) -> Self {
        Self { closure: std::mem::ManuallyDrop::new(closure), thread: thread::current().id() }
    }

    fn call(self) {
        assert_eq!(thread::current().id(), self.thread, "the calling thread is in the pool");
        std::mem::ManuallyDrop::into_inner(self.closure)();
    }
}
