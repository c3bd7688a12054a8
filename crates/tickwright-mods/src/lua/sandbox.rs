//! A Lua state that knows nothing of the machine and cannot run away with it.

use mlua::{Lua, LuaOptions, StdLib, Table, Variadic, VmState};
use std::cell::Cell;

pub const MEMORY_LIMIT: usize = 256 << 20;
/// Loop iterations and calls, over everything that one state runs.
const BUDGET: u32 = 20_000_000;

pub fn new() -> mlua::Result<Lua> {
    let lua = Lua::new_with(
        StdLib::TABLE | StdLib::STRING | StdLib::MATH | StdLib::BIT | StdLib::UTF8,
        LuaOptions::default(),
    )?;
    lua.set_memory_limit(MEMORY_LIMIT)?;
    let spent = Cell::new(0_u32);
    lua.set_interrupt(move |lua| {
        spent.set(spent.get().saturating_add(1));
        if spent.get() < BUDGET {
            return Ok(VmState::Continue);
        }
        let place = |frame: &mlua::debug::Debug| {
            Some(format!("{}:{}: ", frame.source().short_src?, frame.current_line()?))
        };
        let place =
            (0..4).find_map(|level| lua.inspect_stack(level, place).flatten()).unwrap_or_default();
        Err(mlua::Error::runtime(format!("{place}it runs for too long; is there an endless loop?")))
    });

    let globals = lua.globals();
    for name in
        ["collectgarbage", "gcinfo", "getfenv", "setfenv", "loadstring", "require", "newproxy"]
    {
        globals.raw_remove(name)?;
    }
    let log = lua.create_function(|_, values: Variadic<mlua::Value>| {
        let parts = values.iter().map(mlua::Value::to_string).collect::<mlua::Result<Vec<_>>>()?;
        tracing::info!("{}", parts.join(" ").replace(char::is_control, " "));
        Ok(())
    })?;
    globals.set("print", &log)?;
    globals.set("Log", log)?;
    // Otherwise Luau seeds it from the clock.
    lua.load("math.randomseed(0)").exec()?;
    Ok(lua)
}

/// An empty table of globals, through which the standard ones show.
pub fn fresh_globals(lua: &Lua) -> mlua::Result<Table> {
    let (globals, standard) = (lua.create_table()?, lua.create_table()?);
    standard.set("_G", &globals)?;
    standard.set_metatable(Some(lua.create_table_from([("__index", lua.globals())])?))?;
    globals.set_metatable(Some(lua.create_table_from([("__index", standard)])?))?;
    Ok(globals)
}
