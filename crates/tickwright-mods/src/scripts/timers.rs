//! Scheduled calls. A heap's registry lists them, the soonest last, each as its tick, its function,
//! a count of arguments and the arguments.

use tickwright_lua::{Args, Fault, Heap, Machine, Value};
use tickwright_sim::{TICK_RATE, Tick};

fn part(heap: &Heap, timer: Value, place: usize) -> Value {
    heap.table(timer).map_or(Value::NIL, |timer| timer.get(place.into()))
}

fn due(heap: &Heap, timer: Value) -> f64 {
    part(heap, timer, 1).number().unwrap_or(0.0)
}

fn all(heap: &Heap) -> &[Value] {
    heap.table(Heap::REGISTRY).map_or(&[], |all| all.items())
}

/// Lua's `after(seconds, function, ...)`.
pub fn add(lua: &mut Machine, args: Args, now: Tick) -> Result<(), Fault> {
    let wait = (lua.number_arg(args, 0)? * f64::from(TICK_RATE)).round();
    if !wait.is_finite() {
        return Err(lua.invalid(0, "a finite number of seconds expected"));
    }
    let function = lua.function_arg(args, 1)?;
    let tick = now.0 as f64 + if wait >= 1.0 { wait } else { 1.0 };
    let rest = &lua.args(args)[2..];
    let timer = lua.list([&[tick.into(), function, rest.len().into()], rest].concat())?;
    let place = all(lua.heap).partition_point(|&other| due(lua.heap, other) > tick);
    lua.edit_items(Heap::REGISTRY, |all| all.insert(place, timer))
}

pub fn is_due(heap: &Heap, now: Tick) -> bool {
    all(heap).last().is_some_and(|&timer| due(heap, timer) <= now.0 as f64)
}

pub fn run_due(lua: &mut Machine, now: Tick) -> Result<(), Fault> {
    while is_due(lua.heap, now) {
        let timer = lua.pop_item(Heap::REGISTRY)?;
        let count = part(lua.heap, timer, 3).number().unwrap_or(0.0) as u16;
        let args: Vec<_> =
            (4..).take(count.into()).map(|place| part(lua.heap, timer, place)).collect();
        lua.call(part(lua.heap, timer, 2), &args)?;
    }
    Ok(())
}
