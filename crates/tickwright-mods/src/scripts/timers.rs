//! Scheduled calls. A heap's registry lists them, the soonest last, each as a table.

use tickwright_lua::{Args, Fault, Heap, Machine, Value};
use tickwright_sim::{TICK_RATE, Tick};

/// Where each part of a timer is in its table, from 1.
const DUE_TICK: usize = 1;
const FUNCTION: usize = 2;
const ARGUMENT_COUNT: usize = 3;
const FIRST_ARGUMENT: usize = 4;

/// Lua's `after(seconds, function, ...)`.
pub fn add(lua: &mut Machine, args: Args, now: Tick) -> Result<(), Fault> {
    let ticks = (lua.number_arg(args, 0)? * f64::from(TICK_RATE)).round();
    if !ticks.is_finite() {
        return Err(lua.arg_error(0, "a finite number of seconds expected"));
    }
    let function = lua.function_arg(args, 1)?;
    let delay = if ticks >= 1.0 { ticks } else { 1.0 };
    let due = now.0 as f64 + delay;

    let arguments = &lua.args(args)[2..];
    let header = [due.into(), function, arguments.len().into()];
    let timer = lua.list([&header, arguments].concat())?;

    let position = timers(lua.heap).partition_point(|&other| due_tick(lua.heap, other) > due);
    lua.edit_items(Heap::REGISTRY, |timers| timers.insert(position, timer))
}

pub fn is_due(heap: &Heap, now: Tick) -> bool {
    timers(heap).last().is_some_and(|&soonest| due_tick(heap, soonest) <= now.0 as f64)
}

pub fn run_due(lua: &mut Machine, now: Tick) -> Result<(), Fault> {
    while is_due(lua.heap, now) {
        let timer = lua.pop_item(Heap::REGISTRY)?;
        let count = part(lua.heap, timer, ARGUMENT_COUNT).number().unwrap_or(0.0) as u16;
        let arguments: Vec<_> = (0..usize::from(count))
            .map(|index| part(lua.heap, timer, FIRST_ARGUMENT + index))
            .collect();
        lua.call(part(lua.heap, timer, FUNCTION), &arguments)?;
    }
    Ok(())
}

fn timers(heap: &Heap) -> &[Value] {
    match heap.table(Heap::REGISTRY) {
        Some(registry) => registry.items(),
        None => &[],
    }
}

fn part(heap: &Heap, timer: Value, index: usize) -> Value {
    match heap.table(timer) {
        Some(timer) => timer.get(index.into()),
        None => Value::NIL,
    }
}

fn due_tick(heap: &Heap, timer: Value) -> f64 {
    part(heap, timer, DUE_TICK).number().unwrap_or(0.0)
}
