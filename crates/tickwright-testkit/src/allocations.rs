//! Finding out which code allocates.
#![expect(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::backtrace::Backtrace;
use std::cell::{Cell, RefCell};
use std::sync::Arc;
use tickwright_net::Timeline;
use tickwright_sim::{Bot, Frame, Program, Skill, Tick, World};

/// The runs that let every buffer reach its size.
const WARM_UP_RUNS: usize = 3;
/// A match is played again in stretches of so many ticks, and one in so many stretches is rolled back.
const TICKS_PER_STRETCH: usize = 8;
const STRETCHES_PER_ROLLBACK: usize = 8;

thread_local! {
    static IS_TRACKING: Cell<bool> = const { Cell::new(false) };
    static BACKTRACES: RefCell<Vec<Backtrace>> = const { RefCell::new(Vec::new()) };
}

/// The `#[global_allocator]` that [`allocations`] needs.
pub struct TrackingAllocator;

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for TrackingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        record_allocation();
        // SAFETY: the caller's promise, passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        record_allocation();
        // SAFETY: the caller's promise, passed on.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, old: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        record_allocation();
        // SAFETY: the caller's promise, passed on.
        unsafe { System.realloc(old, layout, size) }
    }

    unsafe fn dealloc(&self, old: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise, passed on.
        unsafe { System.dealloc(old, layout) }
    }
}

fn record_allocation() {
    if IS_TRACKING.get() {
        // Taking a backtrace allocates too.
        IS_TRACKING.set(false);
        BACKTRACES.with_borrow_mut(|backtraces| backtraces.push(Backtrace::force_capture()));
        IS_TRACKING.set(true);
    }
}

/// The backtrace of each allocation that `work` made on this thread.
pub fn allocations(work: impl FnOnce()) -> Vec<String> {
    IS_TRACKING.set(true);
    work();
    IS_TRACKING.set(false);
    BACKTRACES.take().iter().map(Backtrace::to_string).collect()
}

/// Has bots play `ticks` ticks. Then plays those again with saves and rollbacks, until
/// every buffer has its size, and once more. Returns that last run's allocations, and its last world.
pub fn warm_allocations(
    program: Arc<dyn Program>,
    start: &World,
    ticks: u64,
) -> (Vec<String>, World) {
    let one_box = allocations(|| drop(std::hint::black_box(Box::new(0))));
    assert_eq!(one_box.len(), 1, "the global allocator is not a TrackingAllocator");

    let mut world = start.clone();
    let frames = play_with_bots(&*program, &mut world, ticks);

    // It keeps every tick, so that it can go back to the first.
    let mut timeline = Timeline::new(program, start.clone(), frames.len() + 1);
    for _ in 0..WARM_UP_RUNS {
        replay_with_rollbacks(&mut timeline, start.tick(), &frames);
    }
    let backtraces = allocations(|| replay_with_rollbacks(&mut timeline, start.tick(), &frames));
    assert_eq!(timeline.world().hash(), world.hash());
    (backtraces, world)
}

/// Returns the frame of each tick.
fn play_with_bots(program: &dyn Program, world: &mut World, ticks: u64) -> Vec<Frame> {
    let mut bots: Vec<_> = world.seats().map(|seat| Bot::new(seat, 1, Skill::Hard)).collect();
    let mut frames = Vec::new();
    for _ in 0..ticks {
        let mut frame = Frame::default();
        for bot in &mut bots {
            frame.add(bot.seat(), program.think(world, bot).expect("the bot does not panic"));
        }
        program.step(world, &frame).expect("the rules do not panic");
        frames.push(frame);
    }
    frames
}

fn replay_with_rollbacks(timeline: &mut Timeline, first_tick: Tick, frames: &[Frame]) {
    timeline.rewind(first_tick);
    for (index, stretch) in frames.chunks(TICKS_PER_STRETCH).enumerate() {
        let stretch_start = timeline.world().tick();
        let passes = if index.is_multiple_of(STRETCHES_PER_ROLLBACK) { 2 } else { 1 };
        for _ in 0..passes {
            timeline.rewind(stretch_start);
            for frame in stretch {
                timeline.step(frame).expect("it has been played before");
            }
        }
    }
}
