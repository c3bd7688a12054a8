//! `coroutine`.

use super::base::{pass_on, report, rest};
use super::{Builtin, Done};
use crate::machine::Thread;
use crate::value::Tag;
use crate::{Args, Fault, Machine, Value};

pub const ALL: &[Builtin] = &[
    ("coroutine.create", |lua, args| create(lua, args).and_then(|thread| lua.give_one(thread))),
    ("coroutine.wrap", |lua, args| {
        let wrapped = create(lua, args).and_then(|thread| lua.bind("(wrap)", thread))?;
        lua.give_one(wrapped)
    }),
    ("(wrap)", |lua, args| match lua.state.index(Tag::Thread) {
        Some(thread) => lua.resume(thread, &rest(lua, args, 0)),
        None => Ok(()),
    }),
    ("coroutine.resume", |lua, args| {
        let ran = thread_arg(lua, args).map(|thread| lua.resume(thread, &rest(lua, args, 1)))?;
        report(lua, ran)
    }),
    ("coroutine.yield", |lua, args| match lua.can_yield() {
        true => pass_on(lua, args, 0).and(Err(Fault::Yield)),
        false => Err(lua.error(
            "attempt to yield outside a coroutine, or across pcall, an iterator or a metamethod",
        )),
    }),
    ("coroutine.isyieldable", |lua, _| lua.give_one(lua.can_yield())),
    ("coroutine.running", |lua, _| {
        lua.give_one(
            lua.running.map_or(Value::NIL, |(thread, _)| Value::tagged(Tag::Thread, thread)),
        )
    }),
    ("coroutine.status", status),
];

fn create(lua: &mut Machine, args: Args) -> Result<Value, Fault> {
    let function = lua.function_arg(args, 0)?;
    lua.allocate(64)?;
    lua.heap.threads.push(Thread::New(function));
    Ok(Value::tagged(Tag::Thread, lua.heap.threads.len() as u32 - 1))
}

fn thread_arg(lua: &mut Machine, args: Args) -> Result<u32, Fault> {
    lua.arg(args, 0).index(Tag::Thread).ok_or_else(|| lua.expected(args, 0, "thread"))
}

fn status(lua: &mut Machine, args: Args) -> Done {
    let thread = thread_arg(lua, args)?;
    let status = match lua.heap.threads[thread as usize] {
        Thread::Running if lua.running.is_some_and(|(running, _)| running == thread) => "running",
        Thread::Running => "normal",
        Thread::Dead => "dead",
        Thread::New(_) | Thread::Suspended(_) => "suspended",
    };
    lua.give_text(status.as_bytes())
}
