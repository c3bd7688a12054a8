//! Sharing work among threads.

use crate::*;
use std::num::NonZeroUsize;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

fn with_threads(count: usize, test: impl FnOnce() + Send) {
    thread::scope(|scope| {
        scope.spawn(|| {
            parallel::set_threads(NonZeroUsize::new(count).unwrap());
            test();
        });
    });
}

#[test]
fn every_item_is_visited_once_at_any_number_of_threads() {
    for threads in [1, 2, 4] {
        with_threads(threads, || {
            for count in [0, 1, 7, 8, 100] {
                let mut items = vec![0; count];
                parallel::for_each_chunk(&mut items, 7, 0, |first, chunk| {
                    parallel::for_each(chunk, 0, |index, item| {
                        *item += first + index + 1;
                    });
                });
                assert!(items.into_iter().eq(1..=count));
            }
        });
    }
}

#[test]
fn a_second_thread_works_at_the_same_time_and_its_panic_reaches_the_first() {
    with_threads(2, || {
        let (sender, receiver) = mpsc::channel();
        let wait = move || receiver.recv_timeout(Duration::from_secs(60)).unwrap();
        let fail = move || {
            sender.send(()).unwrap();
            panic!("it failed");
        };
        let result = catch_panic(|| parallel::join(wait, fail));
        assert_eq!(result.unwrap_err(), "it failed");
    });
}

#[test]
fn a_thread_works_alone_unless_it_asks_for_more() {
    let caller = thread::current().id();
    let mut workers = [caller; 100];
    parallel::for_each(&mut workers, 0, |_, id| *id = thread::current().id());
    assert_eq!(workers, [caller; 100]);
}
