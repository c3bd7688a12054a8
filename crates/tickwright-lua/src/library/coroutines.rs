//! The `coroutine` library.

use super::Builtin;
use super::base::return_outcome;
use crate::machine::Thread;
use crate::value::Tag;
use crate::{Args, Fault, Machine, Value, size};

/// The builtin whose closures `coroutine.wrap` returns.
const WRAPPED: &str = "(wrap)";

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("coroutine.create", create),
    Builtin::new("coroutine.wrap", wrap),
    Builtin::new(WRAPPED, resume_wrapped),
    Builtin::new("coroutine.resume", resume),
    Builtin::new("coroutine.yield", yield_values),
    Builtin::new("coroutine.isyieldable", is_yieldable),
    Builtin::new("coroutine.running", running),
    Builtin::new("coroutine.status", status),
];

/// Makes a coroutine of the first argument.
fn new_thread(lua: &mut Machine, args: Args) -> Result<Value, Fault> {
    let function = lua.function_arg(args, 0)?;
    lua.allocate(size::THREAD)?;
    lua.heap.threads.push(Thread::New(function));
    Ok(Value::tagged(Tag::Thread, lua.heap.threads.len() as u32 - 1))
}

/// The index of the first argument, which must be a coroutine.
fn thread_arg(lua: &mut Machine, args: Args) -> Result<u32, Fault> {
    match lua.arg(args, 0).index(Tag::Thread) {
        Some(thread) => Ok(thread),
        None => Err(lua.type_error(args, 0, "thread")),
    }
}

fn create(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let thread = new_thread(lua, args)?;
    lua.return_value(thread)
}

fn wrap(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let thread = new_thread(lua, args)?;
    let wrapped = lua.make_builtin_closure(WRAPPED, thread)?;
    lua.return_value(wrapped)
}

fn resume_wrapped(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let Some(thread) = lua.builtin_state.index(Tag::Thread) else { return Ok(()) };
    lua.resume(thread, &lua.args_from(args, 0))
}

fn resume(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let thread = thread_arg(lua, args)?;
    let outcome = lua.resume(thread, &lua.args_from(args, 1));
    return_outcome(lua, outcome)
}

fn yield_values(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    if !lua.can_yield() {
        return Err(lua.error(
            "attempt to yield outside a coroutine, or across pcall, an iterator or a metamethod",
        ));
    }
    lua.return_values(&lua.args_from(args, 0))?;
    Err(Fault::Yield)
}

fn is_yieldable(lua: &mut Machine, _: Args) -> Result<(), Fault> {
    lua.return_value(lua.can_yield())
}

fn running(lua: &mut Machine, _: Args) -> Result<(), Fault> {
    match lua.running_thread() {
        Some(thread) => lua.return_value(Value::tagged(Tag::Thread, thread)),
        None => lua.return_value(Value::NIL),
    }
}

fn status(lua: &mut Machine, args: Args) -> Result<(), Fault> {
    let thread = thread_arg(lua, args)?;
    let status = match lua.heap.threads[thread as usize] {
        Thread::Running if lua.running_thread() == Some(thread) => "running",
        Thread::Running => "normal",
        Thread::Dead => "dead",
        Thread::New(_) | Thread::Suspended(_) => "suspended",
    };
    lua.return_string(status.as_bytes())
}
