//! More cores for a large world.
//!
//! A thread works alone until it calls [`set_threads`]. So do a server's workers, whose rooms fill
//! the cores as it is, and so does the code of a loaded library, which has its own copy of this
//! module. A page has only one thread.
//!
//! Sharing work costs some microseconds, and keeps the other threads awake for a while, so callers share
//! only large jobs. How the work is cut up must not depend on [`threads`] in any way that a result
//! can show.

use std::cell::Cell;
use std::num::NonZeroUsize;

/// A shorter list is copied by one thread, in bytes.
const MIN_SHARED_COPY: usize = 256 << 10;
/// How much of a list one thread copies at a time, in bytes.
const COPY_JOB: usize = 64 << 10;
/// A large copy that grows gets room for one more item in this many.
const SPARE_ROOM_DIVISOR: usize = 8;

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

/// Calls `here` on this thread, so that it may use the [`World`](crate::World). If `is_large`,
/// another thread may call `anywhere` meanwhile. A panic in either reaches the caller.
pub fn alongside<A, B: Send>(
    is_large: bool,
    here: impl FnOnce() -> A,
    anywhere: impl FnOnce() -> B + Send,
) -> (A, B) {
    if is_large && pool::is_available() { pool::join(here, anywhere) } else { (here(), anywhere()) }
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
    extend_copy(target, rest);
}

/// Appends `rest`. If a large `copy` has to grow for that, it gets room to grow further. Otherwise,
/// once its world gained one item, each copy of that in turn would move to new memory.
pub fn extend_copy<T: Clone>(copy: &mut Vec<T>, rest: &[T]) {
    let new_len = copy.len() + rest.len();
    let is_large = new_len * size_of::<T>() >= MIN_SHARED_COPY;
    if is_large && new_len > copy.capacity() {
        copy.reserve(rest.len() + new_len / SPARE_ROOM_DIVISOR);
    }
    copy.extend_from_slice(rest);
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
fn join_jobs(first: &mut dyn FnMut(), second: &mut (dyn FnMut() + Send)) {
    pool::join(first, second);
}

#[cfg(not(target_family = "wasm"))]
mod pool;

#[cfg(target_family = "wasm")]
mod pool {
    pub fn is_available() -> bool {
        false
    }

    pub fn join<A, B>(first: impl FnOnce() -> A, second: impl FnOnce() -> B) -> (A, B) {
        (first(), second())
    }
}
