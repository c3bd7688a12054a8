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
        let result = catch_panic(|| parallel::alongside(true, wait, fail));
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

#[test]
fn threads_that_have_gone_to_sleep_are_woken_for_the_next_job() {
    with_threads(2, || {
        for _ in 0..3 {
            let (sender, receiver) = mpsc::channel();
            let wait = || (thread::current().id(), receiver.recv_timeout(Duration::from_secs(60)));
            let report = || sender.send(thread::current().id()).unwrap();
            let ((here, other), ()) = parallel::alongside(true, wait, report);
            assert_eq!(here, thread::current().id());
            assert_ne!(other.unwrap(), here);
            // Longer than they stay awake.
            thread::sleep(Duration::from_millis(10));
        }
    });
}

#[test]
fn a_scan_of_a_column_gives_what_a_query_does_at_any_number_of_threads() {
    for (threads, count) in [(1, 0), (1, 65), (1, 40_000), (2, 40_000), (4, 40_000)] {
        with_threads(threads, || {
            let mut world = empty_world();
            world.edit(|world| {
                let entities = world.spawn_all((0..count).map(|points| (Health { points },)));
                for &entity in entities.iter().step_by(7) {
                    world.despawn(entity);
                }
            });
            world.edit(|world| {
                world.update_each(|entity, health: &mut Health| health.points += entity.index());
            });

            let mut expected = Vec::new();
            for (entity, health) in &mut world.query::<(Entity, &Health)>() {
                assert_eq!(health.points, 2 * entity.index());
                if health.points.is_multiple_of(3) {
                    expected.push(entity);
                }
            }
            assert_eq!(*world.find(|health: &Health| health.points.is_multiple_of(3)), expected);
        });
    }
}
