//! Finding out who allocates.
#![expect(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::backtrace::Backtrace;
use std::cell::{Cell, RefCell};
use std::sync::Arc;
use tickwright_net::Timeline;
use tickwright_sim::{Bot, Frame, Program, Skill, World};

thread_local! {
    static IS_WATCHED: Cell<bool> = const { Cell::new(false) };
    static SEEN: RefCell<Vec<Backtrace>> = const { RefCell::new(Vec::new()) };
}

/// The `#[global_allocator]` that [`allocations`] needs.
pub struct Watchful;

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Watchful {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        note();
        // SAFETY: the caller's promise, passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        note();
        // SAFETY: the caller's promise, passed on.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, old: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        note();
        // SAFETY: the caller's promise, passed on.
        unsafe { System.realloc(old, layout, size) }
    }

    unsafe fn dealloc(&self, old: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise, passed on.
        unsafe { System.dealloc(old, layout) }
    }
}

fn note() {
    if IS_WATCHED.replace(false) {
        SEEN.with_borrow_mut(|seen| seen.push(Backtrace::force_capture()));
        IS_WATCHED.set(true);
    }
}

/// The calls that led to each allocation that `work` made on this thread.
pub fn allocations(work: impl FnOnce()) -> Vec<String> {
    IS_WATCHED.set(true);
    work();
    IS_WATCHED.set(false);
    SEEN.take().iter().map(Backtrace::to_string).collect()
}

/// Has bots play `ticks` ticks. Then plays those again with saves and rollbacks, until
/// every buffer has its size, and once more. Returns that last run's allocations, and its end.
pub fn warm_allocations(
    program: Arc<dyn Program>,
    start: &World,
    ticks: u64,
) -> (Vec<String>, World) {
    assert_eq!(
        allocations(|| drop(std::hint::black_box(Box::new(0)))).len(),
        1,
        "nothing is watching"
    );
    let mut bots: Vec<_> = start.seats().map(|seat| Bot::new(seat, 1, Skill::Hard)).collect();
    let mut world = start.clone();
    let play = |_| {
        let mut frame = Frame::default();
        for bot in &mut bots {
            frame.add(bot.seat(), program.think(&world, bot).expect("the bot does not panic"));
        }
        program.step(&mut world, &frame).expect("the rules do not panic");
        frame
    };
    let frames: Vec<Frame> = (0..ticks).map(play).collect();
    // It keeps every tick, so that it can go back to the first.
    let mut timeline = Timeline::new(program, start.clone(), frames.len() + 1);
    let mut again = || {
        timeline.rewind(start.tick());
        for (number, some) in (0..).zip(frames.chunks(8)) {
            let from = timeline.world().tick();
            for _ in 0..1 + usize::from(number % 8 == 0) {
                timeline.rewind(from);
                some.iter().for_each(|frame| timeline.step(frame).expect("it has been played"));
            }
        }
    };
    (0..3).for_each(|_| again());
    let made = allocations(again);
    assert_eq!(timeline.world().hash(), world.hash());
    (made, world)
}
