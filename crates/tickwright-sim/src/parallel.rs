//! More cores for a large world.
//!
//! A thread works alone until it calls [`set_threads`]. So do a server's workers, whose rooms fill
//! the cores as it is, and so does the code of a loaded library, which has its own copy of this
//! module. A page has only one thread.
//!
//! Sharing work costs some microseconds, and more if another thread has to be woken, so callers share
//! only large jobs. How the work is cut up must not depend on [`threads`] in any way that a result
//! can show.

use std::cell::Cell;
use std::num::NonZeroUsize;

/// A shorter list is copied by one thread, in bytes.
const MIN_SHARED_COPY: usize = 256 << 10;
/// How much of a list one thread copies at a time, in bytes.
const COPY_JOB: usize = 64 << 10;

thread_local! {
    static THREADS: Cell<NonZeroUsize> = const { Cell::new(NonZeroUsize::MIN) };
}

/// Lets the calling thread share its work among this many, counting itself.
///
/// The others start with the first job that is shared, and end when it does. After that job, any
/// number above 1 stands for as many as were started.
pub fn set_threads(count: NonZeroUsize) {
    THREADS.set(count);
}

/// What [`set_threads`] has set for the calling thread.
pub fn threads() -> NonZeroUsize {
    THREADS.get()
}

/// Calls both, perhaps at the same time. A panic in either reaches the caller.
pub fn join<A: Send, B: Send>(
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    if pool::is_available() { pool::join(first, second) } else { (first(), second()) }
}

/// Calls `work` with each item and its index, in no fixed order. A job of fewer than `min_shared`
/// items stays on the calling thread.
pub fn for_each<T: Send>(items: &mut [T], min_shared: usize, work: impl Fn(usize, &mut T) + Sync) {
    for_each_chunk(items, 1, min_shared, |index, chunk| work(index, &mut chunk[0]));
}

/// Like [`for_each`], for runs of `chunk_len` items, of which the last may be shorter. `work` is
/// given the index of a run's first item.
pub fn for_each_chunk<T: Send>(
    items: &mut [T],
    chunk_len: usize,
    min_shared: usize,
    work: impl Fn(usize, &mut [T]) + Sync,
) {
    if items.len() >= min_shared.max(1) && pool::is_available() {
        share_chunks(0, items, chunk_len, &work);
        return;
    }
    for (number, chunk) in items.chunks_mut(chunk_len).enumerate() {
        work(number * chunk_len, chunk);
    }
}

/// Does what `target.clone_from(source)` does for two `Vec`s.
pub fn copy<T: Clone + Send + Sync>(target: &mut Vec<T>, source: &[T]) {
    target.truncate(source.len());
    let (common, rest) = source.split_at(target.len());
    if size_of_val(common) >= MIN_SHARED_COPY && pool::is_available() {
        share_chunks(0, target, COPY_JOB.div_ceil(size_of::<T>()), &|first, items| {
            items.clone_from_slice(&common[first..][..items.len()]);
        });
    } else {
        target.clone_from_slice(common);
    }
    target.extend_from_slice(rest);
}

/// Halves the job again and again. A thread then gets much the same items each time, which are
/// still in its cache.
fn share_chunks<T: Send>(
    first_index: usize,
    items: &mut [T],
    chunk_len: usize,
    work: &(dyn Fn(usize, &mut [T]) + Sync),
) {
    let chunk_count = items.len().div_ceil(chunk_len);
    if chunk_count == 1 {
        work(first_index, items);
        return;
    }
    let middle = chunk_count / 2 * chunk_len;
    let (left, right) = items.split_at_mut(middle);
    join_jobs(&mut || share_chunks(first_index, left, chunk_len, work), &mut || {
        share_chunks(first_index + middle, right, chunk_len, work)
    });
}

/// It is not generic, so that the pool's code is compiled once and not for each type of item.
fn join_jobs(first: &mut (dyn FnMut() + Send), second: &mut (dyn FnMut() + Send)) {
    pool::join(first, second);
}

#[cfg(not(target_family = "wasm"))]
mod pool {
    pub use rayon_core::join;
    use rayon_core::{ThreadPool, ThreadPoolBuilder};
    use std::cell::{Cell, OnceCell};
    use std::num::NonZeroUsize;

    thread_local! {
        /// It holds `None` if the system gave no threads, or if this one is in another pool.
        static POOL: OnceCell<Option<ThreadPool>> = const { OnceCell::new() };
        static IS_POOL_THREAD: Cell<bool> = const { Cell::new(false) };
    }

    /// Whether the calling thread may share work. The others are started if need be.
    pub fn is_available() -> bool {
        if IS_POOL_THREAD.get() {
            return true;
        }
        let threads = super::threads();
        threads.get() > 1 && POOL.with(|pool| pool.get_or_init(|| start(threads)).is_some())
    }

    /// The calling thread is one of the pool, since handing in work from outside allocates.
    fn start(threads: NonZeroUsize) -> Option<ThreadPool> {
        let builder = ThreadPoolBuilder::new()
            .num_threads(threads.get())
            .use_current_thread()
            .thread_name(|_| "parallel".into())
            .start_handler(|_| IS_POOL_THREAD.set(true));
        builder.build().ok()
    }
}

#[cfg(target_family = "wasm")]
mod pool {
    pub fn is_available() -> bool {
        false
    }

    pub fn join<A, B>(first: impl FnOnce() -> A, second: impl FnOnce() -> B) -> (A, B) {
        (first(), second())
    }
}
